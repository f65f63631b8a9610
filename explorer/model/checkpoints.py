"""Positions as plain arrays, to be stored or sent, whatever the optimizer keeps in its state."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.methods.base import Position


class Checkpoints(NamedTuple):
    epochs: Ints
    rows: Floats  # one for each epoch: J, then the parts of the state in their order

    @staticmethod
    def of(epochs: Sequence[int], positions: Sequence[Position]) -> "Checkpoints":
        parts = zip(*((position.cost, *position.state) for position in positions), strict=True)
        return Checkpoints(np.array(epochs, np.int64), np.column_stack([*map(np.array, parts)]))

    def positions(self, like: Position) -> list[Position]:
        """In the shape of `like`, which is any position of the same plan."""
        if self.rows.shape[1] != row_width(like):
            raise ValueError("These checkpoints are of other terms or another optimizer")
        parts: list[Any] = []
        first = 1
        for part in like.state:
            block = self.rows[:, first : first + np.size(part)]
            parts.append(block if np.ndim(part) else block[:, 0].tolist())
            first += np.size(part)
        state_type: Any = type(like.state)
        return [*map(Position, map(state_type, *parts), self.rows[:, 0].tolist())]


def row_width(position: Position) -> int:
    return 1 + sum(np.size(part) for part in position.state)
