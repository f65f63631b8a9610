"""Newton's method on arrays of very many rows, in as few passes over them as it can.

It starts from the optimum of a sample, and corrects a sample's curvature by each step that it takes
(BFGS), so a pass needs only J and its gradient. Each block is read once, while it is in the cache.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import block_threads
from explorer.model.losses.base import Loss
from explorer.model.rows import ArrayRows, blocks

T = TypeVar("T")
FEWEST_ROWS, ROWS_A_TERM = 30_000, 300
_BLOCK_CELLS, _THREADS = 160_000, 2
_START, _CURVATURE = (100_000, 40), (800_000, 300)  # a sample's fewest cells, and rows a term
_MOST_PASSES = 16
_SETTLED = 1e-6  # what may be left of the error in z
_FLATTEST = 1e-5  # of a correlation's eigenvalues; below, its sums in 32 bits are too rough
_FOLD = 16  # rows laid end to end, as numpy is slow down narrow columns


class Arrival(NamedTuple):
    coefficients: Floats  # in the data's own units, intercept first
    costs: Floats  # J at the start and after each step
    low: Floats
    high: Floats


@np.errstate(all="ignore")
def newton(rows: ArrayRows, loss: Loss) -> Arrival | None:
    """None where it does not settle, as on separated, collinear or faulty rows."""
    terms = rows.X.shape[1]
    few, more = (
        _spaced(rows, max(cells // terms, each * terms)) for cells, each in (_START, _CURVATURE)
    )
    theta = np.append(loss.linked(few.y.mean(keepdims=True)), np.zeros(terms))
    with block_threads(0), ThreadPoolExecutor(_THREADS) as pool:
        first = _Sweep(ArrayRows(few.X.copy(), few.y.copy(), few.w), loss)
        every, sample = _Sweep(rows, loss, pool), _Sweep(more, loss, pool)
        if not (start := _descend(first, theta, first.inverse_curvature(theta), 2e-2)):
            return None
        found = _descend(every, start[0], sample.inverse_curvature(start[0]), _SETTLED)
        return found and Arrival(*found, *every.ends())


def _spaced(rows: ArrayRows, count: int) -> ArrayRows:
    which = slice(0, None, max(1, len(rows) // count) | 1)  # an odd stride, for rows in pairs
    X, y = rows.take(which)
    return ArrayRows(X, y, rows.weights(which))


def _descend(
    sweep: "_Sweep", theta: Floats, inverse: Floats | None, tolerance: float
) -> tuple[Floats, Floats] | None:
    if inverse is None:
        return None
    cost, gradient = sweep(theta)
    costs, probe, before = [cost], sweep.rows.X[:: len(sweep.rows) // 1000 + 1], 0.0
    for _ in range(_MOST_PASSES):
        step = -inverse @ gradient
        size = np.sqrt(np.mean((probe @ step[1:] + step[0]) ** 2))
        if size <= tolerance or size * size <= tolerance * before:  # steps shrink by a ratio
            return theta + step, np.array([*costs, cost + gradient @ step / 2])
        cost, moved = sweep(theta + step)
        if not cost <= costs[-1]:
            cost, inverse, before = costs[-1], inverse / 2, 0.0
            continue
        change, theta, gradient, before = moved - gradient, theta + step, moved, size
        back = np.eye(len(theta)) - np.outer(step, change) / (step @ change)
        inverse = back @ inverse @ back.T + np.outer(step, step) / (step @ change)
        costs.append(cost)
    return None


class _Sweep:
    """Passes over some rows, in the data's own units."""

    def __init__(self, rows: ArrayRows, loss: Loss, pool: ThreadPoolExecutor | None = None) -> None:
        self.rows, self._loss, self._pool = rows, loss, pool
        self._weight = len(rows) if rows.w is None else rows.w.sum()

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        def sums(which: slice) -> Floats:
            (X, y), w = self.rows.take(which), self.rows.weights(which)
            z = X.dot(theta[1:])
            z += theta[0]
            value, slope = self._loss.value_and_slope(y, z)
            value, slope = (value, slope) if w is None else (w * value, w * slope)
            return np.concatenate([[value.sum(), slope.sum()], slope.dot(X)])

        total = np.sum(self._each(sums), axis=0) / self._weight
        return float(total[0]), total[1:]

    def inverse_curvature(self, theta: Floats) -> Floats | None:
        """H⁻¹, where H is well enough conditioned. It only steers, so 32 bits will do."""
        means = self.rows.X[:: len(self.rows) // 200 + 1].mean(axis=0)

        def products(which: slice) -> Floats:
            (X, _y), w = self.rows.take(which), self.rows.weights(which)
            curvature = self._loss.curvature(X @ theta[1:] + theta[0]) * (1.0 if w is None else w)
            centred = np.ones((len(X), len(theta)), np.float32)
            np.subtract(X, means, out=centred[:, 1:], casting="same_kind")
            centred *= np.sqrt(curvature / self._weight).astype(np.float32)[:, None]
            return (centred.T @ centred).astype(np.float64)

        H = np.sum(self._each(products), axis=0)
        sizes = np.sqrt(H.diagonal())
        if not (np.isfinite(H).all() and (sizes > np.append(0, abs(means)) * _FLATTEST).all()):
            return None
        squares, directions = np.linalg.eigh(H / np.outer(sizes, sizes))
        root = directions / np.sqrt(squares) / sizes[:, None]
        root[0] -= means @ root[1:]
        return root @ root.T if squares[0] > _FLATTEST else None

    def ends(self) -> tuple[Floats, Floats]:
        """Each column's least and greatest value."""

        def of(which: slice) -> Floats:
            X = self.rows.X[which]
            folded = X.flags.c_contiguous and not len(X) % _FOLD
            wide = X.reshape(-1, _FOLD * X.shape[1]) if folded else X
            both = np.append(wide.min(axis=0), wide.max(axis=0)).reshape(-1, X.shape[1])
            return np.array([both.min(axis=0), both.max(axis=0)])

        every = np.vstack(self._each(of))
        return every.min(axis=0), every.max(axis=0)

    def _each(self, work: Callable[[slice], T]) -> list[T]:
        size = max(1, _BLOCK_CELLS // self.rows.X.shape[1] // _FOLD) * _FOLD
        every = [*blocks(len(self.rows), size=size)]
        if self._pool is None:
            return [*map(work, every)]
        quiet = np.errstate(all="ignore")(work)  # each thread has its own such state
        shares = self._pool.map(lambda at: [*map(quiet, every[at::_THREADS])], range(_THREADS))
        return [each for share in shares for each in share]
