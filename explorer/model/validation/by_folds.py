"""K-fold and forward validation: each fold is predicted by the exact fit to its training rows."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import Compressed, block_threads
from explorer.model.penalties.base import Penalty
from explorer.model.rows import Rows
from explorer.model.validation.base import Predicted, Validation, ValidationCurve
from explorer.model.validation.folds import Folds, squared_errors
from explorer.progress import Progress, stage, unwatched


class ByFolds(Validation):
    """Every fold takes `scale`, that of all the training rows, so that λ means one thing."""

    def __init__(self, rows: Rows, folds: Folds, scale: Floats, penalty: type[Penalty]) -> None:
        self.rows, self.scheme = rows, folds.scheme
        self.folds, self._scale, self._penalty = folds, scale, penalty
        self._last: tuple[float, list[tuple[Floats, Floats]]] | None = None

    def curve(self, lams: Floats, progress: Progress = unwatched) -> ValidationCurve:
        fits = zip(self.folds.held, self._fits(lams, progress), strict=True)
        with block_threads(len(self._scale)):
            squares = np.array([squared_errors(held, *fit) for held, fit in fits])
        return ValidationCurve(lams, squares, self.folds.counts)

    def predictions(self, lam: float, progress: Progress = unwatched) -> Iterator[Predicted]:
        if (last := self._last) is None or last[0] != lam:
            with block_threads(len(self._scale)):
                fits = list(self._fits(np.array([lam]), stage(progress, 0, 0.5)))
            self._last = last = lam, fits
        done = 0
        for part, which in self.scheme.blocks():
            progress(0.5 + 0.5 * done / len(self.rows))
            if (fold := part - self.scheme.forward) >= 0:
                X, y = self.rows.take(which)
                means, (coefficients,) = last[1][fold]
                yield Predicted(fold, which, y, (X - means[:-1]) @ coefficients + means[-1])
                done += len(y)

    def coefficients(
        self, data: Compressed, lams: Floats, progress: Progress = unwatched
    ) -> Floats:
        """Of the exact fit to some of the rows, in the data's own units: a row for each λ."""
        own = lams * (data.count / len(self.rows)) if self._penalty.per_row else lams
        return self._penalty.path(data, self._scale).slopes(own, progress) / self._scale

    def _fits(self, lams: Floats, progress: Progress) -> Iterator[tuple[Floats, Floats]]:
        """For each fold, the means that its fits pass through, and a row of coefficients a λ."""
        count = self.scheme.folds
        for fold, data in enumerate(self.folds.training()):
            progress(fold / count)
            report = stage(progress, fold / count, (fold + 1) / count)
            yield data.mean, self.coefficients(data, lams, report)
