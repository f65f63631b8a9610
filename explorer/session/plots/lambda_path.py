"""The plots that follow the λ slider. They show exact answers, and no run."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from explorer.messages import language, say
from explorer.session.pages.lambda_path import drop_lam, hold_lam, lam_on_show, strengths_on_show
from explorer.session.plots.base import Control, Drag, Pick, Plot
from explorer.session.plots.fit import effect_pick
from explorer.session.study import OpenStudy
from explorer.study.charts import constraint, lambda_path
from explorer.study.charts.chart import Chart, Spot
from explorer.study.explain.coefficients import parameter_names
from explorer.study.selection.lambda_path import Strengths

T = TypeVar("T")


def _once(strengths: Strengths, make: Callable[..., T], *options: Hashable) -> T:
    """What does not move with λ is not made again for each frame."""
    known, key = strengths.drawn, (make, options, language())
    if key not in known:
        known[key] = make(strengths, *options)
    made: T = known[key]
    return made


class StrengthPlot(Plot):
    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        strengths = strengths_on_show(study)
        return strengths, strengths and lam_on_show(study, strengths)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        if (strengths := strengths_on_show(study)) is None:
            return None
        return self.at(study, strengths, lam_on_show(study, strengths), aspect)

    def at(self, study: OpenStudy, strengths: Strengths, lam: float, aspect: float) -> Chart:
        raise NotImplementedError


class AlongStrength(StrengthPlot):
    """λ runs across it, so a click or a drag sets λ."""

    def drag(self, study: OpenStudy, start: Spot) -> Drag:
        def move(to: Spot) -> None:
            if strengths := strengths_on_show(study):
                hold_lam(study, strengths.place_of(to.chart.x.true_value(to.across)))

        return move

    def let_go(self, study: OpenStudy) -> None:
        drop_lam(study)
        super().let_go(study)

    def click_spot(self, study: OpenStudy, spot: Spot) -> None:
        self.drag(study, spot)(spot)
        self.let_go(study)


class CoefficientPathsPlot(AlongStrength):
    key, title = "coefficient paths", say("Coefficient paths")

    def at(self, study: OpenStudy, strengths: Strengths, lam: float, aspect: float) -> Chart:
        return lambda_path.paths_at(_once(strengths, lambda_path.coefficient_paths), strengths, lam)


class ValidationCurvePlot(AlongStrength):
    key, title = "validation curve", say("Validation curve")

    def at(self, study: OpenStudy, strengths: Strengths, lam: float, aspect: float) -> Chart:
        return lambda_path.curve_at(_once(strengths, lambda_path.validation_curve), strengths, lam)


class ExactFitPlot(StrengthPlot):
    key, title = "exact fit", say("Exact fit at this λ")

    def controls(self, study: OpenStudy) -> list[Control]:
        strengths = strengths_on_show(study)
        return effect_pick(study, strengths.plain.dataset.features if strengths else ())

    def at(self, study: OpenStudy, strengths: Strengths, lam: float, aspect: float) -> Chart:
        feature = study.view.effect_of
        feature = feature if feature in strengths.plain.dataset.features else None
        frame = _once(strengths, lambda_path.fit_frame, feature)
        return lambda_path.exact_fit(strengths, lam, feature).framed(*frame)


class ConstraintPlot(StrengthPlot):
    key, title = "constraint", say("Surface")

    def controls(self, study: OpenStudy) -> list[Control]:
        strengths = strengths_on_show(study)
        if strengths is None or len(strengths.ranking) < 3:
            return []
        tip = say("Choose the two θ to draw. The weightiest come first.")
        names, (across, up) = _once(strengths, _ranked_names), _pair(study, strengths)
        others = {index: name for index, name in names.items() if index != across}
        return [
            Pick("budget_across", say("Horizontal axis"), tip, names, across),
            Pick("budget_up", say("Vertical axis"), tip, others, up),
        ]

    def at(self, study: OpenStudy, strengths: Strengths, lam: float, aspect: float) -> Chart:
        pair = _pair(study, strengths)
        frame = _once(strengths, constraint.constraint_frame, pair, aspect)
        return constraint.constraint_chart(strengths, lam, pair, frame)


def _ranked_names(strengths: Strengths) -> dict[int, str]:
    names = parameter_names(strengths.plain)
    return {term + 1: names[term + 1] for term in strengths.ranking}


def _pair(study: OpenStudy, strengths: Strengths) -> tuple[int, int]:
    natural, slopes = constraint.natural_pair(strengths), range(1, len(strengths.ranking) + 1)
    across, up = study.view.budget_across, study.view.budget_up
    across = across if across and across in slopes else natural[0]
    if up and up in slopes and up != across:
        return across, up
    return across, natural[across != natural[1]]


STRENGTH_PLOTS = CoefficientPathsPlot(), ValidationCurvePlot(), ExactFitPlot(), ConstraintPlot()
