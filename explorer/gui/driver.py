"""Ticks the session from a timer, and answers what it asks of its host."""

import math
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from explorer.gui import theme
from explorer.gui.dialogs import modal
from explorer.gui.preferences import Preferences
from explorer.messages import Message
from explorer.session.session import Session
from explorer.study.charts.palette import Palette
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

FRAME_MS = 16
_LONG_FRAME_SECONDS = 0.04


class Driver(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self, Preferences().view)
        self.picture: Callable[[], bytes] = bytes  # the window puts its own here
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

    def ask_open(self, title: str, kind: str, patterns: str) -> Path | None:
        return modal.ask_open(title, kind, patterns)

    def ask_save(self, title: str, stem: str, kinds: Mapping[str, object]) -> Path | None:
        return modal.ask_save(title, stem, kinds)

    def ask_reading(
        self,
        source: Source,
        options: ReadOptions,
        warning: Message | None,
        apply: Callable[[ReadOptions], None],
    ) -> None:
        from explorer.gui.dialogs.reading import ReadingDialog  # the launch need not wait for it
        from explorer.session.reading import TrialReading

        ReadingDialog(TrialReading(self.session, source, options), self.changed, apply).show()

    def show_model(self, name: str, model: TrainedModel) -> None:
        from explorer.gui.dialogs.saved_model import SavedModelDialog

        SavedModelDialog(self.session, name, model).show()

    def palette(self) -> Palette:
        return theme.current().plots

    def copy(self, text: str) -> None:
        QApplication.clipboard().setText(text)

    def pasted(self) -> str:
        return QApplication.clipboard().text()

    def remember(self, path: Path) -> None:
        Preferences().remember(path)
