"""The interface of a loss: what one row adds to J, and how predictions are scored."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import Message, say
from explorer.model.linalg.compress import Compressed
from explorer.notation import Operator

EVEN_ODDS = 0.5
Size = TypeVar("Size", float, Floats)


class Predicted(NamedTuple):
    """Some rows beside a model's answers for them."""

    y: Floats
    h: Floats
    z: Floats
    w: Floats | None = None
    threshold: float = EVEN_ODDS  # the h from which a row is called positive
    through_origin: bool = False

    def mean(self, values: Floats | Flags) -> float:
        return float(np.average(values, weights=self.w))


@dataclass(frozen=True)
class Score:
    name: str  # its key in the model file
    title: Message
    of: Callable[[Predicted], float]
    in_units: bool = False  # whether it is in the target's units


def root_mean_square(values: Floats, w: Floats | None = None) -> float:
    """Scaled first, so that no square overflows."""
    unit = float(np.abs(values).max())
    if not 0 < unit < np.inf:
        return unit
    return unit * float(np.sqrt(np.average(np.square(values / unit), weights=w)))


RMSE = Score("rmse", say("RMSE"), lambda p: root_mean_square(p.y - p.h, p.w), in_units=True)
MAE = Score("mae", say("MAE"), lambda p: p.mean(abs(p.y - p.h)), in_units=True)


class Loss(ABC):
    """ℓ(y, z) with z = Xθ. Its slope in z is h − y, so every loss has the same update."""

    name: ClassVar[str]
    title: ClassVar[Message]
    formula: ClassVar[str]  # of ℓ
    python: ClassVar[str]  # likewise, from y, z and h, for the exported loop
    scores: ClassVar[tuple[Score, ...]]
    judge: ClassVar[Score] = RMSE  # the score that advice goes by
    hypothesis: ClassVar[Operator | None] = None  # h in terms of z; None where they are one
    link: ClassVar[Operator | None] = None  # z in terms of h, likewise
    ratio: ClassVar[Message | None] = None  # what the exponential of a coefficient is called
    need: ClassVar[Message] = say("the target must be a number")  # what `allows` tests
    most_curvature: ClassVar[float | None] = None  # a bound on `curvature`, where it has one
    quadratic: ClassVar[bool] = False  # if so, R stands in for the rows
    classes: ClassVar[bool] = False  # y is 0 or 1, and h the probability of a 1
    counts: ClassVar[bool] = False  # y is a count, whose mean and variance are both h

    @abstractmethod
    def predict(self, z: Floats) -> Floats:
        """h."""

    @abstractmethod
    def linked(self, h: Floats) -> Floats:
        """The z that gives this h."""

    @abstractmethod
    def value(self, y: Floats, z: Floats) -> Floats:
        """ℓ, which is never below 0."""

    @abstractmethod
    def curvature(self, z: Floats) -> Floats:
        """∂²ℓ / ∂z²."""

    def slope(self, y: Floats, z: Floats) -> Floats:
        """∂ℓ / ∂z."""
        return self.predict(z) - y

    def value_and_slope(self, y: Floats, z: Floats) -> tuple[Floats, Floats]:
        return self.value(y, z), self.slope(y, z)

    def escapes(self, y: Floats) -> Floats:
        """By row, the way (+1 or −1) in which z can go for ever while ℓ falls; else 0."""
        return np.zeros_like(y)

    def allows(self, y: Floats) -> Flags:
        return np.isfinite(y)

    def residuals(self, y: Floats, z: Floats) -> Floats:
        """Deviance residuals, ±√(2ℓ). Under squared error they are the plain errors."""
        signed: Floats = np.copysign(np.sqrt(2 * self.value(y, z)), -self.slope(y, z))
        return signed

    def judged(self, size: Size) -> Size:
        """The `judge` score, from the root mean square of the residuals."""
        return size

    def scores_from_cost(self, misfit: float, data: Compressed) -> dict[str, float]:
        """Those of the scores that follow from the mean of ℓ, with no pass over the rows."""
        return {self.judge.name: float(self.judged((2 * misfit) ** 0.5))}
