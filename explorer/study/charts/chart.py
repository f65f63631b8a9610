"""A plot, described without any drawing library."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Flags, Floats, Ints
from explorer.study.charts.axis import FAR, Axis, Scale
from explorer.study.charts.palette import Ink

BARBS = np.exp([0.45j, -0.45j])  # of an arrow, as turns in the complex plane
_ARROW_HEAD = 0.05  # of the plot's height
_TAG_GAP = 0.008
_FARTHEST = 1e12  # frames away; farther, and a cut would lose its digits


class Mark(Enum):
    LINE = auto()
    THIN = auto()
    DASHED = auto()
    DASH_DOT = auto()
    DOTTED = auto()
    SEGMENTS = auto()  # joins the points in pairs
    AREA = auto()  # a filled polygon
    BOXES = auto()  # filled rectangles, each from a pair of opposite corners
    TILES = auto()  # each four points are a quadrilateral, coloured by `shades`
    SHADING = auto()  # between two corners, its ink is as strong as `shades` says, row by row
    TEXT = auto()  # one of `texts` on each point
    BADGE = auto()  # the shape of the run whose ink it has
    POINTS = auto()
    TRIANGLES = auto()
    DOT = auto()
    CROSS = auto()
    STAR = auto()
    RING = auto()  # around a point that is singled out
    HANDLE = auto()  # invites a drag


_LINES = {Mark.LINE, Mark.THIN, Mark.DASHED, Mark.DASH_DOT, Mark.DOTTED, Mark.SEGMENTS}


@dataclass(frozen=True, eq=False)
class Series:
    """Points that are drawn with one mark and one ink."""

    x: ArrayLike
    y: ArrayLike
    mark: Mark
    ink: Ink | int  # a number is a run's or a parameter's own colour
    label: str = ""  # for the legend
    opacity: float = 1.0
    tag: str = ""  # written at the last point, so that colour is never the only signal
    tip: Callable[[int], str] | None = None  # for the point at this index
    rows: Ints | None = None  # each point's row in the table
    handle: str = ""  # names points that can be dragged
    badged: bool = False  # whether the legend shows the run's shape on this line
    held: bool = False  # whether its points are of the hold-out
    texts: tuple[str, ...] = ()
    shades: Floats | None = None  # for `Palette.shaded`

    @staticmethod
    def of(points: ArrayLike, mark: Mark, ink: Ink | int, label: str = "", **look: Any) -> "Series":
        """A series of (x, y) pairs, in an array of any shape."""
        x, y = np.reshape(points, (-1, 2)).T
        return Series(x, y, mark, ink, label, **look)

    def only(self, kept: Flags, **changes: Any) -> "Series":
        """Some of the points, each with its row and its tip."""
        at, tip = np.flatnonzero(kept), self.tip
        rows = None if self.rows is None else self.rows[at]
        x, y = np.ravel(self.x)[at], np.ravel(self.y)[at]
        return replace(self, x=x, y=y, rows=rows, tip=tip and (lambda i: tip(at[i])), **changes)


def all_x(series: Iterable[Series]) -> Floats:
    return np.concatenate([np.ravel(each.x) for each in series])


def all_y(series: Iterable[Series]) -> Floats:
    return np.concatenate([np.ravel(each.y) for each in series])


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]  # the last is on top
    caption: str = ""
    readout: Callable[[float, float], str] | None = None  # for a spot that is near no point
    redraw: Callable[[Axis, Axis], "Chart"] | None = None  # where the series depend on the frame
    hint: str = ""  # what the pointer can do, which a file leaves out
    offer: str = ""  # a better view, which `Plot.accept_offer` turns to

    @property
    def named(self) -> list[Series]:
        """The legend's series. Runs come first, by number, whichever is drawn on top."""
        named = (series for series in self.series if series.label)
        return sorted(named, key=lambda s: s.ink if s.badged and isinstance(s.ink, int) else np.inf)

    def framed(self, x: Axis, y: Axis) -> "Chart":
        return self.redraw(x, y) if self.redraw else replace(self, x=x, y=y)

    def places(self, series: Series) -> Floats:
        """A series' places across and up. NaN breaks a line that goes far out of the frame."""
        places: Floats = np.array(
            [self.x.place(series.x, _FARTHEST), self.y.place(series.y, _FARTHEST)]
        )
        if np.abs(places).max(initial=0) <= FAR:
            return places
        if series.mark not in _LINES:
            return places.clip(-FAR, FAR)
        stride = 2 if series.mark is Mark.SEGMENTS else 1
        return _cut(places[:, :-1:stride], places[:, 1::stride], gaps=stride == 1)


