"""What the session asks of the window: dialogs, the clipboard and the next frame."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QApplication

from explorer.gui import theme
from explorer.gui.controls import dialogs
from explorer.gui.preferences import Preferences
from explorer.gui.view import Driver
from explorer.session.files.autosave import Autosave
from explorer.session.session import Session
from explorer.study.charts.palette import Palette
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source


class WindowHost:
    def __init__(self) -> None:
        self.session = Session(self, Autosave, Preferences().view)
        self.driver = Driver(self.session)
        self.picture: Callable[[], bytes] = bytes  # the study's page puts its own here

    def wake(self) -> None:
        self.driver.wake()

    def ask_open(self, title: str, kind: str, patterns: str) -> Path | None:
        return dialogs.ask_open(title, kind, patterns)

    def ask_save(self, title: str, stem: str, kinds: Mapping[str, object]) -> Path | None:
        return dialogs.ask_save(title, stem, kinds)

    def ask_reading(
        self, source: Source, options: ReadOptions, apply: Callable[[ReadOptions], None]
    ) -> None:
        from explorer.gui.data.reading.page import ReadingDialog  # the launch need not wait for it
        from explorer.session.pages.reading import TrialReading

        ReadingDialog(
            TrialReading(self.session, source, options), self.driver.changed, apply
        ).show()

    def show_model(self, name: str, model: TrainedModel) -> None:
        from explorer.gui.model.predict import SavedModelDialog

        SavedModelDialog(self.session, name, model).show()

    def palette(self) -> Palette:
        return theme.current().plots

    def copy(self, text: str) -> None:
        QApplication.clipboard().setText(text)

    def pasted(self) -> str:
        return QApplication.clipboard().text()

    def remember(self, path: Path) -> None:
        Preferences().remember(path)
