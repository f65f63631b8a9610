"""The cost J over θ under one scaling: a bowl with a known bottom and known curvature."""

from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.model.linalg.compress import Compressed
from explorer.model.linalg.factoring import eigh, orthonormal, svd
from explorer.model.linalg.least_squares import LeastSquares
from explorer.model.objective import Objective
from explorer.model.penalties.base import Penalty
from explorer.model.penalties.path import Path
from explorer.model.scaling import Scaling

_LARGEST_UNSCALED = 1e140  # curvature squares the features
_FINEST = 1e-10  # of the target's size; θ₀ has too few digits to resolve a narrower spread
_FLATTEST = 1e-100  # of the steepest; keeps ratios finite where rounding leaves a zero
_RESOLVED = 1e-7  # of the steepest; XᵀX keeps nine digits of a curvature above this


class Bowl:
    """Made from the compressed rows alone, so a change of scaling makes no pass over the data."""

    lam = 0.0

    def __init__(self, data: Compressed, exact: LeastSquares, method: str) -> None:
        self.data = data
        self.exact = exact
        self.scaling = scaling = Scaling.fit(method, data)
        self.free = np.append(True, data.varies[:-1])  # a constant column's θ stays at 0
        self.lowest_cost = exact.rmse**2 / 2

        extremes = scaling.design(np.array([data.low[:-1], data.high[:-1]]))
        reach = np.abs(extremes).max(axis=0) * self.free
        if reach.max() > _LARGEST_UNSCALED:
            raise UserError(say("These features are too large to use raw. Normalize them."))
        self.longest_row = float(reach @ reach)  # a bound on xᵀx

        self.cost = Objective(data, scaling)
        self.cost.X[:, ~self.free] = 0.0
        self.means: Floats = self.cost.X[0] / self.cost.X[0, 0]
        self.deviations: Floats = np.append(0.0, data.deviation[:-1] / scaling.scale) * self.free

        # The eigenvalues and eigenvectors of XᵀX / m, steepest first, less the idle ones.
        _, singular, directions = svd(self.cost.X)
        curvature = singular[: exact.rank + 1] ** 2 / data.count
        self.curvature: Floats = np.maximum(curvature, curvature[0] * _FLATTEST)
        self.directions: Floats = directions[: exact.rank + 1].T * self.free[:, None]

        slopes = exact.coefficients * scaling.scale
        self._optimum = np.append(data.mean[-1] - self.means[1:] @ slopes, slopes)
        idle = exact.idle * scaling.scale[:, None]
        self._idle = orthonormal(np.vstack([-self.means[1:] @ idle, idle]))

    @property
    def penalty(self) -> Penalty | None:
        return self.cost.penalty

    @property
    def quadratic(self) -> bool:
        """If so, J − J* is ‖root (θ − θ*)‖² / 2m, and a forecast can be exact."""
        return not (self.penalty and self.penalty.kinked)

    @property
    def root(self) -> Floats:
        """X, with any rows that a penalty adds to the curvature."""
        return self.cost.X

    @property
    def steepest(self) -> float:
        return float(self.curvature[0])

    @property
    def flattest(self) -> float:
        return float(self.curvature[-1])

    @property
    def condition(self) -> float:
        return self.steepest / self.flattest

    @property
    def yardstick(self) -> float:
        """What errors are measured against: the target's spread, or its size if it has none."""
        data = self.data
        size = abs(float(data.mean[-1]))
        return max(float(data.deviation[-1]), _FINEST * size) if data.varies[-1] else size or 1.0

    def optimum_near(self, theta: Floats) -> Floats:
        """θ*. Collinear columns give many, and a descent ends at the one nearest its start."""
        nearest: Floats = self._optimum + self._idle @ (self._idle.T @ (theta - self._optimum))
        return np.where(self.free, nearest, 0.0)

    def size(self, errors: Floats) -> float:
        """How much errors in θ (one to a row) matter, in yardsticks, at the worst.

        Each θ counts times its column's spread, and θ₀ through the mean prediction.
        """
        worst = max(np.abs(errors @ self.means).max(), np.abs(errors * self.deviations).max())
        return float(worst) / self.yardstick

    def size_at_most(self, amplitudes: Floats) -> Floats:
        """The size of errors this large along each of `directions`, if all were to add up."""
        sizes: Floats = (amplitudes @ self._effects.T).max(axis=-1) / self.yardstick
        return sizes

    @cached_property
    def _effects(self) -> Floats:
        by_term = self.directions * self.deviations[:, None]
        return np.abs(np.vstack([self.means @ self.directions, by_term]))

    @np.errstate(over="ignore", invalid="ignore")
    def excess(self, thetas: Floats) -> Floats:
        """J − J* at each θ along the last axis, without the cancellation of taking one from it."""
        optimum = self.optimum_near(np.zeros(len(self.free)))
        errors = (thetas - optimum) * self.free
        misses = errors @ self.root.T
        excess: Floats = np.vecdot(misses, misses) / (2 * self.data.count)
        if self.penalty is None or self.quadratic:
            return excess
        # At a kink the gradient is not 0, and P rises faster than it falls.
        size, slope = self.penalty.size, self.cost.value_and_gradient(optimum)[1]
        rise = (size(thetas[..., 1:, None]) - size(optimum[1:, None])).sum(axis=-1)
        kink: Floats = np.maximum(self.penalty.weight * rise + errors @ slope, 0.0)
        return excess + kink

    def distance(self, theta: Floats) -> float:
        return self.size(theta - self.optimum_near(theta))


