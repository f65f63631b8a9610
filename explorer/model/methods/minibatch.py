"""Mini-batch descent: an update from the mean gradient of each batch. The last may be short."""

from collections.abc import Iterator
from itertools import count

from explorer.arrays import Floats
from explorer.model.methods import order
from explorer.model.methods.base import Epochs, Position, Rule
from explorer.model.optimizers.base import State

_CHUNK_UPDATES = 128


def epochs(rule: Rule, start: Position, done: int) -> Epochs:
    state = start.state
    feed = order.Feed(rule, _CHUNK_UPDATES)
    for epoch in count(done):
        for X, y, share in feed.chunks(epoch):
            *_, state = updates(rule, epoch, X, y, state)
            yield share
        yield Position(state, rule.objective(state.theta))


def updates(rule: Rule, epoch: int, X: Floats, y: Floats, state: State) -> Iterator[State]:
    """The state after each batch of these rows."""
    gradient_on, step, size = rule.objective.gradient_on, rule.step_after(epoch), rule.batch_size
    for first in range(0, len(y), size):
        batch = slice(first, first + size)
        state = step(state, gradient_on(X[batch], y[batch], state.theta))
        yield state
