"""Plays runs on a worker, in step with each other, at a pace that the eye can follow."""

import math
import time
from collections.abc import Sequence
from functools import cached_property

from explorer.model.background import finish_in_background
from explorer.progress import Progress
from explorer.study.pace import INSTANT, Pace
from explorer.study.run import Run

# A tight numpy loop would hold the interpreter lock, and the window would stutter.
_BURST_SECONDS = 0.001
_IDLE_SECONDS = 0.004
_STEP_SECONDS = 0.25  # that a single step takes to glide


class Player:
    """The worker's side of playback. The session sets `speed` and `until`; it only reads them."""

    def __init__(self, runs: Sequence[Run], speed: str, until: int | None) -> None:
        self.number = runs[0].number  # of the one to show
        self.descents = {run.number: run.descent for run in runs}
        self.speed = speed
        self.until = until  # while paused, the epoch to wait at
        self.reached = float(self.epoch)  # by the plots, which glide up to `epoch`

    @property
    def epoch(self) -> int:
        return max(descent.history.epoch for descent in self.descents.values())

    def play(self, progress: Progress) -> None:
        try:
            self._play(progress)
        except BaseException:
            for descent in self.descents.values():
                descent.stop()
            raise

    def _play(self, progress: Progress) -> None:
        def unpaced() -> bool:
            progress(0.0)
            return self.speed == INSTANT and self.until is None

        descents = self.descents.values()
        due, then = self.reached, time.monotonic()
        while any(each.outcome is None for each in descents) or self.reached < self.epoch:
            if unpaced():
                self.reached = math.inf
                for descent in descents:
                    finish_in_background(descent, unpaced)
                due, then = float(self.epoch), time.monotonic()
                continue
            now = time.monotonic()
            due, then = self._due(due, now - then), now
            for descent in descents:
                descent.advance(math.ceil(due), _BURST_SECONDS / len(descents))
            self.reached = due
            behind = any(not each.outcome and each.history.epoch < due for each in descents)
            time.sleep(_BURST_SECONDS if behind else _IDLE_SECONDS)

    def _due(self, epoch: float, seconds: float) -> float:
        until = self.until
        if until is None:
            if epoch < self._pace.epoch_at(1.0):
                return max(epoch, self._pace.after(epoch, seconds, self.speed))
            # An open-ended run may outlast the estimate that it was paced for.
            return max(epoch, *(descent.last_epoch for descent in self.descents.values()))
        if self.speed == INSTANT:
            return until
        return min(until, max(epoch, until - 1) + seconds / _STEP_SECONDS)

    @cached_property
    def _pace(self) -> Pace:
        return Pace([*self.descents.values()])
