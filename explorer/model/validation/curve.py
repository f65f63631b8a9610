"""The validated error at each λ, and the λ that it chooses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    lams: Floats  # largest first
    squares: Floats  # the sum of squared errors: a row for each fold, a column for each λ
    counts: Ints  # of each fold's rows

    @cached_property
    def mse(self) -> Floats:
        """Pooled over every out-of-fold error."""
        pooled: Floats = self.squares.sum(axis=0) / self.counts.sum()
        return pooled

    @property
    def rmse(self) -> Floats:
        return np.sqrt(self.mse)

    @cached_property
    def standard_error(self) -> Floats:
        """Of `mse`, from how the folds differ."""
        with np.errstate(over="ignore", invalid="ignore"):
            gaps = (self.squares / self.counts[:, None] - self.mse) * np.sqrt(self.counts)[:, None]
            spread: Floats = np.hypot.reduce(gaps, axis=0)
        return spread / float(np.sqrt(self.counts.sum() * (len(self.counts) - 1)))

    @property
    def best(self) -> int:
        """The place of the least error; of equals, the one with the largest λ."""
        return int(self.mse.argmin())

    @property
    def simplest(self) -> int:
        """The place of the largest λ whose error is within one standard error of the least."""
        return int((self.mse <= self.mse[self.best] + self.standard_error[self.best]).argmax())
