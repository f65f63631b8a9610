"""Leave-one-out with no refit: for least squares and ridge, a row's error is e / (1 − h)."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.linalg.compress import block_threads
from explorer.model.penalties.ridge_path import Spectrum
from explorer.model.rows import Rows
from explorer.model.validation.base import Predicted, Validation, ValidationCurve
from explorer.model.validation.scheme import Scheme
from explorer.progress import Progress, unwatched


class ByLeverage(Validation):
    def __init__(self, rows: Rows, scheme: Scheme, spectrum: Spectrum) -> None:
        self.rows, self.scheme, self._spectrum = rows, scheme, spectrum

    def curve(self, lams: Floats, progress: Progress = unwatched) -> ValidationCurve:
        folds = self.scheme.folds
        squares, counts = np.zeros((folds, len(lams))), np.zeros(folds, np.int64)
        with block_threads(len(self._spectrum.scale)):
            for fold, _, y, e in self._errors(lams, progress):
                squares[fold] += np.vecdot(e.T, e.T)
                counts[fold] += len(y)
        return ValidationCurve(lams, squares, counts)

    def predictions(self, lam: float, progress: Progress = unwatched) -> Iterator[Predicted]:
        for fold, which, y, e in self._errors(np.array([lam]), progress):
            yield Predicted(fold, which, y, y - e[:, 0])

    def _errors(
        self, lams: Floats, progress: Progress
    ) -> Iterator[tuple[int, slice | Ints, Floats, Floats]]:
        done = 0
        for fold, which in self.scheme.blocks():
            progress(done / len(self.rows))
            X, y = self.rows.take(which)
            yield fold, which, y, self._spectrum.left_out_errors(X, y, lams)
            done += len(y)
