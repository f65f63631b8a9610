"""J against one θ with the others held where they are: its tangent, and α times that slope."""

from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, format_number, say
from explorer.model.scaling import RAW
from explorer.study.charts.arrows import arrow
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series, notice_chart
from explorer.study.charts.palette import Ink
from explorer.study.data.terms import symbol
from explorer.study.explain.coefficients import parameter_names
from explorer.study.run import Moment

_POINTS = 121
_CLOSEST = 1e-4  # of the whole way; closer, J would change only in its last digits
_LARGEST = 1e150


def tangent_chart(moment: Moment, index: int, aspect: float, *, close_up: bool = False) -> Chart:
    run, theta, title = moment.run, moment.theta, _("Slope of J")
    bowl, name, at = run.bowl, parameter_names(run)[index], float(theta[index])
    if not bowl.free[index]:
        return notice_chart(title, str(say("J does not depend on {name}.", name=name)))

    def cost(values: Floats) -> Floats:
        thetas = np.tile(theta, (len(values), 1))
        thetas[:, index] = values
        return np.fmin(bowl.cost.many(thetas), 1e300)

    alpha, slope = run.plan.rule.alpha_after(moment.epoch), float(bowl.cost.slopes(theta)[index])
    step = min(max(-alpha * slope, -_LARGEST), _LARGEST)
    x = _span(moment, index, step, close_up)
    if run.settings.scaling != RAW:
        name = str(say("{name} (scaled)", name=name))
    x, (height,) = replace(x, label=name), cost(np.array([at]))
    heights = cost(np.linspace(x.low, x.high, _POINTS))
    bottom = heights.min() - 0.1 * np.ptp(heights) if close_up else 0.0
    y = Axis.around(_("cost J"), heights, bottom, heights.max() + 0.15 * (heights.max() - bottom))

    whole = moment.whole
    own_step = float(whole.next_theta()[index] - whole.theta[index])
    plain = np.isclose(
        own_step, -alpha * bowl.cost.slopes(whole.theta)[index], 1e-6, 1e-12 * abs(at)
    )
    caption = _("The other θ are held where they are now.")
    working = say(
        "slope {slope}; step = −α × slope = {step}",
        slope=format_number(slope, 3),
        step=format_number(step, 3),
    )

    def redraw(x: Axis, y: Axis) -> Chart:
        values, reach = np.linspace(x.low, x.high, _POINTS), (x.high - x.low) / 4
        touching, landing = np.array([-reach, reach]), np.array([at + step])
        with np.errstate(over="ignore"):
            tangent = np.clip(height + slope * touching, -1e300, 1e300)
        ends = np.array([[at, height], [at + step, height]])
        series = [
            Series(values, cost(values), Mark.LINE, Ink.SURFACE),
            Series(at + touching, tangent, Mark.DASHED, run.number, _("tangent")),
            Series([at + step] * 2, [height, *cost(landing)], Mark.DOTTED, Ink.TEXT),
            arrow(ends[0], ends[1], x, y, aspect, _("−α × slope")),
            Series(landing, cost(landing), Mark.POINTS, Ink.TEXT),
            Series([at], [height], Mark.DOT, run.number),
            Series(
                [x.value_at(0.5)], [y.value_at(0.93)], Mark.TEXT, Ink.TEXT, texts=(str(working),)
            ),
        ]
        if not plain:  # momentum, a few rows' gradient, or a threshold
            actual = np.array([whole.theta[index] + own_step])
            label = str(say("this run's next {theta}", theta=symbol(index)))
            series.append(Series(actual, cost(actual), Mark.TRIANGLES, run.number, label))
        return Chart(title, x, y, tuple(series), caption, readout, redraw)

    def readout(value: float, _height: float) -> str:
        return f"J = {format_number(float(cost(np.array([value]))[0]))}"

    return redraw(x, y)


def _span(moment: Moment, index: int, step: float, close_up: bool) -> Axis:
    """Both walls around the curve's lowest point, as it is now or else for the whole run."""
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
        return Axis.around("", [middle - half, middle + half])
    return Axis.around("", [end - way, end + way, start[index], first, at, at + step])
