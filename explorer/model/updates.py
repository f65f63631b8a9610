"""The first updates of an epoch, one by one, for views that look inside it."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.methods import minibatch, order
from explorer.model.methods.base import Position, Rule

MOST_UPDATES = 400


@dataclass(frozen=True, eq=False)
class Updates:
    rows: Ints  # positions among the training rows, in the order visited
    thetas: Floats  # a row before the first update, then one after each
    velocities: Floats

    @property
    def count(self) -> int:
        return len(self.thetas) - 1


def first_updates(rule: Rule, start: Position, done: int) -> Updates:
    """Of the epoch that follows `done` epochs. They end early at an overflow."""
    rows = order.opening(rule, done)[: MOST_UPDATES * rule.batch_size]
    X, y = rule.scaled_rows(rows)
    with np.errstate(over="ignore", invalid="ignore"):
        after = minibatch.updates(rule, done, X, y, start.theta, start.velocity)
        states = np.array([(start.theta, start.velocity), *after])
    finite = np.logical_and.accumulate((np.abs(states[:, 0]) < 1e140).all(axis=1))
    finite[0] = True
    return Updates(rows, states[finite, 0], states[finite, 1])
