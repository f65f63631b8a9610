"""Plays one run on a worker, at a pace that the eye can follow."""

import time

from explorer.model.hurry import hurry
from explorer.progress import Progress
from explorer.study.pace import INSTANT, paced
from explorer.study.run import Run

# A tight numpy loop would hold the interpreter lock, and the window would stutter.
_BURST_SECONDS = 0.001
_IDLE_SECONDS = 0.005


class Player:
    """The session sets `speed` and `until`; the worker only reads them."""

    def __init__(self, run: Run, speed: str, until: int | None) -> None:
        self.number, self.descent = run.number, run.descent
        self.speed = speed
        self.until = until  # while paused, the epoch to wait at

    def play(self, progress: Progress) -> None:
        descent, history = self.descent, self.descent.history

        def unpaced() -> bool:
            progress(0.0)
            return self.speed == INSTANT and self.until is None

        due, then = float(history.epoch), time.monotonic()
        try:
            while descent.outcome is None:
                if unpaced():
                    hurry(descent, unpaced)
                    due, then = float(history.epoch), time.monotonic()
                    continue
                now, until = time.monotonic(), self.until
                due = paced(due, descent.last_epoch, now - then, self.speed)
                due, then = due if until is None else until, now
                descent.advance(int(due), _BURST_SECONDS)
                time.sleep(_BURST_SECONDS if history.epoch < int(due) else _IDLE_SECONDS)
        except BaseException:
            descent.stop()
            raise
