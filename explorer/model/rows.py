"""The training rows, handed out a block at a time so that no full copy is ever made."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from explorer.arrays import Floats, Ints
from explorer.progress import Progress, unwatched

BLOCK_ROWS = 4096


class Rows(Protocol):
    @property
    def mean_exposure(self) -> float:
        """Counts with exposures come as rates, weighted by them. J is still a mean over rows."""
        ...

    @property
    def through_origin(self) -> bool:
        """Whether they are fitted with no intercept."""
        ...

    def __len__(self) -> int: ...

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        """X and y of these rows, in the data's own units and without a column of ones."""
        ...

    def weights(self, which: slice | Ints) -> Floats | None:
        """Each row's weight, which is above 0. None where all rows count alike."""
        ...


@dataclass(frozen=True, eq=False)
class ArrayRows:
    X: Floats
    y: Floats
    w: Floats | None = None
    mean_exposure: float = 1.0
    through_origin: bool = False

    def __len__(self) -> int:
        return len(self.y)

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        if isinstance(which, slice) or not self.X.flags.c_contiguous:  # `take` would copy all X
            return self.X[which], self.y[which]
        return self.X.take(which, axis=0), self.y.take(which)  # twice as fast as indexing

    def weights(self, which: slice | Ints) -> Floats | None:
        return None if self.w is None else self.w[which]


@dataclass(frozen=True, eq=False)
class Subset:
    """Some of another's rows."""

    rows: Rows
    index: Ints

    @property
    def mean_exposure(self) -> float:
        return self.rows.mean_exposure

    @property
    def through_origin(self) -> bool:
        return self.rows.through_origin

    def __len__(self) -> int:
        return len(self.index)

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        return self.rows.take(self.index[which])

    def weights(self, which: slice | Ints) -> Floats | None:
        return self.rows.weights(self.index[which])


def blocks(count: int, progress: Progress = unwatched, size: int = BLOCK_ROWS) -> Iterator[slice]:
    """One pass over so many rows."""
    for first in range(0, count, size):
        progress(first / count)
        yield slice(first, min(count, first + size))
