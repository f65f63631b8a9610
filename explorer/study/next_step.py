"""The slope under θ, and where the run goes from there."""

import numpy as np

from explorer.arrays import Floats
from explorer.model.bowl import Bowl
from explorer.study.run import Moment

_FARTHEST = 1e150


@np.errstate(over="ignore", invalid="ignore")
def slopes(bowl: Bowl, theta: Floats) -> Floats:
    """∇J. On lasso's kink, the mean of the slopes on its two sides."""
    gradient = bowl.cost.value_and_gradient(theta)[1]
    if bowl.penalty and not bowl.quadratic:
        total: Floats = gradient + bowl.penalty.weight * np.append(0.0, np.sign(theta[1:]))
        return total
    return gradient


@np.errstate(over="ignore", invalid="ignore")
def next_theta(moment: Moment) -> Floats:
    """After one more update, by the run's own rule."""
    rule, position = moment.run.plan.rule, moment.position
    if rule.updates_per_epoch > 1:
        following: Floats = moment.updates.thetas[min(moment.update + 1, moment.updates.count)]
        return following
    gradient = rule.objective.value_and_gradient(position.theta)[1]
    theta: Floats = rule.step_after(moment.epoch)(position.state, gradient).theta
    return np.clip(np.nan_to_num(theta), -_FARTHEST, _FARTHEST)
