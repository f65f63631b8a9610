"""The shape of J around its optimum under one scaling: its curvature, and how far a θ is off."""

import math
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.model.linalg.factoring import eigh, singular_values, svd
from explorer.model.objective import OnR
from explorer.model.optimum import Optimum

_LARGEST_UNSCALED = 1e140  # curvature squares the features
_FLATTEST = 1e-100  # of the steepest; keeps ratios finite where rounding leaves a zero
_RESOLVED = 1e-7  # of the steepest; XᵀX keeps nine digits of a curvature above this


class Bowl:
    """Made from compressed rows alone, so a change of scaling makes no pass over the data."""

    def __init__(self, optimum: Optimum, plain: "Bowl | None" = None) -> None:
        """`plain` is the same bowl with no penalty, where its curvature is known already."""
        self.optimum, self.cost = optimum, optimum.objective
        cost, self.free = self.cost, optimum.free
        self.data, self.scaling = data, scaling = cost.data, cost.scaling
        self.penalty, self.lam = cost.penalty, cost.lam
        self.means, self.deviations = optimum.means, optimum.deviations
        self.yardstick, self.lowest_cost = optimum.yardstick, optimum.cost
        reach = np.abs(scaling.design(np.array([data.low[:-1], data.high[:-1]]))).max(axis=0)
        if reach.max() > _LARGEST_UNSCALED:
            raise UserError(say("These features are too large to use raw. Normalize them."))
        self._stiffness = self.penalty.stiffness * self.lam if self.penalty else 0.0
        local = optimum.fit.data
        heaviest = data.heaviest * (cost.loss.most_curvature or local.heaviest / data.heaviest)
        # A bound on the curvature of any one row's J.
        self.longest_row = (float(reach @ reach) * heaviest * data.count + self._stiffness) / cost.m
        # Rows whose XᵀX / m is the curvature of the loss at θ*.
        self.X: Floats = cost.X if isinstance(cost, OnR) else scaling.stand_ins(local)[0]
        # The eigenvalues and eigenvectors of J's curvature, steepest first, less the idle ones.
        self.curvature: Floats
        self.directions: Floats
        if plain and not self._stiffness:
            self.curvature, self.directions = plain.curvature, plain.directions
        else:
            squares, self.directions = self._principal()
            self.curvature = np.maximum(squares, squares[0] * _FLATTEST) / cost.m

    def _principal(self) -> tuple[Floats, Floats]:
        if not self._stiffness:
            (_, singular, rows), count = svd(self.X), self.optimum.fit.parameters
            return singular[:count] ** 2, rows[:count].T * self.free[:, None]
        # Forming XᵀX takes a third of the time of an SVD, which a slider for λ can feel.
        root = self.root[:, self.free]
        squares, vectors = (each[..., ::-1] for each in eigh(root.T @ root))
        if squares[-1] <= _RESOLVED * squares[0]:
            _, singular, rows = svd(root)
            squares, vectors = singular**2, rows.T
        directions = np.zeros((len(self.free), len(squares)))
        directions[self.free] = vectors
        return squares, directions

    @property
    def kinked(self) -> bool:
        return bool(self.penalty and self.penalty.kinked)

    @property
    def quadratic(self) -> bool:
        """Whether J − J* is ‖root (θ − θ*)‖² / 2m everywhere, so that a forecast can be exact."""
        return self.cost.loss.quadratic and not self.kinked

    @cached_property
    def root(self) -> Floats:
        """X, with any rows that a penalty adds to the curvature."""
        if not self._stiffness:
            return self.X
        return np.vstack([self.X, np.diag(np.sqrt(self._stiffness) * self.free)[1:]])

    @cached_property
    def steepest(self) -> float:
        """The greatest curvature anywhere, or that at θ* for a loss that has no bound."""
        loss = self.cost.loss
        if loss.quadratic or loss.most_curvature is None:
            return float(self.curvature[0])
        longest = float(singular_values(self.scaling.stand_ins(self.data)[0])[0])
        return (loss.most_curvature * longest**2 + self._stiffness) / self.cost.m

    @cached_property
    def flattest(self) -> float:
        """The curvature that sets the pace. Under a kink that is not the least that there is.

        Near the optimum only the θ that are not held at 0 move. On the way there, the penalty's
        steady pull crosses a flat valley as a curvature of its force over the distance would.
        """
        optima, least, m = self.optimum.optima, float(self.curvature[-1]), self.cost.m
        if not (optima and self.kinked and (self.free[0] or optima.loose.any())):
            return least
        X = self.X[:, np.append(self.free[0], optima.loose)]
        near = np.linalg.eigvalsh(X.T @ X)[optima.idle.shape[1]]
        anywhere = 0.0 if self.optimum.fit.idle.size else least
        on_the_way = self.lam / m / max(1.0, float(np.abs(optima.slopes).max()))
        return max(min(float(near) / m, max(anywhere, on_the_way)), self.steepest * _RESOLVED**2)

    @property
    def condition(self) -> float:
        return self.steepest / self.flattest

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

    def distance(self, theta: Floats) -> float:
        return self.size(theta - self.optimum.near(theta)) if self.optimum.exists else math.inf

    @np.errstate(over="ignore", invalid="ignore")
    def excess(self, thetas: Floats) -> Floats:
        """J − J* at each θ along the last axis. On R it is had with no cancellation."""
        if not self.cost.loss.quadratic:
            return np.maximum(self.cost.many(thetas) - self.lowest_cost, 0.0)
        optimum = self.optimum.near(np.zeros(len(self.free)))
        errors = (thetas - optimum) * self.free
        misses = errors @ self.root.T
        excess: Floats = np.vecdot(misses, misses) / (2 * self.cost.m)
        if not (self.penalty and self.kinked):
            return excess
        # At a kink the gradient is not 0, and P rises faster than it falls.
        size, slope = self.penalty.size, self.cost.value_and_gradient(optimum)[1]
        rise = (size(thetas[..., 1:, None]) - size(optimum[1:, None])).sum(axis=-1)
        kink: Floats = np.maximum(self.penalty.weight * rise + errors @ slope, 0.0)
        return excess + kink
