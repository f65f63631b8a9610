"""What λ does: to each θ, to the validated error, and to the fit."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, at_most, distinct_names, format_number, say
from explorer.model.scaling import RAW
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.errors import VALIDATED, error_axis, error_curves
from explorer.study.charts.fit import fit_chart
from explorer.study.charts.palette import Ink
from explorer.study.selection.lambda_path import LambdaPath

_NAMED_PATHS = 4
_MOST_PATHS = 40


def reach(lambdas: LambdaPath, lam: float) -> float:
    """The largest θ to frame. It moves by tens, as those of a tiny λ would dwarf the rest."""
    largest = max(np.abs(lambdas.theta(each)[1:]).max() for each in (lam, lambdas.best))
    return 10.0 ** math.ceil(math.log10(2 * largest)) if largest else math.inf


def coefficient_paths(lambdas: LambdaPath, reach: float = math.inf) -> Chart:
    """All that does not move with λ."""
    terms, lams, slopes = lambdas.plain.dataset.terms, lambdas.lams, lambdas.slopes
    named, rest = lambdas.ranking[:_NAMED_PATHS], lambdas.ranking[_NAMED_PATHS:_MOST_PATHS]

    def tip(owners: Ints, places: Ints) -> Callable[[int], str]:
        def worded(at: int) -> str:
            term, place = owners[at], places[at]
            value = format_number(slopes[place, term], 4)
            return f"{terms[term].name}, λ {format_number(lams[place])}: {value}"

        return worded

    # The grey ones are one series, as each series has its cost in every frame.
    every = np.arange(len(lams))
    pairs = np.repeat(np.append(every[:-1:2], every[-1]), 2)[1:-1]
    owners, places = np.repeat(np.array(rest, int), len(pairs)), np.tile(pairs, len(rest))
    greys = lams[places], slopes[places, owners]
    series = [Series(*greys, Mark.SEGMENTS, Ink.MUTED, opacity=0.35, tip=tip(owners, places))]
    names = distinct_names([terms[term].name for term in named], at_most(14))
    for ink, (term, name) in enumerate(zip(named, names, strict=True), start=1):
        own = tip(np.full(len(lams), term), every)
        series.append(Series(lams, slopes[:, term], Mark.LINE, ink, name, tip=own, badged=True))
    caption = ""
    if len(terms) > _MOST_PATHS:
        caption = str(say("The largest {shown} of {total}.", shown=_MOST_PATHS, total=len(terms)))
    label = _("θ") if lambdas.plain.settings.scaling == RAW else _("θ (scaled)")
    y = Axis.around(label, [0.0], slopes[np.abs(slopes).max(axis=1) <= reach])
    return Chart(_("Coefficient paths"), _strength_axis(lambdas), y, (*series,), caption)


def paths_at(paths: Chart, lambdas: LambdaPath, lam: float) -> Chart:
    slopes, at = lambdas.theta(lam)[1:], lambdas.within(lam)
    heads = (
        Series([at], [slopes[term]], Mark.BADGE, ink)
        for ink, term in enumerate(lambdas.ranking[:_NAMED_PATHS], start=1)
    )
    return replace(paths, series=(*paths.series, _cursor(paths, at), *heads))


def validation_curve(lambdas: LambdaPath) -> Chart:
    """All that does not move with λ."""
    curve, lams, training = lambdas.curve, lambdas.lams, lambdas.training
    validated, mse, dataset = lambdas.validated, curve.mse, lambdas.plain.dataset
    with np.errstate(invalid="ignore"):
        band = np.sqrt(np.fmax([mse - curve.standard_error, mse + curve.standard_error], 0))
    best, simplest = [curve.best], [curve.simplest]
    series = (
        Series(
            *_outline(lams, dataset.design.loss.judged(band)), Mark.AREA, VALIDATED, opacity=0.1
        ),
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
    return replace(curve, series=(*lines, _cursor(curve, at), head, simplest, least))


def exact_fit(lambdas: LambdaPath, lam: float, feature: str | None) -> Chart:
    """Without the held-out rows, which must not sway the choice of λ."""

    def retitled(chart: Chart) -> Chart:
        series = [each for each in chart.series if not each.held]
        for at, each in enumerate(series):
            if each.mark is Mark.DOTTED and each.label:
                series[at] = replace(each, label=_("no penalty"))
        redraw = chart.redraw and (lambda x, y: retitled(chart.framed(x, y)))
        return replace(chart, series=(*series,), redraw=redraw)

    return retitled(fit_chart(lambdas.moment(lam), feature))


def fit_frame(lambdas: LambdaPath, feature: str | None) -> tuple[Axis, Axis]:
    """It holds still while λ moves, so that the fit is seen to flatten."""
    chart = exact_fit(lambdas, lambdas.best, feature)
    return chart.x, chart.y


def _strength_axis(lambdas: LambdaPath) -> Axis:
    return Axis.around(_("λ (log scale)"), lambdas.lams, scale=Scale.LOG)


def _cursor(chart: Chart, lam: float) -> Series:
    return Series([lam, lam], [*map(chart.y.true_value, (0, 1))], Mark.THIN, Ink.TEXT)


def _outline(x: Floats, band: Floats) -> tuple[Floats, Floats]:
    return np.append(x, x[::-1]), np.append(band[0], band[1, ::-1])
