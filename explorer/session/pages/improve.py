"""The Improve page: the search for better models, and a line for each that it found."""

from dataclasses import dataclass
from functools import partial

from explorer.messages import Message, format_number, joined, say, say_count
from explorer.session.core.jobs import Task
from explorer.session.pages.advice import Advice, applying
from explorer.session.study import OpenStudy
from explorer.study.run import Run
from explorer.study.selection.improve.search import Candidate, Findings, improve, objection
from explorer.study.selection.judge import Trial

SEARCH: Task[Findings] = Task(say("Searching"))  # its key is the run that it began at


@dataclass(frozen=True)
class CandidateLine:
    """What the page says of one model that was found."""

    title: Message
    changes: tuple[Message, ...]
    error: Message
    detail: Message
    share: float  # of the first line's error
    advice: Advice


def findings_on_show(study: OpenStudy) -> Findings | None:
    concerned = study.drawn and _concerns(study, study.drawn.run)
    return study.derived(SEARCH).value if concerned else None


def status(study: OpenStudy) -> Advice | None:
    """Where the search stands, and the button that goes on from there."""
    if study.drawn is None:
        return None
    run, search = study.drawn.run, study.derived(SEARCH)
    if reason := objection(run.dataset):
        return Advice(reason)
    begin = partial(_begin, study, run)
    if not _concerns(study, run):
        invitation = say(
            "Try other features, transforms, interactions and penalties, and see which predict "
            "{target} better on rows that they were not fitted to. Nothing changes until you pick.",
            target=run.dataset.selection.target,
        )
        return Advice(invitation, say("Search"), None, begin)
    if search.pending:
        return Advice(say("Searching…"), say("Cancel"), None, partial(_cancel, study))
    if (found := search.value) is None:
        return Advice(
            search.refusal or say("The search was cancelled."), say("Search"), None, begin
        )
    tip = say("Search again, from the model in use")
    return Advice(_outcome(found), say("Search again"), tip, begin)


def lines(study: OpenStudy) -> list[CandidateLine]:
    found = findings_on_show(study)
    if not (found and found.candidates and study.drawn):
        return []
    run, now = study.drawn.run, found.now
    return [
        _line(study, run, c, now) for c in (Candidate(say("As it was"), (), now), *found.candidates)
    ]


def caution(study: OpenStudy) -> Message | None:
    found = findings_on_show(study)
    if not (found and found.candidates):
        return None
    warning = say(
        "The best of many validated errors is optimistic. A new column helps only if it is known "
        "before the target is."
    )
    if found.now.selection.holdout:
        return joined(warning, say("The hold-out took no part, so it is a fair test of your pick."))
    return joined(warning, say("For a fair test, set a hold-out under More before you search."))


def _outcome(found: Findings) -> Message:
    target, error = found.now.selection.target, format_number(found.now.rmse, 3)
    if found.candidates:
        return say_count(
            "{count} model predicts {target} better. Errors are validated RMSE, in its own units.",
            "{count} models predict {target} better. Errors are validated RMSE, in its own units.",
            len(found.candidates),
            target=target,
        )
    if found.explains:
        return say(
            "Nothing that was tried is clearly better than this model, whose validated RMSE is "
            "{error}.",
            error=error,
        )
    return say(
        "Nothing that was tried predicts {target} clearly better than its mean does. The mean has "
        "an RMSE of {mean}, and this model a validated RMSE of {error}.",
        target=target,
        mean=format_number(found.mean_rmse, 3),
        error=error,
    )


def _line(study: OpenStudy, run: Run, candidate: Candidate, now: Trial) -> CandidateLine:
    model, title = candidate.trial, candidate.title
    share = model.rmse / now.rmse if model is not now else 1.0
    detail = say_count("{count} term", "{count} terms", model.terms)
    error = say("RMSE {error}", error=format_number(model.rmse, 3))
    if model is not now:
        error = say("{error}, {percent} % lower", error=error, percent=int(100 * (1 - share)))
    advice = Advice(title, say("In use"))
    if not model.is_model_of(run):
        label = say("Go back") if model is now else say("Use this")
        fix = model.fix(label)
        advice = applying(study, run, title, fix)
    elif model is now:
        title = say("This model")
    return CandidateLine(title, candidate.changes, error, detail, share, advice)


def _concerns(study: OpenStudy, run: Run) -> bool:
    """Whether the search began at this model, or found it."""
    search = study.derived(SEARCH)
    start, found = search.key, search.value
    if not isinstance(start, Run) or start.dataset.table is not run.dataset.table:
        return False
    if found:
        return any(
            each.is_model_of(run) for each in (found.now, *(c.trial for c in found.candidates))
        )
    return (start.dataset.selection, start.settings) == (run.dataset.selection, run.settings)


def _begin(study: OpenStudy, run: Run) -> None:
    _cancel(study)
    study.derived(SEARCH).want(run, partial(improve, run.dataset, run.settings))


def _cancel(study: OpenStudy) -> None:
    study.derived(SEARCH).forget()
    study.touch()
