"""The order in which an epoch visits the rows. It follows from the seed and the epoch alone."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.methods.base import Rule

_OPENING_ROWS = 4096
_CHUNK_CELLS = 50_000  # about a millisecond of work between chances to pause


def opening(rule: Rule, done: int) -> Ints:
    """The first rows of an epoch. Views ask for them, so they cost no shuffle of the rest."""
    count = len(rule.rows)
    batches = max(1, _OPENING_ROWS // rule.batch_size)
    size = min(count, batches * rule.batch_size)
    if not rule.shuffle:
        return np.arange(size)
    return np.random.default_rng([rule.seed, done, 1]).choice(count, size, replace=False)


def chunks(rule: Rule, done: int, updates: int) -> Iterator[tuple[Floats, Floats, float]]:
    """Scaled X and y for up to that many updates, with the share of the epoch then done."""
    count = len(rule.rows)
    size = rule.batch_size * max(
        1, min(updates, _CHUNK_CELLS // len(rule.bowl.free) // rule.batch_size)
    )
    order = _shuffled(rule, done) if rule.shuffle else None
    for first in range(0, count, size):
        span = slice(first, first + size)
        X, y = rule.scaled_rows(span if order is None else order[span])
        yield X, y, (first + len(y)) / count


def _shuffled(rule: Rule, done: int) -> Ints:
    first = opening(rule, done)
    if len(first) == len(rule.rows):
        return first
    waiting = np.ones(len(rule.rows), dtype=bool)
    waiting[first] = False
    rest = np.flatnonzero(waiting)
    np.random.default_rng([rule.seed, done, 2]).shuffle(rest)
    return np.concatenate([first, rest])
