"""The one interface that K-fold, forward and leave-one-out validation stand behind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.rows import Rows
from explorer.model.validation.scheme import Scheme
from explorer.progress import Progress, unwatched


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


@dataclass(frozen=True, eq=False)
class Predicted:
    """Some rows of one fold, each predicted by a fit that has not seen it."""

    fold: int
    rows: slice | Ints  # among the training rows
    y: Floats
    h: Floats


@dataclass(frozen=True, eq=False)
class FoldErrors:
    """Sums over the rows of each fold."""

    counts: Ints
    squares: Floats
    absolutes: Floats
    spread: float  # Σ (y − ȳ)² over all of those rows

    @property
    def rmse(self) -> float:
        return float(np.sqrt(self.squares.sum() / self.counts.sum()))

    @property
    def mae(self) -> float:
        return float(self.absolutes.sum() / self.counts.sum())

    @property
    def r2(self) -> float:
        """NaN for a constant target."""
        return 1 - float(self.squares.sum()) / self.spread if self.spread else np.nan


class Validation(ABC):
    """Of one scaling and one penalty. With no penalty, ask for λ = 0."""

    scheme: Scheme
    rows: Rows

    @abstractmethod
    def curve(self, lams: Floats, progress: Progress = unwatched) -> ValidationCurve: ...

    @abstractmethod
    def predictions(self, lam: float, progress: Progress = unwatched) -> Iterator[Predicted]:
        """One pass over the rows."""

    @np.errstate(all="ignore")
    def errors(
        self,
        lam: float,
        progress: Progress = unwatched,
        units: Callable[[Floats], Floats] = lambda values: values,
    ) -> FoldErrors:
        """`units` takes the target and its predictions to the scale on which to compare them."""
        counts, sums = np.zeros(self.scheme.folds, np.int64), np.zeros((2, self.scheme.folds))
        origin, moments = None, np.zeros(2)
        for block in self.predictions(lam, progress):
            y = units(block.y)
            origin = y[0] if origin is None else origin  # keeps the digits of a narrow target
            e, shifted = y - units(block.h), y - origin
            counts[block.fold] += len(e)
            sums[:, block.fold] += e @ e, np.abs(e).sum()
            moments += shifted.sum(), shifted @ shifted
        spread = float(moments[1] - moments[0] ** 2 / counts.sum())
        return FoldErrors(counts, sums[0], sums[1], spread)
