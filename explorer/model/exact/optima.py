"""Where terms repeat one another, lasso has a whole face of optima, all with the same J."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Flags, Floats

_TRACE = 1e-10  # of the largest θ that can move; less is a zero that rounding has missed


@dataclass(frozen=True, eq=False)
class Optima:
    """`slopes` plus any mix of the `idle` columns that takes no θ to the other side of 0."""

    slopes: Floats
    idle: Floats  # orthonormal
    signs: Floats  # the side of 0 that each θ may be on
    loose: Flags  # the θ that no kink holds at 0

    @staticmethod
    def single(slopes: Floats) -> "Optima":
        return Optima(slopes, np.empty((len(slopes), 0)), np.sign(slopes), slopes != 0)

    def nearest(self, slopes: Floats) -> Floats:
        moves = self.idle.any(axis=1)
        size = float(np.abs(self.slopes[moves]).max(initial=0.0))
        if not size:
            return self.slopes
        walls = self.idle[moves] * self.signs[moves, None]
        room = np.abs(self.slopes[moves]) / size
        # From far beyond the face, its size would be lost in rounding.
        mix = self.idle.T @ np.clip(slopes - self.slopes, -1e3 * size, 1e3 * size) / size
        if (excess := -room - walls @ mix).max() > _TRACE:
            mix = mix + _shortest(walls, excess - _TRACE / 10)
        nearest: Floats = self.slopes + size * (self.idle @ mix)
        return np.where(moves & (nearest * self.signs <= _TRACE * size), 0.0, nearest)


def _shortest(walls: Floats, least: Floats) -> Floats:
    """The shortest u with walls · u ≥ least: a least-distance problem, solved through its dual."""
    from scipy.optimize import nnls

    unit = least.max()
    stacked = np.vstack([walls.T, least / unit])
    goal = np.append(np.zeros(walls.shape[1]), 1.0)
    miss: Floats = stacked @ nnls(stacked, goal, maxiter=100 * len(least))[0] - goal
    return miss[:-1] * float(-unit / miss[-1])
