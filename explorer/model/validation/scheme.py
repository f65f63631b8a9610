"""Which rows are in which fold."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Ints
from explorer.messages import UserError, joined, say
from explorer.model.linalg.compress import BLOCK_ROWS

LEAVE_ONE_OUT: Final = "loo"
LeaveOneOut = Literal["loo"]
USUAL_FOLDS = 10
MAX_FOLDS = 1000
_STRETCH_ROWS = 24_000  # dealt at a time, so that each is fetched from memory once

Block = tuple[int, slice | Ints]  # a part, and some of its rows


@dataclass(frozen=True)
class Scheme:
    """The rows fall into parts. Each part is a fold, but for the first in a forward scheme."""

    rows: int
    folds: int
    forward: bool = False  # each fold is predicted from the rows before it
    seed: int = 0
    leaves_one_out: bool = False  # then folds only gather the rows' errors

    @staticmethod
    def of(rows: int, folds: int | LeaveOneOut | None, forward: bool, seed: int) -> "Scheme":
        if folds == LEAVE_ONE_OUT:
            return Scheme(rows, min(rows, USUAL_FOLDS), seed=seed, leaves_one_out=True)
        most = rows - forward
        if most < 2:
            raise UserError(say("Validating forward in time needs at least 3 training rows."))
        if folds and folds > most:
            refusal = say(
                "{rows} training rows cannot make {folds} folds. Ask for {most} at most.",
                rows=rows,
                folds=folds,
                most=most,
            )
            why = say("Going forward in time, the first row is in no fold.")
            raise UserError(joined(refusal, why) if forward else refusal)
        return Scheme(rows, folds or min(most, USUAL_FOLDS), forward, 0 if forward else seed)

    @property
    def name(self) -> int | LeaveOneOut:
        """As the setting spells it."""
        return LEAVE_ONE_OUT if self.leaves_one_out else self.folds

    @property
    def parts(self) -> int:
        return self.folds + self.forward

    def blocks(self, most: int = BLOCK_ROWS) -> Iterator[Block]:
        """Every row once, in one sweep from the first to the last, `most` at most at a time."""
        return self._in_turn(most) if self.forward else self._dealt(most)

    def _in_turn(self, most: int) -> Iterator[Block]:
        size, first = self.rows // self.parts, 0
        for part in range(self.parts):
            end = self.rows - (self.folds - part) * size
            for start in range(first, end, most):
                yield part, slice(start, min(end, start + most))
            first = end

    def _dealt(self, most: int) -> Iterator[Block]:
        """At random, so that no order or period of the rows lines up with the folds."""
        random = np.random.default_rng([self.seed, 3])
        stretch = _STRETCH_ROWS - _STRETCH_ROWS % self.folds
        pieces: list[tuple[int, NDArray[np.uint16]]] = []
        for first in range(0, self.rows, stretch):
            size = min(stretch, self.rows - first)
            if size < stretch or not pieces:
                deck = np.arange(size, dtype=np.uint16)
                random.shuffle(deck)
                pieces = [
                    (part, piece)
                    for part, hand in enumerate(np.array_split(deck, self.folds))
                    if len(hand)
                    for piece in np.array_split(np.sort(hand), -(-len(hand) // most))
                ]
            for part, piece in pieces:
                yield part, piece.astype(np.int64) + first
