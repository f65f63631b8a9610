"""The cost surface, with the optimum and the path that θ takes to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, _, format_number, say
from explorer.model.methods.updates import MOST_UPDATES
from explorer.model.optimizers import PLAIN
from explorer.model.scaling import SCALINGS
from explorer.model.settings import Settings
from explorer.study.charts.arrows import arrow
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.charts.contours import downhill_arrows, level_sets
from explorer.study.charts.palette import Ink
from explorer.study.charts.plane import Plane
from explorer.study.charts.routes import Route, landmarks, narrowness, other_routes, route
from explorer.study.data.dataset import Dataset
from explorer.study.explain.advice import epoch_count
from explorer.study.explain.coefficients import parameter_names
from explorer.study.run import Moment, Run

# In place of a pair of parameters.
CURVATURE = -1  # the flattest and steepest directions
VALLEY = -2  # the plane through the start, the optimum and the steepest direction
FLOOR = -3  # the same, framed without the first plunge
View = tuple[int, int] | int | None  # None is CURVATURE

_JITTER_EPOCHS = 12
_CLOSE_UP_POINTS = 12
_MARKED_STEPS = 30
Layer = Callable[[Axis, Axis], list[Series]]  # what is drawn over the level sets, in a frame


def plane_of(run: Run, view: View) -> Plane:
    if isinstance(view, tuple) or len(run.bowl.curvature) < 2:
        pair = view if isinstance(view, tuple) else (0, 1)
        return Plane.of_parameters(run.bowl, run.optimum, pair, parameter_names(run))
    if view in {VALLEY, FLOOR}:
        return Plane.of_valley(run.bowl, run.optimum, run.plan.start.theta)
    return Plane.of_curvature(run.bowl, run.optimum)


def natural_pair(run: Run) -> View:
    return (0, 1) if len(run.optimum) == 2 else VALLEY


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
    """`floor` leaves the plunge into the valley out of the frame. A `held` frame is kept for as
    long as θ and the optimum are in it."""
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
        series.append(Series(jitter[:, 0], jitter[:, 1], Mark.THIN, Ink.TEXT, label, 0.55))
    if others and run.history.epoch:
        series += _badged(own, Mark.LINE)
    else:
        series += _path(path, run.number, own.title)
    series.append(Series(here[:, 0], here[:, 1], Mark.DOT, run.number))

    def with_gradient(across: Axis, up: Axis) -> list[Series]:
        ends = plane.coordinates(np.array([moment.whole.theta, moment.next_theta()]))
        field = downhill_arrows(plane, across, up, aspect, _("downhill, −∇J"))
        return [field, *series, arrow(ends[0], ends[1], across, up, aspect, _("next step"))]

    valley, offer = ("", "") if close_up or floor else narrowness(run, plane)
    caption = " ".join(filter(None, (plane.caption, note, valley)))
    frame = Chart(_("Cost surface"), x, y, (), caption, offer=offer)
    return _drawn(frame, plane, aspect, with_gradient if gradient else lambda *_frame: series)


def _holds(frame: tuple[Axis, Axis], points: Floats) -> bool:
    places = np.array([axis.place(values) for axis, values in zip(frame, points.T, strict=True)])
    return bool(((places >= 0) & (places <= 1)).all())


def _badged(way: Route, mark: Mark) -> list[Series]:
    """With the run's shape along it and at its head, so that colour is not needed."""
    run, (x, y), marked = way.run, way.points.T, np.vstack([way.milestones, way.points[-1]])
    return [
        Series(x, y, mark, run.number, way.title, badged=True),
        Series(marked[:, 0], marked[:, 1], Mark.BADGE, run.number),
    ]


def scaling_chart(
    dataset: Dataset, scaling: str, compared: str, aspect: float, moment: Moment | None = None
) -> Chart | None:
    """Drawn true to shape. None where the features are too large to use raw.

    With no moment, the path is the forecast from zeros for the epochs that `compared` needs.
    """
    plain = Settings(compared, start="zeros", optimizer=PLAIN)
    try:
        epochs = dataset.problem.plan(plain).epochs
        run = Run(dataset, replace(plain, scaling=scaling, epochs=epochs))
    except UserError:
        return None
    plan, bowl = run.plan, run.bowl
    drawn = moment.run if moment else run
    plane = plane_of(drawn, (0, 1) if len(run.optimum) == 2 else None)
    path = route(moment, plane).points if moment else plane.coordinates(plan.route.thetas)
    ring = plane.box(plane.closed_radius(plane.coordinates(drawn.plan.start.theta)[0]))
    x, y = plane.frame(np.vstack([landmarks(drawn, plane), ring]), aspect, true_shape=True)
    condition, needed = format_number(bowl.condition, 3), plan.epochs_to_converge
    caption = say("Condition number {condition}: never converges.", condition=condition)
    if needed is not None:
        caption = say(
            "Condition number {condition}. Epochs to converge, by plain descent from zeros: "
            "{epochs}.",
            condition=condition,
            epochs=epoch_count(needed),
        )
    title = str(SCALINGS[scaling].title)
    series = _path(path, drawn.number, drawn.title_among([]) if moment else _("forecast"))
    series.append(Series(path[-1:, 0], path[-1:, 1], Mark.DOT, drawn.number))
    return _drawn(Chart(title, x, y, (), str(caption)), plane, aspect, lambda *_frame: series)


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


def _drawn(frame: Chart, plane: Plane, aspect: float, layer: Layer) -> Chart:
    def readout(at_x: float, at_y: float) -> str:
        return f"J = {format_number(plane.bowl.cost(plane.theta_at(at_x, at_y)))}"

    def redraw(x: Axis, y: Axis) -> Chart:
        optimum = Series(plane.centre[:1], plane.centre[1:], Mark.CROSS, Ink.TEXT, _("optimum"))
        series = *level_sets(plane, x, y, aspect), *layer(x, y), optimum
        return replace(frame, x=x, y=y, series=series, readout=readout, redraw=redraw)

    return redraw(frame.x, frame.y)
