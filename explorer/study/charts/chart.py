"""A plot, described without any drawing library."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Floats, Ints
from explorer.study.charts.axis import FAR, Axis, Scale
from explorer.study.charts.palette import Ink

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


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    caption: str = ""
    readout: Callable[[float, float], str] | None = None  # for a spot that is near no point
    redraw: Callable[[Axis, Axis], "Chart"] | None = None  # where the series depend on the frame
    hint: str = ""  # what the pointer can do, which a file leaves out
    offer: str = ""  # a better view, which `Plot.accept_offer` turns to

    @property
    def named(self) -> list[Series]:
        """Those for the legend. Runs come first, by number, whichever is drawn on top."""
        named = (series for series in self.series if series.label)
        return sorted(named, key=lambda s: s.ink if s.badged and isinstance(s.ink, int) else np.inf)

    def framed(self, x: Axis, y: Axis) -> "Chart":
        return self.redraw(x, y) if self.redraw else replace(self, x=x, y=y)

    def places(self, series: Series) -> Floats:
        """A row across and a row up. A line that goes far out of the frame is broken by NaN."""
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
    """Just past each curve's end, and moved apart where tags of this height would overlap."""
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
    """In place of a chart that does not apply."""
    axis = Axis("", 0, 1, Scale.BARE)
    return Chart(title, axis, axis, (Series([0.5], [0.5], Mark.TEXT, Ink.MUTED, texts=(reason,)),))


def level_line(axis_values: ArrayLike, y: float, ink: Ink | int, label: str = "") -> Series:
    """A dotted guide across the span of these x values."""
    span = np.asarray(axis_values, dtype=float)
    return Series([span.min(), span.max()], [y, y], Mark.DOTTED, ink, label)
