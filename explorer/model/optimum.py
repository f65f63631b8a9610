"""θ* and J*. They judge a run and serve advice; a run's own θ always comes from its steps."""

from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import compress
from explorer.model.linalg.factoring import orthonormal
from explorer.model.linalg.least_squares import LeastSquares, solve
from explorer.model.objective import Objective, WorkingRows
from explorer.model.penalties.path import Path
from explorer.model.rows import Rows
from explorer.progress import Progress, unwatched

_FINEST = 1e-10  # of the target's size; θ₀ has too few digits to resolve a narrower spread
_MOST_STEPS, _MOST_HALVINGS = 60, 60
_SETTLED = 1e-9  # the largest change of any row's z in the last step
_ROUNDING = 1e-13  # of J


class Optimum:
    """The minimum of a least-squares `fit` to `rows`, plus the objective's penalty.

    Under squared error those are the objective's own rows. Under another loss they are its working
    rows at some θ, so this is where Newton's method goes from there: `find` repeats that.
    """

    def __init__(
        self, objective: Objective, rows: Rows, fit: LeastSquares, path: Path | None = None
    ) -> None:
        self.objective, self.rows, self.fit = objective, rows, fit
        self.exists = True  # false where J falls for ever, so that Newton's method never settles
        data, scaling, penalty = fit.data, objective.scaling, objective.penalty
        self.free = np.append(True, objective.data.varies[:-1])  # a constant column's θ stays at 0
        offsets = (data.centre[:-1] - scaling.offset) + data.R[0, 1:-1] / data.R[0, 0]
        self.means: Floats = np.append(1.0, offsets / scaling.scale) * self.free
        self.deviations: Floats = np.append(0.0, data.deviation[:-1] / scaling.scale) * self.free
        self.optima = None
        if penalty:
            self.optima = (path or penalty.path(data, scaling.scale)).optima(objective.lam)
        slopes = self.optima.slopes if self.optima else fit.coefficients * scaling.scale
        self.theta = self.with_bias(slopes)

    @staticmethod
    def from_theta(
        objective: Objective, theta: Floats, progress: Progress = unwatched
    ) -> "Optimum":
        """The minimum of J's quadratic model at θ."""
        rows = WorkingRows(objective, theta)
        return Optimum(objective, rows, solve(compress(rows, progress)))

    @staticmethod
    def find(objective: Objective, progress: Progress = unwatched) -> "Optimum":
        """By Newton's method, from zeros."""
        data, scaling = objective.data, objective.scaling
        reach = np.abs(scaling.design(np.array([data.low[:-1], data.high[:-1]]))).max(axis=0)
        theta = np.zeros(len(reach))
        for step in range(_MOST_STEPS):
            progress(step / (step + 3))
            optimum = Optimum.from_theta(objective, theta, lambda _share: progress(0.5))
            way = optimum.near(theta) - theta
            if np.abs(way) @ reach <= _SETTLED * max(1.0, np.abs(theta) @ reach):
                return optimum
            theta = theta + halved(objective, theta, way, 1.0) * way
        optimum.exists = False
        return optimum

    @cached_property
    def cost(self) -> float:
        """J*."""
        exact = self.objective.loss.quadratic and not self.optima
        return self.fit.rmse**2 / 2 if exact else self.objective(self.theta)

    def near(self, theta: Floats) -> Floats:
        """θ*. Collinear columns give many, and a descent ends at the one nearest its start."""
        if self.optima:
            return self.with_bias(self.optima.nearest(theta[1:]))
        nearest: Floats = self.theta + self._idle @ (self._idle.T @ (theta - self.theta))
        return np.where(self.free, nearest, 0.0)

    def with_bias(self, slopes: Floats) -> Floats:
        """θ, from its other parts and the θ₀ that is best for them."""
        return np.append(self.fit.data.mean[-1] - self.means[1:] @ slopes, slopes)

    @cached_property
    def yardstick(self) -> float:
        """What errors are measured against: the target's spread, or its size if it has none."""
        data = self.fit.data
        size = abs(float(data.mean[-1]))
        return max(float(data.deviation[-1]), _FINEST * size) if data.varies[-1] else size or 1.0

    @cached_property
    def _idle(self) -> Floats:
        idle = self.fit.idle * self.objective.scaling.scale[:, None]
        return orthonormal(np.vstack([-self.means[1:] @ idle, idle]))


def halved(objective: Objective, theta: Floats, way: Floats, share: float) -> float:
    """The share of the way, halved until a step that long does not raise J."""
    if objective.loss.quadratic and share <= 1:  # J falls all the way to the bottom of a bowl
        return share
    highest = objective(theta) * (1 + _ROUNDING)
    while share > 2.0**-_MOST_HALVINGS:
        with np.errstate(over="ignore", invalid="ignore"):
            if objective(theta + share * way) <= highest:
                return share
        share /= 2
    return 0.0
