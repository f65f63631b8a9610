"""The plots of single θ: their paths by epoch, and the slope of J along one."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, at_most, distinct_names, format_number
from explorer.model.scaling import RAW
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series, arrow, level_line, notice_chart
from explorer.study.charts.cost import epoch_axis
from explorer.study.charts.palette import Ink
from explorer.study.data.terms.design import symbol
from explorer.study.explain.coefficients import parameter_names, term_names
from explorer.study.run import Moment, Need, Run

_MOST_PATHS = 8
_TRAIL_POINTS = 300
_POINTS = 121
_CLOSEST = 1e-4  # of the whole way; closer, J would change only in its last digits
_LARGEST = 1e150


def theta_label(run: Run, index: int | None = None) -> str:
    """The label of an axis of one θ, or of all of them."""
    scaled = run.settings.scaling != RAW
    if index is None:
        return _("θ (scaled)") if scaled else _("θ")
    name = parameter_names(run)[index]
    return _("{name} (scaled)", name=name) if scaled else name


def trail(moment: Moment) -> tuple[Ints, Floats]:
    """Epochs up to the moment's, and θ at each."""
    epochs, thetas = moment.run.history.trail(moment.epoch, _TRAIL_POINTS)
    return np.append(epochs, moment.epoch), np.vstack([thetas, moment.position.theta])


def paths_chart(moment: Moment, parameter: int | None = None) -> Chart:
    """Each θ by epoch, with its exact value as a guide."""
    run = moment.run
    epochs, thetas = trail(moment)
    names, known = parameter_names(run), run.has(Need.OPTIMUM)
    caption = _("Dotted lines are the exact values.") if known else ""
    shown = [parameter] if parameter is not None else list(range(len(names)))
    if len(shown) > _MOST_PATHS:
        travel = np.abs(run.optimum - run.plan.start.theta)
        shown = sorted(np.argsort(-travel)[:_MOST_PATHS].tolist())
        counts = {"shown": len(shown), "total": len(names)}
        caption += " " + _("These {shown} of {total} have farthest to go.", **counts)

    def tip(index: int, at: int) -> str:
        values = {"epoch": int(epochs[at]), "value": float(thetas[at, index])}
        told = _("{name}, epoch {epoch}: {value}", name=names[index], **values)
        exact = _("(exact {exact})", exact=float(run.optimum[index]))
        return f"{told} {exact}" if known else told

    last_epoch = max(1, run.descent.last_epoch)
    series = []
    bare = term_names(run)
    short = distinct_names([bare[index] for index in shown], at_most(28 if len(shown) <= 3 else 13))
    for ink, (index, name) in enumerate(zip(shown, short, strict=True), start=1):
        if known:
            series.append(level_line([0, last_epoch], run.optimum[index], ink))
        path = Series(epochs, thetas[:, index], Mark.LINE, ink, f"{symbol(index)} {name}")
        series.append(replace(path, tag=symbol(index), tip=partial(tip, index)))
    y = Axis.around(theta_label(run), thetas[:, shown], run.optimum[shown] * known)
    return Chart(_("θ paths"), epoch_axis(last_epoch, log=True), y, series, caption)


def tangent_chart(moment: Moment, index: int, aspect: float, *, close_up: bool = False) -> Chart:
    """J against one θ with the others held where they are: its tangent, and α times that slope."""
    run, theta, title = moment.run, moment.theta, _("Slope of J")
    bowl, name, at = run.bowl, parameter_names(run)[index], float(theta[index])
    if not bowl.free[index]:
        return notice_chart(title, _("J does not depend on {name}.", name=name))

    def cost(values: Floats) -> Floats:
        thetas = np.tile(theta, (len(values), 1))
        thetas[:, index] = values
        return np.fmin(bowl.cost.many(thetas), 1e300)

    @cache  # the frame and the drawing ask alike, and it is slow with thousands of terms
    def curve(x: Axis) -> tuple[Floats, Floats]:
        values = np.linspace(x.low, x.high, _POINTS)
        return values, cost(values)

    alpha, slope = run.plan.rule.alpha_after(moment.epoch), float(bowl.cost.slopes(theta)[index])
    step = min(max(-alpha * slope, -_LARGEST), _LARGEST)
    x = Axis.around(theta_label(run, index), _span(moment, index, step, close_up))
    (height,) = cost(np.array([at]))
    heights = curve(x)[1]
    bottom = heights.min() - 0.1 * np.ptp(heights) if close_up else 0.0
    y = Axis.around(_("cost J"), heights, bottom, heights.max() + 0.15 * (heights.max() - bottom))

    whole = moment.whole
    own_step = float(whole.next_theta()[index] - whole.theta[index])
    plain_step = -alpha * bowl.cost.slopes(whole.theta)[index]
    plain = np.isclose(own_step, plain_step, 1e-6, 1e-12 * abs(at))
    caption = _("The other θ are held where they are now.")
    figures = {"slope": format_number(slope, 3), "step": format_number(step, 3)}
    working = _("slope {slope}; step = −α × slope = {step}", **figures)

    def redraw(x: Axis, y: Axis) -> Chart:
        reach = (x.high - x.low) / 4
        touching, landing = np.array([-reach, reach]), np.array([at + step])
        with np.errstate(over="ignore"):
            tangent = np.clip(height + slope * touching, -1e300, 1e300)
        ends = np.array([[at, height], [at + step, height]])
        series = [
            Series(*curve(x), Mark.LINE, Ink.SURFACE),
            Series(at + touching, tangent, Mark.DASHED, run.number, _("tangent")),
            Series([at + step] * 2, [height, *cost(landing)], Mark.DOTTED, Ink.TEXT),
            arrow(ends, x, y, aspect, _("−α × slope")),
            Series(landing, cost(landing), Mark.POINTS, Ink.TEXT),
            Series([at], [height], Mark.DOT, run.number),
            Series([x.value_at(0.5)], [y.value_at(0.93)], Mark.TEXT, Ink.TEXT, texts=(working,)),
        ]
        if not plain:  # momentum, a few rows' gradient, or a threshold
            actual = np.array([whole.theta[index] + own_step])
            label = _("this run's next {theta}", theta=symbol(index))
            series.append(Series(actual, cost(actual), Mark.TRIANGLES, run.number, label))
        return Chart(title, x, y, series, caption, readout, redraw)

    def readout(value: float, _height: float) -> str:
        return f"J = {format_number(float(cost(np.array([value]))[0]))}"

    return redraw(x, y)


def _span(moment: Moment, index: int, step: float, close_up: bool) -> list[float]:
    """The θ to frame: both walls around the curve's lowest point, now or for the whole run."""
    run, at = moment.run, float(moment.theta[index])
    start, end = run.plan.start.theta, float(run.optimum[index])
    curvature = float((run.bowl.root[:, index] ** 2).sum()) / run.bowl.cost.m or 1.0

    def lowest(theta: Floats) -> float:
        return float(theta[index] - run.bowl.cost.slopes(theta)[index] / curvature)

    first = lowest(start)
    way = max(abs(start[index] - end), abs(start[index] - first)) or max(abs(end), 1.0)
    middle = lowest(moment.theta)
    if close_up:
        half = max(1.3 * abs(at - middle), abs(at + step - middle), _CLOSEST * way)
        return [middle - half, middle + half]
    return [end - way, end + way, start[index], first, at, at + step]
