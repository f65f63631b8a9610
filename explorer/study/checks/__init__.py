"""Does the model's shape suit the rows? To add a check, write its function and list it here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from explorer.messages import Message, format_number, say
from explorer.model.losses.base import root_mean_square
from explorer.model.settings import Settings
from explorer.progress import Progress, in_turn, stage, unwatched
from explorer.study.checks.errors import (
    calibration,
    dispersion,
    negative_counts,
    normality,
    predicts_negative_counts,
    spread,
    time_order,
)
from explorer.study.checks.finding import Evidence, Finding, Idea, Status
from explorer.study.checks.missing_terms import curvature, interactions, left_out
from explorer.study.checks.stability import collinearity, influence, rare_categories
from explorer.study.data.dataset import Dataset
from explorer.study.explain.metrics import Validated, validate
from explorer.study.explain.statistics import diagnosis_of
from explorer.study.explain.verdict import Fix
from explorer.study.run import Need, Run
from explorer.study.selection.judge import LEAST_GAIN, ROUNDING, Trial, attempt, penalized

_LEAST_FREEDOM = 5


@dataclass(frozen=True)
class Check:
    title: Message
    find: Callable[[Evidence], Finding]
    needs: Need = Need.NOTHING
    applies: Callable[[Dataset], bool] = lambda dataset: True


CHECKS = {
    "left_out": Check(say("Columns left out"), left_out),
    "curvature": Check(say("Curvature"), curvature),
    "interactions": Check(say("Interactions"), interactions),
    "spread": Check(say("Spread of errors"), spread, Need.SQUARED_ERROR),
    "normality": Check(say("Shape of errors"), normality, Need.SQUARED_ERROR),
    "counts": Check(
        say("Negative counts"), negative_counts, Need.SQUARED_ERROR, predicts_negative_counts
    ),
    "dispersion": Check(say("Overdispersion"), dispersion, Need.COUNTS),
    "calibration": Check(say("Calibration"), calibration, Need.CLASSES),
    "influence": Check(say("Influential rows"), influence),
    "time": Check(say("Errors in time"), time_order, Need.AMOUNTS),
}
TITLES = {key: check.title for key, check in CHECKS.items()} | {"collinearity": say("Collinearity")}
TITLES["rare"] = say("Rare categories")


def run_checks(run: Run, progress: Progress = unwatched) -> dict[str, Finding]:
    """Run the checks that apply. They are of the unpenalized fit, so they hold for its dataset."""
    dataset, fit = run.dataset, run.dataset.problem.fit
    checks = {
        key: check
        for key, check in CHECKS.items()
        if run.has(check.needs) and check.applies(dataset)
    }
    diagnosis = diagnosis_of(dataset, stage(progress, 0, 0.5))
    reason = say("The fit is exact, so there are no errors to check.")
    if dataset.problem.separation:
        reason = say("The rows are separated, so there is no plain fit to check.")
    if few := fit.freedom < _LEAST_FREEDOM:
        reason = say(
            "There are too few rows to tell: this model needs at least {rows}.",
            rows=fit.rank + 1 + _LEAST_FREEDOM,
        )
    found = dict.fromkeys(checks, Finding(Status.UNKNOWN, say("cannot tell"), reason))
    with np.errstate(all="ignore"):
        if checks and diagnosis and not few and fit.rmse > ROUNDING * fit.data.deviation[-1]:
            evidence = Evidence(dataset, diagnosis, lambda share: progress(0.5))
            found = {key: check.find(evidence) for key, check in checks.items()}
        if checks and not few and (rare := rare_categories(dataset)):
            found["rare"] = rare
        return found | {"collinearity": collinearity(dataset)}  # it needs no errors


def most_pressing(findings: dict[str, Finding]) -> str:
    urgency = {key: (each.warns, each.first_suspect, each.gain) for key, each in findings.items()}
    return max(urgency, key=urgency.__getitem__)


@dataclass(frozen=True)
class Suggestion:
    sentence: Message
    fix: Fix | None = None  # None where it says that nothing helped


def suggest(
    dataset: Dataset,
    settings: Settings,
    findings: Mapping[str, Finding],
    progress: Progress = unwatched,
) -> dict[str, list[Suggestion]]:
    """Each check's ideas that the judge accepts, the best first."""
    ideas = [idea for finding in findings.values() for idea in finding.ideas]
    if not ideas:
        return {key: [] for key in findings}
    now = validate(dataset, settings, stage(progress, 0, 0))
    trials: dict[object, Trial | None] = {}
    for idea, report in in_turn(ideas, progress):
        if (model := (idea.selection, idea.penalty)) not in trials:
            other = penalized(settings, idea.penalty) if idea.penalty else settings
            trials[model] = attempt(dataset, idea.selection, other, report)
    return {
        key: _suggestions(
            [(i, trial) for i in finding.ideas if (trial := trials[i.selection, i.penalty])],
            now,
            dataset.selection.exclude_lines,
        )
        for key, finding in findings.items()
    }


def _suggestions(
    tried: list[tuple[Idea, Trial]], now: Validated, excluded: tuple[int, ...]
) -> list[Suggestion]:
    best: dict[object, tuple[Idea, Trial]] = {}
    for idea, trial in tried:  # the simplest come first, and a later one must be clearly better
        bar = best[idea.family][1].rmse * (1 - LEAST_GAIN) if idea.family in best else np.inf
        harmless = idea.simplifies and trial.validated.beside(now).rmse <= now.rmse * (1 + ROUNDING)
        if trial.rmse < bar and (harmless or trial.beats(now)):
            best[idea.family] = idea, trial
    if tried and not best:
        names = tuple(idea.name for idea, _trial in tried)
        told = say("Tried, with no clear gain in the validated error: {names}.", names=names)
        return [Suggestion(told)]
    found = []
    for idea, trial in sorted(best.values(), key=lambda pair: pair[1].rmse):
        old, new = now.beside(trial.validated), trial.validated.beside(now)
        before, after = format_number(old.error, 3), format_number(new.error, 3)
        words = {"change": idea.name, "score": old.loss.judge.title, "after": after}
        sentence = say("{change} leaves the validated {score} at {after}.", **words)
        if idea.selection.exclude_lines != excluded:  # both must face the same rows
            both = old.errors[~np.isnan(old.errors) & ~np.isnan(new.errors)]
            words["before"] = format_number(old.loss.judged(root_mean_square(both)), 3)
            sentence = say(
                "{change} takes the other rows' validated {score} from {before} to {after}.",
                **words,
            )
        elif before != after:
            words["before"] = before
            sentence = say(
                "{change} lowers the validated {score} from {before} to {after}.", **words
            )
        found.append(Suggestion(sentence, trial.fix(say("Apply"))))
    return found
