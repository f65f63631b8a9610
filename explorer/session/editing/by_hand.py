"""Placing θ by hand. It is the start of the next run, so it is undone and saved as a setting is."""

import math
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.session.core import edits
from explorer.session.study import OpenStudy
from explorer.study.explain.verdict import Fix, Tone, Verdict
from explorer.study.run import Moment

_GESTURE = "hand"
_FARTHEST = 1e100
_REACH = 1.6  # of a slider, as a multiple of what its θ may need


def place(study: OpenStudy, moment: Moment, theta: Floats) -> None:
    """Start the next run at `theta`, a θ of the `moment` that was on show at the drag's start."""
    run, start = moment.run, np.where(moment.run.bowl.free, theta, 0.0)
    if not (np.abs(start) < _FARTHEST).all():
        return
    study.playback.stop()
    study.typos.clear()
    settings = replace(run.settings, start=tuple(start.tolist()))
    study.edit(edits.use, run.dataset.selection, settings, gesture=_GESTURE)
    study.hand_moved()
    lowest, cost = run.bowl.lowest_cost, run.bowl.cost(start)
    bests = study.view.bests_by_hand
    study.look(by_hand=True, bests_by_hand={**bests, lowest: min(cost, bests.get(lowest, cost))})


def place_one(study: OpenStudy, index: int, value: float) -> None:
    if moment := study.drawn:
        place(study, moment, np.where(np.arange(len(moment.theta)) == index, value, moment.theta))


def reach(moment: Moment, index: int) -> float:
    """How far each way from 0 a θ's slider goes: a round number that hides the answer."""
    run = moment.run
    spread = run.bowl.deviations[index] if index else 1.0
    needed = max(abs(run.optimum[index]), run.bowl.yardstick / spread if spread else 1.0)
    decade = 10.0 ** math.floor(math.log10(_REACH * needed))
    return next(decade * digit for digit in (1, 2, 5, 10) if decade * digit >= _REACH * needed)


def hand_verdict(study: OpenStudy) -> Verdict | None:
    hand, best = study.hand, study.best_by_hand
    if hand is None:
        return None
    lowest = hand.run.bowl.lowest_cost
    score = say("J* = {lowest} is the lowest there is.", lowest=lowest)
    if best is not None:
        score = say("Your best J is {best}, against J* = {lowest}.", best=best, lowest=lowest)
    descend = Fix(say("Descend from here"), hand.run.settings)
    return Verdict(Tone.NEUTRAL, say("θ is placed by hand."), score, descend)
