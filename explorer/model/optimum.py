"""θ* and J*. They judge a run and serve advice; a run's own θ always comes from its steps."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import block_threads, compress
from explorer.model.linalg.factoring import orthonormal, pause
from explorer.model.linalg.least_squares import LeastSquares, solve
from explorer.model.objective import Objective, WorkingRows
from explorer.model.penalties.path import Path
from explorer.model.rows import Rows, blocks
from explorer.progress import Progress, unwatched

_FINEST = 1e-10  # of the target's size; θ₀ has too few digits to resolve a narrower spread
_MOST_STEPS, _MOST_HALVINGS = 80, 60
_SETTLED, _STALLED = 1e-9, 1e-5  # the largest change of any row's z in the last step
_WARM_ROWS = 20_000  # a table many times this long starts from the optimum of so many
_SUSPECT_STEPS = 10  # Newton's method has mostly settled by then
_AT_REST = 1e-5  # of the least move of a separated row


@dataclass(frozen=True, eq=False)
class Separation:
    """Some rows can be fitted ever better at no cost to the others, so J has no minimum."""

    rows: int  # how many
    cost: float  # that J falls towards
    limits: Floats  # of the intercept and coefficients, in the data's units; NaN where unbounded
    rest: LeastSquares | None  # the fit that the other rows settle at, if there are any


class Optimum:
    """The minimum of a least-squares `fit` to `rows`, plus the objective's penalty.

    Under squared error those are the objective's own rows. Under another loss they are its working
    rows at some θ, so this is where Newton's method goes from there: `find` repeats that.
    """

    def __init__(
        self, objective: Objective, rows: Rows, fit: LeastSquares, path: Path | None = None
    ) -> None:
        self.objective, self.rows, self.fit = objective, rows, fit
        self.separation: Separation | None = None  # with one, `theta` is no answer
        data, scaling, penalty = fit.data, objective.scaling, objective.penalty
        # The θ of a constant column stays at 0, as does θ₀ in a fit through the origin.
        self.free = np.append(not data.through_origin, objective.data.varies[:-1])
        offsets = (data.centre[:-1] - scaling.offset) + data.R[0, 1:-1] / data.R[0, 0]
        self.means: Floats = np.append(1.0, offsets / scaling.scale) * (self.free & self.free[0])
        spreads = objective.data.deviation[:-1]
        self.deviations: Floats = np.append(0.0, spreads / scaling.scale) * self.free
        self.optima = None
        if penalty:
            self.optima = (path or penalty.path(data, scaling.scale)).optima(objective.lam)
        slopes = self.optima.slopes if self.optima else fit.coefficients * scaling.scale
        self.theta = self.with_bias(slopes)

    @staticmethod
    def from_theta(objective: Objective, theta: Floats) -> "Optimum":
        """The minimum of J's quadratic model at θ."""
        rows = WorkingRows(objective, theta)
        with block_threads(len(theta)):
            fit = replace(solve(compress(rows, pause)), known_variance=True)
            return Optimum(objective, rows, fit)

    @staticmethod
    def find(
        objective: Objective,
        progress: Progress = unwatched,
        start: Floats | None = None,
        tolerance: float = _SETTLED,
    ) -> "Optimum":
        """By Newton's method. Only where that does not settle is separation looked for."""
        data, scaling, before = objective.data, objective.scaling, math.inf
        reach = np.abs(scaling.design(np.array([data.low[:-1], data.high[:-1]]))).max(axis=0)
        theta = _start(objective, progress) if start is None else start
        for step in range(_MOST_STEPS):
            progress(step / (step + 3))
            optimum = Optimum.from_theta(objective, theta)
            way = optimum.near(theta) - theta
            move = np.abs(way) @ reach / max(1.0, np.abs(theta) @ reach)
            if move <= tolerance or before / 2 <= move <= _STALLED:
                break
            if step >= _SUSPECT_STEPS and not objective.penalty:
                optimum.separation = _separation(optimum, theta, way)
            if optimum.separation:
                break
            theta, before = theta + halved(objective, theta, way, 1.0) * way, move
        return optimum

    @property
    def exists(self) -> bool:
        return self.separation is None

    @cached_property
    def cost(self) -> float:
        """J*."""
        if self.separation:
            return self.separation.cost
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
        return np.append(self.fit.data.pivot[-1] - self.means[1:] @ slopes, slopes)

    @cached_property
    def yardstick(self) -> float:
        """What errors are measured against: the target's spread, or its size if it has none."""
        data = self.fit.data
        if not self.objective.loss.quadratic:
            return 1.0  # a log of odds or of a rate has a unit of its own
        size = abs(float(data.pivot[-1]))
        return max(float(data.deviation[-1]), _FINEST * size) if data.varies[-1] else size or 1.0

    @cached_property
    def _idle(self) -> Floats:
        idle = self.fit.idle * self.objective.scaling.scale[:, None]
        return orthonormal(np.vstack([-self.means[1:] @ idle, idle]))


