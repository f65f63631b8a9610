"""What a hand can take hold of on the fit, and the errors as squares."""

import math
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series, Spot
from explorer.study.charts.classes import threshold_score
from explorer.study.charts.fit import Effect
from explorer.study.charts.palette import Ink
from explorer.study.run import Moment, Need

BOUNDARY, LINE, POINT, THETA = "boundary", "line", "point", "theta"
_STEEP = 1.4  # the z at which a probability is 0.8
_ENDS = 0.15, 0.85  # of the frame
_MOST_SQUARES = 150
_FINEST = 1_000  # steps across a frame; a hand is no more exact than that


def line_handles(effect: Effect, chart: Chart) -> list[Series]:
    """Two handles, where two points fix the line. An S-curve has them on its steep part."""
    moment = effect.moment
    movable = moment.run.bowl.free[np.append(True, effect.own)].all()
    if effect.levels or effect.own.sum() != 1 or not movable:
        return []
    along = np.array([chart.x.value_at(place) for place in np.linspace(*_ENDS, 141)])
    z, ends = effect.height({effect.name: along}, moment.coefficients), [0, -1]
    if moment.run.has(Need.CLASSES):
        steep = [int(np.abs(z - side).argmin()) for side in (-_STEEP, _STEEP)]
        ends = sorted(steep) if steep[0] != steep[1] else ends
    if not np.isfinite(y := effect.dataset.design.loss.predict(z[ends])).all():
        return []
    tip = _("Drag to move the line. By keys: Page Down, Space, then the arrows.")
    return [Series(along[ends], y, Mark.HANDLE, moment.run.number, tip=lambda i: tip, handle=LINE)]


@np.errstate(all="ignore")
def theta_through(effect: Effect, start: Spot, to: Spot) -> Floats:
    """The θ whose line has one handle moved, with the other features' θ as they are."""
    assert start.series
    moment, term, x = effect.moment, int(np.argmax(effect.own)), np.array(start.series.x)
    scaling, y = moment.run.bowl.scaling, np.array([to.y])
    z = effect.height({effect.name: x}, moment.coefficients)
    if moment.run.has(Need.CLASSES):
        x[start.index], y = to.chart.x.value_at(to.across), y.clip(0.01, 0.99)
    z[start.index] = effect.dataset.design.loss.linked(y)[0]
    theta: Floats = moment.theta.copy()
    per_slope = effect.height({effect.name: x}, np.append(0.0, effect.own))
    rise = z - effect.height({effect.name: x}, moment.coefficients)
    slope = (rise[1] - rise[0]) / (per_slope[1] - per_slope[0])
    theta[0] += rise[0] - slope * (per_slope[0] - scaling.offset[term])
    theta[term + 1] += slope * scaling.scale[term]
    return theta


def boundary_handles(moment: Moment, chart: Chart) -> Series:
    """Two handles on the boundary. Where that is out of sight, dragging them brings it in."""
    line = next(s for s in chart.series if s.mark is Mark.LINE and s.ink == moment.run.number)
    points = np.array([line.x, line.y])
    if points.shape[1] > 8:
        x, y = points[:, (np.array([0.25, 0.75]) * points.shape[1]).astype(int)]
    else:
        x, y = [*map(chart.x.value_at, _ENDS)], [*map(chart.y.value_at, _ENDS[::-1])]
    tip = _("Drag to move the boundary. By keys: Page Down, Space, then the arrows.")
    return Series(x, y, Mark.HANDLE, moment.run.number, tip=lambda index: tip, handle=BOUNDARY)


@np.errstate(all="ignore")
def theta_of_boundary(moment: Moment, start: Spot, to: Spot) -> Floats:
    """The nearest θ of the same size whose boundary has one handle moved."""
    assert start.series
    dataset, points = moment.run.dataset, np.array([start.series.x, start.series.y])
    points[:, start.index] = to.x, to.y
    X = dataset.design.matrix(dict(zip(dataset.features, points, strict=True)))
    X = np.nan_to_num(moment.run.bowl.scaling.design(X))
    level = np.eye(X.shape[1])[0] * threshold_score(moment)
    before = moment.theta - level if moment.theta[1:].any() else np.ones(X.shape[1])
    after = before - np.linalg.lstsq(X, X @ before)[0]
    theta: Floats = level + after * np.linalg.norm(before[1:]) / np.linalg.norm(after[1:])
    return theta


def theta_handle(moment: Moment, at: Floats) -> Series:
    tip = _("Drag to move θ. By keys: Page Down, Space, then the arrows.")
    return Series(at[:1], at[1:], Mark.HANDLE, moment.run.number, tip=lambda i: tip, handle=THETA)


def with_movable_points(chart: Chart) -> Chart:
    """The fit with points that can be dragged. They pull on the exact fit, so that is solid."""

    def touchable(series: Series) -> Series:
        if series.rows is not None and series.ink is not Ink.MUTED:
            return replace(series, handle=POINT)
        exact = series.mark is Mark.DOTTED and series.ink is Ink.TEXT
        return replace(series, mark=Mark.LINE) if exact else series

    hint = _("Drag a point, click to add one, or right-click to delete it.")
    series = tuple(map(touchable, chart.series))
    return replace(chart, series=series, caption=f"{hint} {chart.caption}".strip())


def with_squares(chart: Chart, aspect: float) -> Chart:
    """The fit with each error's line as the side of a square, on the side that has room."""
    sticks, *rest = chart.series
    x, y = (np.ravel(each)[: 2 * _MOST_SQUARES].astype(float) for each in (sticks.x, sticks.y))
    across, sides = chart.x.place(x[::2]), np.abs(np.diff(chart.y.place(y))[::2]) / aspect
    x[1::2] = [*map(chart.x.value_at, across + np.where(across + sides > 1, -sides, sides))]
    label = _("squared errors") if len(x) == np.size(sticks.x) else _("some squared errors")
    opacity = min(0.18, 1.5 / len(sides))  # even all in one pile, the line shows through
    return replace(chart, series=(Series(x, y, Mark.BOXES, sticks.ink, label, opacity), *rest))


def rounded(value: float, axis: Axis, place: float) -> float:
    """Round a value to the digits that a hand at this place of the axis could mean."""
    step = abs(axis.value_at(place + 1 / _FINEST) - axis.value_at(place))
    return round(value, -math.floor(math.log10(step))) if step else value
