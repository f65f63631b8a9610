"""The layout of the Descent workspace: the fit, the cost, and a third view."""

from functools import partial

from explorer.gui.controls.choices import Choice
from explorer.gui.controls.layouts import ACROSS, DOWN, LazyStack, Splitter, column, holding, row
from explorer.gui.controls.widgets import label
from explorer.gui.descent.runs import RunsPanel
from explorer.gui.descent.steps import StepsPanel
from explorer.gui.descent.theta_sliders import ThetaSliders
from explorer.gui.model.effects import EquationLine
from explorer.gui.view import Card, Driver, PanelCard
from explorer.gui.workspace import Workspace
from explorer.messages import Message, _, say
from explorer.model.scaling import RAW
from explorer.session.plots import THIRD_PLOTS, third_on_show

_THIRD_PANELS = {"steps": (say("Steps"), StepsPanel), "runs": (say("Runs"), RunsPanel)}
_THIRD_TITLES = {plot.key: plot.title for plot in THIRD_PLOTS}
_THIRD_TITLES |= {key: title for key, (title, _make) in _THIRD_PANELS.items()}


class DescentWorkspace(Workspace):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._choosers: list[Choice] = []
        self._third = LazyStack({key: partial(self._third_card, key) for key in _THIRD_TITLES})
        fit = self.plot("fit")
        fit.body.addWidget(EquationLine(driver))
        fit.body.addWidget(ThetaSliders(driver))
        right = Splitter("descent rows", DOWN, {self.plot("cost"): 42, self._third: 58})
        plots = Splitter("descent columns", ACROSS, {fit: 50, right: 50})
        self._pages = LazyStack({"": lambda: plots, "scalings": self._scalings})
        self.setLayout(row(self._pages))
        self._pages.turn_to("")
        self._third.turn_to("")

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), *self._on_offer()

    def _on_offer(self) -> dict[str, Message]:
        absent = {plot.key for plot in THIRD_PLOTS if not plot.applies(self.study)}
        return {key: title for key, title in _THIRD_TITLES.items() if key not in absent}

    def refresh(self) -> None:
        view = self.study.view
        self._pages.turn_to("scalings" if (view.enlarged or "").startswith("scaling") else "")
        self._third.turn_to(third_on_show(self.study))
        for chooser in self._choosers:
            chooser.offer(self._on_offer())
        super().refresh()

    def _third_card(self, key: str) -> Card:
        card = self.panel(key, *_THIRD_PANELS[key]) if key in _THIRD_PANELS else self.plot(key)
        self._choosers.append(card.offer_others(_THIRD_TITLES))
        return card

    def _scalings(self) -> Card:
        explanation = _(
            "Each surface is drawn true to shape, with the path forecast from zeros at the "
            "automatic α. The condition number is the steepest curvature over the flattest: "
            "1 is a round bowl, and a large one is a long trough that needs many epochs."
        )
        plots = (self.plot(f"scaling {name}") for name in (RAW, "minmax", "zscore"))
        surfaces = Splitter("scalings", ACROSS, dict.fromkeys(plots, 1))
        layout = column(label(explanation, "muted", wrap=True), surfaces, margin=6, grow=surfaces)
        return PanelCard(self.driver, "scalings", say("Compare scalings"), holding(layout))
