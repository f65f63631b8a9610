"""The order in which an epoch visits the rows. It follows from the seed and the epoch alone."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Ints
from explorer.model.methods.base import Rule
from explorer.model.rows import ArrayRows

_OPENING_ROWS = 4096
_HELD_CELLS = 4_000_000
_CHUNK_CELLS = 50_000  # about a millisecond of work between chances to pause


def opening(rule: Rule, done: int) -> Ints:
    """The first rows of an epoch. Views ask for them, so they cost no shuffle of the rest."""
    count = len(rule.rows)
    batches = max(1, _OPENING_ROWS // rule.batch_size)
    size = min(count, batches * rule.batch_size)
    if not rule.shuffle:
        return np.arange(size)
    return np.random.default_rng([rule.seed, done, 1]).choice(count, size, replace=False)


class Feed:
    """Hands out the scaled rows of each epoch. A small table is scaled once, and not every time."""

    def __init__(self, rule: Rule, updates: int) -> None:
        self._rule = rule
        self._held: ArrayRows | None = None
        width = len(rule.bowl.free)
        self._size = rule.batch_size * max(
            1, min(updates, _CHUNK_CELLS // width // rule.batch_size)
        )
        if len(rule.rows) * width <= _HELD_CELLS:
            self._held = ArrayRows(*rule.objective.scaled_rows(slice(None)))

    def chunks(self, done: int) -> Iterator[tuple[ArrayRows, float]]:
        """The rows for up to `updates` updates, with the share of the epoch then done."""
        count = len(self._rule.rows)
        order = _shuffled(self._rule, done) if self._rule.shuffle else None
        for first in range(0, count, self._size):
            span = slice(first, first + self._size)
            which = span if order is None else order[span]
            if held := self._held:
                rows = ArrayRows(*held.take(which), held.weights(which))
            else:
                rows = ArrayRows(*self._rule.objective.scaled_rows(which))
            yield rows, (first + len(rows)) / count


def _shuffled(rule: Rule, done: int) -> Ints:
    first = opening(rule, done)
    if len(first) == len(rule.rows):
        return first
    waiting = np.ones(len(rule.rows), dtype=bool)
    waiting[first] = False
    rest = np.flatnonzero(waiting)
    np.random.default_rng([rule.seed, done, 2]).shuffle(rest)
    return np.concatenate([first, rest])
