"""The plots of what a model leaves unexplained: residuals, leverage, calibration and VIF."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import _, at_most, distinct_names, format_number
from explorer.model.inference.statistics import Uncertainty
from explorer.model.linalg.compress import length
from explorer.model.linalg.leverage import cooks_distance, leverage, stands_alone
from explorer.model.objective import working
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, all_x, all_y, level_line
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import (
    excluded_points,
    fewest_on_top,
    plotted_caption,
    point_opacity,
    row_points,
    sample_caption,
    scatter,
    spread_out,
)
from explorer.study.data.dataset import MOST_POINTS, Dataset
from explorer.study.data.terms.kinds import Date
from explorer.study.run import Moment, Need
from explorer.tables.table import Column

_MOST_BARS = 10
_TREND = 1  # the ink of what a plot should make one notice

# From X and the table rows of some points to their x on a plot.
Across = Callable[[Floats, Ints], Floats | Ints]


def residuals_of(moment: Moment, X: Floats, y: Floats, rows: Ints) -> Floats:
    """The residuals y − h. Each is scaled by its weight, and a count's by its variance too."""
    train, h = moment.run.dataset.train, moment.fitted(X)
    w = train.rows.of(rows).weights(slice(None))
    if moment.run.has(Need.COUNTS):
        return (y - h) * np.sqrt((1.0 if w is None else w) / np.maximum(h, 1e-12))
    return y - h if w is None else (y - h) * np.sqrt(w * (train.count / train.compressed.weight))


def residual_label(moment: Moment) -> str:
    if moment.run.has(Need.COUNTS):
        return _("Pearson residual")
    return _("weighted residual") if moment.run.dataset.selection.weights else _("residual y − h")


def _residual_points(moment: Moment, across: Across, jitter: bool = False) -> list[Series]:
    """The rows' residuals, each at the x that `across` gives it."""

    def placing(X: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats]:
        x = across(X, rows).astype(float)
        return spread_out(x, rows) if jitter else x, residuals_of(moment, X, y, rows)

    return scatter(moment, placing)


def _residual_chart(
    moment: Moment, title: str, x: Axis, points: Sequence[Series], lines: Sequence[Series] = ()
) -> Chart:
    y = Axis.around(residual_label(moment), 0.0, all_y(points))
    series = level_line(all_x(points), 0.0, Ink.TEXT), *points, *lines
    return Chart(title, x, y, series, plotted_caption(moment.run.dataset))


def against_fitted(moment: Moment) -> Chart:
    points = fewest_on_top(_residual_points(moment, lambda X, rows: moment.fitted(X)))
    x = Axis.around(_("predicted {target}", target=moment.run.dataset.response), all_x(points))
    return _residual_chart(moment, _("Residuals against predicted"), x, points)


def histogram(moment: Moment) -> Chart:
    residuals = _residuals(moment)
    x = Axis.around(residual_label(moment), residuals)
    bins = int(np.clip(np.sqrt(len(residuals)) * 1.5, 5, 40))
    counts, places = np.histogram(x.place(residuals), bins, (0.0, 1.0))
    outline = np.repeat([x.value_at(place) for place in places], 2)
    heights = np.concatenate([[0], np.repeat(counts, 2), [0]])
    bars = Series(outline, heights, Mark.AREA, Ink.POINTS, opacity=0.45)
    series = bars, Series(outline, heights, Mark.THIN, Ink.POINTS)
    y = Axis.around(_("training rows"), heights)
    caption = sample_caption(len(residuals), moment.run.dataset.train.count)
    return Chart(_("Histogram of residuals"), x, y, series, caption)


def quantiles(moment: Moment) -> Chart:
    from scipy.special import ndtri

    train = moment.run.dataset.train
    residuals = _residuals(moment)[:MOST_POINTS]
    count, order = len(residuals), np.argsort(residuals)
    normal = ndtri(np.arange(1, count + 1) / (count + 1))
    spread = length(residuals - residuals.mean()) / np.sqrt(count)
    ends = normal[[0, -1]]
    line = Series(ends, residuals.mean() + spread * ends, Mark.DASHED, Ink.TEXT, _("if normal"))
    sample = train.sample.rows[order], train.sample.X[order], train.sample.y[order]
    points = row_points(moment, lambda X, y, rows: (normal, residuals[order]), *sample)
    series = replace(points, label="", opacity=0.7), line
    x = Axis.around(_("normal quantile"), normal)
    y = Axis.around(residual_label(moment), residuals, line.y)
    return Chart(_("Q-Q plot of residuals"), x, y, series, sample_caption(count, train.count))


