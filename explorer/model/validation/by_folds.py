"""K-fold and forward validation: each fold is predicted by the exact fit to its training rows."""

from typing import NamedTuple

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import Compressed, block_threads
from explorer.model.linalg.least_squares import LeastSquares, Ties
from explorer.model.penalties.base import Penalty
from explorer.model.penalties.ridge_path import Spectrum
from explorer.model.rows import Rows
from explorer.model.validation.base import Validation, ValidationCurve
from explorer.model.validation.folds import Folds, squared_errors
from explorer.progress import Progress, stage, unwatched


class FoldFit(NamedTuple):
    means: Floats  # that it passes through
    coefficients: Floats  # in the data's own units: a row for each λ
    ties: Ties | None  # where these rows span less than all the rows do, and λ is 0


class ByFolds(Validation):
    """Every fold takes `scale`, that of all the training rows, so that λ means one thing."""

    def __init__(
        self, rows: Rows, whole: LeastSquares, folds: Folds, scale: Floats, penalty: type[Penalty]
    ) -> None:
        self.rows, self.scheme = rows, folds.scheme
        self.folds, self._whole, self._scale, self._penalty = folds, whole, scale, penalty

    def curve(self, lams: Floats, progress: Progress = unwatched) -> ValidationCurve:
        fits, held = self._fits(lams, stage(progress, 0, 0.9)), self.folds.held
        if not any(fit.ties for fit in fits):
            pairs = zip(held, fits, strict=True)
            squares = np.array([squared_errors(data, *fit[:2]) for data, fit in pairs])
            return ValidationCurve(lams, squares, np.array([data.weight for data in held]))
        # R cannot leave a row out, so this takes a pass.
        z, sums = self._predicted(fits, stage(progress, 0.9, 1)), np.zeros((self.scheme.parts, 2))
        for part, which in self.scheme.blocks():
            e, w = self.rows.take(which)[1] - z[which], self.rows.weights(which)
            w = ~np.isnan(e) * (1.0 if w is None else w)
            with np.errstate(over="ignore"):
                sums[part] += w @ np.nan_to_num(e) ** 2, w.sum()
        return ValidationCurve.of(lams, sums[:, :1], sums[:, 1])

    def predictions(self, lam: float, progress: Progress = unwatched) -> Floats:
        fits = self._fits(np.array([lam]), stage(progress, 0, 0.5))
        return self._predicted(fits, stage(progress, 0.5, 1))

    def fit(self, data: Compressed, lams: Floats, progress: Progress = unwatched) -> FoldFit:
        """The exact fit to some of the rows."""
        share = data.weight / self._whole.data.weight if self._penalty.per_row else 1.0
        path, ties = self._penalty.path(data, self._scale), None
        slopes = path.slopes(lams * share, progress)
        if isinstance(path, Spectrum) and not lams.any() and path.fit.rank < self._whole.rank:
            ties = path.fit.ties
        return FoldFit(data.pivot, slopes / self._scale, ties)

    def _fits(self, lams: Floats, progress: Progress) -> list[FoldFit]:
        count, fits = self.scheme.folds, []
        with block_threads(len(self._scale)):
            for fold, data in enumerate(self.folds.training()):
                progress(fold / count)
                fits.append(self.fit(data, lams, stage(progress, fold / count, (fold + 1) / count)))
        return fits

    @np.errstate(over="ignore", invalid="ignore")
    def _predicted(self, fits: list[FoldFit], progress: Progress) -> Floats:
        z, done = np.full(len(self.rows), np.nan), 0
        for part, which in self.scheme.blocks():
            progress(done / len(z))
            if (fold := part - self.scheme.forward) >= 0:
                X, (means, (coefficients,), ties) = self.rows.take(which)[0], fits[fold]
                own = (X - means[:-1]) @ coefficients + means[-1]
                own[np.isnan(own)] = np.inf  # an overflow is a miss, and no reason to go unscored
                z[which] = np.where(ties.broken(X).any(axis=1), np.nan, own) if ties else own
                done += len(X)
        return z
