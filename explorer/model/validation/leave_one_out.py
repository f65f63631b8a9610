"""Leave-one-out with no refit: for least squares and ridge, a row's error is e / (1 − h)."""

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import block_threads
from explorer.model.penalties.ridge_path import Spectrum
from explorer.model.rows import Rows, blocks
from explorer.model.validation.base import Validation, ValidationCurve
from explorer.model.validation.scheme import Scheme
from explorer.progress import Progress, unwatched


class ByLeverage(Validation):
    def __init__(self, rows: Rows, scheme: Scheme, spectrum: Spectrum) -> None:
        self.rows, self.scheme, self._spectrum = rows, scheme, spectrum

    def curve(self, lams: Floats, progress: Progress = unwatched) -> ValidationCurve:
        folds, done = self.scheme.folds, 0
        squares, weights = np.zeros((folds, len(lams))), np.zeros(folds)
        with block_threads(len(self._spectrum.scale)):
            for fold, which in self.scheme.blocks():
                progress(done / len(self.rows))
                (X, y), w = self.rows.take(which), self.rows.weights(which)
                e = self._spectrum.left_out_errors(X, y, w, lams)
                unscored = np.isnan(e[:, -1])
                e[unscored], w = 0.0, ~unscored * (1.0 if w is None else w)
                squares[fold] += w @ (e * e)
                weights[fold] += w.sum()
                done += len(y)
        return ValidationCurve.of(lams, squares, weights)

    def predictions(self, lam: float, progress: Progress = unwatched) -> Floats:
        z = np.empty(len(self.rows))
        for which in blocks(len(z), progress):
            (X, y), w = self.rows.take(which), self.rows.weights(which)
            z[which] = y - self._spectrum.left_out_errors(X, y, w, np.array([lam]))[:, 0]
        return z