def _residuals(moment: Moment) -> Floats:
    rows, X, y = moment.run.dataset.train.sample
    return np.clip(np.nan_to_num(residuals_of(moment, X, y, rows)), -1e300, 1e300)


def errors_against_term(moment: Moment, place: int) -> Chart:
    term = moment.run.dataset.terms[place]
    title = _("Residuals against {name}", name=term.label)
    scale = Scale.DAYS if isinstance(term, Date) else Scale.LINEAR
    return _with_trend(moment, title, term.label, lambda X, rows: X[:, place], 12, scale)


def errors_against_column(moment: Moment, column: Column) -> Chart:
    """The residuals against a column that the model lacks."""
    name, values = column.name, column.values
    title = _("Residuals against {name}", name=name)
    return _with_trend(moment, title, name, lambda X, rows: values[rows], 30, levels=column.levels)


def errors_in_order(moment: Moment, clock: Column | None) -> Chart:
    order: Floats | Ints
    label, order, scale = _("line of the file"), moment.run.dataset.table.lines, Scale.EPOCHS
    if clock:
        label, order, scale = clock.name, clock.values, Scale.DAYS
    return _with_trend(moment, _("Residuals in order"), label, lambda X, at: order[at], 40, scale)


def _with_trend(
    moment: Moment,
    title: str,
    label: str,
    across: Across,
    bins: int,
    scale: Scale = Scale.LINEAR,
    levels: tuple[str, ...] = (),
) -> Chart:
    """The residuals with their local mean. A row that has no x is not drawn."""
    every = fewest_on_top(_residual_points(moment, across, bool(levels)))
    points = [each.only(np.isfinite(each.x)) for each in every]
    rows, X, y = moment.run.dataset.train.sample
    means = _local_means(across(X, rows).astype(float), residuals_of(moment, X, y, rows), bins)
    ends = [-0.4, len(levels) - 0.6] if levels else all_x(points)
    x = Axis.around(label, ends, scale=scale, levels=levels)
    trend = Series(*means, Mark.LINE, _TREND, _("local mean"))
    return _residual_chart(moment, title, x, points, [trend])


def error_spread(moment: Moment) -> Chart:
    (rows, X, y), chart = moment.run.dataset.train.sample, against_fitted(moment)
    fitted = moment.fitted(X)
    x, size = _local_means(fitted, np.abs(residuals_of(moment, X, y, rows)), 8)
    upper = Series(x, size, Mark.LINE, _TREND, _("mean size of the errors"))
    return replace(chart, series=(*chart.series, upper, Series(x, -size, Mark.LINE, _TREND)))


