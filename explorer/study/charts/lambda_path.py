"""What λ does: to each θ, to the validated error, to the fit, and to the penalty's budget."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, at_most, distinct_names, format_number
from explorer.model.objective import OnR
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.bias_variance import VALIDATED, error_axis, error_curves
from explorer.study.charts.chart import Chart, Mark, Series, band, upright_line
from explorer.study.charts.fit import fit_chart
from explorer.study.charts.palette import Ink
from explorer.study.charts.plane import centred_axes
from explorer.study.charts.theta import theta_label
from explorer.study.explain.coefficients import parameter_names
from explorer.study.selection.lambda_path import LambdaPath

_NAMED_PATHS = 4
_MOST_PATHS = 40
_TURN = np.linspace(0, 2 * np.pi, 65)  # with the four corners among them
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_RINGS = 0.25, 0.5, 0.75, 1.0  # of the ellipse through the origin
_THINNEST = 1e-4  # of an ellipse's length; terms that repeat each other make a trough
_BUDGET = 1  # an ink


def reach(lambdas: LambdaPath, lam: float) -> float:
    """The largest θ to frame. It moves by tens, as those of a tiny λ would dwarf the rest."""
    largest = max(np.abs(lambdas.theta(each)[1:]).max() for each in (lam, lambdas.best))
    return 10.0 ** math.ceil(math.log10(2 * largest)) if largest else math.inf


def coefficient_paths(lambdas: LambdaPath, reach: float = math.inf) -> Chart:
    """Each θ against λ, without the cursor that `paths_at` adds."""
    terms, lams, slopes = lambdas.plain.dataset.terms, lambdas.lams, lambdas.slopes
    named, rest = lambdas.ranking[:_NAMED_PATHS], lambdas.ranking[_NAMED_PATHS:_MOST_PATHS]

    def tip(term: int, place: int) -> str:
        value = format_number(slopes[place, term], 4)
        return f"{terms[term].name}, λ {format_number(lams[place])}: {value}"

    # The grey ones are one series, as each series has its cost in every frame.
    every = np.arange(len(lams))
    pairs = np.repeat(np.append(every[:-1:2], every[-1]), 2)[1:-1]
    owners, places = np.repeat(np.array(rest, int), len(pairs)), np.tile(pairs, len(rest))
    greys = Series(lams[places], slopes[places, owners], Mark.SEGMENTS, Ink.MUTED, opacity=0.35)
    series = [replace(greys, tip=lambda at: tip(owners[at], places[at]))]
    names = distinct_names([terms[term].name for term in named], at_most(14))
    for ink, (term, name) in enumerate(zip(named, names, strict=True), start=1):
        own = partial(tip, term)
        series.append(Series(lams, slopes[:, term], Mark.LINE, ink, name, tip=own, badged=True))
    caption = ""
    if len(terms) > _MOST_PATHS:
        caption = _("The largest {shown} of {total}.", shown=_MOST_PATHS, total=len(terms))
    y = Axis.around(theta_label(lambdas.plain), [0.0], slopes[np.abs(slopes).max(axis=1) <= reach])
    return Chart(_("Coefficient paths"), _strength_axis(lambdas), y, series, caption)


def paths_at(paths: Chart, lambdas: LambdaPath, lam: float) -> Chart:
    slopes, at = lambdas.theta(lam)[1:], lambdas.within(lam)
    heads = (
        Series([at], [slopes[term]], Mark.BADGE, ink)
        for ink, term in enumerate(lambdas.ranking[:_NAMED_PATHS], start=1)
    )
    cursor = upright_line(at, paths.y, Mark.THIN, Ink.TEXT)
    return replace(paths, series=(*paths.series, cursor, *heads))


def validation_curve(lambdas: LambdaPath) -> Chart:
    """The errors against λ, without the cursor that `curve_at` adds."""
    curve, lams, training = lambdas.curve, lambdas.lams, lambdas.training
    validated, mse, dataset = lambdas.validated, curve.mse, lambdas.plain.dataset
    with np.errstate(invalid="ignore"):
        ends = np.sqrt(np.fmax([mse - curve.standard_error, mse + curve.standard_error], 0))
    low, high = dataset.design.loss.judged(ends)
    best, simplest = [curve.best], [curve.simplest]
    series = (
        band(lams, low, high, VALIDATED, 0.1),
        *error_curves(lams, training, validated, lambda at: f"λ {format_number(lams[at])}"),
        Series(lams[simplest], validated[simplest], Mark.RING, Ink.TEXT, _("within 1 s.e.")),
        Series(lams[best], validated[best], Mark.CROSS, Ink.TEXT, _("least")),
    )
    y = error_axis(dataset, training, validated)
    return Chart(_("Validation curve"), _strength_axis(lambdas), y, series)


def curve_at(curve: Chart, lambdas: LambdaPath, lam: float) -> Chart:
    at = lambdas.within(lam)
    head = Series([at], [lambdas.validated_at(lam)], Mark.DOT, VALIDATED)
    *lines, simplest, least = curve.series
    cursor = upright_line(at, curve.y, Mark.THIN, Ink.TEXT)
    return replace(curve, series=(*lines, cursor, head, simplest, least))


def exact_fit(lambdas: LambdaPath, lam: float, feature: str | None) -> Chart:
    """The exact fit at a λ, without the held-out rows, which must not sway the choice of λ."""

    def retitled(chart: Chart) -> Chart:
        series = [each for each in chart.series if not each.held]
        for at, each in enumerate(series):
            if each.mark is Mark.DOTTED and each.label:
                series[at] = replace(each, label=_("no penalty"))
        redraw = chart.redraw and (lambda x, y: retitled(chart.framed(x, y)))
        return replace(chart, series=series, redraw=redraw)

    return retitled(fit_chart(lambdas.moment(lam), feature))


def fit_frame(lambdas: LambdaPath, feature: str | None) -> tuple[Axis, Axis]:
    """The exact fit's axes, which hold still while λ moves, so that the fit is seen to flatten."""
    chart = exact_fit(lambdas, lambdas.best, feature)
    return chart.x, chart.y


