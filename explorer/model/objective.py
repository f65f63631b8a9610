"""What a descent minimizes: J = (Σ wℓ + λP) / Σw. With no weights, Σw is m."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.linalg.compress import Compressed
from explorer.model.losses.base import Loss
from explorer.model.penalties.base import Penalty
from explorer.model.rows import Rows, blocks
from explorer.model.scaling import Scaling

_HELD_CELLS = 4_000_000
_LEAST_CURVATURE = 1e-14  # a row that is fitted for sure must still have a weight


class Objective(ABC):
    """J of some rows, as a function of the scaled θ."""

    def __init__(self, loss: Loss, rows: Rows, data: Compressed, scaling: Scaling) -> None:
        self.loss, self.rows, self.data, self.scaling = loss, rows, data, scaling
        self.m, self.lam = data.weight, 0.0
        self.penalty: Penalty | None = None

    @staticmethod
    def of(loss: Loss, rows: Rows, data: Compressed, scaling: Scaling) -> "Objective":
        return (OnR if loss.quadratic else OnRows)(loss, rows, data, scaling)

    def penalized(self, kind: type[Penalty], lam: float) -> "Objective":
        other = copy.copy(self)
        other.penalty, other.lam = kind(lam / self.m), lam
        return other

    def __call__(self, theta: Floats) -> float:
        if self.penalty is None:
            return self.misfit(theta)
        with np.errstate(over="ignore"):
            return self.misfit(theta) + self.penalty.value(theta)

    def misfit(self, theta: Floats) -> float:
        """The mean of ℓ, which is J less the penalty."""
        return float(self._misfits(theta))

    @np.errstate(over="ignore", invalid="ignore")
    def many(self, thetas: Floats) -> Floats:
        """J at each θ along the last axis."""
        if self.penalty is None:
            return self._misfits(thetas)
        return self._misfits(thetas) + self.penalty.weight * self.penalty.size(thetas[..., 1:])

    @abstractmethod
    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        """J and ∇J. A penalty's kink has no gradient: the proximal step takes care of it."""

    @np.errstate(over="ignore", invalid="ignore")
    def slopes(self, theta: Floats) -> Floats:
        """∇J, with the mean of the slopes on the two sides of any kink."""
        gradient = self.value_and_gradient(theta)[1]
        return gradient + self.penalty.kink_slopes(theta) if self.penalty else gradient

    def scaled_rows(self, which: slice | Ints) -> tuple[Floats, Floats, Floats | None]:
        """X behind its column of ones, y, and any weights, scaled to a mean of 1."""
        (X, y), w = self.rows.take(which), self.rows.weights(which)
        return self.scaling.design(X), y, None if w is None else w * (self.data.count / self.m)

    def gradient_on(self, X: Floats, y: Floats, w: Floats | None, theta: Floats) -> Floats:
        """The gradient as these scaled rows alone see it."""
        slope = self.loss.slope(y, X.dot(theta))
        gradient: Floats = (slope if w is None else w * slope).dot(X) / float(len(y))
        return gradient + self.penalty.gradient(theta) if self.penalty else gradient

    @abstractmethod
    def _misfits(self, thetas: Floats) -> Floats: ...


class OnR(Objective):
    """Squared error on `X` and `y`: d + 2 rows with the same eᵀe and Xᵀe as all m.

    On arrays so small, `dot` takes half the time of `@`.
    """

    def __init__(self, loss: Loss, rows: Rows, data: Compressed, scaling: Scaling) -> None:
        super().__init__(loss, rows, data, scaling)
        self.X, self.y = scaling.stand_ins(data)

    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        X, y, m = self.X, self.y, self.m
        e = y - X.dot(theta)
        J = float(e.dot(e)) / (2 * m)
        gradient = self._minus_Xt_over_m.dot(e)
        if self.penalty:
            return J + self.penalty.value(theta), gradient + self.penalty.gradient(theta)
        return J, gradient

    def misfit(self, theta: Floats) -> float:
        with np.errstate(over="ignore", invalid="ignore"):
            e = self.y - self.X.dot(theta)
            return float(e.dot(e)) / (2 * self.m)

    def _misfits(self, thetas: Floats) -> Floats:
        e = self.y - thetas @ self.X.T
        costs: Floats = np.vecdot(e, e) / (2 * self.m)
        return costs

    @cached_property
    def _minus_Xt_over_m(self) -> Floats:
        return np.ascontiguousarray(-self.X.T / self.m)


class OnRows(Objective):
    """Any loss, by a pass over the rows. A small table is scaled once, and not every time."""

    @np.errstate(over="ignore", invalid="ignore")
    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        total, gradient = 0.0, np.zeros(len(theta))
        for X, y, w in self._blocks():
            z = X.dot(theta)
            value, slope = self.loss.value(y, z), self.loss.slope(y, z)
            total += float(value.sum() if w is None else value.dot(w))
            gradient += (slope if w is None else w * slope).dot(X)
        J, gradient = total / len(self.rows), gradient / len(self.rows)
        if self.penalty:
            return J + self.penalty.value(theta), gradient + self.penalty.gradient(theta)
        return J, gradient

    @np.errstate(over="ignore", invalid="ignore")
    def _misfits(self, thetas: Floats) -> Floats:
        total = np.zeros(thetas.shape[:-1])
        for X, y, w in self._blocks():
            values = self.loss.value(y, thetas @ X.T)
            total += values.sum(axis=-1) if w is None else values @ w
        return total / len(self.rows)

    def _blocks(self) -> Iterator[tuple[Floats, Floats, Floats | None]]:
        return iter(self._held) if self._held else map(self.scaled_rows, blocks(len(self.rows)))

    @cached_property
    def _held(self) -> list[tuple[Floats, Floats, Floats | None]]:
        small = len(self.rows) * len(self.data.centre) <= _HELD_CELLS
        return [*map(self.scaled_rows, blocks(len(self.rows)))] if small else []


@dataclass(frozen=True, eq=False)
class WorkingRows:
    """The rows whose weighted squared error has J's gradient and curvature at one θ."""

    objective: Objective
    theta: Floats

    def __len__(self) -> int:
        return len(self.objective.rows)

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        X, y, z, curvature = self._at(which)
        return X, z - self.objective.loss.slope(y, z) / curvature

    def weights(self, which: slice | Ints) -> Floats:
        w, curvature = self.objective.rows.weights(which), self._at(which)[3]
        return curvature if w is None else w * curvature

    def _at(self, which: slice | Ints) -> tuple[Floats, Floats, Floats, Floats]:
        X, y = self.objective.rows.take(which)
        z = self.objective.scaling.predict(X, self.theta)
        return X, y, z, np.maximum(self.objective.loss.curvature(z), _LEAST_CURVATURE)
