"""The cost surface, with the optimum and the path that θ takes to it."""

from collections.abc import Sequence

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, _, format_number, say
from explorer.model.scaling import SCALINGS
from explorer.model.settings import Settings
from explorer.model.updates import MOST_UPDATES
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.charts.paths import trail
from explorer.study.charts.plane import Plane
from explorer.study.data.dataset import Dataset
from explorer.study.explain.advice import epoch_count
from explorer.study.explain.coefficients import parameter_names
from explorer.study.run import Moment, Run

_JITTER_EPOCHS = 12
_CLOSE_UP_POINTS = 12
_DIVERGING_STEPS = 6
_MARKED_STEPS = 30
_MOST_OVERLAID = 4


def plane_of(run: Run, pair: tuple[int, int] | None) -> Plane:
    """Of two parameters; or, with no pair, of the steepest and flattest directions."""
    if pair is None and len(run.bowl.curvature) > 1:
        return Plane.of_curvature(run.bowl, run.optimum)
    return Plane.of_parameters(run.bowl, run.optimum, pair or (0, 1), parameter_names(run))


def natural_pair(run: Run) -> tuple[int, int] | None:
    return (0, 1) if len(run.optimum) == 2 else None


def surface_chart(
    moment: Moment,
    plane: Plane,
    runs: Sequence[Run] = (),
    *,
    aspect: float = 1.6,
    close_up: bool = False,
) -> Chart:
    run, plan = moment.run, moment.run.plan
    path = plane.coordinates(trail(moment)[1])
    jitter = plane.coordinates(_jitter(moment))
    here = plane.coordinates(moment.theta)
    if close_up:
        late = path[max(len(path) // 2, len(path) - _CLOSE_UP_POINTS) :]
        framed = [late, jitter[len(jitter) // 2 :], here]
    else:
        framed = [path, jitter, here]
        if plan.forecast and not plan.past_limit:  # all the route, so that the frame holds still
            framed.append(plane.coordinates(plan.route.thetas))
    x, y = plane.frame(np.vstack(framed), aspect, true_shape=False)

    series = []
    others = [r for r in runs if r != run and not r.hidden and r.bowl is run.bowl]
    for other in others[-_MOST_OVERLAID:]:
        # All of a diverging zigzag would cover the rest.
        until = _DIVERGING_STEPS if other.plan.must_diverge else other.history.epoch
        route = plane.coordinates(trail(Moment(other, min(until, other.history.epoch)))[1]).T
        series.append(Series(route[0], route[1], Mark.THIN, other.number, other.title, 0.8))
    if len(jitter):
        label = _("single updates")
        if plan.rule.updates_per_epoch > MOST_UPDATES:
            label = _("first updates of the next epoch")
        series.append(Series(jitter[:, 0], jitter[:, 1], Mark.THIN, Ink.TEXT, label, 0.55))
    series += _path(path, run.number, run.title if run.history.epoch else "")
    series.append(Series(here[:, 0], here[:, 1], Mark.DOT, run.number))
    return _chart(_("Cost surface"), plane, x, y, series, plane.caption)


def scaling_chart(dataset: Dataset, scaling: str, aspect: float) -> Chart | None:
    """Drawn true to shape, at the automatic α. None where the features are too large to use raw."""
    try:
        run = Run(dataset, Settings(scaling, start="zeros"))
    except UserError:
        return None
    plan, bowl, plane = run.plan, run.bowl, plane_of(run, None)
    path = plane.coordinates(plan.route.thetas)
    x, y = plane.frame(path, aspect, true_shape=True)
    condition, needed = format_number(bowl.condition, 3), plan.epochs_to_converge
    caption = say("Condition number {condition}: never converges.", condition=condition)
    if needed is not None:
        caption = say(
            "Condition number {condition}. Epochs to converge, by plain descent from zeros: "
            "{epochs}.",
            condition=condition,
            epochs=epoch_count(needed),
        )
    title, series = str(SCALINGS[scaling].title), _path(path, 1, _("forecast"))
    return _chart(title, plane, x, y, series, str(caption))


def _jitter(moment: Moment) -> Floats:
    """θ after each single update: of the last few epochs where they are short, else the next."""
    run, per_epoch = moment.run, moment.run.plan.rule.updates_per_epoch
    if per_epoch == 1:
        return np.empty((0, len(moment.theta)))
    if moment.update:
        return moment.updates.thetas[: moment.update + 1]
    epochs = min(moment.epoch, _JITTER_EPOCHS, MOST_UPDATES // per_epoch)
    if per_epoch > MOST_UPDATES:
        return moment.updates.thetas
    earlier = range(moment.epoch - epochs, moment.epoch)
    return np.vstack([*(Moment(run, epoch).updates.thetas for epoch in earlier), moment.theta])


def _path(path: Floats, ink: int, label: str) -> list[Series]:
    first = path[:_MARKED_STEPS]
    return [
        Series(path[:, 0], path[:, 1], Mark.LINE, ink, label),
        Series(first[:, 0], first[:, 1], Mark.POINTS, ink),
    ]


def _chart(title: str, plane: Plane, x: Axis, y: Axis, series: list[Series], caption: str) -> Chart:
    def readout(at_x: float, at_y: float) -> str:
        return f"J = {format_number(plane.bowl.cost(plane.theta_at(at_x, at_y)))}"

    def redraw(across: Axis, up: Axis) -> Chart:
        return _chart(title, plane, across, up, series, caption)

    optimum = Series(plane.centre[:1], plane.centre[1:], Mark.CROSS, Ink.TEXT, _("optimum"))
    return Chart(title, x, y, (*plane.level_sets(x, y), *series, optimum), caption, readout, redraw)
