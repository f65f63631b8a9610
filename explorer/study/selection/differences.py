"""Models side by side, on rows that neither has seen, in the target's own units."""

import operator
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, say
from explorer.model.losses.base import Loss, root_mean_square
from explorer.model.settings import Settings
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.changes import as_read
from explorer.study.data.dataset import Dataset
from explorer.study.explain.metrics import Validated, in_own_units, part_scores
from explorer.study.selection.judge import ROUNDING, Trial, stretches

_FEWEST_SHARED = 5

Model = tuple[Dataset, Settings]  # as `as_validated` gives them, with a number for λ


@dataclass(frozen=True, eq=False)
class FitErrors:
    """Training and out-of-fold errors of one model's exact fit."""

    trial: Trial
    training_error: float | None

    @staticmethod
    def of(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> "FitErrors":
        trial = Trial.of(dataset, settings, stage(progress, 0, 0.8))
        bowl = dataset.problem.bowl_for(settings, stage(progress, 0.8, 0.9))
        scores = part_scores(dataset.train, bowl, bowl.optimum.theta, stage(progress, 0.9, 1))
        return FitErrors(trial, in_own_units(scores).get(dataset.design.loss.judge.name))


@dataclass(frozen=True)
class Difference:
    """Another model's validated error less the chosen model's, on the rows that both predict."""

    value: float
    margin: float  # of a 95% interval
    rows: int
    same_rows: bool
    score: Message  # that the two are compared by

    @property
    def clear(self) -> bool:
        return abs(self.value) > self.margin


@dataclass(frozen=True)
class Standing:
    record: FitErrors | None
    difference: Difference | None = None
    objection: Message | None = None  # why there is no difference


def standings(
    models: Sequence[Model],
    chosen: Model,
    known: MutableMapping[Model, FitErrors],
    progress: Progress = unwatched,
) -> dict[Model, Standing]:
    """`chosen` is among `models`. A record that is not yet `known` is added there."""
    refusals = {}
    for at, model in enumerate(models):
        try:
            if model not in known:
                report = stage(progress, at / len(models), (at + 1) / len(models))
                known[model] = FitErrors.of(*model, report)
        except UserError as error:
            refusals[model] = error.message
    found = {}
    for model in models:
        progress(1.0)
        if refusal := refusals.get(model) or refusals.get(chosen):
            found[model] = Standing(known.get(model), objection=refusal)
        elif model == chosen:
            found[model] = Standing(known[model])
        else:
            found[model] = _against(
                model[0], known[model], chosen[0], known[chosen].trial.validated
            )
    return found


def _against(other_model: Dataset, record: FitErrors, chosen: Dataset, ours: Validated) -> Standing:
    def refused(why: Message) -> Standing:
        return Standing(record, objection=why)

    theirs, ours = record.trial.validated.beside(ours), ours.beside(record.trial.validated)
    tables = other_model.table, chosen.table
    if operator.ne(*([id(c.values) for c in t.columns[: len(as_read(t).columns)]] for t in tables)):
        return refused(say("the table had other points"))
    target, other = (each.table.column(each.selection.target) for each in (chosen, other_model))
    if target.values is not other.values and not np.array_equal(target.values, other.values, True):
        return refused(say("it predicts “{name}”", name=other.name))
    if len({frozenset(each.design.class_names) for each in (chosen, other_model)}) > 1:
        return refused(say("it predicts “{name}”", name=other_model.response))
    if other_model.selection.weights != chosen.selection.weights:
        return refused(say("their rows have other weights"))
    if theirs.forward != ours.forward:
        return refused(say("only one is validated forward in time"))
    predicted = ~np.isnan([theirs.errors, ours.errors])
    both, counts = predicted.all(axis=0), predicted.sum(axis=1)
    shared = int(np.count_nonzero(both))
    if shared < max(_FEWEST_SHARED, counts.min() / 2):
        return refused(say("they share too few rows"))
    value, margin = _difference(theirs.errors[both], ours.errors[both], ours.forward, ours.loss)
    if not np.isfinite([value, margin]).all():
        return refused(say("an error is too large to compute"))
    if abs(value) <= ROUNDING * (target.high - target.low):
        value = margin = 0.0
    return Standing(
        record,
        Difference(value, margin, shared, bool(shared == counts.max()), ours.loss.judge.title),
    )


@np.errstate(all="ignore")
def _difference(first: Floats, second: Floats, in_time: bool, loss: Loss) -> tuple[float, float]:
    """The difference in the loss's score and its margin, paired row by row."""
    from scipy.special import stdtrit

    sizes = root_mean_square(first), root_mean_square(second)
    # A row's pull on an RMSE, to first order. Their mean is half of that RMSE.
    pulls = [
        e * (e / (2 * size)) if size else e for e, size in zip((first, second), sizes, strict=True)
    ]
    gaps = pulls[0] - pulls[1]
    gaps = stretches(gaps) if in_time else gaps
    error = root_mean_square(gaps - gaps.mean()) / np.sqrt(len(gaps) - 1)
    half, middle = float(stdtrit(len(gaps) - 1, 0.975) * error) / 2, sum(sizes) / 2
    margin = loss.judged(middle + half) - loss.judged(middle - half)
    return loss.judged(sizes[0]) - loss.judged(sizes[1]), margin
