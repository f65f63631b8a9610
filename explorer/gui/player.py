"""Plays one run on a worker, at a pace that the eye can follow."""

import time

from explorer.progress import Progress
from explorer.study.pace import paced
from explorer.study.run import Run

# A tight numpy loop would hold the interpreter lock, and the window would stutter.
_BURST_SECONDS = 0.001
_IDLE_SECONDS = 0.005
_SLOW_FRAME_SECONDS = 0.028


class Player:
    """The GUI thread sets `speed`, `until` and the frame times; the worker only reads them."""

    def __init__(self, run: Run, speed: str) -> None:
        self.run = run
        self.speed = speed
        self.until: int | None = None  # while paused, the epoch to wait at
        self._last_frame, self._frames_lag = time.monotonic(), False

    @property
    def paused(self) -> bool:
        return self.until is not None

    def note_frame(self) -> None:
        """The window comes first: after a slow frame, the worker rests for longer."""
        now = time.monotonic()
        self._last_frame, self._frames_lag = now, now - self._last_frame > _SLOW_FRAME_SECONDS

    def play(self, progress: Progress) -> None:
        descent, history = self.run.descent, self.run.history
        due, then = float(history.epoch), time.monotonic()
        try:
            while True:
                progress(0.0)
                now, until = time.monotonic(), self.until
                due = (
                    paced(due, descent.last_epoch, now - then, self.speed)
                    if until is None
                    else until
                )
                then = now
                descent.advance(int(due), _BURST_SECONDS)
                if descent.outcome:  # from here on the run may be extended, by another player
                    return
                hurry = history.epoch < int(due) and not self._frames_lag
                time.sleep(_BURST_SECONDS if hurry else _IDLE_SECONDS)
        except BaseException:
            descent.stop()
            raise
