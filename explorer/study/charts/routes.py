"""The ways that runs take across a plane, for the views that look at it from above or the side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, format_number, say
from explorer.study.charts.overlay import overlaid
from explorer.study.charts.paths import trail
from explorer.study.charts.plane import Plane
from explorer.study.run import Moment, Run

_DIVERGING_STEPS = 6


class Route(NamedTuple):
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
    """Of the runs down the same bowl, as far as they have got meanwhile; and a caption."""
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
    """Where the valley is too narrow for its rings to show: a sentence, and the remedy to offer."""
    if len(run.bowl.curvature) < 2 or not plane.is_narrow(
        plane.coordinates(run.plan.start.theta)[0]
    ):
        return "", ""
    times = format_number(float(f"{plane.elongation:.2g}"))
    sentence = say("This valley is {times} times as long as it is wide.", times=times)
    return str(sentence), _("Show the valley floor")
