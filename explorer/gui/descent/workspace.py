"""The layout of the Descent workspace: the fit, the cost, and a third view."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.gui.controls import ui
from explorer.gui.controls.fields import Choice
from explorer.gui.descent.runs import RunsPanel
from explorer.gui.descent.theta_sliders import ThetaSliders
from explorer.gui.descent.workings import HomeworkPanel, StepsPanel
from explorer.gui.model.effects import EquationLine
from explorer.gui.view import Card, Driver, PanelCard
from explorer.gui.workspace import Workspace
from explorer.messages import Message, say
from explorer.session.plots import THIRD_PLOTS, third_on_show
from explorer.session.plots.surface import SCALING_PLOTS

_THIRD_PANELS = {"steps": (say("Steps"), StepsPanel), "runs": (say("Runs"), RunsPanel)}
_THIRD_TITLES = {plot.key: plot.title for plot in THIRD_PLOTS}
_THIRD_TITLES |= {key: title for key, (title, _make) in _THIRD_PANELS.items()}


class DescentWorkspace(Workspace):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._choosers: dict[str, Choice] = {}
        self._third = ui.LazyStack({key: partial(self._third_card, key) for key in _THIRD_TITLES})
        fit = self.plot("fit")
        fit.body.addWidget(EquationLine(driver))
        fit.body.addWidget(ThetaSliders(driver))
        right = ui.Splitter("descent rows", ui.DOWN, {self.plot("cost"): 42, self._third: 58})
        plots = ui.Splitter("descent columns", ui.ACROSS, {fit: 50, right: 50})
        pairs = {"scalings": self._scalings, "homework": self._homework}
        self._pages = ui.LazyStack({"": lambda: plots, **pairs})
        self.setLayout(ui.row(self._pages))
        self._pages.turn_to("")
        self._third.turn_to("")

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), *self._on_offer()

    def _on_offer(self) -> dict[str, Message]:
        absent = {plot.key for plot in THIRD_PLOTS if not plot.applies(self.study)}
        return {key: title for key, title in _THIRD_TITLES.items() if key not in absent}

    def refresh(self) -> None:
        view = self.study.view
        self._pages.turn_to((view.enlarged or "").partition(" ")[0])
        self._third.turn_to(third_on_show(self.study))
        for key, chooser in self._choosers.items():
            chooser.offer(self._on_offer())
            chooser.choose(key)  # its own view may have been off the list
        super().refresh()

    def _third_card(self, key: str) -> Card:
        card = self.panel(key, *_THIRD_PANELS[key]) if key in _THIRD_PANELS else self.plot(key)
        self._choosers[key] = card.offer_others(_THIRD_TITLES)
        return card

    def _scalings(self) -> Card:
        surfaces = (self.plot(each.key) for each in SCALING_PLOTS)
        return self._pair("scalings", say("Compare scalings"), *surfaces)

    def _homework(self) -> Card:
        parts = HomeworkPanel(self.driver), self.plot("homework plot")
        return self._pair("homework", say("Check my numbers"), *parts)

    def _pair(self, key: str, title: Message, *parts: QWidget) -> Card:
        halves = ui.Splitter(key, ui.ACROSS, dict.fromkeys(parts, 10))
        return PanelCard(self.driver, key, title, halves)
