"""Picking out rows by their points on any chart."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.study.charts.chart import Chart, Mark, Series, Spot
from explorer.study.charts.palette import Ink


def rows_within(corner: Spot, opposite: Spot) -> frozenset[int]:
    """Of the points that are drawn."""
    low, high = np.sort([[corner.across, opposite.across], [corner.up, opposite.up]]).T
    found: set[int] = set()
    for series in corner.chart.series:
        if series.rows is not None:
            places = corner.chart.places(series).T
            found.update(series.rows[((low <= places) & (places <= high)).all(axis=1)].tolist())
    return frozenset(found)


def stops(chart: Chart) -> Floats:
    """The places that the keyboard jumps between: the handles, then the rows from left to right."""
    handles, rows = [np.empty((0, 2))], [np.empty((0, 2))]
    for series in chart.series:
        if series.handle or series.rows is not None:
            (handles if series.rows is None else rows).append(chart.places(series).T)
    points = np.vstack(rows)
    places: Floats = np.vstack([*handles, points[np.argsort(points[:, 0])]])
    in_frame: Floats = places[((places >= 0) & (places <= 1)).all(axis=1)]
    return in_frame


def ringed(chart: Chart, rows: frozenset[int]) -> Chart:
    rings = []
    for series in chart.series:
        if series.rows is not None and (among := np.isin(series.rows, [*rows])).any():
            x, y = np.ravel(series.x)[among], np.ravel(series.y)[among]
            rings.append(Series(x, y, Mark.RING, Ink.TEXT))
    return replace(chart, series=(*chart.series, *rings))
