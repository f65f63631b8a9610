"""A step against the gradient, with heavy-ball momentum if β is above 0."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.optimizers.base import Optimizer, Working
from explorer.model.penalties.base import Penalty
from explorer.model.theory.recurrence import HeavyBall


class State(NamedTuple):
    theta: Floats
    velocity: Floats


class Plain(Optimizer):
    title = say("plain")
    theory = HeavyBall()
    takes_momentum = None
    proximal_formulas = ("θ ← shrink(z)",)

    def start(self, theta: Floats) -> State:
        return State(theta, np.zeros_like(theta))

    def step(self, state: State, gradient: Floats) -> State:
        theta, v = state
        if not self.beta:
            return State(theta - self.alpha * gradient, v)
        v = self.beta * v - self.alpha * gradient
        return State(theta + v, v)

    def proximal_step(self, penalty: Penalty, state: State, gradient: Floats) -> State:
        theta, v = state
        return State(penalty.proximal(theta - self.alpha * gradient, self.alpha), v)

    def explain(self, state: State, gradient: Floats) -> Working:
        columns = {"(α / {m}) Xᵀe": -self.alpha * gradient}
        if not self.beta:
            return Working(("θ ← θ + (α / {m}) Xᵀe",), {}, columns)
        return Working(
            ("v ← βv + (α / {m}) Xᵀe", "θ ← θ + v"),
            {"β": self.beta},
            columns | {"βv": self.beta * state.velocity},
        )

    def explain_by_gradient(self, state: State, gradient: Floats) -> Working:
        columns = {"g": gradient, "−αg": -self.alpha * gradient}
        if not self.beta:
            return Working(("θ ← θ − αg",), {}, columns)
        columns["βv"] = self.beta * state.velocity
        return Working(("v ← βv − αg", "θ ← θ + v"), {"β": self.beta}, columns)
