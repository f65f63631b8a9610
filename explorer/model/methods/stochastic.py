"""Stochastic descent, the LMS rule: θ ← θ + α (y − h(x)) x for each row in turn."""

from itertools import count

import numpy as np

from explorer.arrays import Floats
from explorer.model.methods import order
from explorer.model.methods.base import Epochs, Position, Rule

_BLOCK = 64


def epochs(rule: Rule, start: Position, done: int) -> Epochs:
    theta = start.theta
    for epoch in count(done):
        for X, y, share in order.chunks(rule, epoch):
            theta = _each_row(X, y, theta, rule.alpha_after(epoch))
            yield share
        yield Position(theta, start.velocity, rule.bowl.cost(theta))


def _each_row(rows: Floats, targets: Floats, theta: Floats, alpha: float) -> Floats:
    """The same steps as a loop over rows, taken a block at a time.

    A row's error depends on the updates of the rows before it, so a block's errors solve
    (I + α·strict_lower(XXᵀ)) e = y − Xθ. Then θ ← θ + α Xᵀe.
    """
    from scipy.linalg.blas import dtrsv

    steps = np.ascontiguousarray(alpha * rows.T)
    for first in range(0, len(targets), _BLOCK):
        block = slice(first, first + _BLOCK)
        X, step = rows[block], steps[:, block]
        # Transposed twice, so that BLAS reads the product where it lies; the diagonal is ones.
        e = dtrsv((X @ step).T, targets[block] - X @ theta, lower=0, trans=1, diag=1)
        theta = theta + step @ e
    return theta
