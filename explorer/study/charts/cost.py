"""J or J − J* by epoch: the runs and the forecast, or a student's own numbers over ours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, format_number, say
from explorer.model.objective import Objective
from explorer.model.record import Outcome
from explorer.study.charts.axis import Axis, Scale
from explorer.study.charts.chart import Chart, Mark, Series, all_y, level_line, upright_line
from explorer.study.charts.palette import BADGES, Ink
from explorer.study.homework.diagnosis import TraceDiagnosis
from explorer.study.run import Moment, Run

_LOG_FLOOR = 1e-20  # of the first J; an exact fit would otherwise fall off a log axis
_GAP_FLOOR = 1e-24  # likewise; below it, θ's own rounding shows
_GAP_POINTS = 300
_HEADROOM = 1e3  # another run's blow-up may stretch the axis this far, and no further
_BADGES_A_CURVE = 3
_ELBOW = 0.01  # of the epochs: a curve that is all but flat by then shows nothing
_LONG_RUN = 6_000  # epochs: one that has no forecast and expects more will hug the axes
_PLUNGE = 5  # a first epoch that leaves less than a fifth of the fall is cut off by the frame
_NOT_DRAWN = say("Runs with other rows, target or penalty are not drawn.")
_MOST_OVERLAID = len(BADGES) - 1  # so that runs made in a row all differ in shape
_MOST_PRINTED = 150
_WIDE = 100  # the ratio past which a printed J needs a log axis


def cost_chart(
    moment: Moment | None,
    runs: Sequence[Run] = (),
    upcoming: Run | None = None,
    *,
    log_cost: bool | None = None,
    log_epochs: bool | None = None,
    gap: bool = False,
    forecast: bool = True,
) -> Chart:
    """The cost curves of a moment, of a run to forecast, or of both.

    A J that does not compare is never mixed in. An axis left open is linear, unless `needs_logs`.
    """
    if moment and upcoming and moment.run.cost_key != upcoming.cost_key:
        moment = None
    run = moment.run if moment else upcoming
    if run is None:
        raise ValueError("A cost chart needs a moment or a forecast")
    plan, curves, logs = run.plan, _Curves(gap, runs), needs_logs(run, runs)
    left_open = log_cost is None and log_epochs is None and not gap
    log_cost = gap or (logs if log_cost is None else log_cost)
    log_epochs = logs if log_epochs is None else log_epochs
    others, caption = _others(run, runs)
    if moment is None:
        others, caption = [], caption if caption is _NOT_DRAWN else ""
    moments = [*map(moment.beside, others), moment] if moment else []
    last_epoch = max(1, run.descent.last_epoch, *(other.history.epoch for other in others))
    wholes = [curves.of(each.run, each.run.history.epoch) for each in moments]
    extras = curves.holdout(moment) if moment else []
    foreseen = curves.forecast(upcoming) if upcoming else []
    if foreseen and upcoming:
        last_epoch = max(last_epoch, upcoming.plan.epochs)

    lowest = plan.bowl.lowest_cost
    first = float(plan.bowl.excess(plan.start.theta)) if gap else plan.start.cost
    ceiling = max([first, *(float(np.max(each.y)) for each in (*wholes[-1:], *extras, *foreseen))])
    # The forecast of a run in play keeps the frame still.
    ahead = curves.forecast(run) if gap and not run.outcome else []
    heights = [
        np.minimum(each.y, ceiling * (_HEADROOM if log_cost else 2))
        for each in (*wholes, *extras, *foreseen, *ahead)
    ]
    values: Floats = np.concatenate([[first] if gap else [first, lowest], *heights])
    if log_cost:
        share = _GAP_FLOOR if gap else _LOG_FLOOR
        floor = plan.start.cost * share or share
        label = _("J − J* (log)") if gap else _("cost J (log)")
        y = Axis.around(label, np.maximum(values, floor), scale=Scale.LOG)
    else:
        if left_open and not (others or extras) and (top := _top(run)) < first:
            values = np.minimum(values, top)
            above = say("J starts above the frame, at {cost}.", cost=format_number(first, 3))
            caption = f"{above} {caption}".strip()
        floor, y = 0.0, Axis.around(_("cost J"), values, *[0.0] * (not left_open))
    x = epoch_axis(last_epoch, log_epochs)

    reached = moment and moment.outcome is Outcome.CONVERGED  # then the timeline has the figure
    name = _("J*, the lowest") if reached else _("J* = {cost}", cost=lowest)
    guide = level_line([0, last_epoch], lowest, Ink.MUTED, name)
    series = [*([] if gap else [guide]), *(foreseen if forecast else [])]
    for each, whole in zip(moments, wholes, strict=True):
        so_far = _so_far(each, _floored(whole, floor), curves, x, y)
        if each.epoch < each.run.history.epoch and each.run.outcome:
            series.append(replace(whole, mark=Mark.THIN, label="", opacity=0.35))
        if others:
            series += _told_apart(so_far, each.run, x, Mark.LINE if each is moment else Mark.THIN)
        else:
            series.append(so_far)
        if each is moment:
            ends = np.ravel(so_far.x)[-1:], np.ravel(so_far.y)[-1:]
            series += [*extras, Series(*ends, Mark.DOT, run.number)]
    title = _("J − J* per epoch") if gap else _("Cost J per epoch")
    return Chart(title, x, y, [_floored(each, floor) for each in series], str(caption))


def needs_logs(run: Run, runs: Sequence[Run] = ()) -> bool:
    """Whether linear axes would show nothing: J blows up, or the curve hugs both axes."""
    epochs, costs = _course(run)
    diverged = (each.outcome is Outcome.DIVERGED for each in _others(run, runs)[0])
    if costs.max() > _HEADROOM * costs[0] or any(diverged):
        return True
    if not run.plan.rule.predictable:  # judged by its plan alone, or the axes would flip at its end
        return run.plan.epochs > _LONG_RUN
    if len(costs) < 2:
        return False
    lowest = run.bowl.lowest_cost
    left = np.interp(_ELBOW * epochs[-1], epochs, costs) - lowest
    return bool(left < 2 * _ELBOW * (_top(run) - lowest))


def _course(run: Run) -> tuple[Ints | Floats, Floats]:
    """The epochs and J of the whole run. In play that is its forecast, so the frame holds still."""
    if run.outcome:
        curve = run.history.curve()
        return curve.epochs, curve.costs
    if run.plan.rule.predictable:
        return run.plan.route.epochs, run.plan.route.costs
    return np.zeros(1), np.array([run.plan.start.cost])


def _top(run: Run) -> float:
    """The highest J that a linear frame needs. A first plunge would flatten the elbow after it."""
    costs, lowest = _course(run)[1], run.bowl.lowest_cost
    rest = float(costs[1:].max(initial=lowest)) - lowest
    if _ELBOW * lowest < rest < (costs[0] - lowest) / _PLUNGE:
        return lowest + 1.5 * rest
    return float(costs[0])


def epoch_axis(last_epoch: int, log: bool) -> Axis:
    label, scale = (_("epoch (log scale)"), Scale.LOG_EPOCHS) if log else (_("epoch"), Scale.EPOCHS)
    axis = Axis.around(label, [0, last_epoch], scale=scale)
    return replace(axis, low=axis.low / 2, high=axis.high * 1.03)  # room for the curves' tags


def _others(run: Run, runs: Sequence[Run]) -> tuple[list[Run], object]:
    """The other runs to draw, and a caption on any that are not."""
    others, note = overlaid(run, runs, lambda other: other.cost_key == run.cost_key)
    all_compare = all(each.hidden or each.cost_key == run.cost_key for each in runs)
    return others, note if all_compare else _NOT_DRAWN


@dataclass(frozen=True)
class _Curves:
    gap: bool  # each run is measured from its own J*
    runs: Sequence[Run]

    def of(self, run: Run, until: int) -> Series:
        if self.gap:
            epochs, thetas = run.history.trail(until, _GAP_POINTS)
            thetas = np.vstack([thetas, run.history.at(until).theta])
            epochs, values = np.append(epochs, until), _gaps(run, thetas)
        else:
            curve = run.history.curve(until)
            epochs, values = curve.epochs, curve.costs
        return self._tipped(run.title_among(self.runs), epochs, values, Mark.LINE, run.number)

    def forecast(self, run: Run) -> list[Series]:
        if not run.plan.rule.predictable:
            return []
        route = run.plan.route
        values = _gaps(run, route.thetas) if self.gap else route.costs
        return [self._tipped(_("forecast"), route.epochs, values, Mark.DASHED, Ink.MUTED)]

    def holdout(self, moment: Moment) -> list[Series]:
        """The hold-out's curve. Its J can go below the training rows' J*, so it has no gap."""
        if self.gap or not moment.run.holdout_cost:
            return []
        curve = moment.run.history.curve(moment.epoch)
        held = curve.values[1]
        return [self._tipped(_("hold-out"), curve.epochs, held, Mark.DASH_DOT, Ink.HOLDOUT)]

    def _tipped(
        self, name: str, epochs: Ints | Floats, costs: Floats, mark: Mark, ink: Ink | int
    ) -> Series:
        def tip(index: int) -> str:
            values = {"name": name, "epoch": int(epochs[index]), "cost": float(costs[index])}
            if self.gap:
                return _("{name}, epoch {epoch}: J − J* = {cost}", **values)
            return _("{name}, epoch {epoch}: J = {cost}", **values)

        return Series(epochs, costs, mark, ink, name, tip=tip)


def _so_far(moment: Moment, whole: Series, curves: _Curves, x: Axis, y: Axis) -> Series:
    """The curve up to a moment. A glide goes along the line that is drawn to the next epoch."""
    epoch = moment.epoch
    if epoch == np.ravel(whole.x)[-1]:
        return whole
    curve = curves.of(moment.run, epoch + bool(moment.glide))
    if not moment.glide:
        return curve
    epochs, costs = np.array(curve.x, dtype=float), np.array(curve.y)
    epochs[-1] = x.between(epochs[-2], epochs[-1], moment.glide)
    costs[-1] = y.between(costs[-2], costs[-1], moment.glide)
    return replace(curve, x=epochs, y=costs)


def _told_apart(curve: Series, run: Run, x: Axis, mark: Mark) -> list[Series]:
    """A curve with its run's number at its end, and its shape at places that differ by run."""
    epochs, costs = np.ravel(curve.x), np.ravel(curve.y)
    places = (np.arange(_BADGES_A_CURVE) + 0.1 + 0.8 * (run.number * 0.618 % 1)) / _BADGES_A_CURVE
    marked = np.minimum(x.place(epochs).searchsorted(places), len(epochs) - 1)
    return [
        replace(curve, mark=mark, tag=str(run.number), badged=True),
        Series(epochs[marked], costs[marked], Mark.BADGE, run.number),
    ]


