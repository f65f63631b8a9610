"""The layout of the Model workspace: what the model says, its checks, a choice, and its use."""

from PySide6.QtWidgets import QWidget

from explorer.gui.controls import ui
from explorer.gui.model.checks import CheckCard, CheckList
from explorer.gui.model.choose import ConfusionPanel, ModelsPanel, PenaltyPage
from explorer.gui.model.effects import EarlierPanel, EffectsPanel, SummaryPanel
from explorer.gui.model.parts import AdviceRow
from explorer.gui.model.predict import PredictPanel, ProfilesCard
from explorer.gui.view import Card, Driver
from explorer.gui.workspace import Page, PagedWorkspace, Workspace
from explorer.messages import _, say
from explorer.session.pages.bias_variance import degree_advice, learning_advice
from explorer.session.pages.predict import forecasts
from explorer.study.run import Need


def _effects(workspace: Workspace) -> QWidget:
    table = workspace.panel("theta", say("Coefficients"), EffectsPanel)
    tip = _("The scaled θ, the exact answer, standard errors, VIF and tests of the whole model")
    table.add_toggle("statistics", _("More statistics"), tip)
    earlier = workspace.panel("earlier", say("Old and new coefficients"), EarlierPanel)
    tables = ui.Splitter("effects", ui.DOWN, {earlier: 50, table: 50})
    return ui.holding(ui.column(SummaryPanel(workspace.driver), tables, grow=tables))


def _checks(workspace: Workspace) -> QWidget:
    names, check = ui.card(CheckList(workspace.driver)), CheckCard(workspace.driver)
    return ui.Splitter("check list", ui.ACROSS, {names: 24, check: 76})


def _models(workspace: Workspace) -> QWidget:
    models = workspace.panel("models", say("Models tried and found"), ModelsPanel)
    tip = _("Plot how far each model tried is from the one now chosen.")
    models.add_toggle("differences", _("Differences"), tip)
    return ui.Splitter("models", ui.DOWN, {models: 60, workspace.plot("differences"): 40})


def _bias_and_variance(workspace: Workspace) -> QWidget:
    degrees, learning = workspace.plot("degrees"), workspace.plot("learning")
    for plot, advice in (degrees, degree_advice), (learning, learning_advice):
        plot.body.insertWidget(1, words := AdviceRow(workspace.driver, advice))
        words.setMinimumHeight(4 * words.fontMetrics().height())  # so that nothing moves
    return ui.Splitter("bias", ui.ACROSS, {degrees: 50, learning: 50})


def _threshold(workspace: Workspace) -> QWidget:
    matrix = workspace.panel("confusion", say("Confusion matrix"), ConfusionPanel)
    left = ui.Splitter("calls", ui.DOWN, {workspace.plot("threshold"): 62, matrix: 38})
    return ui.Splitter("threshold", ui.ACROSS, {left: 52, workspace.plot("roc"): 48})


def _predict(workspace: Workspace) -> QWidget:
    form = workspace.panel("case", say("Predict"), PredictPanel)
    top = ui.Splitter("predict", ui.ACROSS, {form: 52, workspace.plot("prediction"): 48})
    below: dict[QWidget, int] = {ProfilesCard(workspace.driver): 46, workspace.plot("forecast"): 70}
    return ui.Splitter("cases", ui.DOWN, {top: 54, **below})


_CHOOSE = say("Choose")
PAGES = {
    "effects": Page(say("Effects"), _effects),
    "checks": Page(say("Checks"), _checks),
    "models": Page(say("Models"), _models, _CHOOSE),
    "penalty": Page(say("Penalty"), lambda w: PenaltyPage(w.driver), _CHOOSE),
    "bias": Page(say("Bias and variance"), _bias_and_variance, _CHOOSE),
    "threshold": Page(say("Threshold"), _threshold, _CHOOSE, Need.CLASSES),
    "predict": Page(say("Predict"), _predict),
}


class ModelWorkspace(PagedWorkspace):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, _("Pages of the model"), PAGES, "page")

    def _shown_on_request(self) -> dict[str, bool]:
        """Whether each card that is not always there is wanted, by its key."""
        view = self.study.view
        forecast = view.page == "predict" and forecasts(self.study)
        return {
            "earlier": self.study.document.earlier is not None,
            "profiles": not forecast,
            "forecast": forecast,
            "differences": view.differences,
            "coefficient paths": view.lambda_paths,
            "constraint": view.lambda_paths and self.study.has(Need.SQUARED_ERROR),
            "learning": self.study.has(Need.SQUARED_ERROR),
        }

    def applies(self, part: QWidget) -> bool:
        return not isinstance(part, Card) or self._shown_on_request().get(part.key, True)

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self._shown_on_request()