def _strength_axis(lambdas: LambdaPath) -> Axis:
    return Axis.around(_("λ (log scale)"), lambdas.lams, scale=Scale.LOG)


@dataclass(frozen=True, eq=False)
class _Contact:
    """Where the penalty's circle or diamond first meets an ellipse of equal error."""

    point: Floats  # the answer's two θ
    centre: Floats  # where they would go with no penalty
    stretch: Floats  # takes the ellipses about the centre to circles

    def radius(self, point: Floats) -> float:
        return float(np.hypot(*self.stretch @ (point - self.centre)))

    def ellipse(self, radius: float) -> Floats:
        """An ellipse's outline. One corner is on the way to the answer, so as to touch it."""
        across, up = self.stretch @ (self.point - self.centre)
        turn = _TURN + np.arctan2(up, across)
        circle = radius * np.array([np.cos(turn), np.sin(turn)])
        points: Floats = np.linalg.solve(self.stretch, circle).T + self.centre
        return points


def _contact(lambdas: LambdaPath, lam: float, pair: tuple[int, int]) -> _Contact:
    """The contact in two θ. Unless θ₀ is one of them, it follows them to its best value."""
    theta, cost = lambdas.theta(lam), lambdas.plain.bowl.cost
    assert isinstance(cost, OnR)
    columns, y = cost.X, cost.y
    X = columns[:, pair]
    if 0 not in pair:
        X = X - columns[:, :1] * lambdas.plain.bowl.means[[*pair]]
    lengths = np.hypot.reduce(X, axis=0)
    lengths[lengths == 0] = 1.0
    U, sizes, directions = np.linalg.svd(X / lengths, full_matrices=False)
    real = sizes > _THINNEST
    stretch = np.maximum(sizes, _THINNEST)[:, None] * directions * lengths
    way = np.linalg.solve(stretch, (y - columns @ theta) @ U * real)
    return _Contact(theta[[*pair]], theta[[*pair]] + way, stretch)


