"""The validated error of least squares on many subsets of the terms, with no pass over the rows."""

from collections.abc import Sequence

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.compress import Compressed, block_threads, length
from explorer.model.validation.folds import Folds, about
from explorer.progress import Progress, unwatched

_DEPENDENT = 1e-10  # of a column's length: with less of its own, it adds nothing


class Subsets:
    """Each answer has a sum of squared errors for each fold, along its last axis."""

    def __init__(self, folds: Folds) -> None:
        self.counts: Ints = folds.counts
        self._folds = [*map(_columns, folds.training(), folds.held)]

    def squares(self, terms: Sequence[int]) -> Floats:
        squares: Floats = self.with_each(terms, [[]])[0]
        return squares

    def with_each(
        self, terms: Sequence[int], groups: Sequence[Sequence[int]], progress: Progress = unwatched
    ) -> Floats:
        """A row for each group of further terms. `terms` are taken out of them all just once."""
        squares = np.empty((len(groups), len(self._folds)))
        single = [place for place, group in enumerate(groups) if len(group) == 1]
        with block_threads(0), np.errstate(over="ignore", invalid="ignore"):
            for fold, (train, held) in enumerate(self._folds):
                progress(fold / len(self._folds))
                train, held = _taken_out(train, held, terms)
                squares[single, fold] = _with_each_column(
                    train, held, [groups[k][0] for k in single]
                )
                for place, group in enumerate(groups):
                    if len(group) != 1:
                        kept = [*group, -1]
                        e = _taken_out(train[:, kept], held[:, kept], range(len(group)))[1][:, -1]
                        squares[place, fold] = e @ e
        return np.where(np.isnan(squares), np.inf, squares)


def _columns(train: Compressed, held: Compressed) -> tuple[Floats, Floats]:
    """Stand-ins for [X y] of both, about the training means, with training terms of length 1."""
    lengths = np.where(train.varies, length(train.centred), np.inf)
    lengths[-1] = 1.0
    return train.centred / lengths, about(held, train.mean) / lengths


def _taken_out(train: Floats, held: Floats, terms: Sequence[int]) -> tuple[Floats, Floats]:
    """What is left of every column once its fit on these terms, in training, is subtracted."""
    U, s, Vt = np.linalg.svd(train[:, [*terms]], full_matrices=False)
    kept = s > _DEPENDENT
    shared = U[:, kept].T @ train
    return train - U[:, kept] @ shared, held - held[:, [*terms]] @ (Vt[kept].T / s[kept]) @ shared


def _with_each_column(train: Floats, held: Floats, terms: list[int]) -> Floats:
    columns = train[:, terms].T
    sizes = np.vecdot(columns, columns)
    slopes = columns @ train[:, -1] / np.where(sizes > _DEPENDENT**2, sizes, np.inf)
    e = held[:, -1] - slopes[:, None] * held[:, terms].T
    squares: Floats = np.vecdot(e, e)
    return squares
