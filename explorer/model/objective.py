"""What a descent minimizes: J = (Σ wℓ + λP) / Σw. With no weights, Σw is m."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.linalg.compress import Compressed, compress
from explorer.model.linalg.factoring import pause
from explorer.model.losses.base import Loss
from explorer.model.penalties.base import Penalty
from explorer.model.rows import ArrayRows, Rows, Subset, blocks
from explorer.model.scaling import Scaling

T = TypeVar("T")
_HELD_CELLS = 4_000_000
_MOST_REMEMBERED = 1024
_ROUNDING = 1e-13  # of J
# Of a row's slope, or a sure miss would swamp the working rows' digits; and in any case.
_LEAST_CURVATURE, _FAINTEST = 1e-8, 1e-200


class Objective(ABC):
    """J of some rows, as a function of the scaled θ."""

    def __init__(self, loss: Loss, rows: Rows, data: Compressed, scaling: Scaling) -> None:
        self.loss, self.rows, self.data, self.scaling = loss, rows, data, scaling
        self.m, self.lam = data.weight / rows.mean_exposure, 0.0
        self.penalty: Penalty | None = None

    @staticmethod
    def of(loss: Loss, rows: Rows, data: Compressed, scaling: Scaling) -> "Objective":
        return (OnR if loss.quadratic else OnRows)(loss, rows, data, scaling)

    def penalized(self, kind: type[Penalty], lam: float) -> "Objective":
        other = copy.copy(self)
        other.penalty, other.lam = kind(lam / self.m), lam
        return other

    def among(self, index: Ints) -> "Objective":
        """J of some of the rows, under the same scaling and with no penalty."""
        rows: Rows = Subset(self.rows, index)
        if len(index) * len(self.data.centre) <= _HELD_CELLS:  # Newton's method takes many passes
            rows = ArrayRows(
                *rows.take(slice(None)),
                rows.weights(slice(None)),
                rows.mean_exposure,
                rows.through_origin,
            )
        return Objective.of(self.loss, rows, compress(rows, pause), self.scaling)

    def __call__(self, theta: Floats) -> float:
        if self.penalty is None:
            return self.misfit(theta)
        with np.errstate(over="ignore"):
            return self.misfit(theta) + self.penalty.value(theta)

    def rounded_up(self, cost: float, theta: Floats) -> float:
        """The highest J that rounding alone could make of this one. Huge θ that cancel blur it."""
        effects = np.abs(theta[1:] / self.scaling.scale) @ self.data.deviation[:-1]
        return cost * (1 + _ROUNDING) + (0.0 if self.loss.quadratic else float(np.spacing(effects)))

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
    """Any loss, by a pass over the rows. A small table is scaled once, and not every time.

    It remembers its latest answers, so that a view does not repeat a pass that a worker has made.
    """

    def __init__(self, loss: Loss, rows: Rows, data: Compressed, scaling: Scaling) -> None:
        super().__init__(loss, rows, data, scaling)
        self._known_misfits: dict[bytes, float] = {}
        self._known_passes: dict[bytes, tuple[float, Floats]] = {}

    def misfit(self, theta: Floats) -> float:
        return _remembered(self._known_misfits, super().misfit, theta)

    def value_and_gradient(self, theta: Floats) -> tuple[float, Floats]:
        J, gradient = _remembered(self._known_passes, self._pass, theta)
        if self.penalty:
            return J + self.penalty.value(theta), gradient + self.penalty.gradient(theta)
        return J, gradient

    @np.errstate(over="ignore", invalid="ignore")
    def _pass(self, theta: Floats) -> tuple[float, Floats]:
        total, gradient = 0.0, np.zeros(len(theta))
        for X, y, w in self._blocks():
            value, slope = self.loss.value_and_slope(y, X.dot(theta))
            total += float(value.sum() if w is None else value.dot(w))
            gradient += (slope if w is None else w * slope).dot(X)
        return total / len(self.rows), gradient / len(self.rows)

    @np.errstate(over="ignore", invalid="ignore")
    def _misfits(self, thetas: Floats) -> Floats:
        total = np.zeros(thetas.shape[:-1])
        for X, y, w in self._blocks():
            values = self.loss.value(y, thetas @ X.T)
            total += values.sum(axis=-1) if w is None else values @ w
        return total / len(self.rows)

    def _blocks(self) -> Iterator[tuple[Floats, Floats, Floats | None]]:
        if self._held:
            return iter(self._held)
        return map(self.scaled_rows, blocks(len(self.rows), pause))

    @cached_property
    def _held(self) -> list[tuple[Floats, Floats, Floats | None]]:
        small = len(self.rows) * len(self.data.centre) <= _HELD_CELLS
        return [*map(self.scaled_rows, blocks(len(self.rows)))] if small else []


def _remembered(known: dict[bytes, T], work: Callable[[Floats], T], theta: Floats) -> T:
    if (answer := known.get(key := theta.tobytes())) is None:
        if len(known) >= _MOST_REMEMBERED:
            known.clear()
        known[key] = answer = work(theta)
    return answer


class WorkingRows:
    """The rows whose weighted squared error has J's gradient and curvature at one θ."""

    mean_exposure = 1.0

    def __init__(self, objective: Objective, theta: Floats) -> None:
        self.objective, self.theta = objective, theta
        self.through_origin = objective.rows.through_origin
        self._latest: tuple[object, Floats, Floats, Floats] | None = None  # a pass asks twice

    def __len__(self) -> int:
        return len(self.objective.rows)

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        return self._at(which)[1:3]

    def weights(self, which: slice | Ints) -> Floats:
        w, curvature = self.objective.rows.weights(which), self._at(which)[3]
        return curvature if w is None else w * curvature

    def _at(self, which: slice | Ints) -> tuple[object, Floats, Floats, Floats]:
        if (latest := self._latest) is None or latest[0] is not which:
            X, y = self.objective.rows.take(which)
            z = self.objective.scaling.predict(X, self.theta)
            self._latest = latest = which, X, *working(self.objective.loss, y, z)
        return latest


def working(loss: Loss, y: Floats, z: Floats) -> tuple[Floats, Floats]:
    """The response and the weights of the least-squares problem that is ℓ's quadratic model."""
    slope = loss.slope(y, z)
    curvature = np.maximum(loss.curvature(z), _LEAST_CURVATURE * np.abs(slope) + _FAINTEST)
    return z - slope / curvature, curvature