def weightiest_pair(lambdas: LambdaPath) -> tuple[int, int]:
    """The two weightiest terms; or the only one, and θ₀."""
    first, *rest = (term + 1 for term in lambdas.ranking[:2])
    return first, rest[0] if rest else 0


def constraint_frame(
    lambdas: LambdaPath, pair: tuple[int, int], aspect: float, reach: float = np.inf
) -> tuple[Axis, Axis]:
    """Axes that hold still while λ moves. Two slopes are to one scale, so a circle is round."""
    lams = np.append(lambdas.lams[np.abs(lambdas.slopes).max(axis=1) <= reach], lambdas.best)
    lams = np.append(lams[:: max(1, len(lams) // 12)], lams[-2:])
    points = np.array([lambdas.theta(lam)[[*pair]] for lam in lams])
    best = _contact(lambdas, lambdas.best, pair)
    budget = best.point * [-0.5, 1] if 0 in pair else _budget(lambdas, best.point)
    near = 0 in pair or np.abs(best.centre).max() <= reach
    points = np.vstack([points, best.centre if near else best.point, budget])
    low, high = points.min(axis=0), points.max(axis=0)
    half = np.where(high > low, 0.6 * (high - low), 1.0)
    if 0 not in pair:
        half = np.array([aspect, 1]) * max(half[0] / aspect, half[1])
    names = parameter_names(lambdas.plain)
    return centred_axes([names[index] for index in pair], (low + high) / 2, half)


def constraint_chart(
    lambdas: LambdaPath, lam: float, pair: tuple[int, int], frame: tuple[Axis, Axis]
) -> Chart:
    """A penalty as a budget on two θ. With the others at their answer, the shapes touch there."""
    met, (x, y) = _contact(lambdas, lam, pair), frame
    if 0 in pair:  # θ₀ is free, so the budget is a band
        heights = np.repeat([y.value_at(-1), y.value_at(2)], 2)
        budget = np.column_stack([abs(met.point[0]) * np.array([-1, 1, 1, -1]), heights])
        caption = _("θ₀ is free, so the budget is a band.")
    else:
        budget = _budget(lambdas, met.point)
        caption = _("Other θ at their optimum.") if len(lambdas.ranking) > 2 else ""
    widest = met.radius(lambdas.theta(lambdas.lams[0])[[*pair]])
    rings = np.vstack([np.repeat(met.ellipse(share * widest), 2, axis=0)[1:-1] for share in _RINGS])
    touching = met.ellipse(met.radius(met.point))
    series = (
        Series([x.low, x.high, 0, 0], [0, 0, y.low, y.high], Mark.SEGMENTS, Ink.MUTED),
        Series.of(rings, Mark.SEGMENTS, Ink.SURFACE, opacity=0.35),
        Series.of(budget, Mark.AREA, _BUDGET, _("budget"), opacity=0.25),
        Series.of(touching, Mark.LINE, Ink.SURFACE, _("equal error")),
        Series.of(met.centre, Mark.CROSS, Ink.TEXT, _("no penalty")),
        Series.of(met.point, Mark.DOT, _BUDGET),
    )
    return Chart(_("Surface"), x, y, series, caption)


def _budget(lambdas: LambdaPath, point: Floats) -> Floats:
    """The outline of the θ that the penalty charges as much as this point."""
    size = lambdas.penalty.size
    power = np.log2(size(np.array([2.0])) / size(np.ones(1)))  # P(tθ) = tᵖ P(θ)
    outline: Floats = _CIRCLE * ((size(point) / size(_CIRCLE)) ** (1 / power))[:, None]
    return outline
