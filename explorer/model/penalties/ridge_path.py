"""Ridge at every λ from one SVD: along each direction it keeps s² / (s² + λ) of the plain fit."""

from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import length
from explorer.model.linalg.factoring import orthonormal, svd
from explorer.model.linalg.least_squares import LeastSquares, solve
from explorer.model.linalg.leverage import leverage, stands_alone
from explorer.model.penalties.path import Path
from explorer.progress import Progress, unwatched

_MARGIN = 1e3  # how far the useful λ reach past the largest and the smallest s²
_WIDEST = 1e-14  # the smallest useful λ, as a share of the largest


class Spectrum(Path):
    """Ridge's path. At λ = 0 it gives the least-squares optimum with the shortest scaled θ."""

    @cached_property
    def fit(self) -> LeastSquares:
        return solve(self.data)

    @cached_property
    def _svd(self) -> tuple[Floats, Floats, Floats, Floats]:
        """U, s, Vᵀ and Uᵀy, in the whitened basis, whose rank no scaling can blur."""
        basis = self.data.centred[:, :-1] @ self.fit.whitening
        X = basis.T @ self.X
        order = np.argsort(-length(X))  # long columns first, or the short ones lose their digits
        U, s, Vt = svd(X[:, order])
        return U, s, Vt[:, np.argsort(order)] * self.data.varies[:-1], self.y @ basis @ U

    def slopes(self, lams: Floats, progress: Progress = unwatched) -> Floats:
        slopes = np.zeros((len(lams), len(self.scale)))
        if not lams.all():
            plain = self.fit.coefficients * self.scale
            idle = orthonormal(self.fit.idle * self.scale[:, None])
            slopes[lams == 0] = plain - idle @ (plain @ idle)
        if lams.any():
            _, s, Vt, z = self._svd
            slopes[lams > 0] = z * (s / (s * s + lams[lams > 0, None])) @ Vt
        return slopes

    def span(self) -> tuple[float, float]:
        s = self._svd[1]
        if not len(s):
            return 0.0, 0.0
        high = float(s[0]) ** 2 * _MARGIN
        return high, max(float(s[-1]) ** 2 / _MARGIN, high * _WIDEST)

    def left_out_errors(self, X: Floats, y: Floats, w: Floats | None, lams: Floats) -> Floats:
        """Each of these training rows' error under a fit to all the others: e / (1 − h).

        It has a column for each λ. At λ = 0 it is NaN for a row that the others do not support.
        """
        U, s, _, z = self._svd
        rows, root = self.fit.whitened(X, w), np.ones(len(y)) if w is None else np.sqrt(w)
        h, u = leverage(rows), rows[:, 1:] @ U
        e, rest = root * (y - self.data.pivot[-1]) - u @ z, 1 - h
        # A row that the plain fit passes through has e = 1 − h = 0. All that is left of either
        # is the penalty's part, so λ cancels, and the ratio keeps its digits.
        alone = stands_alone(h)
        errors = np.empty((len(y), len(lams)))
        square = s[:, None] ** 2 + np.finfo(float).tiny
        lost, shares = lams / (square + lams), (square[-1:] + lams) / (square + lams)
        for which, shrink, own in ((~alone, lost, 1.0), (alone, shares, 0.0)):
            part = u[which]
            errors[which] = (own * e[which, None] + (part * z) @ shrink) / (
                own * rest[which, None] + (part * part) @ shrink
            )
        errors[np.ix_(alone, lams == 0)] = np.nan
        return errors / root[:, None]
