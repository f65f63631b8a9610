"""R², RMSE and MAE. Only MAE needs the rows."""

import math
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import BLOCK_ROWS
from explorer.model.settings import Settings
from explorer.model.validation.base import FoldErrors
from explorer.model.validation.scheme import LeaveOneOut
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset, Part
from explorer.study.data.terms import Design
from explorer.study.run import Moment


@dataclass(frozen=True)
class Scores:
    """None where a figure overflows, as a far-off held-out row can make it."""

    r2: float | None  # also None for a constant target
    rmse: float | None
    mae: float | None
    original: "Scores | None" = None  # the same in the target's own units, where it is transformed

    @property
    def own(self) -> "Scores":
        """In the target's own units, in which any two models of it can be compared."""
        return self.original or self


@dataclass(frozen=True, kw_only=True)
class Validated(Scores):
    """Of the exact answer, pooled over every out-of-fold error."""

    folds: int | LeaveOneOut


@dataclass(frozen=True)
class Metrics:
    train: Scores
    holdout: Scores | None
    cv: Validated | None = None


@np.errstate(over="ignore", invalid="ignore")
def quick_metrics(moment: Moment) -> Metrics:
    """Fast enough for every frame: where a part is sampled, its MAE is the sample's."""
    errors = []
    for part in _parts(moment):
        errors.append(_Errors(moment.run.dataset.design))
        errors[-1].add(part.sample_y, moment.fitted(part.sample_X))
    return _metrics(moment, errors)


@np.errstate(over="ignore", invalid="ignore")
def exact_metrics(moment: Moment, progress: Progress) -> Metrics:
    errors = []
    parts = _parts(moment)
    for index, part in enumerate(parts):
        report = stage(progress, index / len(parts), (index + 1) / len(parts))
        errors.append(_Errors(moment.run.dataset.design))
        for first in range(0, part.count, BLOCK_ROWS):
            report(first / part.count)
            X, y = part.rows.take(slice(first, first + BLOCK_ROWS))
            errors[-1].add(y, moment.run.bowl.scaling.predict(X, moment.theta))
    return _metrics(moment, errors)


class _Errors:
    """The sums that the compressed rows cannot give, taken a block at a time."""

    def __init__(self, design: Design) -> None:
        self._transform = design.transform
        self._count, self._absolute = 0, 0.0
        self._first: float | None = None  # the target is summed about it, to keep its digits
        self._own = np.zeros(4)  # |e|, e², y and y², in the target's own units

    def add(self, y: Floats, fitted: Floats) -> None:
        self._count += len(y)
        self._absolute += float(np.abs(y - fitted).sum())
        if self._transform:
            y, fitted = self._transform.back(y), self._transform.back(fitted)
            self._first = float(y[0]) if self._first is None else self._first
            e, shifted = y - fitted, y - self._first
            self._own += np.abs(e).sum(), e @ e, shifted.sum(), shifted @ shifted

    @property
    def mae(self) -> float:
        return self._absolute / self._count

    @property
    def original(self) -> Scores | None:
        if not self._transform:
            return None
        mae, squared, mean, square = (self._own / self._count).tolist()
        variance = square - mean * mean
        return finite_scores(
            1 - squared / variance if variance > 0 else math.nan, squared**0.5, mae
        )


def training_r2(moment: Moment) -> float | None:
    return _scores(moment.run.dataset.train, moment.misfit, math.nan).r2


def _parts(moment: Moment) -> list[Part]:
    dataset = moment.run.dataset
    return [part for part in (dataset.train, dataset.holdout) if part]


def _metrics(moment: Moment, errors: list[_Errors]) -> Metrics:
    dataset, holdout_cost = moment.run.dataset, moment.run.holdout_cost
    train = replace(
        _scores(dataset.train, moment.misfit, errors[0].mae), original=errors[0].original
    )
    if dataset.holdout is None or holdout_cost is None:
        return Metrics(train, None)
    held = _scores(dataset.holdout, holdout_cost(moment.theta), errors[1].mae)
    return Metrics(train, replace(held, original=errors[1].original))


def _scores(part: Part, cost: float, mae: float) -> Scores:
    rmse, data = math.sqrt(2 * cost), part.compressed
    ratio = rmse / float(data.deviation[-1]) if data.varies[-1] else math.nan
    return finite_scores(1 - ratio * ratio, rmse, mae)


def finite_scores(*figures: float) -> Scores:
    r2, rmse, mae = (figure if math.isfinite(figure) else None for figure in figures)
    return Scores(r2, rmse, mae)


@dataclass(frozen=True, eq=False)
class CrossValidation:
    folds: int | LeaveOneOut
    forward: bool
    fitted: FoldErrors  # on the fitted scale, such as log(price)
    own: FoldErrors  # in the target's own units; the same object where it has no transform

    @property
    def scores(self) -> Validated:
        fitted, original = _pooled(self.fitted), _pooled(self.own)
        original_if_other = None if self.own is self.fitted else original
        return Validated(fitted.r2, fitted.rmse, fitted.mae, original_if_other, folds=self.folds)


def cross_validate(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched
) -> CrossValidation:
    """With the usual ten folds if the settings name none. The hold-out takes no part."""
    problem, transform = dataset.problem, dataset.design.transform
    lam = problem.lam(settings, stage(progress, 0, 0.3))
    validation = problem.validation(settings, stage(progress, 0.3, 0.6))
    own = fitted = validation.errors(lam, stage(progress, 0.6, 0.8 if transform else 1))
    if transform:
        own = validation.errors(lam, stage(progress, 0.8, 1), transform.back)
    return CrossValidation(validation.scheme.name, validation.scheme.forward, fitted, own)


def _pooled(errors: FoldErrors) -> Scores:
    return finite_scores(errors.r2, errors.rmse, errors.mae)
