"""J by epoch: the runs, the forecast, and the lowest J there is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, say
from explorer.model.plan import Plan
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, level_line
from explorer.study.charts.palette import Ink
from explorer.study.run import Moment, Run

_LOG_FLOOR = 1e-20  # of the first J; an exact fit would otherwise fall off a log axis
_HEADROOM = 1e3  # another run's blow-up may stretch the axis this far, and no further
_MOST_OVERLAID = 8


def cost_chart(
    moment: Moment | None,
    runs: Sequence[Run] = (),
    upcoming: Run | None = None,
    *,
    log_cost: bool = True,
    log_epochs: bool = True,
) -> Chart:
    """Needs a moment, or a run to forecast. J of other rows or another target is never mixed in."""
    if moment and upcoming and moment.run.dataset.rows_key != upcoming.dataset.rows_key:
        moment = None
    forecast = upcoming.plan if upcoming else None
    plan = moment.run.plan if moment else forecast
    if plan is None:
        raise ValueError("A cost chart needs a moment or a forecast")
    own: list[Series] = []
    others: list[Run] = []
    last_epoch = 1 if moment else plan.epochs
    caption = _("Runs on other rows or another target are not drawn.") if runs else ""
    if moment:
        shown = [run for run in runs if not run.hidden and run != moment.run]
        others = [run for run in shown if run.dataset.rows_key == moment.run.dataset.rows_key]
        if len(others) == len(shown):
            caption = ""
        others = others[-_MOST_OVERLAID:]
        own = _own_curves(moment, tagged=bool(others))
        last_epoch = max(moment.run.descent.last_epoch, *(run.history.epoch for run in others), 1)
    if forecast and forecast.rule.predictable:
        own.insert(0, _forecast_curve(forecast))
        last_epoch = max(last_epoch, forecast.epochs)

    overlaid = [_curve(run, run.history.epoch, Mark.THIN, tagged=True) for run in others]
    lowest, first = plan.bowl.lowest_cost, plan.start.cost
    ceiling = max([first, *(float(np.max(series.y)) for series in own)])
    headroom = ceiling * (_HEADROOM if log_cost else 2)
    heights: Floats = np.concatenate(
        [[lowest, first], *(np.minimum(series.y, headroom) for series in own + overlaid)]
    )
    if log_cost:
        floor = max(first, lowest) * _LOG_FLOOR or _LOG_FLOOR
        y = Axis.around(_("cost J (log)"), np.maximum(heights, floor), scale=Scale.LOG)
    else:
        floor, y = 0.0, Axis.around(_("cost J"), heights, 0.0)
    x = epoch_axis(last_epoch, log_epochs)
    guide = level_line([0, last_epoch], lowest, Ink.MUTED, str(say("J* = {cost}", cost=lowest)))
    series = tuple(_floored(series, floor) for series in (guide, *overlaid, *own))
    return Chart(_("Cost J per epoch"), x, y, series, caption)


def epoch_axis(last_epoch: int, log: bool) -> Axis:
    label, scale = (_("epoch (log scale)"), Scale.LOG_EPOCHS) if log else (_("epoch"), Scale.EPOCHS)
    axis = Axis.around(label, [0, last_epoch], scale=scale)
    return replace(axis, low=axis.low / 2, high=axis.high * 1.03)  # room for the curves' tags


def _forecast_curve(plan: Plan) -> Series:
    epochs, costs = plan.route.epochs, plan.route.costs
    return _tipped(_("forecast"), epochs, costs, Mark.DASHED, Ink.MUTED, label=_("forecast"))


def _own_curves(moment: Moment, tagged: bool) -> list[Series]:
    run = moment.run
    curves = [_curve(run, moment.epoch, Mark.LINE, tagged)]
    if moment.epoch < run.history.epoch:
        whole = _curve(run, run.history.epoch, Mark.THIN, tagged=False)
        curves.insert(0, replace(whole, label="", opacity=0.45))
    so_far = run.history.curve(moment.epoch)
    if (held := so_far.holdout_costs) is not None:
        name = _("hold-out")
        curves.append(_tipped(name, so_far.epochs, held, Mark.DASH_DOT, Ink.HOLDOUT, name))
    return [*curves, Series([moment.epoch], [moment.cost], Mark.DOT, run.number)]


def _curve(run: Run, until: int, mark: Mark, tagged: bool) -> Series:
    curve = run.history.curve(until)
    tag = str(run.number) if tagged else ""
    return _tipped(run.title, curve.epochs, curve.costs, mark, run.number, run.title, tag)


def _tipped(
    name: str,
    epochs: Ints | Floats,
    costs: Floats,
    mark: Mark,
    ink: Ink | int,
    label: str,
    tag: str = "",
) -> Series:
    def tip(index: int) -> str:
        values = {"epoch": int(epochs[index]), "cost": float(costs[index])}
        return str(say("{name}, epoch {epoch}: J = {cost}", name=name, **values))

    return Series(epochs, costs, mark, ink, label, tag=tag, tip=tip)


def _floored(series: Series, floor: float) -> Series:
    return replace(series, y=np.maximum(series.y, floor))
