"""Adam: the recent mean gradient over its recent size, both corrected for starting at 0."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.optimizers.base import Optimizer, Working
from explorer.model.theory.step_sizes import StepSizes

BETA_1 = 0.9
BETA_2 = 0.999
EPSILON = 1e-8


class State(NamedTuple):
    theta: Floats
    mean: Floats
    mean_square: Floats
    updates: float


class Adam(Optimizer):
    title = say("Adam")

    def start(self, theta: Floats) -> State:
        return State(theta, np.zeros_like(theta), np.zeros_like(theta), 0.0)

    def step(self, state: State, gradient: Floats) -> State:
        theta, v, s, t = state
        t = t + 1
        v = BETA_1 * v + (1 - BETA_1) * gradient
        s = BETA_2 * s + (1 - BETA_2) * gradient * gradient
        v_hat, s_hat = _unbiased(v, s, t)
        return State(theta - self.alpha * v_hat / (np.sqrt(s_hat) + EPSILON), v, s, t)

    def explain(self, state: State, gradient: Floats) -> Working:
        _, v, s, t = self.step(state, gradient)
        v_hat, s_hat = _unbiased(v, s, t)
        return Working(
            (
                "v ← β₁v + (1 − β₁) g",
                "s ← β₂s + (1 − β₂) g²",
                "v̂ = v / (1 − β₁ᵗ)",
                "ŝ = s / (1 − β₂ᵗ)",
                "θ ← θ − α v̂ / (√ŝ + ε)",
            ),
            {"β₁": BETA_1, "β₂": BETA_2, "ε": EPSILON, "t": t},
            {"g": gradient, "v̂": v_hat, "ŝ": s_hat},
        )

    @staticmethod
    def automatic_alpha(sizes: StepSizes) -> float:
        """From all the rows it can stride, as its momentum damps the swings that follow."""
        return Optimizer.automatic_alpha(sizes) if sizes.noisy else sizes.length / 5


def _unbiased(v: Floats, s: Floats, t: float) -> tuple[Floats, Floats]:
    return v / (1 - BETA_1**t), s / (1 - BETA_2**t)
