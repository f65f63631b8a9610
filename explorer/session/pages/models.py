"""The list of models on the Choose page: those that were tried, then the better ones found."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from explorer.messages import Message, format_number, joined, listed, say, say_count
from explorer.session.core.jobs import Task
from explorer.session.pages.advice import Advice, awaiting
from explorer.session.plots.base import ResultPlot
from explorer.session.study import OpenStudy
from explorer.study.charts.bias_variance import difference_chart
from explorer.study.run import Run
from explorer.study.selection.comparison import (
    Comparison,
    Contender,
    FitErrors,
    Model,
    Standing,
    descriptions,
    entries,
    standings,
    worded,
)
from explorer.study.selection.improve.search import Candidate, Findings, improve, objection

COMPARISON: Task[dict[Model, Standing]] = Task(say("Comparing"))
SEARCH: Task[Findings] = Task(say("Searching"))  # its key is the run that it began at


@dataclass(frozen=True)
class ModelLine:
    """What the list says of one model."""

    title: str
    size: Message
    description: str
    score: Message
    error: float | None  # validated
    standing: Message
    comparable: bool  # with the model now chosen
    use: Callable[[], object] | None  # None for the one now chosen


@dataclass(frozen=True)
class _Compared:
    """The models compared. Each is validated once, for as long as it is among them."""

    models: tuple[Model, ...]
    records: dict[Model, FitErrors] = field(compare=False)


def comparison_on_show(study: OpenStudy) -> Comparison | None:
    if (upcoming := study.preparation.preview) is None:
        return None
    found = entries(study.document.runs, upcoming)
    models, result = tuple(entry.model for entry in found), study.derived(COMPARISON)
    known = result.key.records if isinstance(result.key, _Compared) else {}
    records = {model: known[model] for model in models if model in known}
    ranked = result.want(_Compared(models, records), partial(standings, models, records))
    return Comparison((*found,), ranked) if ranked else None


def findings_on_show(study: OpenStudy) -> Findings | None:
    run = study.preparation.preview
    return study.derived(SEARCH).value if run and _concerns(study, run) else None


def status(study: OpenStudy) -> Advice:
    """How the models or the search stand, and the button that goes on from there."""
    if (comparison := comparison_on_show(study)) is None:
        return awaiting(study, COMPARISON)
    run, search, verdict = comparison.entries[0].run, study.derived(SEARCH), comparison.sentence()
    if reason := objection(run.dataset):
        return Advice(joined(verdict, reason) if verdict else reason)
    begin = partial(_begin, study, run)
    if not _concerns(study, run):
        invitation = say(
            "Try other features, transforms, interactions and penalties, and see which predict "
            "{target} better on rows that they were not fitted to. Nothing changes until you pick.",
            target=run.dataset.selection.target,
        )
        return Advice(verdict or invitation, say("Search for better ones"), invitation, begin)
    if search.pending:
        return Advice(say("Searching…"), say("Cancel"), None, partial(_cancel, study))
    if (found := search.value) is None:
        why = search.refusal or say("The search was cancelled.")
        return Advice(why, say("Search"), None, begin)
    tip = say("Search again, from the model in use")
    return Advice(_outcome(found), say("Search again"), tip, begin)


def lines(study: OpenStudy) -> list[ModelLine]:
    if (comparison := comparison_on_show(study)) is None:
        return []
    runs = [entry.run for entry in comparison.in_order]
    tried = [*map(partial(_tried, study, comparison), comparison.in_order, descriptions(runs))]
    if (found := findings_on_show(study)) is None:
        return tried
    candidates = Candidate(say("Before the search"), (), found.now), *found.candidates
    untried = (each for each in candidates if not any(map(each.trial.is_model_of, runs)))
    return tried + [_found(study, comparison.entries[0].run, each, found) for each in untried]


def caution(study: OpenStudy) -> Message:
    warning = say(
        "The best of many validated errors is optimistic. A new column helps only if it is known "
        "before the target is."
    )
    if study.document.selection.holdout:
        return joined(warning, say("The hold-out took no part, so it is a fair test of your pick."))
    return joined(warning, say("For a fair test, set a hold-out under More before you search."))


def _outcome(found: Findings) -> Message:
    target, known = found.now.selection.target, math.isfinite(found.now.error)
    error = format_number(found.now.error, 3) if known else say("unknown")
    score = found.now.validated.loss.judge.title
    if found.candidates:
        return say_count(
            "{count} model predicts {target} better.",
            "{count} models predict {target} better.",
            len(found.candidates),
            target=target,
        )
    if found.explains:
        return say(
            "Nothing that was tried is clearly better than this model, whose validated {score} is "
            "{error}.",
            score=score,
            error=error,
        )
    return say(
        "Nothing that was tried predicts {target} clearly better than its mean does. Their "
        "validated {score} is {mean} for the mean, and {error} for this model.",
        score=score,
        target=target,
        mean=format_number(found.mean_error, 3),
        error=error,
    )


def _tried(study: OpenStudy, among: Comparison, entry: Contender, description: str) -> ModelLine:
    standing, error = among.standings[entry.model], None
    size = say_count("{count} row", "{count} rows", entry.run.dataset.train.count)
    if record := standing.record:
        fitted = say("{error} in training", error=format_number(record.training_error, 5))
        size, error = listed(_terms(record.trial.terms), size, fitted), record.trial.error
    use = None if entry is among.entries[0] else partial(_restore, study, entry.run.number)
    loss, chosen = (each.run.dataset.design.loss for each in (entry, among.entries[0]))
    comparable, score = standing.objection is None and loss is chosen, loss.judge.title
    rank = worded(standing)
    return ModelLine(entry.title, size, description, score, error, rank, comparable, use)


def _found(study: OpenStudy, run: Run, candidate: Candidate, found: Findings) -> ModelLine:
    trial, changes = candidate.trial, "\n".join(f"• {change}" for change in candidate.changes)
    gain = listed()
    if trial is not found.now:
        percent = int(100 * (1 - trial.error / found.now.error))
        gain = say("{percent}% lower than before the search", percent=percent)
    use = partial(study.playback.apply, run, trial.fix(candidate.title))
    size, score = _terms(trial.terms), trial.validated.loss.judge.title
    return ModelLine(str(candidate.title), size, changes, score, trial.error, gain, True, use)


def _terms(count: int) -> Message:
    return say_count("{count} term", "{count} terms", count)


def _restore(study: OpenStudy, number: int) -> None:
    """Bring back a run's columns and settings, and put it on show."""
    if run := study.document.run(number):
        study.restore(run)
        study.playback.show(number)


def _concerns(study: OpenStudy, run: Run) -> bool:
    """Whether the search began at this model, or found it."""
    search = study.derived(SEARCH)
    start, found = search.key, search.value
    if not isinstance(start, Run) or start.dataset.table is not run.dataset.table:
        return False
    if found:
        trials = found.now, *(each.trial for each in found.candidates)
        return any(each.is_model_of(run) for each in trials)
    return (start.dataset.selection, start.settings) == (run.dataset.selection, run.settings)


def _begin(study: OpenStudy, run: Run) -> None:
    _cancel(study)
    study.derived(SEARCH).want(run, partial(improve, run.dataset, run.settings))


def _cancel(study: OpenStudy) -> None:
    study.derived(SEARCH).forget()
    study.touch()


DIFFERENCE_PLOT = ResultPlot(
    "differences", say("Difference from the model now chosen"), comparison_on_show, difference_chart
)
