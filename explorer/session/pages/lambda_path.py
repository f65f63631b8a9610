"""The Penalty page: choosing λ, and the plots of the exact answers along its path."""

from functools import partial

from explorer.messages import Message, say
from explorer.model.penalties import NO_PENALTY
from explorer.model.settings import AUTO, Auto
from explorer.session.core import edits
from explorer.session.core.jobs import Task
from explorer.session.pages.advice import Advice, better_advice, setback, strays_advice
from explorer.session.plots.base import Control, Drag, Pick, Plot, SliderPlot
from explorer.session.plots.fit import effect_pick
from explorer.session.study import OpenStudy
from explorer.study.charts import lambda_path
from explorer.study.charts.chart import Chart, Spot
from explorer.study.explain.coefficients import parameter_names
from explorer.study.explain.metrics import as_validated
from explorer.study.run import Need
from explorer.study.selection.judge import penalized
from explorer.study.selection.lambda_path import LambdaPath

_PATH: Task[LambdaPath] = Task(say("Working out the penalty"))


def path_on_show(study: OpenStudy) -> LambdaPath | None:
    """The λ path of the choices as they stand, whichever run is on show."""
    dataset, settings = study.preparation.dataset, study.document.settings
    if dataset is None or settings.penalty == NO_PENALTY:
        return None
    model, result = (dataset, as_validated(settings, AUTO)), study.derived(_PATH)
    if model != result.key and study.preparation.pending:
        result.forget()  # the worker that prepares the forecast is drawing the same curve
        return None
    return result.want(model, partial(LambdaPath.of, *model))


def lam_on_show(study: OpenStudy, path: LambdaPath) -> float:
    lam = study.view.lam_in_hand or study.document.settings.lam
    if lam == AUTO:
        return path.best
    # Past the curve's end, the path is known only once a worker has walked it.
    return float(lam) if study.preparation.preview else path.within(float(lam))


def hold_lam(study: OpenStudy, place: int) -> None:
    """Preview the λ at index `place` during a drag."""
    if path := path_on_show(study):
        study.look(lam_in_hand=float(path.lams[place]))


def drop_lam(study: OpenStudy, by_key: bool = False) -> None:
    """Commit the previewed λ, as one step of undo. So are presses of a key in a row."""
    if lam := study.view.lam_in_hand:
        study.look(lam_in_hand=None)
        choose_lam(study, lam, by_key)


def choose_lam(study: OpenStudy, lam: float | Auto, by_key: bool = False) -> None:
    if study.document.settings.penalty != NO_PENALTY:
        study.set("lam", lam, typing=by_key)


def choose_penalty(study: OpenStudy, name: str) -> None:
    """Choose a penalty, with an automatic λ: that of one means nothing under another."""
    document = study.document
    if name != document.settings.penalty:
        study.typos.pop("lam", None)
        settings = document.settings.changed(penalty=name, lam=AUTO)
        study.edit(edits.use, document.selection, settings)


def penalty_sentence(study: OpenStudy) -> Message:
    if path := path_on_show(study):
        return path.describe(lam_on_show(study, path))
    if study.document.settings.penalty == NO_PENALTY:
        return say("Choose ridge or lasso to see what λ does.")
    coming = study.preparation.pending or study.derived(_PATH).pending
    return say("Validating every λ…") if coming else say("There is no curve to show.")


def penalty_advice(study: OpenStudy) -> Advice | None:
    document = study.document
    if document.settings.penalty == NO_PENALTY or study.preparation.dataset is None:
        return None
    if conflict := document.settings.conflict:
        able = partial(
            study.edit, edits.use, document.selection, document.settings.left_to_the_app()
        )
        return Advice(conflict, say("Use the automatic descent"), None, able)
    if failed := setback(study, _PATH):
        return failed
    path, upcoming = path_on_show(study), study.preparation.preview
    if not (path and upcoming):
        return None
    if document.settings.scaling != "zscore":
        why = say("With z-score, the penalty weighs every term alike.")
        settings = penalized(document.settings, document.settings.penalty)
        if advice := better_advice(study, upcoming, settings, why, say("Use z-score")):
            return advice
    return strays_advice(study, upcoming, path.best)


