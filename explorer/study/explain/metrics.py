"""A model's scores on its training rows, out of fold, and on the hold-out."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.model.bowl import Bowl
from explorer.model.losses.base import root_mean_square
from explorer.model.penalties import NO_PENALTY
from explorer.model.rows import blocks
from explorer.model.settings import Auto, Settings
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset, Part
from explorer.study.data.terms import TermRows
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


def in_own_units(scores: Scores) -> Scores:
    """The scores by which any two models of one target can be compared."""
    own: Scores = scores.get("original") or scores
    return own


def metrics_of(moment: Moment, progress: Progress = unwatched) -> Metrics:
    """The scores of this θ, from every row."""
    dataset, bowl, theta = moment.run.dataset, moment.run.bowl, moment.theta
    held, share = (
        dataset.holdout if bowl.penalty else dataset.supported,
        1 - dataset.selection.holdout,
    )
    train = part_scores(dataset.train, bowl, theta, stage(progress, 0, share))
    report = stage(progress, share, 1)
    return Metrics(train, part_scores(held, bowl, theta, report) if held else None)


def metrics_from_cost(moment: Moment) -> Metrics:
    """Those of the scores that follow from J, with no pass over the rows."""
    cost, held, dataset = moment.run.bowl.cost, moment.run.holdout_cost, moment.run.dataset
    train = _finite(cost.loss.scores_from_cost(moment.misfit, cost.data))
    if held is None or not (cost.penalty or dataset.supported):
        return Metrics(train, None)
    return Metrics(train, _finite(cost.loss.scores_from_cost(held(moment.theta), held.data)))


@np.errstate(all="ignore")
def part_scores(part: Part, bowl: Bowl, theta: Floats, progress: Progress = unwatched) -> Scores:
    if not part.sampled:
        return _scores(part.rows, part.sample.rows, bowl.scaling.predict(part.sample.X, theta))
    z = np.empty(part.count)
    for which in blocks(part.count, progress):
        z[which] = bowl.scaling.predict(part.rows.take(which)[0], theta)
    return _scores(part.rows, slice(None) if part.rows.index is None else part.rows.index, z)


def _scores(rows: TermRows, which: Ints | slice, z: Floats) -> Scores:
    design, y, w = rows.design, rows.y[which], None if rows.w is None else rows.w[which]

    def named(y: Floats, h: Floats) -> Scores:
        figures = {s.name: s.of(y, h, w) if len(y) else math.nan for s in design.loss.scores}
        return _finite(figures) | {"original": None}

    own = design.transform and named(design.to_own_units(y), design.prediction(z))
    return named(y, design.loss.predict(z)) | {"original": own}


def _finite(figures: dict[str, float]) -> Scores:
    return {name: value if math.isfinite(value) else None for name, value in figures.items()}


@dataclass(frozen=True, eq=False)
class Validated:
    """The out-of-fold errors of one model's exact fit. All advice is judged by these."""

    scores: Scores
    errors: Floats  # by row of the table, in the target's own units; NaN where a row has no score
    rmse: float  # of those; infinite where there are none

    @property
    def forward(self) -> bool:
        return bool(self.scores["forward"])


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
    errors = errors_of(rows, scored, rows.design.prediction(z))
    rmse = root_mean_square(errors[scored]) if len(z) else math.inf
    found = Validated(_scores(rows, scored, z) | about, errors, rmse)
    _VALIDATED[dataset] = dict([*known.items(), (key, found)][-_KEPT:])
    return found


def errors_of(rows: TermRows, which: Ints, predictions: Floats) -> Floats:
    """Errors in the target's own units, by row of the table, weighted to a mean weight of 1."""
    errors, e = np.full(len(rows.y), np.nan), rows.design.to_own_units(rows.y[which]) - predictions
    e[np.isnan(e)] = np.inf
    if rows.w is not None and len(e):
        e *= np.sqrt(rows.w[which] / rows.w[which].mean())
    errors[which] = e
    return errors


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
