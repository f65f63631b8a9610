"""A model that the search has measured, as the Model workspace would: on all its training rows."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.messages import Message, UserError
from explorer.model.penalties import NO_PENALTY
from explorer.model.settings import AUTO, Settings
from explorer.progress import Progress, stage
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.selection import Selection
from explorer.study.run import Run, make_plan
from explorer.study.selection.improve.errors import Errors
from explorer.study.selection.scores import as_validated

_QUICK_EPOCHS = 100_000


@dataclass(frozen=True)
class Candidate:
    selection: Selection
    settings: Settings
    lam: float
    rmse: float  # validated, in the target's own units
    terms: int  # whose θ is not 0
    title: Message | None = None
    changes: tuple[Message, ...] = ()

    def is_model_of(self, run: Run) -> bool:
        """However it was descended to."""
        same_rows_and_terms = self.selection == run.dataset.selection
        return same_rows_and_terms and as_validated(self.settings) == as_validated(run.settings)


class Measured(NamedTuple):
    model: Candidate
    errors: Errors


def measured(dataset: Dataset, settings: Settings, progress: Progress) -> Measured:
    errors = Errors.of(dataset, settings, progress)
    lam, terms = dataset.problem.lam(settings), len(dataset.terms)
    if lam:
        path = dataset.problem.path(settings.scaling, settings.penalty)
        terms = int(np.count_nonzero(path.slopes(np.array([lam]), stage(progress, 1, 1))))
    return Measured(Candidate(dataset.selection, settings, lam, errors.rmse, terms), errors)


def tried(
    base: Dataset, selection: Selection, settings: Settings, progress: Progress
) -> Measured | None:
    """None for a model that cannot be fitted, or not on the rows of `base`."""
    try:
        dataset = base
        if selection != base.selection:
            draws = [base.draw] if base.draw else []
            dataset = prepare(base.table, selection, stage(progress, 0, 0.3), draws)
        if dataset.rows_key[1:] != base.rows_key[1:]:
            return None
        settings = _trainable(dataset, settings, stage(progress, 0.3, 0.7))
        return measured(dataset, settings, stage(progress, 0.7, 1))
    except UserError:
        return None


def penalized(settings: Settings, penalty: str) -> Settings:
    """With z-scores, under which a penalty weighs every term alike."""
    return replace(_quickest(settings), penalty=penalty, lam=AUTO)


def _trainable(dataset: Dataset, settings: Settings, progress: Progress) -> Settings:
    """The user's own settings, where descent gets there with them in good time."""
    settings = settings.rescaled(settings.scaling)
    if settings.penalty != NO_PENALTY:
        settings = replace(settings, lam=AUTO)
    for each in (settings, replace(settings, alpha=AUTO, epochs=AUTO)):
        plan = make_plan(dataset, each, progress)
        if plan.has_time_to_converge and (each.epochs != AUTO or plan.epochs <= _QUICK_EPOCHS):
            return each
    return _quickest(settings)


def _quickest(settings: Settings) -> Settings:
    kept = {key: getattr(settings, key) for key in ("penalty", "lam", "folds", "seed")}
    return Settings("zscore", optimizer="nesterov", **kept)