class LambdaPlot(Plot):
    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        path = path_on_show(study)
        return path, path and lam_on_show(study, path)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        if (path := path_on_show(study)) is None:
            return None
        return self.at(study, path, lam_on_show(study, path), aspect)

    def at(self, study: OpenStudy, path: LambdaPath, lam: float, aspect: float) -> Chart:
        raise NotImplementedError


class LambdaAxisPlot(LambdaPlot, SliderPlot):
    """A plot with λ on its horizontal axis, so that a click or a drag sets λ."""

    def drag(self, study: OpenStudy, start: Spot) -> Drag:
        def move(to: Spot) -> None:
            if path := path_on_show(study):
                hold_lam(study, path.place_of(to.chart.x.value_at(to.across)))

        return move

    def let_go(self, study: OpenStudy) -> None:
        drop_lam(study)
        super().let_go(study)


class CoefficientPathsPlot(LambdaAxisPlot):
    key, title = "coefficient paths", say("Coefficient paths")

    def at(self, study: OpenStudy, path: LambdaPath, lam: float, aspect: float) -> Chart:
        paths = study.cached(lambda_path.coefficient_paths, path, lambda_path.reach(path, lam))
        return lambda_path.paths_at(paths, path, lam)


class ValidationCurvePlot(LambdaAxisPlot):
    key, title = "validation curve", say("Validation curve")

    def at(self, study: OpenStudy, path: LambdaPath, lam: float, aspect: float) -> Chart:
        return lambda_path.curve_at(study.cached(lambda_path.validation_curve, path), path, lam)


class ExactFitPlot(LambdaPlot):
    key, title = "exact fit", say("Exact fit at this λ")

    def controls(self, study: OpenStudy) -> list[Control]:
        path = path_on_show(study)
        return effect_pick(study, path.plain.dataset if path else None)

    def at(self, study: OpenStudy, path: LambdaPath, lam: float, aspect: float) -> Chart:
        feature = study.view.effect_of
        feature = feature if feature in path.plain.dataset.features else None
        frame = study.cached(lambda_path.fit_frame, path, feature)
        return lambda_path.exact_fit(path, lam, feature).framed(*frame)


class ConstraintPlot(LambdaPlot):
    key, title, needs = "constraint", say("Surface"), Need.SQUARED_ERROR

    def controls(self, study: OpenStudy) -> list[Control]:
        path = path_on_show(study)
        if path is None or len(path.ranking) < 3:
            return []
        tip = say("Choose the two θ to draw. The weightiest come first.")
        names, (across, up) = study.cached(_ranked_names, path), _pair(study, path)
        others = {index: name for index, name in names.items() if index != across}
        return [
            Pick("budget_across", say("Horizontal axis"), tip, names, across),
            Pick("budget_up", say("Vertical axis"), tip, others, up),
        ]

    def at(self, study: OpenStudy, path: LambdaPath, lam: float, aspect: float) -> Chart:
        pair, reach = _pair(study, path), lambda_path.reach(path, lam)
        frame = study.cached(lambda_path.constraint_frame, path, pair, aspect, reach)
        return lambda_path.constraint_chart(path, lam, pair, frame)


def _ranked_names(path: LambdaPath) -> dict[int, str]:
    names = parameter_names(path.plain)
    return {term + 1: names[term + 1] for term in path.ranking}


def _pair(study: OpenStudy, path: LambdaPath) -> tuple[int, int]:
    natural, slopes = lambda_path.weightiest_pair(path), range(1, len(path.ranking) + 1)
    across, up = study.view.budget_across, study.view.budget_up
    across = across if across and across in slopes else natural[0]
    if up and up in slopes and up != across:
        return across, up
    return across, natural[across != natural[1]]


LAMBDA_PLOTS = CoefficientPathsPlot(), ValidationCurvePlot(), ExactFitPlot(), ConstraintPlot()
