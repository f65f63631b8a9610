"""AdaGrad: each θ's step shrinks with all the gradients that it has seen."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.optimizers.base import Optimizer, Working
from explorer.model.theory.step_sizes import StepSizes

EPSILON = 1e-10


class State(NamedTuple):
    theta: Floats
    sum_of_squares: Floats


class AdaGrad(Optimizer):
    title = say("AdaGrad")

    def start(self, theta: Floats) -> State:
        return State(theta, np.zeros_like(theta))

    def step(self, state: State, gradient: Floats) -> State:
        theta, s = state
        s = s + gradient * gradient
        return State(theta - self.alpha * gradient / (np.sqrt(s) + EPSILON), s)

    def explain(self, state: State, gradient: Floats) -> Working:
        s = self.step(state, gradient).sum_of_squares
        return Working(
            ("s ← s + g²", "θ ← θ − α g / (√s + ε)"),
            {"ε": EPSILON},
            {"g": gradient, "s": s, "g / (√s + ε)": gradient / (np.sqrt(s) + EPSILON)},
        )

    @staticmethod
    def automatic_alpha(sizes: StepSizes) -> float:
        """Its steps only ever shrink, so the first must be of the size of the whole way.

        With noise that would leave large gradients in the sum, and too short a step after them.
        """
        return sizes.length / 6 if sizes.noisy else sizes.length
