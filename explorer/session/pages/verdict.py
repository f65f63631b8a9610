"""The one thing that most needs saying about a study as it stands."""

import contextlib
from dataclasses import replace

from explorer.messages import UserError, format_number, say
from explorer.model.history import STRAYED
from explorer.model.record import Outcome
from explorer.model.settings import AUTO
from explorer.progress import unwatched
from explorer.session.core.view_state import MODEL
from explorer.session.editing.by_hand import bare_chart, class_names, hand_verdict
from explorer.session.editing.columns import positive_levels
from explorer.session.pages.homework import homework_verdict, is_checking
from explorer.session.study import OpenStudy
from explorer.study.data.selection import Selection
from explorer.study.data.usable import usable_rows
from explorer.study.explain.concerns import about_choices, about_gaps, assess
from explorer.study.explain.metrics import metrics_from_cost, metrics_of
from explorer.study.explain.race import standings
from explorer.study.explain.verdict import Tone, Verdict, outlook, progress
from explorer.study.handout import Answer
from explorer.study.run import Run
from explorer.tables.table import Table


def headline(study: OpenStudy) -> Verdict:
    if is_checking(study):
        return homework_verdict(study)
    verdict = _in_full(study)
    if study.document.handout.hides_answers and not study.obstacle:
        return Verdict(verdict.tone, verdict.headline)
    return verdict


def _in_full(study: OpenStudy) -> Verdict:
    moment, preview = study.moment, study.preparation.preview
    if study.view.asking:
        return Verdict(Tone.NEUTRAL, say("What do you want to predict?"), study.obstacle)
    if moment and moment.run.outcome is None:
        return progress(moment.run, study.playback.playing)
    if moment and moment.run.history.strayed:
        return Verdict(Tone.WARNING, say("Only some epochs can be shown."), STRAYED)
    table, selection = study.document.table, study.document.selection
    if study.view.editing_points and not study.preparation.dataset and bare_chart(study):
        both, two = say("A boundary needs both classes."), say("A line needs two.")
        needs = both if class_names(study) else two
        return Verdict(Tone.NEUTRAL, say("Click on the fit to add points."), needs)
    levels, positive = ((), None) if study.preparation.dataset else positive_levels(study)
    if len(levels) > 2 and positive is None:
        question = say("Which level of “{name}” do you want to predict?", name=selection.target)
        return Verdict(Tone.NEUTRAL, question, say("Choose it as Positive. The others count as 0."))
    if study.obstacle:
        unprepared = not (study.typos or study.preparation.dataset)
        if unprepared and (gaps := _gaps_to_blame(table, selection)):
            return replace(gaps, tone=Tone.BAD)
        return Verdict(Tone.BAD, say("Cannot train."), study.obstacle)
    if by_hand := hand_verdict(study):
        return by_hand
    if moment is None and preview:
        return about_choices(preview.dataset) or outlook(preview)
    if moment is None:
        return Verdict(Tone.NEUTRAL, say("Preparing the rows…"))
    verdict = _ending(study, moment.run)
    # A concern about a converged model comes before the order of the runs.
    plain = verdict.tone is Tone.GOOD or moment.run.outcome is not Outcome.CONVERGED
    if plain and (order := standings(moment.run, study.document.runs)):
        tone = verdict.tone if study.matches(moment.run) else Tone.NEUTRAL
        return replace(verdict, tone=tone, detail=order)
    if study.matches(moment.run):
        return verdict
    stale = say("{run} used other settings than those now chosen.", run=moment.run.title)
    if moment.run.dataset.table is not study.document.table:
        stale = say("{run} used other points than the table now has.", run=moment.run.title)
    # A change to that run's columns would undo those chosen since.
    fixes = (fix for fix in (verdict.fix, verdict.other) if fix and not fix.selection)
    return Verdict(Tone.NEUTRAL, stale, verdict.sentence, next(fixes, None))


def _ending(study: OpenStudy, run: Run) -> Verdict:
    verdict = assess(run.end())
    if run.outcome is not Outcome.DIVERGED:
        return verdict
    planned = run.plan.epochs if run.settings.epochs == AUTO else run.settings.epochs
    if (epoch := run.history.epoch) < planned:  # the Epochs field shows the other count
        cut = say("Diverged, and cut short at epoch {epoch} of {last}.", epoch=epoch, last=planned)
        verdict = replace(verdict, headline=cut)
    if study.hides(Answer.LIMIT):
        why = say("Each step overshoots the minimum by more than the last.")
        return replace(verdict, detail=why, fix=None)
    return verdict


def _gaps_to_blame(table: Table, selection: Selection) -> Verdict | None:
    """A verdict on the gaps, if it is they that leave too few rows."""
    try:
        usable_rows(table, selection, unwatched)
    except UserError:
        with contextlib.suppress(UserError):
            return about_gaps(table, selection)
    return None


def headline_figures(study: OpenStudy) -> tuple[str, ...]:
    """A score that J does not already give, where the run on show has got to.

    A θ placed by hand has its J too. The timeline gives the J of a run, and the Model workspace
    has its own scores.
    """
    end = study.moment.run.end() if study.moment else study.hand
    if end is None or study.view.workspace == MODEL or is_checking(study):
        return ()
    loss, quick = end.run.dataset.design.loss, not end.run.dataset.train.sampled
    known = (metrics_of if quick and not loss.quadratic else metrics_from_cost)(end).train
    scores = [each for each in loss.scores if each is not loss.judge][:1]
    figures = (f"{s.title} = {format_number(known[s.name], 4)}" for s in scores if s.name in known)
    return (*figures,) if study.moment else (f"J = {format_number(end.cost)}", *figures)


def apply_fix(study: OpenStudy, other: bool = False) -> None:
    verdict, moment = headline(study), study.drawn
    fix = verdict.other if other else verdict.fix
    if fix and (selection := fix.selection) and not fix.settings:
        study.reshape(lambda now: selection)
    elif fix and moment:
        study.playback.apply(moment.run, fix)
