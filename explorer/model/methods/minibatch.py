"""Mini-batch descent: an update from the mean gradient of each batch. The last may be short."""

from collections.abc import Iterator
from itertools import count

from explorer.model.methods import order
from explorer.model.methods.base import Epochs, Position, Rule
from explorer.model.optimizers.base import State
from explorer.model.rows import ArrayRows

_CHUNK_UPDATES = 128


def epochs(rule: Rule, start: Position, done: int) -> Epochs:
    state = start.state
    feed = order.Feed(rule, _CHUNK_UPDATES)
    for epoch in count(done):
        for rows, share in feed.chunks(epoch):
            *_, state = updates(rule, epoch, rows, state)
            yield share
        yield Position(state, rule.objective(state.theta))


def updates(rule: Rule, epoch: int, rows: ArrayRows, state: State) -> Iterator[State]:
    """The state after each batch of these rows."""
    gradient_on, step, size = (
        rule.objective.gradient_on,
        rule.optimizer_after(epoch).update,
        rule.batch_size,
    )
    X, y, w = rows.X, rows.y, rows.w
    for first in range(0, len(y), size):
        batch = slice(first, first + size)
        weights = None if w is None else w[batch]
        state = step(state, gradient_on(X[batch], y[batch], weights, state.theta))
        yield state
