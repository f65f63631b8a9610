"""Rows as points that name themselves."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.arrays import Flags, Floats, Ints
from explorer.messages import _, say
from explorer.study.charts.chart import Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.data.dataset import Dataset, Part
from explorer.study.data.sampling import Points
from explorer.study.run import Moment

_MOST_EXCLUDED = 500
_SWAMPING = 3  # held-out rows to each training row
# From X, y and the table rows of some points to their places on a plot.
Placing = Callable[[Floats, Floats, Ints], tuple[Floats, Floats]]


def scatter(moment: Moment, placing: Placing) -> list[Series]:
    """The training rows, then any held-out ones, then any that were excluded by choice."""
    dataset = moment.run.dataset
    looks = (
        (Mark.POINTS, Ink.POINTS, _("training rows")),
        (Mark.TRIANGLES, Ink.HOLDOUT, _("hold-out")),
    )
    every = zip(dataset.parts, dataset.plotted, looks, strict=False)
    series = [_points(moment, part, shown, placing, *look) for part, shown, look in every]
    return series + excluded_points(moment, placing)


def excluded_points(moment: Moment, placing: Placing) -> list[Series]:
    dataset = moment.run.dataset
    if not len(dataset.excluded):
        return []
    rows = dataset.excluded[:: math.ceil(len(dataset.excluded) / _MOST_EXCLUDED)]
    X, y = dataset.train.rows.of(rows).take(slice(None))
    return [greyed(*placing(X, y, rows), rows, row_tip(dataset, rows, y, moment.fitted(X)))]


def greyed(x: Floats, y: Floats, rows: Ints, tip: Callable[[int], str]) -> Series:
    return Series(x, y, Mark.CROSS, Ink.MUTED, _("excluded"), 0.45, tip=tip, rows=rows)


def some_of(points: Series, kept: Flags, ink: Ink | int, label: str) -> Series:
    at, tip, rows = np.flatnonzero(kept), points.tip, np.ravel(points.rows)  # type: ignore[arg-type]
    x, y, own = np.ravel(points.x)[at], np.ravel(points.y)[at], tip and (lambda i: tip(int(at[i])))
    return replace(points, x=x, y=y, ink=ink, label=label, rows=rows[at], tip=own)


def point_opacity(count: int) -> float:
    return 0.9 if count < 100 else 0.45 if count < 1000 else 0.35


def spread_out(codes: Floats, rows: Ints) -> Floats:
    """Sideways, so that a category's points do not hide each other."""
    return codes + (rows * 0.618 % 1 - 0.5) * 0.4


def fewest_on_top(points: list[Series]) -> list[Series]:
    return sorted(points, key=lambda series: -np.size(series.x))


def sampling_caption(dataset: Dataset) -> str:
    shown = sum(len(points.y) for points in dataset.plotted)
    if shown == (total := sum(part.count for part in dataset.parts)):
        return ""
    return with_extremes_caption(shown, total)


def with_extremes_caption(shown: int, total: int) -> str:
    words = {"shown": shown, "total": total}
    return str(say("{shown} of {total} rows: a random draw, and those that stand out.", **words))


def sample_caption(shown: int, total: int) -> str:
    if shown == total:
        return ""
    return str(say("A random {shown} of {total} rows.", shown=shown, total=total))


def row_tip(dataset: Dataset, rows: Ints, y: Floats, fitted: Floats) -> Callable[[int], str]:
    y, fitted = map(dataset.design.to_own_units, (y, fitted))

    def tip(index: int) -> str:
        line, actual = str(dataset.table.lines[rows[index]]), float(y[index])
        if not np.isfinite(predicted := float(fitted[index])):
            return str(say("Line {line}: actual {actual}, no prediction", line=line, actual=actual))
        return str(
            say(
                "Line {line}: actual {actual}, predicted {predicted}",
                line=line,
                actual=actual,
                predicted=predicted,
            )
        )

    return tip


def _points(
    moment: Moment, part: Part, shown: Points, placing: Placing, mark: Mark, ink: Ink, label: str
) -> Series:
    dataset = moment.run.dataset
    rows, X, y = shown

    def tip(index: int) -> str:
        one = slice(index, index + 1)
        return row_tip(dataset, rows[one], y[one], moment.fitted(X[one]))(0)

    opacity = point_opacity(len(y))
    if part.count > _SWAMPING * dataset.train.count:  # or the few that were fitted are lost in them
        opacity /= 2
    held = part is not dataset.train
    return Series(*placing(X, y, rows), mark, ink, label, opacity, tip=tip, rows=rows, held=held)
