"""Validation under a loss that R cannot stand in for: Newton's method on each fold's rows."""

from collections.abc import Iterator

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.linalg.least_squares import solve
from explorer.model.newton_path import CLOSE_ENOUGH, NewtonPath
from explorer.model.objective import Objective
from explorer.model.optimum import Optimum
from explorer.model.penalties.base import Penalty
from explorer.model.rows import blocks
from explorer.model.validation.base import Validation, ValidationCurve
from explorer.model.validation.scheme import Scheme
from explorer.progress import Progress, stage, unwatched


class ByRefits(Validation):
    """`whole` is the optimum of all the rows with no penalty, from which each fold starts."""

    def __init__(self, whole: Optimum, scheme: Scheme, penalty: type[Penalty]) -> None:
        self.rows, self.scheme = whole.objective.rows, scheme
        self._whole, self._penalty = whole, penalty

    @np.errstate(over="ignore", invalid="ignore")
    def curve(self, lams: Floats, progress: Progress = unwatched) -> ValidationCurve:
        squares, weights = np.zeros((self.scheme.folds, len(lams))), np.zeros(self.scheme.folds)
        for fold, which, y, z in self._predicted(lams, progress):
            w, scored = self.rows.weights(which), ~np.isnan(z[0])
            w = (np.ones(len(y)) if w is None else w)[scored]
            squares[fold] += 2 * self._whole.objective.loss.value(y[scored], z[:, scored]) @ w
            weights[fold] += w.sum() / self.rows.mean_exposure
        return ValidationCurve.of(lams, np.where(np.isnan(squares), np.inf, squares), weights)

    def predictions(self, lam: float, progress: Progress = unwatched) -> Floats:
        every = np.full(len(self.rows), np.nan)
        for _fold, which, _y, z in self._predicted(np.array([lam]), progress):
            every[which] = z[0]
        return every

    def _predicted(
        self, lams: Floats, progress: Progress
    ) -> Iterator[tuple[int, Ints, Floats, Floats]]:
        """Some rows of a fold, their y, and a row of z for each λ."""
        parts, count, whole = self.scheme.each_row(), self.scheme.folds, self._whole.objective
        for fold, part in enumerate(range(self.scheme.forward, self.scheme.parts)):
            seen = whole.among(
                np.flatnonzero(parts < part if self.scheme.forward else parts != part)
            )
            thetas = self._fits(seen, lams, stage(progress, fold / count, (fold + 1) / count))
            span, held = solve(seen.data), np.flatnonzero(parts == part)
            for which in (held[block] for block in blocks(len(held))):
                X, y = self.rows.take(which)
                z = thetas @ whole.scaling.design(X).T
                yield fold, which, y, z if lams.any() else np.where(span.supports(X), z, np.nan)

    def _fits(self, seen: Objective, lams: Floats, progress: Progress) -> Floats:
        if lams.any():
            share = seen.m / self._whole.objective.m if self._penalty.per_row else 1.0
            return NewtonPath(seen, self._penalty).thetas(lams * share, progress)
        start = self._whole.theta if self._whole.exists else None
        return Optimum.find(seen, progress, start, CLOSE_ENOUGH).theta[None]
