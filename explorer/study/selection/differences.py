"""Models side by side, on rows that neither has seen, in the target's own units."""

from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, say
from explorer.model.linalg.compress import BLOCK_ROWS
from explorer.model.settings import Settings
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset

_FEWEST_SHARED = 5
_STRETCHES = 10
_ROUNDING = 1e-9  # of the target's spread

Model = tuple[Dataset, Settings]  # as `as_validated` gives them, with a number for λ


@dataclass(frozen=True, eq=False)
class Record:
    """Of the exact answer."""

    terms: int  # that it keeps
    training_rmse: float
    errors: Floats  # out of fold, by row of the table; NaN where a row is not predicted
    forward: bool
    validated_rmse: float


@dataclass(frozen=True)
class Difference:
    """A rival's validated RMSE less the chosen model's, on the rows that both predict."""

    value: float
    margin: float  # of a 95% interval
    rows: int
    same_rows: bool

    @property
    def clear(self) -> bool:
        return abs(self.value) > self.margin


@dataclass(frozen=True)
class Standing:
    record: Record | None
    difference: Difference | None = None
    objection: Message | None = None  # why there is no difference


def standings(
    models: Sequence[Model],
    chosen: Model,
    known: MutableMapping[Model, Record],
    progress: Progress = unwatched,
) -> dict[Model, Standing]:
    """`chosen` is among `models`. A record that is not yet `known` is added there."""
    refusals = {}
    for at, model in enumerate(models):
        try:
            if model not in known:
                report = stage(progress, at / len(models), (at + 1) / len(models))
                known[model] = record_of(*model, report)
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
            found[model] = _against(model[0], known[model], chosen[0], known[chosen])
    return found


@np.errstate(all="ignore")
def unseen_errors(
    dataset: Dataset, settings: Settings, units: Callable[[Floats], Floats], progress: Progress
) -> Floats:
    """Out of fold, by row of the table; NaN where a row is not predicted."""
    problem, rows = dataset.problem, dataset.train.rows
    errors, in_table = np.full(dataset.table.row_count, np.nan), rows.in_table(np.arange(len(rows)))
    validation = problem.validation(settings, stage(progress, 0, 0.4))
    for block in validation.predictions(problem.lam(settings), stage(progress, 0.4, 1)):
        miss = units(block.y) - units(block.h)
        errors[in_table[block.rows]] = np.where(np.isnan(miss), np.inf, miss)
    return errors


@np.errstate(all="ignore")
def record_of(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> Record:
    problem, own, rows = dataset.problem, dataset.design.to_own_units, dataset.train.rows
    errors = unseen_errors(dataset, settings, own, stage(progress, 0, 0.8))
    lam, misses = problem.lam(settings), np.empty(len(rows))
    bowl = problem.bowl(settings.scaling, settings.penalty, lam, stage(progress, 0.8, 0.9))
    theta = bowl.optimum_near(np.zeros(len(dataset.terms) + 1))
    for first in range(0, len(rows), BLOCK_ROWS):
        progress(0.9 + 0.1 * first / len(rows))
        X, y = rows.take(slice(first, first + BLOCK_ROWS))
        misses[first : first + len(y)] = own(y) - own(bowl.scaling.predict(X, theta))
    terms = len(dataset.terms) if bowl.quadratic else int(np.count_nonzero(theta[1:]))
    validated = rmse(errors[~np.isnan(errors)])
    return Record(terms, rmse(misses), errors, problem.scheme(settings).forward, validated)


def _against(rival: Dataset, theirs: Record, chosen: Dataset, ours: Record) -> Standing:
    def refused(why: Message) -> Standing:
        return Standing(theirs, objection=why)

    if [id(c.values) for c in rival.table.columns] != [id(c.values) for c in chosen.table.columns]:
        return refused(say("the table had other points"))
    target, other = (each.table.column(each.selection.target) for each in (chosen, rival))
    if target.values is not other.values:
        return refused(say("it predicts “{name}”", name=other.name))
    if theirs.forward != ours.forward:
        return refused(say("only one is validated forward in time"))
    predicted = ~np.isnan([theirs.errors, ours.errors])
    both, counts = predicted.all(axis=0), predicted.sum(axis=1)
    shared = int(np.count_nonzero(both))
    if shared < max(_FEWEST_SHARED, counts.min() / 2):
        return refused(say("they share too few rows"))
    value, margin = _difference(theirs.errors[both], ours.errors[both], ours.forward)
    if not np.isfinite([value, margin]).all():
        return refused(say("an error is too large to compute"))
    if abs(value) <= _ROUNDING * (target.high - target.low):
        value = margin = 0.0
    return Standing(theirs, Difference(value, margin, shared, bool(shared == counts.max())))


@np.errstate(all="ignore")
def _difference(first: Floats, second: Floats, in_time: bool) -> tuple[float, float]:
    """Paired row by row, as a row that is hard for one model is mostly hard for the other."""
    from scipy.special import stdtrit

    sizes = rmse(first), rmse(second)
    # A row's pull on an RMSE, to first order. Their mean is half of that RMSE.
    pulls = [
        e * (e / (2 * size)) if size else e for e, size in zip((first, second), sizes, strict=True)
    ]
    gaps = pulls[0] - pulls[1]
    if in_time:  # neighbours resemble each other, so a stretch of them counts once
        gaps = np.array([part.mean() for part in np.array_split(gaps, min(_STRETCHES, len(gaps)))])
    error = rmse(gaps - gaps.mean()) / np.sqrt(len(gaps) - 1)
    return sizes[0] - sizes[1], float(stdtrit(len(gaps) - 1, 0.975) * error)


def rmse(errors: Floats) -> float:
    unit = float(np.abs(errors).max())
    return unit * float(np.sqrt(np.mean((errors / unit) ** 2))) if 0 < unit < np.inf else unit
