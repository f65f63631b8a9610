"""What a descent minimizes: J = (eᵀe / 2 + λP) / m, on R or on some of the rows."""

import copy
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import Compressed
from explorer.model.penalties.base import Penalty
from explorer.model.scaling import Scaling


class Objective:
    """J of some rows, through their compressed stand-ins `X` and `y`.

    Those are d + 2 rows with the same eᵀe and Xᵀe as all m. On arrays so small, `dot` takes half
    the time of `@`.
    """

    def __init__(self, data: Compressed, scaling: Scaling) -> None:
        ones, shifted = data.R[:, :1], data.R[:, 1:]
        shift = data.centre - np.append(scaling.offset, 0.0)
        with np.errstate(over="ignore"):  # held-out rows may lie anywhere
            columns = (shifted + ones * shift) / np.append(scaling.scale, 1.0)
        self.X: Floats = np.ascontiguousarray(np.hstack([ones, columns[:, :-1]]))
        self.y: Floats = np.ascontiguousarray(columns[:, -1])
        self.m = data.count
        self.penalty: Penalty | None = None

    def penalized(self, penalty: Penalty) -> "Objective":
        other = copy.copy(self)
        other.penalty = penalty
        return other

    def __call__(self, theta: Floats) -> float:
        if self.penalty is None:
            return self.misfit(theta)
        with np.errstate(over="ignore"):
            return self.misfit(theta) + self.penalty.value(theta)

    def misfit(self, theta: Floats) -> float:
        """eᵀe / 2m, which is J less the penalty."""
        with np.errstate(over="ignore", invalid="ignore"):
            e = self.y - self.X.dot(theta)
            return float(e.dot(e)) / (2 * self.m)

    @np.errstate(over="ignore", invalid="ignore")
    def many(self, thetas: Floats) -> Floats:
        """J at each θ along the last axis."""
        e = self.y - thetas @ self.X.T
        costs: Floats = np.vecdot(e, e) / (2 * self.m)
        if self.penalty:
            return costs + self.penalty.weight * self.penalty.size(thetas[..., 1:])
        return costs

    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        """A penalty's kink has no gradient: the proximal step takes care of it."""
        X, y, m = self.X, self.y, self.m
        e = y - X.dot(theta)
        J = float(e.dot(e)) / (2 * m)
        gradient = self._minus_Xt_over_m.dot(e)
        if self.penalty:
            return J + self.penalty.value(theta), gradient + self.penalty.gradient(theta)
        return J, gradient

    @cached_property
    def _minus_Xt_over_m(self) -> Floats:
        return np.ascontiguousarray(-self.X.T / self.m)

    def gradient_on(self, X: Floats, y: Floats, theta: Floats) -> Floats:
        """The gradient as these scaled rows alone see it."""
        e = y - X.dot(theta)
        gradient: Floats = e.dot(X) / -float(len(y))
        return gradient + self.penalty.gradient(theta) if self.penalty else gradient
