"""What only the rows can tell of the least-squares fit, from one pass that keeps none of them."""

from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.inference.statistics import Uncertainty, fits_exactly, identified
from explorer.model.linalg.compress import BLOCK_ROWS, Compressed, block_threads, length
from explorer.model.linalg.least_squares import LeastSquares
from explorer.model.linalg.leverage import (
    cooks_distance,
    left_out_errors,
    leverage,
    stands_alone,
    whitened,
)
from explorer.model.rows import Rows
from explorer.progress import Progress, unwatched

_BLOCK_PRODUCTS = 2_000_000_000  # between two chances to cancel
MOST_INFLUENTIAL = 200


@dataclass(frozen=True, eq=False)
class Diagnosis:
    robust_std_errors: Floats  # HC3, intercept first; NaN where undefined, as in `Inference`
    durbin_watson: float
    skewness: float
    kurtosis: float  # 3 for normal errors
    breusch_pagan: float  # Koenker's form: m × the R² of the squared errors on the terms
    lone_rows: int  # of leverage 1
    influential: Ints  # the rows with the largest Cook's distances, largest first
    distances: Floats  # theirs


def least_squares_errors(X: Floats, y: Floats, data: Compressed, exact: LeastSquares) -> Floats:
    errors: Floats = y - data.mean[-1] - (X - data.mean[:-1]) @ exact.coefficients
    return errors


def diagnose(
    rows: Rows, data: Compressed, exact: LeastSquares, progress: Progress = unwatched
) -> Diagnosis | None:
    """None where the fit is exact, which leaves no errors to look at."""
    sure = Uncertainty.of(data, exact)
    if sure is None or fits_exactly(data, exact):
        return None
    sums = _Sums(exact.rank + 1)
    with block_threads(len(data.mean)):
        size = min(BLOCK_ROWS, _BLOCK_PRODUCTS // len(data.mean) ** 2 + 1)
        for first in range(0, data.count, size):
            progress(first / data.count)
            X, y = rows.take(slice(first, first + size))
            # In units of the residual standard error, no power of an error overflows.
            e = least_squares_errors(X, y, data, exact) / sure.residual_deviation
            sums.add(first, whitened(X, data, exact.whitening), e)

    second, third, fourth = (sums.powers / data.count).tolist()
    if not second:  # rounding left an error in R, and none in the rows
        return None
    explained, scatter = float(sums.spread[1:] @ sums.spread[1:]), fourth - second**2
    return Diagnosis(
        robust_std_errors=sure.residual_deviation * _sandwich(sums, data, exact),
        durbin_watson=sums.jumps / (second * data.count),
        skewness=third / second**1.5,
        kurtosis=fourth / second**2,
        breusch_pagan=explained / scatter if scatter > 1e-12 else 0.0,
        lone_rows=sums.lone_rows,
        influential=sums.influential,
        distances=sums.distances,
    )


class _Sums:
    def __init__(self, parameters: int) -> None:
        self.meat = np.zeros((parameters, parameters))  # Σ zzᵀ (e / (1 − h))²
        self.lone = np.zeros((parameters, parameters))  # Σ zzᵀ over the rows that stand alone
        self.lone_rows = 0
        self.spread = np.zeros(parameters)  # Σ z e²
        self.powers = np.zeros(3)  # Σ e², Σ e³, Σ e⁴
        self.jumps = 0.0  # Σ (e − the e before)²
        self.influential: Ints = np.empty(0, dtype=np.int64)
        self.distances: Floats = np.empty(0)
        self._last: Floats = np.empty(0)

    def add(self, first: int, Z: Floats, e: Floats) -> None:
        h, squares = leverage(Z), e * e
        weighted = Z * left_out_errors(e, h)[:, None]
        self.meat += weighted.T @ weighted
        if (alone := stands_alone(h)).any():
            self.lone += Z[alone].T @ Z[alone]
            self.lone_rows += int(np.count_nonzero(alone))
        self.spread += squares @ Z
        self.powers += squares.sum(), squares @ e, squares @ squares
        jumps = np.diff(np.concatenate([self._last, e]))
        self.jumps += float(jumps @ jumps)
        self._last = e[-1:]
        self._keep_largest(first, cooks_distance(e, h, Z.shape[1]))

    def _keep_largest(self, first: int, distances: Floats) -> None:
        floor = self.distances[-1] if len(self.distances) == MOST_INFLUENTIAL else -1.0
        rivals = np.flatnonzero(distances > floor)
        every = np.append(self.distances, distances[rivals])
        order = np.argsort(-every, kind="stable")[:MOST_INFLUENTIAL]
        self.influential = np.append(self.influential, first + rivals)[order]
        self.distances = every[order]


def _sandwich(sums: _Sums, data: Compressed, exact: LeastSquares) -> Floats:
    """Each estimate is aᵀZᵀy for a row a of A, so its variance is aᵀ(meat)a."""
    origin = whitened(np.zeros((1, len(exact.whitening))), data, exact.whitening)
    A = np.vstack([origin, np.pad(exact.whitening, ((0, 0), (1, 0)))])
    sizes = length(A.T)
    A /= np.where(sizes > 0, sizes, 1.0)[:, None]
    errors = sizes * np.sqrt(np.maximum(((A @ sums.meat) * A).sum(axis=1), 0.0))
    # A row that stands alone has an error of 0 / 0, which spoils only the estimates that it moves.
    moved = ((A @ sums.lone) * A).sum(axis=1) > 1e-12
    return np.where(identified(data, exact) & ~moved, errors, np.nan)
