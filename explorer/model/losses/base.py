"""The interface of a loss: what one row adds to J, and how predictions are scored."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import Message, say
from explorer.model.linalg.compress import Compressed
from explorer.notation import Operator


@dataclass(frozen=True)
class Score:
    name: str  # its key in the model file
    title: Message
    of: Callable[[Floats, Floats, Floats | None], float]  # from y, h and any weights
    in_units: bool = False  # whether it is in the target's units


class Loss(ABC):
    """ℓ(y, z) with z = Xθ. Its slope in z is h − y, so every loss has the same update."""

    name: ClassVar[str]
    title: ClassVar[Message]
    formula: ClassVar[str]  # of ℓ
    scores: ClassVar[tuple[Score, ...]]
    hypothesis: ClassVar[Operator | None] = None  # h in terms of z; None where they are one
    link: ClassVar[Operator | None] = None  # z in terms of h, likewise
    need: ClassVar[Message] = say("the target must be a number")  # what `allows` tests
    most_curvature: ClassVar[float | None] = None  # a bound on `curvature`, where it has one
    quadratic: ClassVar[bool] = False  # if so, R stands in for the rows

    @abstractmethod
    def predict(self, z: Floats) -> Floats:
        """h."""

    @abstractmethod
    def value(self, y: Floats, z: Floats) -> Floats:
        """ℓ, which is never below 0."""

    @abstractmethod
    def curvature(self, z: Floats) -> Floats:
        """∂²ℓ / ∂z²."""

    def slope(self, y: Floats, z: Floats) -> Floats:
        """∂ℓ / ∂z."""
        return self.predict(z) - y

    def allows(self, y: Floats) -> Flags:
        return np.isfinite(y)

    def scores_from_cost(self, misfit: float, data: Compressed) -> dict[str, float]:
        """Those of the scores that follow from the mean of ℓ, with no pass over the rows."""
        return {}


def root_mean_square(values: Floats, w: Floats | None = None) -> float:
    """Scaled first, so that no square overflows."""
    unit = float(np.abs(values).max())
    if not 0 < unit < np.inf:
        return unit
    return unit * float(np.sqrt(np.average(np.square(values / unit), weights=w)))


RMSE = Score("rmse", say("RMSE"), lambda y, h, w: root_mean_square(y - h, w), in_units=True)
MAE = Score("mae", say("MAE"), lambda y, h, w: float(np.average(abs(y - h), None, w)), True)
