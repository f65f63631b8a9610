"""Stochastic descent: an update from each row. Plain, that is the LMS rule, θ ← θ + α (y − h) x."""

from itertools import count

import numpy as np

from explorer.arrays import Floats
from explorer.model.methods import minibatch, order
from explorer.model.methods.base import Epochs, Position, Rule
from explorer.model.optimizers.plain import Plain

_BLOCK = 64
_CHUNK_UPDATES = 4096


def epochs(rule: Rule, start: Position, done: int) -> Epochs:
    """Any rule can take batches of one row. The LMS rule has a far quicker way."""
    lms = rule.optimizer is Plain and rule.objective.loss.quadratic and not rule.objective.penalty
    return (_in_blocks if lms else minibatch.epochs)(rule, start, done)


def _in_blocks(rule: Rule, start: Position, done: int) -> Epochs:
    theta = start.theta
    feed = order.Feed(rule, _CHUNK_UPDATES)
    for epoch in count(done):
        for rows, share in feed.chunks(epoch):
            X, y = rows.X, rows.y
            if rows.w is not None:
                X, y = X * np.sqrt(rows.w)[:, None], y * np.sqrt(rows.w)
            theta = _each_row(X, y, theta, rule.alpha_after(epoch))
            yield share
        yield Position(start.state._replace(theta=theta), rule.objective(theta))


def _each_row(rows: Floats, targets: Floats, theta: Floats, alpha: float) -> Floats:
    """The same steps as a loop over rows, taken a block at a time.

    A row's error depends on the updates of the rows before it, so a block's errors solve
    (I + α·strict_lower(XXᵀ)) e = y − Xθ. Then θ ← θ + α Xᵀe.
    """
    from scipy.linalg.blas import dgemv, dsyrk, dtrsv

    room = np.zeros((_BLOCK, _BLOCK), order="F")
    # A block is so small that numpy's overhead, or even keywords, would cost more than its sums.
    for first in range(0, len(targets), _BLOCK):
        Xt, y = rows[first : first + _BLOCK].T, targets[first : first + _BLOCK]
        pulls = dsyrk(alpha, Xt, 0.0, room if len(y) == _BLOCK else None, 1, 1, 1)  # α XXᵀ
        misses = dgemv(-1.0, Xt, theta, 1.0, y, 0, 1, 0, 1, 1)  # y − Xθ
        e = dtrsv(pulls, misses, 1, 0, 1, 0, 1, 1)  # solved on the lower part, with a unit diagonal
        theta = dgemv(alpha, Xt, e, 1.0, theta)  # θ + α Xᵀe
    return theta
