"""Mini-batch descent: an update from the mean gradient of each batch. The last may be short."""

from collections.abc import Iterator
from itertools import count

from explorer.arrays import Floats
from explorer.model.methods import order
from explorer.model.methods.base import Epochs, Position, Rule

_CHUNK_UPDATES = 128


def epochs(rule: Rule, start: Position, done: int) -> Epochs:
    theta, v = start.theta, start.velocity
    feed = order.Feed(rule, _CHUNK_UPDATES)
    for epoch in count(done):
        for X, y, share in feed.chunks(epoch):
            *_, (theta, v) = updates(rule, epoch, X, y, theta, v)
            yield share
        yield Position(theta, v, rule.bowl.cost(theta))


def updates(
    rule: Rule, epoch: int, rows: Floats, targets: Floats, theta: Floats, v: Floats
) -> Iterator[tuple[Floats, Floats]]:
    """θ and the velocity after each batch of these rows."""
    alpha, beta, size = rule.alpha_after(epoch), rule.momentum, rule.batch_size
    for first in range(0, len(targets), size):
        X, y = rows[first : first + size], targets[first : first + size]
        e = y - X @ theta
        v = beta * v + alpha / len(y) * (X.T @ e)
        theta = theta + v
        yield theta, v
