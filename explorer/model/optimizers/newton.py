"""Newton's method: a step to the minimum of J's quadratic model, halved if it would raise J."""

import math
from typing import NamedTuple

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.optimizers.base import Optimizer, Working
from explorer.model.optimum import Optimum, halved
from explorer.model.theory.step_sizes import StepSizes

_AMPLE_STEPS = 60


class State(NamedTuple):
    theta: Floats


class Newton(Optimizer):
    """θ ← θ − α H⁻¹g, solved by QR: forming H = XᵀX / m would lose twice the digits."""

    title = say("Newton's method")
    second_order = True

    def start(self, theta: Floats) -> State:
        return State(theta)

    def step(self, state: State, gradient: Floats) -> State:
        goal = self._goal(state.theta)
        share = halved(self.bowl.cost, state.theta, goal - state.theta, self.alpha)
        return State((1 - share) * state.theta + share * goal)

    def _goal(self, theta: Floats) -> Floats:
        """Squared error is its own quadratic model, so its factorization serves every step."""
        cost = self.bowl.cost
        model = self.bowl.optimum if cost.loss.quadratic else Optimum.from_theta(cost, theta)
        return model.near(theta)

    def explain(self, state: State, gradient: Floats) -> Working:
        way, cost = self._goal(state.theta) - state.theta, self.bowl.cost
        share = halved(cost, state.theta, way, self.alpha)
        constants = {} if share == self.alpha else {"α / 2ᵏ": share}
        if self.bowl.kinked:
            formula = "d = argmin (gᵀd + dᵀHd / 2 + λP(θ + d) / {m})"
            return Working((formula, "θ ← θ + αd"), constants, {"g": gradient, "d": way})
        weights = "" if cost.loss.quadratic else "C"
        hessian = f"H = Xᵀ{weights}X / {{m}}" + (" + λI / {m}" if cost.penalty else "")
        formulas, columns = (hessian, "θ ← θ − α H⁻¹g"), {"g": gradient, "−H⁻¹g": way}
        if weights or cost.penalty or share != 1:
            return Working(formulas, constants, columns)
        title = say("Take the step: on squared error, it is the normal equation")
        return Working((*formulas[:1], "θ ← θ − H⁻¹g = (XᵀX)⁻¹Xᵀy"), {}, columns, title)

    @staticmethod
    def automatic_alpha(sizes: StepSizes) -> float:
        return 1.0

    longest_alpha = automatic_alpha

    @staticmethod
    def ample_epochs(sizes: StepSizes, alpha: float) -> float:
        if alpha == 1 and sizes.bowl.cost.loss.quadratic:
            return 1
        climb = math.log1p(sizes.bowl.cost(sizes.start))  # down an exponential, z falls by 1 a step
        return math.ceil((_AMPLE_STEPS + climb) / min(alpha, 1.0))
