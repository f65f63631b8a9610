"""The cost surface, with the optimum and the paths that runs take to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, _, format_number
from explorer.model.methods.updates import MOST_UPDATES
from explorer.model.optimizers import PLAIN
from explorer.model.scaling import SCALINGS
from explorer.model.settings import Settings
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series, arrow
from explorer.study.charts.cost import overlaid
from explorer.study.charts.palette import Ink
from explorer.study.charts.plane import Plane, downhill_arrows, level_sets, plane_of
from explorer.study.charts.theta import trail
from explorer.study.data.dataset import Dataset
from explorer.study.explain.advice import epoch_count
from explorer.study.run import Moment, Need, Run

_DIVERGING_STEPS = 6
_JITTER_EPOCHS = 12
_CLOSE_UP_POINTS = 12
_MARKED_STEPS = 30
Layer = Callable[[Axis, Axis], list[Series]]  # what is drawn over the level sets, in a frame


class Route(NamedTuple):
    """A run's way across a plane, for the views from above and from the side."""

    run: Run
    title: str
    points: Floats  # whole epochs, then where it is now
    milestones: Floats  # those at the epochs 1, 2, 4, 8…


def route(moment: Moment, plane: Plane, runs: Sequence[Run] = ()) -> Route:
    (epochs, thetas), run = trail(moment), moment.run
    points = plane.coordinates(np.vstack([thetas, moment.theta]) if moment.glide else thetas)
    milestones = points[: len(epochs)][(epochs & (epochs - 1) == 0) & (epochs > 0)]
    return Route(run, run.title_among(runs) if run.history.epoch else "", points, milestones)


def other_routes(moment: Moment, plane: Plane, runs: Sequence[Run]) -> tuple[list[Route], str]:
    """The routes of the other runs down the same bowl, as far as they have got; and a caption."""
    others, note = overlaid(moment.run, runs, lambda other: other.bowl is moment.run.bowl)
    moments = [*map(moment.beside, others)]
    for index, each in enumerate(moments):
        if each.run.plan.must_diverge and each.epoch >= _DIVERGING_STEPS:
            moments[index] = Moment(each.run, _DIVERGING_STEPS)  # the rest would cover the plot
    return [route(each, plane, runs) for each in moments], note


def landmarks(run: Run, plane: Plane) -> Floats:
    """The start, and all of the way where it is known, so that a frame around them holds still."""
    plan = run.plan
    if plan.forecast and not plan.past_limit:
        return plane.coordinates(plan.route.thetas)
    return plane.coordinates(plan.start.theta)


def narrowness(run: Run, plane: Plane) -> tuple[str, str]:
    """A sentence and a view to offer, where the valley is too narrow for its rings to show."""
    start = plane.coordinates(run.plan.start.theta)[0]
    if len(run.bowl.curvature) < 2 or not plane.is_narrow(start):
        return "", ""
    times = format_number(float(f"{plane.elongation:.2g}"))
    sentence = _("This valley is {times} times as long as it is wide.", times=times)
    return sentence, _("Show the valley floor")


