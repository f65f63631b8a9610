"""The welcome page, and behind it the study's, which loads once the window is on show."""

import importlib
from collections.abc import Iterator

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget

from explorer.gui.actions import Actions
from explorer.gui.driver import Driver
from explorer.gui.panels.welcome import Welcome

_FIRST_PART_MS, _NEXT_PART_MS = 150, 5


class Pages(QStackedWidget):
    """The study's page comes a part at a time: all at once would freeze the window."""

    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__()
        self.welcome = Welcome(driver.session)
        self.addWidget(self.welcome)
        self._parts = self._build(driver, actions)
        QTimer.singleShot(_FIRST_PART_MS, self, self._build_a_part)

    def show_study(self) -> None:
        if self.currentWidget() is self.welcome:
            for _part in self._parts:
                pass
            self.setCurrentWidget(self._study)
            self._study.setFocus()

    def _build_a_part(self) -> None:
        if next(self._parts, None):
            QTimer.singleShot(_NEXT_PART_MS, self, self._build_a_part)

    def _build(self, driver: Driver, actions: Actions) -> Iterator[object]:
        yield importlib.import_module("pyqtgraph")
        from explorer.gui.study_page import StudyPage

        self._study = StudyPage(driver)
        self.addWidget(self._study)
        driver.picture = self._study.picture
        yield self._study
        yield from self._study.build(actions)
