"""The training rows, handed out a block at a time so that no full copy is ever made."""

from dataclasses import dataclass
from typing import Protocol

from explorer.arrays import Floats, Ints


class Rows(Protocol):
    def __len__(self) -> int: ...

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        """X and y of these rows, in the data's own units and without a column of ones."""
        ...


@dataclass(frozen=True, eq=False)
class ArrayRows:
    X: Floats
    y: Floats

    def __len__(self) -> int:
        return len(self.y)

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        if isinstance(which, slice) or not self.X.flags.c_contiguous:  # `take` would copy all X
            return self.X[which], self.y[which]
        return self.X.take(which, axis=0), self.y.take(which)  # twice as fast as indexing