def _equal_bins(x: Floats, bins: int) -> Ints:
    """Each value's bin, of so many with about equal counts. Ties stay together."""
    return np.unique(np.sort(x).searchsorted(x) * bins // len(x), return_inverse=True)[1]


def _local_means(x: Floats, y: Floats, most: int) -> tuple[Floats, Floats]:
    """Means over bins of about equal counts. Where x has few values, each is a bin."""
    x, y = x[np.isfinite(x)], y[np.isfinite(x)]
    bins = int(np.clip(np.sqrt(len(x) * most) / 5, 3, most))
    values, which = np.unique(x, return_inverse=True)
    if len(values) > most:
        which = _equal_bins(x, bins)
    shares = 1 / np.bincount(which)[which]
    x, y = (np.bincount(which, each * shares).astype(float) for each in (x, y))
    return x, y


def errors_by_group(moment: Moment, pair: tuple[str, str]) -> Chart:
    """The residuals against one feature, by groups of another: they fan out if the two interact."""
    dataset, levels = moment.run.dataset, moment.run.dataset.design.levels
    name, other = sorted(pair, key=lambda each: each in levels)
    values, rows = dataset.values[name], dataset.plotted[0].rows
    training, *rest = _residual_points(moment, lambda X, at: values[at], name in levels)
    points, lines = [], []
    for ink, (label, among) in enumerate(_groups(dataset, other, rows).items(), start=1):
        if among.any():
            mark = Mark.POINTS if ink % 2 else Mark.TRIANGLES
            points.append(training.only(among, mark=mark, ink=ink, label=label))
            means = _local_means(values[rows[among]], np.ravel(training.y)[among], 6)
            lines.append(Series(*means, Mark.LINE, ink))
    points += [each for each in rest if not each.held]
    scale = Scale.DAYS if Date(name) in dataset.terms else Scale.LINEAR
    x = Axis.around(name, all_x(points), scale=scale, levels=levels.get(name, ()))
    title = _("Residuals against {name}, by {other}", name=name, other=other)
    return _residual_chart(moment, title, x, points, lines)


def _groups(dataset: Dataset, name: str, rows: Ints) -> dict[str, Flags]:
    values = dataset.values[name][rows]
    if levels := dataset.design.levels.get(name):
        return {f"{name}={level}": values == at for at, level in enumerate(levels)}
    middle = np.median(values)
    low = values <= middle if middle < values.max() else values < middle
    return {_("low {name}", name=name): low, _("high {name}", name=name): ~low}


def errors_against_leverage(moment: Moment, largest: Ints, limit: float) -> Chart:
    """The influence plot. The rows of `largest` are drawn even where the rest are sampled."""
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

    def tip(at: int) -> str:
        return _(
            "Line {line}: leverage {leverage}, Cook's distance {distance}",
            line=str(dataset.table.lines[rows[at]]),
            leverage=format_number(h[at], 3),
            distance=format_number(distances[at], 3),
        )

    def points(among: Flags, mark: Mark, ink: Ink | int, label: str) -> Series:
        opacity = point_opacity(int(among.sum()))
        return Series(h, standard, mark, ink, label, opacity, tip=tip, rows=rows).only(among)

    def if_restored(X: Floats, y: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """The leverage of each, and its error in this fit's deviations, were it alone put back."""
        far, missed = measured(X, y, rows)
        return far / (1 + far), missed / np.sqrt(1 + far)

    grey = excluded_points(moment, if_restored)
    widest = max([h.max(), *(np.max(each.x) for each in grey)])
    at = widest * np.geomspace(1e-3, 1.05, 100)
    edge = np.sqrt(limit * parameters * np.maximum(1 - at, 0) / at)
    contour = _("Cook's distance {distance}", distance=limit)
    series = [
        level_line([0, widest], 0.0, Ink.TEXT),
        Series(at, edge, Mark.DASHED, _TREND, contour),
        Series(at, -edge, Mark.DASHED, _TREND),
        points(distances <= limit, Mark.POINTS, Ink.POINTS, _("training rows")),
        *grey,
    ]
    if (past := distances > limit).any():
        series.append(points(past, Mark.TRIANGLES, _TREND, _("influential")))
    near = min(edge[-1] * 1.1, 2 * np.abs(standard).max())
    across = Axis.around(_("leverage"), 0.0, widest)
    up = Axis.around(_("standardized residual"), standard, -near, near, *(each.y for each in grey))
    caption = _("A sample, with the most influential rows.") if len(rows) < train.count else ""
    return Chart(_("Residuals against leverage"), across, up, series, caption)


def calibration_groups(dataset: Dataset, z: Floats) -> tuple[Floats, Floats, Floats]:
    """The size, mean h and mean y of each group of the sample's rows, grouped by this z."""
    rows = dataset.train.rows.predicted(dataset.train.sample.rows, z)
    which = _equal_bins(z, int(np.clip(len(z) // 15, 3, 10)))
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
    x = Axis.around(_("predicted {target}", target=dataset.response), 0.0, given)
    y = Axis.around(_("share that are positive"), 0.0, seen, chance)
    return Chart(_("Calibration"), x, y, series, sample_caption(len(train.sample.y), train.count))


def inflation_chart(moment: Moment, factors: Mapping[str, float], limit: float) -> Chart:
    """A bar for each of `factors`, which has the largest first. An infinite one's is longest."""
    shown = dict([*factors.items()][:_MOST_BARS])
    longest = 3 * max([limit, *(value for value in shown.values() if value < np.inf)])
    names, bars = distinct_names([*shown], at_most(24)), []
    for place, (name, value) in enumerate(zip(names, shown.values(), strict=True)):
        tag = f"{name}: {format_number(value, 3) if value < np.inf else '∞'}"
        end = min(value, longest)
        bars.append(Series([1, end], [-place, -place], Mark.LINE, Ink.POINTS, tag=tag))
    span, room_for_tags = [0.6, 0.4 - len(shown)], longest**1.4
    more = _("The largest {shown} of {total}.", shown=len(shown), total=len(factors))
    return Chart(
        _("Collinearity"),
        Axis.around(_("variance inflation factor"), [1, room_for_tags], scale=Scale.LOG),
        Axis.around("", span, scale=Scale.BARE),
        (Series([limit, limit], span, Mark.DASHED, _TREND, _("usual limit")), *bars),
        more if len(shown) < len(factors) else "",
    )
