"""A table's rows as the points of a scatter, each with its tip."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _
from explorer.study.charts.chart import Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.data.dataset import Dataset
from explorer.study.run import Moment

_MOST_EXCLUDED = 500
_SWAMPING = 3  # held-out rows to each training row
# From X, y and the table rows of some points to their places on a plot.
Placing = Callable[[Floats, Floats, Ints], tuple[Floats, Floats]]


def scatter(moment: Moment, placing: Placing) -> list[Series]:
    """The training rows, then any held-out ones, then any that were excluded by choice."""
    dataset = moment.run.dataset
    series = [row_points(moment, placing, *shown) for shown in dataset.plotted]
    if dataset.holdout:
        # Many held-out rows are fainter, or the few that were fitted would be lost in them.
        swamps = dataset.holdout.count > _SWAMPING * dataset.train.count
        held = replace(series[1], mark=Mark.TRIANGLES, ink=Ink.HOLDOUT, label=_("hold-out"))
        series[1] = replace(held, held=True, opacity=held.opacity / (2 if swamps else 1))
    return series + excluded_points(moment, placing)


def excluded_points(moment: Moment, placing: Placing) -> list[Series]:
    dataset = moment.run.dataset
    if not len(dataset.excluded):
        return []
    rows = dataset.excluded[:: math.ceil(len(dataset.excluded) / _MOST_EXCLUDED)]
    X, y = dataset.train.rows.of(rows).take(slice(None))
    return [greyed(row_points(moment, placing, rows, X, y))]


def row_points(moment: Moment, placing: Placing, rows: Ints, X: Floats, y: Floats) -> Series:
    """Points whose tips give the row's line, its target and its prediction."""
    dataset = moment.run.dataset

    def tip(index: int) -> str:
        both = np.append(y[index], moment.fitted(X[[index]]))
        actual, h = dataset.design.to_own_units(both).tolist()
        words = {"line": str(dataset.table.lines[rows[index]]), "actual": actual}
        if not math.isfinite(h):
            return _("Line {line}: actual {actual}, no prediction", **words)
        return _("Line {line}: actual {actual}, predicted {predicted}", predicted=h, **words)

    label, opacity = _("training rows"), point_opacity(len(y))
    return Series(*placing(X, y, rows), Mark.POINTS, Ink.POINTS, label, opacity, tip=tip, rows=rows)


def greyed(points: Series) -> Series:
    return replace(points, mark=Mark.CROSS, ink=Ink.MUTED, label=_("excluded"), opacity=0.45)


def point_opacity(count: int) -> float:
    return 0.9 if count < 100 else 0.45 if count < 1000 else 0.35


def spread_out(codes: Floats, rows: Ints) -> Floats:
    """Jitter a category's points sideways, so that they do not hide each other."""
    return codes + (rows * 0.618 % 1 - 0.5) * 0.4


def fewest_on_top(points: list[Series]) -> list[Series]:
    return sorted(points, key=lambda series: -np.size(series.x))


def plotted_caption(dataset: Dataset) -> str:
    """The caption of a `scatter` that draws only some of the rows."""
    shown = sum(len(points.y) for points in dataset.plotted)
    return with_extremes_caption(shown, sum(part.count for part in dataset.parts))


def with_extremes_caption(shown: int, total: int) -> str:
    if shown == total:
        return ""
    words = {"shown": shown, "total": total}
    return _("{shown} of {total} rows: a random draw, and those that stand out.", **words)


def sample_caption(shown: int, total: int) -> str:
    if shown == total:
        return ""
    return _("A random {shown} of {total} rows.", shown=shown, total=total)
