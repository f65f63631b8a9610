"""The interface of a penalty."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message
from explorer.model.linalg.compress import Compressed
from explorer.model.penalties.path import Path


@dataclass(frozen=True)
class Penalty(ABC):
    """λP / m, on the scaled θ less θ₀. A smooth P overrides `gradient`; a kinked one `proximal`."""

    weight: float  # λ / m

    title: ClassVar[Message]
    formula: ClassVar[str]  # of P
    gradient_formula: ClassVar[str] = ""  # of λ∇P / m, where it is smooth
    proximal_formula: ClassVar[str] = ""  # of `proximal` at z, where it has a kink
    stiffness: ClassVar[float] = 0.0  # P″ along each θ, away from any kink
    kinked: ClassVar[bool] = False
    # Whether a fold keeps λ / m, and not λ itself, on its fewer rows.
    per_row: ClassVar[bool] = False

    @staticmethod
    @abstractmethod
    def size(slopes: Floats) -> Floats:
        """P, along the last axis."""

    @staticmethod
    @abstractmethod
    def path(data: Compressed, scale: Floats) -> Path:
        """The exact optimum at every λ. It judges a run, and never stands in for one."""

    def value(self, theta: Floats) -> float:
        return self.weight * float(self.size(theta[1:]))

    def gradient(self, theta: Floats) -> Floats:
        return np.zeros_like(theta)

    def kink_slopes(self, theta: Floats) -> Floats:
        """What a kinked P adds to ∇J, which `gradient` leaves to `proximal`."""
        return np.zeros_like(theta)

    def proximal(self, theta: Floats, alpha: float) -> Floats:
        """The point z with the least α·value(z) + ‖z − θ‖² / 2."""
        return theta
