"""Which rows are held out."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Flags


@dataclass(frozen=True, eq=False)
class Draw:
    """Studies keep it, as numpy does not promise the same shuffle from a seed for ever."""

    held: Flags  # by usable row
    seed: int

    @cached_property
    def key(self) -> tuple[int, int, int]:
        return len(self.held), int(np.count_nonzero(self.held)), self.seed


def last_rows(rows: int, held: int) -> Flags:
    return np.arange(rows) >= rows - held


def draw_rows(rows: int, held: int, seed: int, earlier: Iterable[Draw]) -> Draw:
    for draw in earlier:
        if draw.key == (rows, held, seed):
            return draw
    flags = last_rows(rows, held)
    np.random.default_rng(seed).shuffle(flags)
    return Draw(flags, seed)
