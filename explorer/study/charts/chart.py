"""A plot, described without any drawing library."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike

from explorer.arrays import Ints
from explorer.study.charts.axis import Axis
from explorer.study.charts.palette import Ink

MOST_POINTS = 2_000  # a moving scatter of more costs too much a frame


class Mark(Enum):
    LINE = auto()
    THIN = auto()
    DASHED = auto()
    DASH_DOT = auto()
    DOTTED = auto()
    SEGMENTS = auto()  # joins the points in pairs
    AREA = auto()  # a filled polygon
    POINTS = auto()
    TRIANGLES = auto()
    DOT = auto()
    CROSS = auto()
    STAR = auto()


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


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    caption: str = ""
    readout: Callable[[float, float], str] | None = None  # for a spot that is near no point


def tag_places(chart: Chart) -> list[tuple[Series, float, float]]:
    """Where each tag goes: by its curve's end, and further back where another is there already."""
    placed: list[tuple[Series, float, float]] = []
    for series in chart.series:
        if series.tag:
            x, y = float(chart.x.place(series.x)[-1]), min(1.0, float(chart.y.place(series.y)[-1]))
            for other, other_x, other_y in placed:
                if abs(y - other_y) < 0.13 and abs(x - other_x) < 0.03 * len(other.tag) + 0.01:
                    x = other_x - 0.025 * len(other.tag) - 0.02
            placed.append((series, x, y))
    return placed


def level_line(axis_values: ArrayLike, y: float, ink: Ink | int, label: str = "") -> Series:
    """A dotted guide across the span of these x values."""
    span = np.asarray(axis_values, dtype=float)
    return Series([span.min(), span.max()], [y, y], Mark.DOTTED, ink, label)
