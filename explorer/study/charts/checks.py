"""The plots of the checks. Each shows the pattern that its sentence speaks of."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, at_most, distinct_names, format_number, say
from explorer.model.inference.statistics import Uncertainty
from explorer.model.linalg.leverage import cooks_distance, leverage, stands_alone
from explorer.model.objective import working
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, level_line
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import (
    excluded_points,
    fewest_on_top,
    point_opacity,
    sample_caption,
    sampling_caption,
    scatter,
    spread_out,
)
from explorer.study.charts.residuals import against_fitted, residual_label, residuals_of
from explorer.study.data.dataset import Dataset
from explorer.study.data.sampling import MOST_POINTS
from explorer.study.data.terms import Date
from explorer.study.run import Moment
from explorer.tables.table import Column

_MOST_BARS = 10
_TREND = 1  # the ink of what a plot should make one notice


def errors_against_term(moment: Moment, place: int) -> Chart:
    term = moment.run.dataset.terms[place]
    title = say("Residuals against {name}", name=term.label)
    scale = Scale.DAYS if isinstance(term, Date) else Scale.LINEAR
    return _with_trend(moment, str(title), term.label, scale, lambda X, rows: X[:, place])


def errors_against_column(moment: Moment, column: Column) -> Chart:
    """The residuals against a column that the model lacks. A gap is not drawn."""
    title = say("Residuals against {name}", name=column.name)
    chart = _with_trend(
        moment, str(title), column.name, Scale.LINEAR, lambda X, rows: column.values[rows], 30
    )

    def drawn(series: Series) -> Series:
        if series.rows is None:
            return series
        known = np.isfinite(np.ravel(series.x))
        x, y, rows = np.ravel(series.x)[known], np.ravel(series.y)[known], series.rows[known]
        tip = _line_tip(moment.run.dataset, rows)
        return replace(
            series, x=spread_out(x, rows) if column.levels else x, y=y, rows=rows, tip=tip
        )

    across = Axis.around(column.name, [-0.4, column.high + 0.4]) if column.levels else chart.x
    return replace(
        chart, x=replace(across, levels=column.levels), series=(*map(drawn, chart.series),)
    )


def errors_in_order(moment: Moment, clock: Column | None) -> Chart:
    title, lines = _("Residuals in order"), moment.run.dataset.table.lines
    if clock:
        return _with_trend(
            moment, title, clock.name, Scale.DAYS, lambda X, rows: clock.values[rows], 40
        )
    label = _("line of the file")
    return _with_trend(moment, title, label, Scale.EPOCHS, lambda X, rows: lines[rows], 40)


def _with_trend(
    moment: Moment,
    title: str,
    label: str,
    scale: Scale,
    across: Callable[[Floats, Ints], Floats | Ints],
    bins: int = 12,
) -> Chart:
    dataset, train = moment.run.dataset, moment.run.dataset.train

    def placing(X: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats]:
        return across(X, rows).astype(float), residuals_of(moment, X, y, rows)

    points = scatter(moment, placing)
    means = _local_means(*placing(train.sample.X, train.sample.y, train.sample.rows), bins)
    x = np.concatenate([np.ravel(series.x) for series in points])
    return Chart(
        title,
        Axis.around(label, x[np.isfinite(x)], scale=scale),
        Axis.around(residual_label(moment), 0.0, *(series.y for series in points)),
        (
            level_line(x[np.isfinite(x)], 0.0, Ink.TEXT),
            *fewest_on_top(points),
            Series(*means, Mark.LINE, _TREND, _("local mean")),
        ),
        sampling_caption(dataset),
    )


def error_spread(moment: Moment) -> Chart:
    (rows, X, y), chart = moment.run.dataset.train.sample, against_fitted(moment)
    fitted = moment.fitted(X)
    x, size = _local_means(fitted, np.abs(residuals_of(moment, X, y, rows)), 8)
    band = [
        Series(x, size, Mark.LINE, _TREND, _("mean size of the errors")),
        Series(x, -size, Mark.LINE, _TREND),
    ]
    return replace(chart, series=(*chart.series, *band))


def _local_means(x: Floats, y: Floats, most: int) -> tuple[Floats, Floats]:
    """Means over bins of about equal counts. Where x has few values, each is a bin."""
    x, y = x[np.isfinite(x)], y[np.isfinite(x)]
    bins = int(np.clip(np.sqrt(len(x) * most) / 5, 3, most))
    values, which = np.unique(x, return_inverse=True)
    if len(values) > most:
        which = np.unique(np.sort(x).searchsorted(x) * bins // len(x), return_inverse=True)[1]
    shares = 1 / np.bincount(which)[which]
    return np.bincount(which, x * shares).astype(float), np.bincount(which, y * shares).astype(
        float
    )


def errors_by_group(moment: Moment, pair: tuple[str, str]) -> Chart:
    """Where the effect of one depends on the other, the groups' errors slope different ways."""
    dataset = moment.run.dataset
    levels = dataset.design.levels
    name, other = sorted(pair, key=lambda each: each in levels)
    rows, X, y = dataset.plotted[0]
    errors = residuals_of(moment, X, y, rows)
    x = dataset.values[name][rows]
    shown = spread_out(x, rows) if name in levels else x
    points, lines = [], []
    for ink, (label, among) in enumerate(_groups(dataset, other, rows).items(), start=1):
        if among.size:
            mark, opacity = (Mark.TRIANGLES, Mark.POINTS)[ink % 2], point_opacity(len(rows))
            tip = _line_tip(dataset, rows[among])
            group = Series(shown[among], errors[among], mark, ink, label, opacity, tip=tip)
            points.append(replace(group, rows=rows[among]))
            lines.append(Series(*_local_means(x[among], errors[among], 6), Mark.LINE, ink))
    grey = excluded_points(
        moment, lambda X, y, at: (dataset.values[name][at], y - moment.fitted(X))
    )
    days = Date(name) in dataset.terms
    across = Axis.around(
        name, shown, *(each.x for each in grey), scale=Scale.DAYS if days else Scale.LINEAR
    )
    return Chart(
        str(say("Residuals against {name}, by {other}", name=name, other=other)),
        replace(across, levels=levels.get(name, ())),
        Axis.around(residual_label(moment), 0.0, errors, *(each.y for each in grey)),
        (level_line(shown, 0.0, Ink.TEXT), *points, *grey, *lines),
        sampling_caption(dataset),
    )