def _gaps(run: Run, thetas: Floats) -> Floats:
    return np.fmin(run.bowl.excess(thetas), 1e300)


def _floored(series: Series, floor: float) -> Series:
    return replace(series, y=np.maximum(series.y, floor))


def overlaid(run: Run, runs: Sequence[Run], fits: Callable[[Run], bool]) -> tuple[list[Run], str]:
    """The latest other runs that fit a plot, and a word on any left out for want of room."""
    others = [other for other in runs if other != run and not other.hidden and fits(other)]
    note = _("Only the last {runs} other runs are drawn.", runs=_MOST_OVERLAID)
    return others[-_MOST_OVERLAID:], note if len(others) > _MOST_OVERLAID else ""


@np.errstate(all="ignore")
def homework_chart(found: TraceDiagnosis) -> Chart:
    """The J that a student's program printed, or else each θ, over those of the right loop."""
    (costs, thetas), replay = found.ours.trace.parts, found.ours
    cost = Objective.many if costs else None
    _agreement, printed, lag = replay.closest(costs or thetas, cost)
    series: list[Series] = []
    for place in np.unique(printed.places):
        part = printed[np.flatnonzero(printed.places == place)]
        part = part[np.unique(np.linspace(0, len(part) - 1, _MOST_PRINTED).astype(int))]
        ours = replay.values(part, lag, cost)
        lines = (ours, Mark.LINE, _("ours")), (part.values, Mark.POINTS, _("yours"))
        for ink, (drawn, mark, name) in enumerate(lines, 1):
            finite, label = np.isfinite(drawn), name if len(series) < 2 else ""
            series.append(Series(part.epochs[finite], drawn[finite], mark, ink, label))
    values = all_y(series) if all_y(series).size else np.zeros(1)
    log = bool(costs and 0 < _WIDE * values.min() < values.max())
    title = _("cost J (log)") if log else _("cost J") if costs else _("θ")
    y = Axis.around(title, values, scale=Scale.LOG if log else Scale.LINEAR)
    if (epoch := found.epoch) is not None:
        label = _("departs at epoch {epoch}", epoch=epoch)
        series.append(upright_line(epoch, y, Mark.DASHED, Ink.TEXT, label))
    x = epoch_axis(max(1, int(printed.epochs[-1])), log=False)
    return Chart(_("Your numbers and ours"), x, y, series)
