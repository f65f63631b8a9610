"""The interface of K-fold, forward and leave-one-out validation, and the curve that it gives."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.model.rows import Rows
from explorer.model.validation.scheme import Scheme
from explorer.progress import Progress, unwatched


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    lams: Floats  # largest first
    squares: Floats  # Σ we²: a row for each fold that has a scored row, a column for each λ
    weights: Floats  # Σw of each such fold's scored rows

    @staticmethod
    def of(lams: Floats, squares: Floats, weights: Floats) -> "ValidationCurve":
        return ValidationCurve(lams, squares[weights > 0], weights[weights > 0])

    @cached_property
    def mse(self) -> Floats:
        """Pooled over every out-of-fold error; infinite if there is none."""
        if not len(self.weights):
            return np.full(len(self.lams), np.inf)
        pooled: Floats = self.squares.sum(axis=0) / self.weights.sum()
        return pooled

    @property
    def rmse(self) -> Floats:
        return np.sqrt(self.mse)

    @cached_property
    def standard_error(self) -> Floats:
        """The standard error of `mse`, from how the folds differ."""
        weights = self.weights[:, None]
        with np.errstate(over="ignore", invalid="ignore"):
            gaps = (self.squares / weights - self.mse) * np.sqrt(weights / weights.sum())
            spread: Floats = np.hypot.reduce(gaps, axis=0, initial=0.0)
        return spread / float(np.sqrt(max(1, len(weights) - 1)))

    @property
    def best(self) -> int:
        """The place of the least error; of equals, the one with the largest λ."""
        return int(self.mse.argmin())

    @property
    def simplest(self) -> int:
        """The place of the largest λ whose error is within one standard error of the least."""
        return int((self.mse <= self.mse[self.best] + self.standard_error[self.best]).argmax())


class Validation(ABC):
    """Validates the exact fit under one scaling and one penalty. With none, ask for λ = 0.

    At λ = 0, a row that its fold's training rows do not support has no prediction and no score.
    """

    scheme: Scheme
    rows: Rows

    @abstractmethod
    def curve(self, lams: Floats, progress: Progress = unwatched) -> ValidationCurve: ...

    @abstractmethod
    def predictions(self, lam: float, progress: Progress = unwatched) -> Floats:
        """Each row's z from a fit that has not seen it, or NaN. It takes one pass."""
