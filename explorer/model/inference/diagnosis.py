"""Robust errors, influence and the shape of the errors, from one pass that keeps no rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.inference.statistics import Uncertainty
from explorer.model.linalg.compress import block_threads, length
from explorer.model.linalg.least_squares import LeastSquares
from explorer.model.linalg.leverage import cooks_distance, left_out_errors, leverage, stands_alone
from explorer.model.rows import BLOCK_ROWS, Rows, blocks
from explorer.progress import Progress, unwatched

_BLOCK_PRODUCTS = 2_000_000_000  # between two chances to cancel
MOST_INFLUENTIAL = 200


@dataclass(frozen=True, eq=False)
class Diagnosis:
    fit: LeastSquares
    unit: float  # the residual standard error
    meat: Floats  # of the HC3 sandwich, on whitened rows and in units of the residual variance
    lone: Floats  # Σ zzᵀ over the rows that stand alone
    durbin_watson: float
    skewness: float
    kurtosis: float  # 3 for normal errors
    breusch_pagan: float  # Koenker's form: m × the R² of the squared errors on the terms
    lone_rows: int  # of leverage 1
    influential: Ints  # the rows with the largest Cook's distances, largest first
    distances: Floats  # theirs

    @cached_property
    def robust_std_errors(self) -> Floats:
        """HC3, intercept first; NaN where undefined."""
        fit = self.fit
        origin = fit.whitened(np.zeros((1, len(fit.whitening))))
        errors = self._sandwich(np.vstack([origin, np.pad(fit.whitening, ((0, 0), (1, 0)))]))
        return np.where(fit.identified, errors, np.nan)

    def robust_error(self, step: Floats, places: list[int]) -> float:
        """HC3 of the change in the prediction when these terms move by `step`."""
        return float(self._sandwich(np.append(0.0, step @ self.fit.whitening[places])[None])[0])

    def _sandwich(self, A: Floats) -> Floats:
        """Each estimate is aᵀZᵀy for a row a of A, so its variance is aᵀ(meat)a."""
        sizes, fit = length(A.T), self.fit
        A = A / np.where(sizes > 0, sizes, 1.0)[:, None]
        errors = sizes * np.sqrt(np.maximum(((A @ self.meat) * A).sum(axis=1), 0.0))
        # A row that stands alone has an error of 0 / 0, which spoils the estimates that it moves.
        moved = ((A @ self.lone) * A).sum(axis=1) > 1e-12
        return np.where(
            moved, np.nan, errors * self.unit * np.sqrt(fit.data.weight / fit.data.count)
        )


def diagnose(rows: Rows, fit: LeastSquares, progress: Progress = unwatched) -> Diagnosis | None:
    """None where the fit is exact, which leaves no errors to look at."""
    sure, count, width = Uncertainty.of(fit), fit.data.count, len(fit.data.mean)
    if sure is None or fit.is_exact or fit.freedom <= 0:
        return None
    sums = _Sums(fit.rank + 1, fit.parameters)
    with block_threads(width):
        for which in blocks(count, progress, min(BLOCK_ROWS, _BLOCK_PRODUCTS // width**2 + 1)):
            (X, y), w = rows.take(which), rows.weights(which)
            # In units of the residual standard error, no power of an error overflows.
            e = fit.weighed(fit.errors(X, y), w) / sure.residual_deviation
            sums.add(which.start, fit.whitened(X, w), e)
    second, third, fourth = (sums.powers / count).tolist()
    if not second:  # rounding left an error in R, and none in the rows
        return None
    spread, scatter = sums.spread - second * sums.columns, fourth - second**2
    explained, rest = float(spread @ spread), count - float(sums.columns @ sums.columns)
    if fit.data.through_origin and rest > 1e-9 * count:  # the squares' own fit has an intercept
        explained += float(spread @ sums.columns) ** 2 / rest
    return Diagnosis(
        fit=fit,
        unit=sure.residual_deviation,
        meat=sums.meat,
        lone=sums.lone,
        durbin_watson=sums.jumps / (second * count),
        skewness=third / second**1.5,
        kurtosis=fourth / second**2,
        breusch_pagan=explained / scatter if scatter > 1e-12 else 0.0,
        lone_rows=sums.lone_rows,
        influential=sums.influential,
        distances=sums.distances,
    )


class _Sums:
    def __init__(self, parameters: int, fitted: int) -> None:
        self._fitted = fitted
        self.meat = np.zeros((parameters, parameters))  # Σ zzᵀ (e / (1 − h))²
        self.lone = np.zeros((parameters, parameters))  # Σ zzᵀ over the rows that stand alone
        self.lone_rows = 0
        self.spread = np.zeros(parameters)  # Σ z e²
        self.columns = np.zeros(parameters)  # Σ z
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
        self.columns += Z.sum(axis=0)
        self.powers += squares.sum(), squares @ e, squares @ squares
        jumps = np.diff(np.concatenate([self._last, e]))
        self.jumps += float(jumps @ jumps)
        self._last = e[-1:]
        self._keep_largest(first, cooks_distance(e, h, self._fitted))

    def _keep_largest(self, first: int, distances: Floats) -> None:
        floor = self.distances[-1] if len(self.distances) == MOST_INFLUENTIAL else -1.0
        large = np.flatnonzero(distances > floor)
        every = np.append(self.distances, distances[large])
        order = np.argsort(-every, kind="stable")[:MOST_INFLUENTIAL]
        self.influential = np.append(self.influential, first + large)[order]
        self.distances = every[order]
