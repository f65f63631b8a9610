"""A step that respects a penalty's kink."""

import numpy as np

from explorer.arrays import Floats
from explorer.model.objective import Penalty
from explorer.model.optimizers.base import Optimizer, State


def proximal_step(optimizer: Optimizer, penalty: Penalty, state: State, gradient: Floats) -> State:
    """The optimizer is given the gradient that would lead a plain step to the proximal point."""
    alpha = optimizer.alpha
    unpenalized = state.theta - alpha * gradient
    landed = penalty.proximal(unpenalized, alpha)
    state = optimizer.step(state, gradient + (unpenalized - landed) / alpha)
    # Rounding and momentum would leave a trace where the penalty has made a zero.
    return state._replace(theta=np.where(landed == 0, 0.0, state.theta))
