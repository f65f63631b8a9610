"""Momentum that looks ahead: the step already counts the velocity that it is about to gain."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.optimizers.base import Optimizer, Working
from explorer.model.penalties.base import Penalty
from explorer.model.theory.recurrence import LookAhead


class State(NamedTuple):
    theta: Floats
    velocity: Floats


class Nesterov(Optimizer):
    title = say("Nesterov")
    theory = LookAhead()
    takes_momentum = True
    proximal_formulas = ("θ ← shrink(z) + β (shrink(z) − shrink(z₋₁))",)

    def start(self, theta: Floats) -> State:
        return State(theta, np.zeros_like(theta))

    def step(self, state: State, gradient: Floats) -> State:
        theta, v = state
        v = self.beta * v + gradient
        return State(theta - self.alpha * (gradient + self.beta * v), v)

    def proximal_step(self, penalty: Penalty, state: State, gradient: Floats) -> State:
        """θ is ahead of the last landing by βαv. Two landings on 0 leave v and θ exactly 0."""
        (theta, v), alpha, lead = state, self.alpha, self.alpha * self.beta
        landed = penalty.proximal(theta - alpha * gradient, alpha)
        v = (theta + lead * v - landed) / alpha
        return State(landed - lead * v, v)

    def explain(self, state: State, gradient: Floats) -> Working:
        v = self.step(state, gradient).velocity
        return Working(
            ("v ← βv + g", "θ ← θ − α (g + βv)"),
            {"β": self.beta},
            {"g": gradient, "v": v, "g + βv": gradient + self.beta * v},
        )
