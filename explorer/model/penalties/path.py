"""The interface of a path: the exact scaled θ₁… as a function of λ."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.model.linalg.compress import Compressed
from explorer.progress import Progress, unwatched

_TRACE = 1e-10  # of the largest θ that can move; less is a zero that rounding has missed


@dataclass(frozen=True, eq=False)
class Optima:
    """Every optimum: `slopes` plus any mix of the `idle` columns that takes no θ across 0."""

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


LAMBDA_RANGE = 1e-300, 1e300


class Path(ABC):
    """θ₀ is free, so it drops out: what is left is to fit `y` with `X`, both centred."""

    points = 100  # of its grid

    def __init__(self, data: Compressed, scale: Floats) -> None:
        self.data, self.scale = data, scale
        self.X: Floats = data.centred[:, :-1] / scale * data.varies[:-1]
        self.y: Floats = data.centred[:, -1] * data.varies[-1]

    @abstractmethod
    def slopes(self, lams: Floats, progress: Progress = unwatched) -> Floats:
        """A row for each λ."""

    @abstractmethod
    def span(self) -> tuple[float, float]:
        """A λ that leaves nothing of the fit, and one that hardly changes it."""

    def optima(self, lam: float) -> Optima:
        """Every optimum at this λ. Mostly there is one."""
        return Optima.single(self.slopes(np.array([lam]))[0])

    @cached_property
    def grid(self) -> Floats:
        """The λ worth trying, largest first."""
        high, low = np.clip([end if end > 0 else 1.0 for end in self.span()], *LAMBDA_RANGE)
        return lambda_grid(high * 1.01, low, self.points)


def lambda_grid(high: float, low: float, count: int) -> Floats:
    """Even steps of log λ, largest first. Three figures each, so that one can be typed back."""
    lams = np.logspace(math.log10(high), math.log10(low), count)
    return np.unique([float(f"{lam:.3g}") for lam in lams])[::-1]