def _groups(dataset: Dataset, name: str, rows: Ints) -> dict[str, Ints]:
    values = dataset.values[name][rows]
    if levels := dataset.design.levels.get(name):
        return {f"{name}={level}": np.flatnonzero(values == at) for at, level in enumerate(levels)}
    middle = np.median(values)
    low = values <= middle if middle < values.max() else values < middle
    return {
        str(say("low {name}", name=name)): np.flatnonzero(low),
        str(say("high {name}", name=name)): np.flatnonzero(~low),
    }


def _line_tip(dataset: Dataset, rows: Ints) -> Callable[[int], str]:
    return lambda index: str(say("Line {line}", line=str(dataset.table.lines[rows[index]])))


def errors_against_leverage(moment: Moment, largest: Ints, limit: float) -> Chart:
    """The rows of `largest` are drawn even where the rest are sampled."""
    dataset, train = moment.run.dataset, moment.run.dataset.train
    fit = dataset.problem.fit
    sure, parameters = Uncertainty.of(fit), fit.parameters
    assert sure
    X, y = train.rows.take(largest)
    rows = train.rows.in_table(largest)
    rest = np.flatnonzero(~np.isin(train.sample.rows[:MOST_POINTS], rows))
    X, y = np.vstack([X, train.sample.X[rest]]), np.append(y, train.sample.y[rest])
    rows = np.append(rows, train.sample.rows[rest])

    def measured(X: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """Each row's leverage, and its error in the fit's own deviations."""
        z, w = moment.scores(X), train.rows.of(rows).weights(slice(None))
        response, curvature = working(dataset.design.loss, y, z)
        w = curvature if w is None else w * curvature
        return leverage(fit.whitened(X, w)), fit.weighed(response - z, w) / sure.residual_deviation

    h, errors = measured(X, y, rows)
    distances = cooks_distance(errors, h, parameters)
    standard = errors / np.sqrt(np.where(stands_alone(h), np.inf, 1 - h))

    def points(among: Ints, mark: Mark, ink: Ink | int, label: str) -> Series:
        def tip(index: int) -> str:
            at = among[index]
            words = say(
                "Line {line}: leverage {leverage}, Cook's distance {distance}",
                line=str(dataset.table.lines[rows[at]]),
                leverage=format_number(h[at], 3),
                distance=format_number(distances[at], 3),
            )
            return str(words)

        opacity = point_opacity(len(among))
        return Series(h[among], standard[among], mark, ink, label, opacity, "", tip, rows[among])

    def if_restored(X: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """The leverage of each, and its error in this fit's deviations, were it alone put back."""
        far, missed = measured(X, y, rows)
        return far / (1 + far), missed / np.sqrt(1 + far)

    grey = excluded_points(moment, if_restored)
    widest = max([h.max(), *(np.max(each.x) for each in grey)])
    at = widest * np.geomspace(1e-3, 1.05, 100)
    edge = np.sqrt(limit * parameters * np.maximum(1 - at, 0) / at)
    contour = str(say("Cook's distance {distance}", distance=limit))
    series = [
        level_line([0, widest], 0.0, Ink.TEXT),
        Series(at, edge, Mark.DASHED, _TREND, contour),
        Series(at, -edge, Mark.DASHED, _TREND),
        points(np.flatnonzero(distances <= limit), Mark.POINTS, Ink.POINTS, _("training rows")),
        *grey,
    ]
    if (past := np.flatnonzero(distances > limit)).size:
        series.append(points(past, Mark.TRIANGLES, _TREND, _("influential")))
    near = min(edge[-1] * 1.1, 2 * np.abs(standard).max())
    return Chart(
        _("Residuals against leverage"),
        Axis.around(_("leverage"), 0.0, widest),
        Axis.around(
            _("standardized residual"), standard, [-near, near], *(each.y for each in grey)
        ),
        tuple(series),
        sample_caption(len(rows), train.count) and _("A sample, with the most influential rows."),
    )


def calibration_groups(dataset: Dataset, z: Floats) -> tuple[Floats, Floats, Floats]:
    """Of the sample's rows, in groups by this z: how many, their mean h, and their mean y."""
    rows = dataset.train.rows.predicted(dataset.train.sample.rows, z)
    bins = int(np.clip(len(z) // 15, 3, 10))
    which = np.unique(np.sort(z).searchsorted(z) * bins // len(z), return_inverse=True)[1]
    w = np.ones(len(z)) if rows.w is None else rows.w
    total, given, seen = (np.bincount(which, w * each) for each in (1, rows.h, rows.y))
    return total**2 / np.bincount(which, w * w), given / total, seen / total


def calibration_chart(moment: Moment) -> Chart:
    dataset, train = moment.run.dataset, moment.run.dataset.train
    counts, given, seen = calibration_groups(dataset, moment.scores(train.sample.X))
    margins = np.outer(2 * np.sqrt(given * (1 - given) / counts), [-1, 1])
    chance = (given[:, None] + margins).clip(0, 1).ravel()
    series = (
        Series([0, 1], [0, 1], Mark.DASHED, Ink.TEXT, _("perfect prediction")),
        Series(np.repeat(given, 2), chance, Mark.SEGMENTS, Ink.MUTED, _("within chance")),
        Series(given, seen, Mark.DOT, _TREND, _("groups of rows")),
    )
    x = Axis.around(str(say("predicted {target}", target=dataset.response)), 0.0, given)
    y = Axis.around(_("share that are positive"), 0.0, seen, chance)
    return Chart(_("Calibration"), x, y, series, sample_caption(len(train.sample.y), train.count))


def inflation_chart(moment: Moment, factors: Mapping[str, float], limit: float) -> Chart:
    """`factors` has the largest first. The bar of an infinite one is longer than any other."""
    shown = dict([*factors.items()][:_MOST_BARS])
    longest = 3 * max([limit, *(value for value in shown.values() if value < np.inf)])
    names, bars = distinct_names([*shown], at_most(24)), []
    for place, (name, value) in enumerate(zip(names, shown.values(), strict=True)):
        tag = f"{name}: {format_number(value, 3) if value < np.inf else '∞'}"
        end = min(value, longest)
        bars.append(Series([1, end], [-place, -place], Mark.LINE, Ink.POINTS, tag=tag))
    span, room_for_tags = [0.6, 0.4 - len(shown)], longest**1.4
    more = say("The largest {shown} of {total}.", shown=len(shown), total=len(factors))
    return Chart(
        _("Collinearity"),
        Axis.around(_("variance inflation factor"), [1, room_for_tags], scale=Scale.LOG),
        Axis.around("", span, scale=Scale.BARE),
        (Series([limit, limit], span, Mark.DASHED, _TREND, _("usual limit")), *bars),
        str(more) if len(shown) < len(factors) else "",
    )
