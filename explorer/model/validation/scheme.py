"""Which rows are in which fold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Floats, Ints
from explorer.messages import UserError, joined, say
from explorer.model.rows import BLOCK_ROWS

LEAVE_ONE_OUT: Final = "loo"
LeaveOneOut = Literal["loo"]
USUAL_FOLDS = 10
MAX_FOLDS = 1000
_STRETCH_ROWS = 24_000  # dealt at a time, so that each is fetched from memory once

Block = tuple[int, slice | Ints]  # a part, and some of its rows


class Dependence:
    """How rows depend on one another, which folds must respect. These rows do not."""

    forward = False  # whether a row may be predicted only from earlier ones
    named = False  # whether the user named the groups

    @property
    def times(self) -> Floats:
        """Each row's, where folds go forward. Rows of one time stay together."""
        raise NotImplementedError

    @property
    def groups(self) -> Ints | None:
        """Each row's group, from 0 up with none missing. A group stays in one fold."""
        return None


@dataclass(frozen=True)
class Scheme:
    """The rows fall into parts. Each part is a fold, but for the first in a forward scheme."""

    rows: int
    folds: int
    forward: bool = False  # each fold is predicted from the parts before it
    seed: int = 0
    leaves_one_out: bool = False  # with no labels, folds then only gather the rows' errors
    labels: Ints | None = field(default=None, compare=False)  # each row's part; None deals them

    @staticmethod
    def of(
        rows: int,
        folds: int | LeaveOneOut | None,
        seed: int,
        dependence: Dependence | None = None,
        classes: Floats | None = None,
    ) -> "Scheme":
        """Given each row's class, every fold gets its share of both."""
        dependence = dependence or Dependence()
        if folds == LEAVE_ONE_OUT and not dependence.named:
            return Scheme(rows, min(rows, USUAL_FOLDS), seed=seed, leaves_one_out=True)
        asked = None if isinstance(folds, str) else folds
        if dependence.forward and folds != LEAVE_ONE_OUT:
            return _forward(dependence.times, asked)
        if (groups := dependence.groups) is None and classes is None:
            return Scheme(rows, _count(asked, rows, rows), seed=seed)
        groups = np.arange(rows) if groups is None else groups
        sizes = np.bincount(groups)
        if folds == LEAVE_ONE_OUT or (
            asked and rows >= asked > len(sizes) and not dependence.named
        ):
            asked = len(sizes)
        count = _count(asked, len(sizes), rows)
        # The largest groups first, to and fro across the folds, keeps the folds alike in size.
        drawn = np.random.default_rng([seed, 3]).random(len(sizes))
        order = np.lexsort((drawn, np.bincount(groups, classes), -sizes))
        turns, places = np.divmod(np.argsort(order), count)
        labels = np.where(turns % 2, count - 1 - places, places)[groups]
        return Scheme(rows, count, False, seed, folds == LEAVE_ONE_OUT, labels)

    @property
    def name(self) -> int | LeaveOneOut:
        """The folds as the setting spells them."""
        return LEAVE_ONE_OUT if self.leaves_one_out else self.folds

    @property
    def parts(self) -> int:
        return self.folds + self.forward

    @property
    def validated_rows(self) -> int:
        """How many rows are in a fold."""
        return self.rows if self.labels is None else int((self.labels >= self.forward).sum())

    def blocks(self, most: int = BLOCK_ROWS) -> Iterator[Block]:
        """Every row once, `most` at most at a time."""
        return self._dealt(most) if self.labels is None else _labelled(self.labels, most)

    def each_row(self) -> Ints:
        """The part that each row is in."""
        parts: Ints = np.empty(self.rows, np.int64)
        for part, which in self.blocks():
            parts[which] = part
        return parts

    def _dealt(self, most: int) -> Iterator[Block]:
        """Deals at random, so that no order or period of the rows lines up with the folds."""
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


def _labelled(labels: Ints, most: int) -> Iterator[Block]:
    order = np.argsort(labels.astype(np.int16), kind="stable")
    for part, own in enumerate(np.split(order, np.cumsum(np.bincount(labels))[:-1])):
        for first in range(0, len(own), most):
            yield part, own[first : first + most]


def _count(folds: int | None, most: int, rows: int) -> int:
    """The number of folds, of rows that fall into `most` groups."""
    if most >= max(2, folds or 0):
        return folds or min(most, USUAL_FOLDS)
    words = {"rows": rows, "folds": folds or 2, "most": most}
    if most < rows:
        raise UserError(
            say(
                "Rows that belong together stay in one fold, so these make {most} at most.", **words
            )
        )
    raise UserError(
        say("{rows} training rows cannot make {folds} folds. Ask for {most} at most.", **words)
    )


def _forward(times: Floats, folds: int | None) -> Scheme:
    """Equal stretches of the distinct times. What is left over goes to the first part."""
    distinct, places = np.unique(times, return_inverse=True)
    most = len(distinct) - 1
    if most < 2:
        raise UserError(say("Validating forward in time needs at least 3 different times."))
    if folds and folds > most:
        refusal = say("These rows can make {most} folds at most.", most=most)
        raise UserError(joined(refusal, say("Going forward, the earliest rows are in no fold.")))
    count = folds or min(most, USUAL_FOLDS)
    labels = np.maximum(count - (most - places) // (len(distinct) // (count + 1)), 0)
    return Scheme(len(times), count, forward=True, labels=labels)
