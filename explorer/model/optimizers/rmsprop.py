"""RMSProp: each θ's step is divided by the size of its recent gradients."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.optimizers.base import Optimizer, Working

RHO = 0.99
EPSILON = 1e-8


class State(NamedTuple):
    theta: Floats
    mean_square: Floats


class RMSProp(Optimizer):
    title = say("RMSProp")

    def start(self, theta: Floats) -> State:
        return State(theta, np.zeros_like(theta))

    def step(self, state: State, gradient: Floats) -> State:
        theta, s = state
        s = RHO * s + (1 - RHO) * gradient * gradient
        return State(theta - self.alpha * gradient / (np.sqrt(s) + EPSILON), s)

    def explain(self, state: State, gradient: Floats) -> Working:
        s = self.step(state, gradient).mean_square
        return Working(
            ("s ← ρs + (1 − ρ) g²", "θ ← θ − α g / (√s + ε)"),
            {"ρ": RHO, "ε": EPSILON},
            {"g": gradient, "s": s, "g / (√s + ε)": gradient / (np.sqrt(s) + EPSILON)},
        )
