"""Ticks the session from a timer, and answers what it asks of its host."""

import math
import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from explorer.session.session import Session

FRAME_MS = 16
_LONG_FRAME_SECONDS = 0.04


class Driver(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._due = math.inf
        self._frames = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self.tick)

    @property
    def idle(self) -> bool:
        return not self._frames.isActive()

    @property
    def overdue(self) -> bool:
        """Whether the frame being drawn has already taken long."""
        return time.monotonic() > self._due

    def tick(self) -> None:
        self._due = time.monotonic() + _LONG_FRAME_SECONDS
        if self.session.tick():
            self.changed.emit()
        else:  # only after a quiet frame, so that a drag keeps its rhythm
            self._frames.stop()
        self._due = math.inf

    def shut_down(self) -> None:
        self.session.close()
        self._frames.stop()

    def wake(self) -> None:
        if self.idle:
            self._frames.start()
