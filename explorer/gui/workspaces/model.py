"""Is it any good, and what does it say? The equation, and a page for each question."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar, QWidget

from explorer.gui.actions import Actions
from explorer.gui.controls.containers import ACROSS, DOWN, LazyStack, Splitter
from explorer.gui.controls.widgets import STRETCH, card, column, row
from explorer.gui.driver import Driver
from explorer.gui.panels.card import PanelCard
from explorer.gui.panels.checks import CheckCard, CheckList
from explorer.gui.panels.model import CoefficientsPanel, StatisticsPanel, SummaryPanel
from explorer.gui.panels.predict import PredictPanel
from explorer.gui.panels.profiles import ProfilesCard
from explorer.gui.workspaces.workspace import Workspace
from explorer.messages import Message, _, say


def _coefficients(workspace: Workspace) -> QWidget:
    driver = workspace.driver
    theta = PanelCard(driver, "theta", say("Table of θ"), CoefficientsPanel(driver))
    title = say("Statistics of the exact answer")
    statistics = PanelCard(driver, "statistics", title, StatisticsPanel(driver))
    return Splitter("coefficients", DOWN, {theta: 46, statistics: 54})


def _checks(workspace: Workspace) -> QWidget:
    driver = workspace.driver
    return Splitter("check list", ACROSS, {card(CheckList(driver)): 24, CheckCard(driver): 76})


def _predict(workspace: Workspace) -> QWidget:
    form = PanelCard(workspace.driver, "case", say("Predict"), PredictPanel(workspace.driver))
    top = Splitter("predict", ACROSS, {form: 52, workspace.plot("prediction"): 48})
    return Splitter("profiles", DOWN, {top: 54, ProfilesCard(workspace.driver): 46})


PAGES: dict[str, tuple[Message, Callable[[Workspace], QWidget]]] = {
    "coefficients": (say("Coefficients"), _coefficients),
    "checks": (say("Checks"), _checks),
    "predict": (say("Predict"), _predict),
}


class ModelWorkspace(Workspace):
    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__(driver, actions)
        self._summary = card(SummaryPanel(driver, actions))
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName(_("Pages of the model"))
        for title, _make in PAGES.values():
            self.tabs.addTab(str(title))
        self.tabs.currentChanged.connect(lambda index: self.study.look(page=[*PAGES][index]))
        self._pages = LazyStack({key: partial(make, self) for key, (_title, make) in PAGES.items()})
        layout = column(self._summary, row(self.tabs, STRETCH), self._pages, gap=3)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        view = self.study.view
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex([*PAGES].index(view.page) if view.page in PAGES else 0)
        self._pages.turn_to(view.page)
        for part in (self._summary, self.tabs):
            part.setVisible(view.enlarged is None)
        super().refresh()