@dataclass(frozen=True)
class Spot:
    """A place on a chart, from 0 to 1 each way, and the point that is there, if any."""

    chart: Chart
    across: float
    up: float
    series: Series | None = None
    index: int = 0

    @property
    def x(self) -> float:
        return self.chart.x.value_at(self.across)

    @property
    def y(self) -> float:
        return self.chart.y.value_at(self.up)

    @property
    def handle(self) -> str:
        return self.series.handle if self.series else ""

    @property
    def row(self) -> int | None:
        rows = self.series.rows if self.series else None
        return None if rows is None else int(rows[self.index])


def _cut(starts: Floats, ends: Floats, gaps: bool) -> Floats:
    """The parts of these segments that are near the frame. Clamping their ends would tilt them."""
    run = ends - starts
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = (-1 - starts) / run, (2 - starts) / run
    enter = np.fmax(np.fmin(low, high).max(axis=0), 0)
    leave = np.fmin(np.fmax(low, high).min(axis=0), 1)
    seen = enter <= leave
    starts, run = starts[:, seen], run[:, seen]
    parts = [starts + enter[seen] * run, starts + leave[seen] * run]
    return np.stack(parts + [np.full_like(run, np.nan)] * gaps, axis=2).reshape(2, -1)


def tag_places(chart: Chart, height: float) -> list[tuple[Series, float, float]]:
    """Place each tag just past its curve's end, clear of other tags of this height."""
    ends = [
        (float(chart.y.place(series.y)[-1]), float(chart.x.place(series.x)[-1]), series)
        for series in chart.series
        if series.tag
    ]
    ends.sort(key=lambda end: end[0])
    across = [x + _TAG_GAP for _y, x, _series in ends]
    up = [max(y, height / 2) for y, _x, _series in ends]
    crowded = [
        (low, high)
        for low, high in combinations(range(len(ends)), 2)
        if abs(across[low] - across[high]) < 4 * _TAG_GAP
    ]
    for low, high in crowded:
        up[high] = max(up[high], up[low] + height)
    up = [min(y, 1 - height / 2) for y in up]
    for low, high in reversed(crowded):
        up[low] = min(up[low], up[high] - height)
    return [(end[2], x, y) for end, x, y in zip(ends, across, up, strict=True)]


def notice_chart(title: str, reason: str) -> Chart:
    """A blank chart that says why the real one does not apply."""
    axis = Axis("", 0, 1, Scale.BARE)
    return Chart(title, axis, axis, (Series([0.5], [0.5], Mark.TEXT, Ink.MUTED, texts=(reason,)),))


def level_line(axis_values: ArrayLike, y: float, ink: Ink | int, label: str = "") -> Series:
    """A dotted guide across the span of these x values."""
    span = np.asarray(axis_values, dtype=float)
    return Series([span.min(), span.max()], [y, y], Mark.DOTTED, ink, label)


def upright_line(x: float, y: Axis, mark: Mark, ink: Ink, label: str = "") -> Series:
    """A guide from the bottom of the frame to its top."""
    return Series([x, x], [y.value_at(0), y.value_at(1)], mark, ink, label)


def band(x: Floats, low: Floats, high: Floats, ink: Ink | int, opacity: float) -> Series:
    """The area between two curves."""
    return Series(np.r_[x, x[::-1]], np.r_[low, high[::-1]], Mark.AREA, ink, opacity=opacity)


def arrow(ends: Floats, x: Axis, y: Axis, aspect: float, label: str) -> Series:
    """An arrow from one point to another. Its head keeps its shape whatever the axes' scales."""
    (start, end), unit = ends, plot_height(x, y, aspect)
    way = complex(*np.clip((end - start) / unit, -1e100, 1e100))
    barbs = -way / (abs(way) or 1.0) * min(_ARROW_HEAD, abs(way) / 2) * BARBS
    left, right = end + np.c_[barbs.real, barbs.imag] * unit
    return Series.of([start, end, left, end, right], Mark.LINE, Ink.TEXT, label)


def plot_height(x: Axis, y: Axis, aspect: float) -> Floats:
    """How far one height of the plot goes along each axis."""
    return np.array([(x.high - x.low) / aspect, y.high - y.low])


def rows_within(corner: Spot, opposite: Spot) -> frozenset[int]:
    """The rows whose points lie in the rectangle between two spots."""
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
    """The chart, with a ring around the point of each of these rows."""
    rings = []
    for series in chart.series:
        if series.rows is not None and (among := np.isin(series.rows, [*rows])).any():
            points = series.only(among)
            rings.append(Series(points.x, points.y, Mark.RING, Ink.TEXT))
    return replace(chart, series=(*chart.series, *rings))