class PenalizedBowl(Bowl):
    """The same rows and scaling, with λP / m added to J."""

    def __init__(self, plain: Bowl, kind: type[Penalty], lam: float, path: Path) -> None:
        vars(self).update(vars(plain))
        vars(self).pop("_effects", None)
        self.lam, self._plain = lam, plain
        self.cost = plain.cost.penalized(kind(lam / plain.data.count))
        self._stiffness = kind.stiffness * lam
        self._optima = path.optima(lam)
        self.lowest_cost = self.cost(self._with_bias(self._optima.slopes))
        self.longest_row += self._stiffness / self.data.count
        if self._stiffness:
            squares, directions = _principal(self.root[:, self.free])
            curvature = squares / self.data.count
            self.curvature = np.maximum(curvature, curvature[0] * _FLATTEST)
            self.directions = np.zeros((len(self.free), len(curvature)))
            self.directions[self.free] = directions

    @cached_property
    def root(self) -> Floats:
        if not self._stiffness:
            return self.cost.X
        return np.vstack([self.cost.X, np.diag(np.sqrt(self._stiffness) * self.free)[1:]])

    @cached_property
    def flattest(self) -> float:
        """With a kink, it is the curvature that sets the pace, and not the least that there is.

        Near the optimum only the θ that are not held at 0 move. On the way there, the penalty's
        steady pull crosses a flat valley as a curvature of its force over the distance would.
        """
        if self.quadratic:
            return float(self.curvature[-1])
        optima = self._optima
        X = self.cost.X[:, np.append(True, optima.loose)]
        near = np.linalg.eigvalsh(X.T @ X)[optima.idle.shape[1]]
        anywhere = 0.0 if self.exact.idle.size else self._plain.flattest
        on_the_way = self.lam / self.data.count / max(1.0, float(np.abs(optima.slopes).max()))
        flattest = min(float(near) / self.data.count, max(anywhere, on_the_way))
        return max(flattest, self.steepest * _RESOLVED**2)

    def optimum_near(self, theta: Floats) -> Floats:
        """θ*. Under a kink, terms that repeat one another give many."""
        return self._with_bias(self._optima.nearest(theta[1:]))

    @property
    def terms_needed(self) -> int:
        """Under a kink, one of those that repeat one another is enough."""
        return int(np.count_nonzero(self._optima.slopes))

    def _with_bias(self, slopes: Floats) -> Floats:
        return np.append(self.data.mean[-1] - self.means[1:] @ slopes, slopes)


def _principal(X: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues of XᵀX, largest first, and its eigenvectors as columns.

    Forming it takes a third of the time of an SVD, which a slider for λ can feel.
    """
    values, vectors = eigh(X.T @ X)
    if values[0] > _RESOLVED * values[-1]:
        return values[::-1], vectors[:, ::-1]
    _, singular, directions = svd(X)
    return singular**2, directions.T
