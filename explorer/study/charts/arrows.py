"""Arrows, made of lines. Their heads keep their shape whatever the scales of the axes."""

import numpy as np

from explorer.arrays import Floats
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Mark, Series
from explorer.study.charts.palette import Ink

_HEAD = 0.05  # of the plot's height
_BARBS = np.exp([0.45j, -0.45j])  # turns, in the complex plane


def arrow(start: Floats, end: Floats, x: Axis, y: Axis, aspect: float, label: str) -> Series:
    unit = _unit(x, y, aspect)
    way = complex(*np.clip((end - start) / unit, -1e100, 1e100))
    barbs = -way / (abs(way) or 1.0) * min(_HEAD, abs(way) / 2) * _BARBS
    left, right = end + np.c_[barbs.real, barbs.imag] * unit
    across, up = np.array([start, end, left, end, right]).T
    return Series(across, up, Mark.LINE, Ink.TEXT, label)


def arrow_field(
    points: Floats, ways: Floats, x: Axis, y: Axis, aspect: float, longest: float, label: str
) -> Series:
    """An arrow centred on each point. `longest` is in heights of the plot."""
    unit = _unit(x, y, aspect)
    ways = ways / (np.abs(ways).max() or 1.0)
    sizes = np.hypot(*ways.T)
    headings = np.exp(1j * np.arctan2(*(ways * (unit.min() / unit)).T[::-1]))
    half = headings * longest * np.sqrt(sizes / (sizes.max() or 1.0)) / 2
    left, right = (half * (1 - 0.7 * barb) for barb in _BARBS)
    ends = np.column_stack([-half, half, left, half, right, half]).ravel()
    across, up = (np.repeat(points, 6, axis=0) + np.c_[ends.real, ends.imag] * unit).T
    return Series(across, up, Mark.SEGMENTS, Ink.MUTED, label)


def _unit(x: Axis, y: Axis, aspect: float) -> Floats:
    """How far one height of the plot goes along each axis."""
    return np.array([(x.high - x.low) / aspect, y.high - y.low])
