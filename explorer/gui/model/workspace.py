"""The layout of the Model workspace: the equation, and a page for each question."""

from PySide6.QtWidgets import QWidget

from explorer.gui.controls.layouts import ACROSS, DOWN, STRETCH, Splitter, card, column, row
from explorer.gui.model.checks import CheckCard, CheckList
from explorer.gui.model.coefficients import (
    CoefficientsPanel,
    EarlierPanel,
    StatisticsPanel,
    SummaryPanel,
)
from explorer.gui.model.comparison import ComparisonPanel
from explorer.gui.model.improve import ImprovePanel
from explorer.gui.model.lambda_path import PenaltyPage
from explorer.gui.model.parts import AdviceView
from explorer.gui.model.predict import PredictPanel, ProfilesCard
from explorer.gui.view import Card, Driver
from explorer.gui.workspace import PagedWorkspace, Pages, Workspace
from explorer.messages import _, say
from explorer.session.files.swapping import EARLIER
from explorer.session.pages.bias_variance import degree_advice, learning_advice
from explorer.study.run import Need

_NEEDS = dict.fromkeys(("penalty", "bias", "compare", "improve"), Need.SQUARED_ERROR)
_NEEDS["statistics"] = Need.INFERENCE
# These are not about the run on show, so its summary would mislead there.
_OF_OTHER_MODELS = {"penalty", "bias", "compare"}


def _coefficients(workspace: Workspace) -> QWidget:
    theta = workspace.panel("theta", say("Table of θ"), CoefficientsPanel)
    statistics = workspace.panel(
        "statistics", say("Statistics of the exact answer"), StatisticsPanel
    )
    return Splitter("coefficients", DOWN, {theta: 46, statistics: 54})


def _checks(workspace: Workspace) -> QWidget:
    driver = workspace.driver
    return Splitter("check list", ACROSS, {card(CheckList(driver)): 24, CheckCard(driver): 76})


def _compare(workspace: Workspace) -> QWidget:
    table = workspace.panel("models", say("Models"), ComparisonPanel)
    return Splitter("compare", DOWN, {table: 55, workspace.plot("differences"): 45})


def _bias_and_variance(workspace: Workspace) -> QWidget:
    degrees, learning = workspace.plot("degrees"), workspace.plot("learning")
    for plot, advice in (degrees, degree_advice), (learning, learning_advice):
        plot.body.insertWidget(1, AdviceView(workspace.driver, advice, lines=3))
    return Splitter("bias", ACROSS, {degrees: 50, learning: 50})


def _predict(workspace: Workspace) -> QWidget:
    form = workspace.panel("case", say("Predict"), PredictPanel)
    top = Splitter("predict", ACROSS, {form: 52, workspace.plot("prediction"): 48})
    return Splitter("profiles", DOWN, {top: 54, ProfilesCard(workspace.driver): 46})


_OLD_AND_NEW = say("Old and new coefficients")
PAGES: Pages = {
    "coefficients": (say("Coefficients"), _coefficients),
    "checks": (say("Checks"), _checks),
    "penalty": (say("Penalty"), lambda workspace: PenaltyPage(workspace.driver)),
    "bias": (say("Bias and variance"), _bias_and_variance),
    "compare": (say("Compare"), _compare),
    "improve": (
        say("Improve"),
        lambda w: w.panel("improve", say("Improve this model"), ImprovePanel),
    ),
    "predict": (say("Predict"), _predict),
    EARLIER: (say("Old and new"), lambda w: w.panel(EARLIER, _OLD_AND_NEW, EarlierPanel)),
}


class ModelWorkspace(PagedWorkspace):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, PAGES, "page")
        self._summary = card(SummaryPanel(driver))
        self.tabs.setAccessibleName(_("Pages of the model"))
        tabs = row(self.tabs, STRETCH)
        self.setLayout(column(tabs, self._summary, self.pages, gap=3, grow=self.pages))

    def offers(self, page: str) -> bool:
        if page == EARLIER:
            return self.study.document.earlier is not None
        return self.study.has(_NEEDS.get(page, Need.NOTHING))

    def applies(self, part: QWidget) -> bool:
        return not isinstance(part, Card) or self.study.has(_NEEDS.get(part.key, Need.NOTHING))

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.study.has(Need.INFERENCE)

    def refresh(self) -> None:
        view = self.study.view
        self._summary.setVisible(view.enlarged is None and view.page not in _OF_OTHER_MODELS)
        super().refresh()
