"""Each idea is fitted, and scored on rows that it has not seen, in the target's own units."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, format_number, say
from explorer.model.linalg.compress import BLOCK_ROWS, compress
from explorer.model.linalg.least_squares import solve
from explorer.model.penalties import NO_PENALTY
from explorer.model.settings import AUTO, Settings
from explorer.model.validation.scheme import LEAVE_ONE_OUT, USUAL_FOLDS, LeaveOneOut
from explorer.progress import Progress, stage, unwatched
from explorer.study.checks.evidence import LEAST_GAIN
from explorer.study.checks.finding import Finding, Idea
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.explain.remedies import Fix

_LEAST_MAE_GAIN = 0.03


@dataclass(frozen=True)
class Suggestion:
    sentence: Message
    fix: Fix | None = None  # None where it says that nothing helped


@dataclass(frozen=True)
class Trial:
    """Before and after, on the rows that both models predict."""

    idea: Idea
    settings: Settings
    rmse: tuple[float, float]
    mae: tuple[float, float]

    @property
    def gain(self) -> float:
        return 1 - self.rmse[1] / self.rmse[0]

    @property
    def helps(self) -> bool:
        if self.idea.simplifies:
            return self.gain > -LEAST_GAIN
        return self.gain >= LEAST_GAIN or self.mae[1] <= self.mae[0] * (1 - _LEAST_MAE_GAIN)


def suggest(
    dataset: Dataset,
    settings: Settings,
    findings: Mapping[str, Finding],
    progress: Progress = unwatched,
) -> dict[str, list[Suggestion]]:
    """By check, the best first."""
    wanted = {(idea.selection, idea.penalty) for each in findings.values() for idea in each.ideas}
    scores: dict[object, Trial | None] = {}
    found: dict[str, list[Suggestion]] = {}
    before = _unseen_errors(dataset, settings, stage(progress, 0, 0)) if wanted else np.empty(0)
    for key, finding in findings.items():
        trials = []
        for idea in finding.ideas:
            if (model := (idea.selection, idea.penalty)) not in scores:
                report = stage(progress, len(scores) / len(wanted), (len(scores) + 1) / len(wanted))
                scores[model] = _try(dataset, settings, idea, before, report)
            if score := scores[model]:
                trials.append(replace(score, idea=idea))
        found[key] = _suggestions(trials, _measure(dataset, settings))
    return found


@np.errstate(all="ignore")
def _try(
    dataset: Dataset, settings: Settings, idea: Idea, before: Floats, progress: Progress
) -> Trial | None:
    """None for an idea that cannot be fitted, or that would cost rows which it does not name."""
    settings = settings.rescaled(settings.scaling)
    if idea.penalty:
        if settings.penalty != NO_PENALTY:
            return None
        settings = replace(settings, penalty=idea.penalty, lam=AUTO)
    try:
        if (other := _prepared(dataset, idea, stage(progress, 0, 0.5))) is None:
            return None
        after = _unseen_errors(other, settings, stage(progress, 0.5, 1))
    except UserError:
        return None
    both = ~(np.isnan(before) | np.isnan(after))
    sizes = np.abs([before[both], after[both]])
    if not (unit := sizes[0].max(initial=0.0)):
        return None
    rmse, mae = unit * np.sqrt(((sizes / unit) ** 2).mean(axis=1)), sizes.mean(axis=1)
    return Trial(idea, settings, (*rmse.tolist(),), (*mae.tolist(),)) if rmse[1] < np.inf else None


def _prepared(dataset: Dataset, idea: Idea, progress: Progress) -> Dataset | None:
    if idea.leaves_out:  # preparing anew would draw another hold-out
        index = dataset.train.rows.in_table(np.arange(dataset.train.count))
        rows = dataset.train.rows.of(index[~np.isin(index, idea.leaves_out)])
        data = compress(rows, progress)
        train = replace(dataset.train, rows=rows, compressed=data)
        return replace(dataset, train=train, exact=solve(data, rows))
    if idea.selection == dataset.selection:
        return dataset
    other = prepare(dataset.table, idea.selection, progress, [dataset.draw] if dataset.draw else [])
    return None if (other.left_out & ~dataset.left_out).any() else other


@np.errstate(all="ignore")
def _unseen_errors(dataset: Dataset, settings: Settings, progress: Progress) -> Floats:
    """Of the exact answer, by row of the table; NaN for a row that is not predicted."""
    problem, own = dataset.problem, dataset.design.to_own_units
    lam = problem.lam(settings, stage(progress, 0, 0.5))
    errors = np.full(dataset.table.row_count, np.nan)
    if held := dataset.holdout:
        bowl = problem.bowl(settings.scaling, settings.penalty, lam)
        theta = bowl.optimum_near(np.zeros(len(dataset.terms) + 1))
        for first in range(0, held.count, BLOCK_ROWS):
            progress(0.5 + 0.5 * first / held.count)
            which = np.arange(first, min(first + BLOCK_ROWS, held.count))
            X, y = held.rows.take(which)
            errors[held.rows.in_table(which)] = own(y) - own(bowl.scaling.predict(X, theta))
        return errors
    rows = dataset.train.rows.in_table(np.arange(dataset.train.count))
    validation = problem.validation(replace(settings, folds=_folds(dataset, settings)))
    for block in validation.predictions(lam, stage(progress, 0.5, 1)):
        errors[rows[block.rows]] = own(block.y) - own(block.h)
    return errors


def _folds(dataset: Dataset, settings: Settings) -> int | LeaveOneOut:
    """Leaving one out has no luck of the draw, but under lasso it needs a fit for each row."""
    if settings.folds:
        return settings.folds
    return min(USUAL_FOLDS, dataset.train.count) if settings.penalty == "lasso" else LEAVE_ONE_OUT


def _measure(dataset: Dataset, settings: Settings) -> Message:
    if dataset.holdout:
        return say("the hold-out error")
    if _folds(dataset, settings) == LEAVE_ONE_OUT:
        return say("the leave-one-out error")
    return say("the cross-validated error")


def _suggestions(trials: list[Trial], measure: Message) -> list[Suggestion]:
    best: dict[object, Trial] = {}
    for trial in trials:  # the simplest come first, and a later one must be clearly better
        rival = best.get(trial.idea.rivals)
        if trial.helps and (rival is None or trial.gain >= rival.gain + LEAST_GAIN):
            best[trial.idea.rivals] = trial
    if trials and not best:
        names = tuple(trial.idea.name for trial in trials)
        return [
            Suggestion(say("Tried, with no gain in {error}: {names}.", error=measure, names=names))
        ]
    return [
        Suggestion(
            _sentence(trial, measure),
            Fix(say("Apply"), trial.settings, selection=trial.idea.selection),
        )
        for trial in sorted(best.values(), key=lambda trial: -trial.gain)
    ]


def _sentence(trial: Trial, measure: Message) -> Message:
    before, after, mae_before, mae_after = (format_number(v, 3) for v in (*trial.rmse, *trial.mae))
    words = {"change": trial.idea.name, "error": measure, "before": before, "after": after}
    if trial.idea.leaves_out:
        words["error"] = say("{error} of the other rows", error=measure)
    if trial.gain >= LEAST_GAIN:
        return say("{change} lowers {error} (RMSE) from {before} to {after}.", **words)
    if trial.idea.simplifies:
        return say("{change} hardly changes {error} (RMSE): from {before} to {after}.", **words)
    return say(
        "{change} lowers {error} (MAE) from {mae_before} to {mae_after}; its RMSE goes from "
        "{before} to {after}.",
        mae_before=mae_before,
        mae_after=mae_after,
        **words,
    )
