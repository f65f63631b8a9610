"""What a hand can take hold of on the fit, and the errors as squares."""

import math
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.effect import Effect
from explorer.study.charts.palette import Ink
from explorer.study.run import Moment, Need

LINE, POINT, THETA = "line", "point", "theta"
_ENDS = 0.15, 0.85  # of the frame
_MOST_SQUARES = 150
_FINEST = 1_000  # steps across a frame; a hand is no more exact than that


def line_handles(effect: Effect, chart: Chart) -> list[Series]:
    """Two, where two points fix the feature's line."""
    moment = effect.moment
    if not moment.run.has(Need.SQUARED_ERROR):
        return []
    if effect.levels or effect.own.sum() != 1 or not moment.run.bowl.free[1:][effect.own].all():
        return []
    x = np.array([chart.x.true_value(place) for place in _ENDS])
    y = effect.height({effect.name: x}, moment.coefficients)
    if not np.isfinite(y).all():
        return []
    tip = _("Drag to move the line. By keys: Page Down, Space, then the arrows.")
    return [Series(x, y, Mark.HANDLE, moment.run.number, tip=lambda index: tip, handle=LINE)]


def theta_through(effect: Effect, x: Floats, y: Floats) -> Floats:
    """The θ whose line passes through two points, with the other features' θ as they are."""
    moment, term = effect.moment, int(np.argmax(effect.own))
    scaling = moment.run.bowl.scaling
    theta: Floats = moment.theta.copy()
    per_slope = effect.height({effect.name: x}, np.append(0.0, effect.own))
    rise = y - effect.height({effect.name: x}, moment.coefficients)
    slope = (rise[1] - rise[0]) / (per_slope[1] - per_slope[0])
    theta[0] += rise[0] - slope * (per_slope[0] - scaling.offset[term])
    theta[term + 1] += slope * scaling.scale[term]
    return theta


def theta_handle(moment: Moment, at: Floats) -> Series:
    tip = _("Drag to move θ. By keys: Page Down, Space, then the arrows.")
    return Series(at[:1], at[1:], Mark.HANDLE, moment.run.number, tip=lambda i: tip, handle=THETA)


def with_movable_points(chart: Chart) -> Chart:
    """The exact fit is what they pull on, so it is drawn in full."""

    def touchable(series: Series) -> Series:
        if series.rows is not None and series.ink in {Ink.POINTS, Ink.HOLDOUT}:
            return replace(series, handle=POINT)
        exact = series.mark is Mark.DOTTED and series.ink is Ink.TEXT
        return replace(series, mark=Mark.LINE) if exact else series

    hint = _("Drag a point, click to add one, or right-click to delete it.")
    series = tuple(map(touchable, chart.series))
    return replace(chart, series=series, caption=f"{hint} {chart.caption}".strip())


def with_squares(chart: Chart, aspect: float) -> Chart:
    """Each error's stick becomes the side of a square, on the side where the frame has room."""
    sticks, *rest = chart.series
    x, y = (np.ravel(each)[: 2 * _MOST_SQUARES].astype(float) for each in (sticks.x, sticks.y))
    across, sides = chart.x.place(x[::2]), np.abs(np.diff(chart.y.place(y))[::2]) / aspect
    x[1::2] = [*map(chart.x.true_value, across + np.where(across + sides > 1, -sides, sides))]
    label = _("squared errors") if len(x) == np.size(sticks.x) else _("some squared errors")
    opacity = min(0.18, 1.5 / len(sides))  # even all in one pile, the line shows through
    return replace(chart, series=(Series(x, y, Mark.BOXES, sticks.ink, label, opacity), *rest))


def rounded(value: float, axis: Axis, place: float) -> float:
    """To the digits that a hand at this place of the axis could mean."""
    step = abs(axis.true_value(place + 1 / _FINEST) - axis.true_value(place))
    return round(value, -math.floor(math.log10(step))) if step else value
