"""What a run's own course tells, where there is no forecast."""

from itertools import islice

import numpy as np

from explorer.model.methods.base import Position
from explorer.model.plan import CONVERGED
from explorer.study.run import Moment

_AHEAD = 400  # epochs; a few milliseconds
_LOOKS = 200
_REACH = 30  # steps of α; from further than this, θ is not circling the optimum


def next_arrival(moment: Moment) -> int | None:
    """The epoch at which a batch run would converge, if that is soon."""
    plan = moment.run.plan
    if plan.rule.updates_per_epoch > 1:
        return None
    items = plan.method.epochs(plan.rule, moment.position, moment.epoch)
    ahead = islice((item for item in items if isinstance(item, Position)), _AHEAD)
    with np.errstate(over="ignore", invalid="ignore"):
        for epoch, position in enumerate(ahead, moment.epoch + 1):
            if plan.bowl.distance(position.theta) <= CONVERGED:
                return epoch
    return None


def circles(moment: Moment) -> bool:
    """Whether θ is a few steps from the optimum, yet made no steady progress in the latter half."""
    plan, bowl = moment.run.plan, moment.run.bowl
    if np.abs(moment.theta - moment.run.optimum).max() > _REACH * plan.rule.alpha:
        return False
    epochs, thetas = moment.run.history.trail(moment.epoch, _LOOKS)
    latter = [*thetas[epochs >= moment.epoch / 2], moment.theta]
    excess = np.array([bowl.cost(theta) for theta in latter]) - bowl.lowest_cost
    if (np.diff(excess) > 0).any():
        return True
    # Hopping from side to side leaves J level, as does a crawl along a valley.
    return bool(excess[-1] > 0.9 * excess[0]) and _turns_back(moment)


def _turns_back(moment: Moment) -> bool:
    rule, state = moment.run.plan.rule, moment.position.state
    step, thetas = rule.step_after(moment.epoch), [state.theta]
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(2):
            state = step(state, rule.objective.value_and_gradient(state.theta)[1])
            thetas.append(state.theta)
        first, second = np.diff(thetas, axis=0)
        return bool(first @ second < 0)
