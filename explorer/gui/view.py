"""The one path from the session to the screen."""

import sys

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from explorer.gui.driver import Driver
from explorer.session.study import OpenStudy

_MOST_FRAMES_WAITED = 4


class View(QFrame):
    """Redraws when it is visible and what it depends on has changed."""

    lags = False  # whether it may skip frames while a hand drags
    waits = False  # whether it may be blank for a few frames, when its page is slow to open

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.driver, self.session = driver, driver.session
        self._drawn: tuple[object, ...] | None = None
        self._patience = _MOST_FRAMES_WAITED * self.waits
        driver.changed.connect(self.sync)

    def inputs(self) -> tuple[object, ...]:
        """All that `refresh` reads, other than which study is open."""
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    @property
    def study(self) -> OpenStudy:
        if self.session.study is None:
            raise RuntimeError("This view needs an open table")
        return self.session.study

    def release(self) -> None:
        """Drop what is held of a study that was closed: its table may take gigabytes."""

    def sync(self) -> None:
        if self._drawn and self._drawn[0] is not self.session.study:
            self._drawn, self._patience = None, _MOST_FRAMES_WAITED * self.waits
            self.release()
        if self._patience and self._drawn is None and self.driver.overdue and self.isVisible():
            self._patience -= 1
            self.session.touch()
        elif self.isVisible() and not (self.lags and self.study.hurried):
            inputs = (self.session.study, *self.inputs())
            if inputs != self._drawn:
                self._drawn = inputs
                self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        try:
            self.sync()
        except Exception as error:  # PySide crashes where three views raise under one `show`
            sys.excepthook(type(error), error, error.__traceback__)
