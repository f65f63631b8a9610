"""A model's scores on its training rows, out of fold, and on the hold-out."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.bowl import Bowl
from explorer.model.losses import SQUARED, Loss
from explorer.model.losses.base import EVEN_ODDS, Predicted, root_mean_square
from explorer.model.penalties import NO_PENALTY
from explorer.model.rows import blocks
from explorer.model.settings import Auto, Settings
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset, Part
from explorer.study.data.terms.design import TermRows
from explorer.study.run import Moment

# The loss's scores by name, each None where it is undefined. "original" has them in the target's
# own units if it is transformed. Validated ones also have "folds", "forward" and "unscored".
Scores = dict[str, Any]
_KEPT = 3  # validations of one dataset


@dataclass(frozen=True)
class Metrics:
    train: Scores
    holdout: Scores | None
    cv: Scores | None = None  # of the exact answer, pooled over every out-of-fold error
    positive_share: float | None = None  # of the training rows, where the target has classes


def in_own_units(scores: Scores) -> Scores:
    """The scores by which any two models of one target can be compared."""
    own: Scores = scores.get("original") or scores
    return own


def metrics_of(moment: Moment, progress: Progress = unwatched) -> Metrics:
    """The scores of this θ, from every row."""
    dataset, bowl, theta = moment.run.dataset, moment.run.bowl, moment.theta
    threshold = moment.run.settings.threshold
    held = dataset.holdout if bowl.penalty else dataset.supported
    share = 1 - dataset.selection.holdout
    train = part_scores(dataset.train, bowl, theta, stage(progress, 0, share), threshold)
    report = stage(progress, share, 1)
    positive = float(bowl.data.mean[-1]) if bowl.cost.loss.classes else None
    holdout = part_scores(held, bowl, theta, report, threshold) if held else None
    return Metrics(train, holdout, None, positive)


def metrics_from_cost(moment: Moment) -> Metrics:
    """The scores that follow from J, with no pass over the rows."""
    cost, held, dataset = moment.run.bowl.cost, moment.run.holdout_cost, moment.run.dataset
    train = _finite(cost.loss.scores_from_cost(moment.misfit, cost.data))
    if held is None or not (cost.penalty or dataset.supported):
        return Metrics(train, None)
    return Metrics(train, _finite(cost.loss.scores_from_cost(held(moment.theta), held.data)))


@np.errstate(all="ignore")
def part_scores(
    part: Part,
    bowl: Bowl,
    theta: Floats,
    progress: Progress = unwatched,
    threshold: float = EVEN_ODDS,
) -> Scores:
    """The scores of a θ on every row of a part."""
    rows = part.rows
    if part.sampled:
        z = np.empty(part.count)
        for which in blocks(part.count, progress):
            z[which] = bowl.scaling.predict(rows.take(which)[0], theta)
        fitted = rows.predicted(slice(None) if rows.index is None else rows.index, z)
    else:
        fitted = rows.predicted(part.sample.rows, bowl.scaling.predict(part.sample.X, theta))
    return _scores(rows, fitted._replace(threshold=threshold))


@np.errstate(all="ignore")
def _scores(rows: TermRows, fitted: Predicted) -> Scores:
    design = rows.design

    def named(each: Predicted) -> Scores:
        figures = {s.name: s.of(each) if len(each.y) else math.nan for s in design.loss.scores}
        return _finite(figures) | {"original": None}

    if not design.transform:
        return named(fitted)
    own = fitted._replace(y=design.to_own_units(fitted.y), h=design.to_own_units(fitted.h))
    return named(fitted) | {"original": named(own)}


def _finite(figures: dict[str, float]) -> Scores:
    return {name: value if math.isfinite(value) else None for name, value in figures.items()}


@dataclass(frozen=True, eq=False)
class Validated:
    """The out-of-fold errors of one model's exact fit. All advice is judged by these."""

    scores: Scores
    errors: Floats  # residuals by row of the table, in the target's own units; NaN where unscored
    rmse: float  # their root mean square; infinite where there are none
    loss: Loss
    # Where the loss is not squared error: the scored rows and their predictions.
    rows: Ints | None = None
    predicted: Predicted | None = None

    @staticmethod
    @np.errstate(all="ignore")
    def of(rows: TermRows, which: Ints, z: Floats, about: Scores) -> "Validated":
        design, fitted = rows.design, rows.predicted(which, z)
        own = map(design.to_own_units, (fitted.y, z)) if design.transform else (fitted.y, fitted.z)
        errors = _spread(design.loss.residuals(*own), fitted.w, which, len(rows.y))
        rmse = root_mean_square(errors[which]) if len(z) else math.inf
        kept = () if design.loss.quadratic else (which, fitted)
        return Validated(_scores(rows, fitted) | about, errors, rmse, design.loss, *kept)

    @property
    def forward(self) -> bool:
        return bool(self.scores["forward"])

    @property
    def error(self) -> float:
        """The score that it is judged by."""
        return self.loss.judged(self.rmse)

    def scores_at(self, threshold: float) -> Scores:
        if not self.predicted or not len(self.predicted.y) or threshold == EVEN_ODDS:
            return self.scores
        moved = self.predicted._replace(threshold=threshold)
        return self.scores | _finite({each.name: each.of(moved) for each in self.loss.scores})

    def beside(self, other: "Validated") -> "Validated":
        """These errors on the other's footing: different losses share only plain errors."""
        if other.loss is self.loss or self.rows is None or not (own := self.predicted):
            return self
        errors = _spread(own.y - own.h, own.w, self.rows, len(self.errors))
        return Validated(self.scores, errors, root_mean_square(errors[self.rows]), SQUARED)


def _spread(errors: Floats, w: Floats | None, rows: Ints, count: int) -> Floats:
    """Errors by row of the table, weighted to a mean weight of 1."""
    every = np.full(count, np.nan)
    weights = 1.0 if w is None or not len(w) else np.sqrt(w / w.mean())
    every[rows] = np.where(np.isnan(errors), np.inf, errors) * weights
    return every


_VALIDATED: WeakKeyDictionary[Dataset, dict[Settings, Validated]] = WeakKeyDictionary()


@np.errstate(all="ignore")
def validate(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> Validated:
    """Validates by the table's one scheme. The hold-out takes no part."""
    problem, rows, known = dataset.problem, dataset.train.rows, _VALIDATED.get(dataset, {})
    lam = problem.lam(settings, stage(progress, 0, 0.4))
    if found := known.get(key := as_validated(settings, lam)):
        return found
    validation = problem.validation(key, stage(progress, 0.4, 0.7))
    z, scheme = validation.predictions(lam, stage(progress, 0.7, 1)), validation.scheme
    scored, z = rows.every[~np.isnan(z)], z[~np.isnan(z)]
    unscored = scheme.validated_rows - len(z)
    about = {"folds": scheme.name, "forward": scheme.forward, "unscored": unscored}
    found = Validated.of(rows, scored, z, about)
    _VALIDATED[dataset] = dict([*known.items(), (key, found)][-_KEPT:])
    return found


@lru_cache(maxsize=64)  # views ask many times a frame
def as_validated(
    settings: Settings, lam: float | Auto | None = None, folds_of: Settings | None = None
) -> Settings:
    """The settings less all that the exact answer and its folds do not depend on, such as α."""
    folds = Settings(folds=(folds_of or settings).folds, seed=(folds_of or settings).seed)
    lam = settings.lam if lam is None else lam
    if settings.penalty == NO_PENALTY or lam == 0:
        return folds
    return folds.changed(penalty=settings.penalty, lam=lam, scaling=settings.scaling)
