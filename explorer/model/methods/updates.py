"""The first updates of an epoch, one by one, for views that look inside it."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.methods import minibatch, order
from explorer.model.methods.base import Position, Rule
from explorer.model.optimizers.base import State
from explorer.model.rows import ArrayRows

MOST_UPDATES = 400


@dataclass(frozen=True, eq=False)
class Updates:
    rows: Ints  # positions among the training rows, in the order visited
    thetas: Floats  # a row before the first update, then one after each
    states: list[State]  # likewise

    @property
    def count(self) -> int:
        return len(self.thetas) - 1


def first_updates(rule: Rule, start: Position, done: int) -> Updates:
    """The first updates after `done` epochs. They end early at an overflow."""
    rows = order.opening(rule, done)[: MOST_UPDATES * rule.batch_size]
    scaled = ArrayRows(*rule.objective.scaled_rows(rows))
    with np.errstate(over="ignore", invalid="ignore"):
        states = [start.state, *minibatch.updates(rule, done, scaled, start.state)]
    thetas = np.array([state.theta for state in states])
    finite = np.logical_and.accumulate((np.abs(thetas) < 1e140).all(axis=1))
    kept = max(1, int(finite.sum()))
    return Updates(rows, thetas[:kept], states[:kept])
