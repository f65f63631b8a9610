"""The interface of a path: the exact scaled θ₁… as a function of λ."""

import math
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.model.compress import Compressed
from explorer.model.exact.optima import Optima
from explorer.progress import Progress, unwatched

GRID_POINTS = 100
LAMBDA_RANGE = 1e-300, 1e300


class Path(ABC):
    """θ₀ is free, so it drops out: what is left is to fit `y` with `X`, both centred."""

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
        """The λ worth trying, largest first. Three figures each, so that one can be typed back."""
        high, low = np.clip([end if end > 0 else 1.0 for end in self.span()], *LAMBDA_RANGE)
        lams = np.logspace(math.log10(high * 1.01), math.log10(low), GRID_POINTS)
        return np.unique([float(f"{lam:.3g}") for lam in lams])[::-1]
