"""How the model meets the data: predicted against actual, or the effect of one feature."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, say
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.classes import boundary_chart, by_class, has_boundary, score_chart
from explorer.study.charts.effect import Effect, groups_of
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import (
    fewest_on_top,
    sampling_caption,
    scatter,
    some_of,
    spread_out,
)
from explorer.study.predict.cases import Case
from explorer.study.run import Moment, Need

_ERROR_LINES = 300
_LINE_MARKS = Mark.LINE, Mark.DASHED, Mark.DASH_DOT  # so that colour is not the only signal


def fit_chart(
    moment: Moment,
    feature: str | None = None,
    *,
    errors: bool = False,
    case: Case | None = None,
    by: str | None = None,
) -> Chart:
    """`by` is a category to colour the points by. If the model has it, each level gets a line."""
    features = moment.run.dataset.features
    feature = features[0] if len(features) == 1 else feature
    with np.errstate(over="ignore", invalid="ignore"):
        if feature is None and moment.run.has(Need.CLASSES):
            chart = (boundary_chart if has_boundary(moment.run.dataset) else score_chart)(
                moment, case
            )
        elif feature is None:
            chart = _against_actual(moment, errors, case)
        else:
            chart = _along(Effect(moment, feature, by), errors, case)
    return _coloured(chart, moment, by) if by else chart


def _coloured(chart: Chart, moment: Moment, by: str) -> Chart:
    (codes, groups), series = groups_of(moment.run.dataset, by), []
    named = {each.label for each in chart.series}  # by their lines
    for each in chart.series:
        if each.rows is None or each.ink is not Ink.POINTS:
            series.append(each)
            continue
        own = codes[each.rows]
        series.append(some_of(each, ~np.isin(own, [*groups.values()]), Ink.MUTED, _("others")))
        series += [
            some_of(each, own == code, ink, "" if label in named else label)
            for ink, (label, code) in enumerate(groups.items(), moment.run.number)
        ]
    return replace(chart, series=tuple(each for each in series if np.size(each.x)))


def _against_actual(moment: Moment, errors: bool, case: Case | None) -> Chart:
    dataset = moment.run.dataset
    target = dataset.response
    points = scatter(moment, lambda X, y, rows: (y, moment.fitted(X)))
    marks = _case_marks(case.fitted, case.fitted, case.margin) if case else []
    actual = np.concatenate([np.ravel(series.x) for series in (*points, *marks)])
    ends = [actual.min(), actual.max()]
    series = [
        *fewest_on_top(points),
        Series(ends, ends, Mark.DASHED, moment.run.number, _("perfect prediction")),
    ]
    if errors:
        series.insert(0, _error_lines(points[0], np.ravel(points[0].x), moment))
    return Chart(
        _("Predicted against actual"),
        Axis.around(str(say("actual {target}", target=target)), ends),
        Axis.around(str(say("predicted {target}", target=target)), *(s.y for s in series + marks)),
        (*series, *marks),
        sampling_caption(dataset),
    )


def _along(effect: Effect, errors: bool, case: Case | None) -> Chart:
    moment, dataset = effect.moment, effect.dataset
    alone = len(dataset.features) == len(effect.columns)
    classes = moment.run.has(Need.CLASSES)

    def place(X: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats]:
        values = effect.values_of(rows)
        if not (alone or classes):
            y = y - moment.fitted(X) + effect.predicted(values, moment.coefficients)
        x = effect.x_of(values)
        return spread_out(x, rows) if effect.levels else x, y

    points = scatter(moment, place)
    marks = []
    if case:
        at = {column: np.array([case.values[column]]) for column in effect.columns}
        height = effect.predicted(at, moment.coefficients)[0]
        marks = _case_marks(effect.x_of(at)[0], height, case.margin)
    across = np.concatenate([np.ravel(series.x) for series in (*points, *marks)])
    exact, model = _curves(effect, across)
    drawn = by_class(points, dataset) if classes else fewest_on_top(points)
    series = [*drawn, *(exact if moment.run.has(Need.OPTIMUM) else ()), *model, *marks]
    if errors:
        rows = dataset.plotted[0].rows
        fitted = effect.predicted(effect.values_of(rows), moment.coefficients)
        series.insert(0, _error_lines(points[0], fitted, moment))

    heights = np.concatenate([np.ravel(s.y) for s in (*points, *marks)])
    reach = np.concatenate([np.ravel(line.y) for line in model])
    if effect.curved:  # a polynomial's wings would flatten the rest
        room = np.ptp(heights) / 2
        reach = np.clip(reach, heights.min() - room, heights.max() + room)
    x = Axis.around(effect.name, across, model[0].x, scale=effect.scale)
    caption = "" if alone else _("The other features are held at their means.")
    return Chart(
        _("Fit") if len(dataset.features) == 1 else str(say("Effect of {name}", name=effect.name)),
        replace(x, levels=effect.levels),
        Axis.around(dataset.response, heights, reach),
        tuple(series),
        f"{caption} {sampling_caption(dataset)}".strip(),
    )


def _curves(effect: Effect, across: Floats) -> tuple[list[Series], list[Series]]:
    """Those of the exact fit, and those of the model."""
    moment, run = effect.moment, effect.moment.run
    optimum = run.bowl.scaling.unscale(run.optimum)
    exact, model = [], []
    for at, (label, partner) in enumerate(effect.lines().items()):
        title = "" if at else _("exact fit")
        exact.append(Series(*effect.curve(across, optimum, partner), Mark.DOTTED, Ink.TEXT, title))
        x, y = effect.curve(across, moment.coefficients, partner)
        mark = Mark.LINE if effect.levels else _LINE_MARKS[at % len(_LINE_MARKS)]
        model.append(Series(x, y, mark, run.number + at, label or _("model")))
    return exact, model


def _error_lines(points: Series, ends: Floats, moment: Moment) -> Series:
    x, y = np.ravel(points.x)[:_ERROR_LINES], np.ravel(points.y)[:_ERROR_LINES]
    pairs = np.column_stack([y, ends[:_ERROR_LINES]]).ravel()
    label = _("errors")
    if len(ends) > _ERROR_LINES:
        label = str(say("errors of {rows} rows", rows=_ERROR_LINES))
    return Series(np.repeat(x, 2), pairs, Mark.SEGMENTS, moment.run.number, label, 0.5)


def _case_marks(x: float, y: float, margin: float | None) -> list[Series]:
    marks = [Series([x], [y], Mark.STAR, Ink.TEXT, _("new case"))]
    if margin is not None:
        marks.insert(0, Series([x, x], [y - margin, y + margin], Mark.SEGMENTS, Ink.TEXT))
    return marks
