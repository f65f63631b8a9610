"""What a descent minimizes: J = (eᵀe / 2 + λP) / m, on R or on some of the rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.model.compress import Compressed
from explorer.model.scaling import Scaling


@dataclass(frozen=True)
class Penalty:
    """λP / m. A smooth P overrides `gradient`, and one with a kink `proximal`."""

    weight: float  # λ / m

    def value(self, theta: Floats) -> float:
        raise NotImplementedError

    def gradient(self, theta: Floats) -> Floats:
        return np.zeros_like(theta)

    def proximal(self, theta: Floats, alpha: float) -> Floats:
        """The point z with the least α·value(z) + ‖z − θ‖² / 2."""
        return theta


class Objective:
    """J of some rows, through their compressed stand-ins `X` and `y`.

    Those are d + 2 rows with the same eᵀe and Xᵀe as all m. On arrays so small, `dot` takes half
    the time of `@`.
    """

    def __init__(self, data: Compressed, scaling: Scaling, penalty: Penalty | None = None) -> None:
        ones, shifted = data.R[:, :1], data.R[:, 1:]
        shift = data.centre - np.append(scaling.offset, 0.0)
        with np.errstate(over="ignore"):  # held-out rows may lie anywhere
            columns = (shifted + ones * shift) / np.append(scaling.scale, 1.0)
        self.X: Floats = np.ascontiguousarray(np.hstack([ones, columns[:, :-1]]))
        self.y: Floats = np.ascontiguousarray(columns[:, -1])
        self.m = data.count
        self.penalty = penalty

    def __call__(self, theta: Floats) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            e = self.y - self.X.dot(theta)
            J = float(e.dot(e)) / (2 * self.m)
        return J + self.penalty.value(theta) if self.penalty else J

    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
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