def flat_theta(objective: Objective) -> Floats:
    """The θ that predicts the mean for every row."""
    with np.errstate(all="ignore"):
        bias = objective.loss.linked(objective.data.pivot[-1:])
    bias = np.where(np.isfinite(bias) & (not objective.data.through_origin), bias, 0.0)
    return np.append(bias, np.zeros(len(objective.scaling.scale)))


def _start(objective: Objective, progress: Progress) -> Floats:
    flat, count = flat_theta(objective), len(objective.rows)
    if count < 5 * max(_WARM_ROWS, 50 * len(flat)) or objective.penalty:
        return flat
    few = objective.among(np.arange(0, count, count // max(_WARM_ROWS, 50 * len(flat))))
    guess = Optimum.find(few, progress, tolerance=1e-3)
    return guess.theta if guess.exists and objective(guess.theta) < objective(flat) else flat


def _separation(last: Optimum, theta: Floats, way: Floats) -> Separation | None:
    """Newton's own step is the proof, in one pass: no linear program need be solved.

    It takes some rows further to their own side, and leaves the others, which span less, at rest.
    """
    objective, data = last.objective, last.objective.data
    margins, moves = np.empty((2, len(objective.rows)))
    for which in blocks(len(moves), pause):
        X, y, _w = objective.scaled_rows(which)
        side, step = objective.loss.escapes(y), X @ way
        margins[which], moves[which] = side * (X @ theta), np.where(side, side * step, -abs(step))
    limits, apart = np.full(len(theta), np.nan), moves > 0.1
    if (margins > 0).all() or apart.all():
        return Separation(len(moves), 0.0, limits, None)
    if not apart.any() or np.abs(moves[~apart]).max() > _AT_REST * moves[apart].min():
        return None
    others = objective.among(np.flatnonzero(~apart))
    rest = Optimum.from_theta(others, theta).fit
    if rest.rank >= solve(data).rank:
        return None  # one row lies far out, and the others will stop it
    stuck = (data.varies & ~rest.data.varies)[:-1]  # these vary in the separated rows alone
    bounded = rest.identified | np.append(False, ~data.varies[:-1])
    bounded[0] &= not rest.data.low[:-1][stuck].any()
    bounded[0] |= data.through_origin
    limits[bounded] = np.append(rest.intercept, rest.coefficients)[bounded]
    return Separation(int(apart.sum()), others(theta) * others.m / objective.m, limits, rest)


def halved(objective: Objective, theta: Floats, way: Floats, share: float) -> float:
    """The share of the way, halved until a step that long does not raise J."""
    if objective.loss.quadratic and share <= 1:  # J falls all the way to the bottom of a bowl
        return share
    highest = objective.rounded_up(objective(theta), theta)
    while share > 2.0**-_MOST_HALVINGS:
        with np.errstate(over="ignore", invalid="ignore"):
            if objective(theta + share * way) <= highest:
                return share
        share /= 2
    return 0.0