def surface_chart(
    moment: Moment,
    plane: Plane,
    runs: Sequence[Run] = (),
    *,
    aspect: float = 1.6,
    close_up: bool = False,
    floor: bool = False,
    gradient: bool = False,
    held: tuple[Axis, Axis] | None = None,
) -> Chart:
    """The surface from above. `floor` leaves the plunge into the valley out of the frame.

    A `held` frame is kept for as long as θ and the optimum are in it.
    """
    run, plan = moment.run, moment.run.plan
    own, (others, note) = route(moment, plane, runs), other_routes(moment, plane, runs)
    jitter, here = plane.coordinates(_jitter(moment)), plane.coordinates(moment.theta)
    start, path = plane.coordinates(plan.start.theta)[0], own.points
    if held and _holds(held, np.vstack([here, plane.centre])):
        x, y = held
    else:
        if close_up:
            late = path[max(len(path) // 2, len(path) - _CLOSE_UP_POINTS) :]
            framed = [late, jitter[len(jitter) // 2 :], here]
        elif floor:
            framed = [plane.box(1.1 * plane.floor_radius(start))]
        else:
            racers = [run, *(other.run for other in others if other.run.races(run))]
            framed = [path, jitter, here, plane.box(plane.closed_radius(start))]
            framed += [landmarks(each, plane) for each in racers]
        x, y = plane.frame(np.vstack(framed), aspect, true_shape=False)

    series = [each for other in others for each in _badged(other, Mark.THIN)]
    if len(jitter):
        label = _("single updates")
        if plan.rule.updates_per_epoch > MOST_UPDATES:
            label = _("first updates of the next epoch")
        series.append(Series.of(jitter, Mark.THIN, Ink.TEXT, label, opacity=0.55))
    if others and run.history.epoch:
        series += _badged(own, Mark.LINE)
    else:
        series += _path(path, run.number, own.title)
    series.append(Series.of(here, Mark.DOT, run.number))

    def with_gradient(across: Axis, up: Axis) -> list[Series]:
        ends = plane.coordinates(np.array([moment.whole.theta, moment.next_theta()]))
        field = downhill_arrows(plane, across, up, aspect, _("downhill, −∇J"))
        return [field, *series, arrow(ends, across, up, aspect, _("next step"))]

    valley, offer = ("", "") if close_up or floor else narrowness(run, plane)
    caption = " ".join(filter(None, (plane.caption, note, valley)))
    frame = Chart(_("Cost surface"), x, y, (), caption, offer=offer)
    return _drawn(frame, plane, aspect, with_gradient if gradient else lambda *_frame: series)


def _holds(frame: tuple[Axis, Axis], points: Floats) -> bool:
    places = np.array([axis.place(values) for axis, values in zip(frame, points.T, strict=True)])
    return bool(((places >= 0) & (places <= 1)).all())


def _badged(way: Route, mark: Mark) -> list[Series]:
    """A path with the run's shape along it and at its head, so that colour is not needed."""
    line = Series.of(way.points, mark, way.run.number, way.title, badged=True)
    return [line, Series.of([*way.milestones, way.points[-1]], Mark.BADGE, way.run.number)]


def scaling_chart(
    dataset: Dataset, scaling: str, compared: str, aspect: float, moment: Moment | None = None
) -> Chart | None:
    """The surface under one scaling, true to shape; None if the features are too large for it.

    With no moment, the path is the forecast from zeros for the epochs that `compared` needs.
    """
    plain = Settings(compared, start="zeros", optimizer=PLAIN)
    try:
        epochs = dataset.problem.plan(plain).epochs
        run = Run(dataset, replace(plain, scaling=scaling, epochs=epochs))
    except UserError:
        return None
    if not run.has(Need.QUADRATIC):  # the choices have moved on from the run on show
        return None
    plan, bowl = run.plan, run.bowl
    drawn = moment.run if moment else run
    plane = plane_of(drawn, (0, 1) if len(run.optimum) == 2 else None)
    path = route(moment, plane).points if moment else plane.coordinates(plan.route.thetas)
    ring = plane.box(plane.closed_radius(plane.coordinates(drawn.plan.start.theta)[0]))
    x, y = plane.frame(np.vstack([landmarks(drawn, plane), ring]), aspect, true_shape=True)
    condition = format_number(bowl.condition, 3)
    caption = _("Condition number {condition}: never converges.", condition=condition)
    if (needed := plan.epochs_to_converge) is not None:
        caption = _(
            "Condition number {condition}. Epochs to converge, by plain descent from zeros: "
            "{epochs}.",
            condition=condition,
            epochs=epoch_count(needed),
        )
    title = str(SCALINGS[scaling].title)
    series = _path(path, drawn.number, drawn.title_among([]) if moment else _("forecast"))
    series.append(Series.of(path[-1], Mark.DOT, drawn.number))
    return _drawn(Chart(title, x, y, (), caption), plane, aspect, lambda *_frame: series)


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
    steps = Series.of(path[:_MARKED_STEPS], Mark.POINTS, ink)
    return [Series.of(path, Mark.LINE, ink, label), steps]


def _drawn(frame: Chart, plane: Plane, aspect: float, layer: Layer) -> Chart:
    def readout(at_x: float, at_y: float) -> str:
        return f"J = {format_number(plane.bowl.cost(plane.theta_at(at_x, at_y)))}"

    def redraw(x: Axis, y: Axis) -> Chart:
        optimum = Series.of(plane.centre, Mark.CROSS, Ink.TEXT, _("optimum"))
        series = *level_sets(plane, x, y, aspect), *layer(x, y), optimum
        return replace(frame, x=x, y=y, series=series, readout=readout, redraw=redraw)

    return redraw(frame.x, frame.y)
