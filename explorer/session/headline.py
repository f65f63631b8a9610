"""The one thing that most needs saying about a study as it stands."""

from explorer.messages import format_number, say
from explorer.model.history import STRAYED
from explorer.session.study import OpenStudy
from explorer.session.touch import hand_verdict
from explorer.study.explain.metrics import training_r2
from explorer.study.explain.verdict import Tone, Verdict, judge, outlook, progress


def headline(study: OpenStudy) -> Verdict:
    moment, preview = study.moment, study.preparation.preview
    if moment and moment.run.outcome is None:
        return progress(moment.run, study.playback.playing)
    if moment and moment.run.history.strayed:
        return Verdict(Tone.WARNING, say("Only some epochs can be shown."), STRAYED)
    if study.view.editing_points and study.document.table.row_count < 2:
        return Verdict(
            Tone.NEUTRAL, say("Click on the fit to add points."), say("A line needs two.")
        )
    if study.obstacle:
        return Verdict(Tone.BAD, say("Cannot train."), study.obstacle)
    if by_hand := hand_verdict(study):
        return by_hand
    if moment is None:
        return outlook(preview) if preview else Verdict(Tone.NEUTRAL, say("Preparing the rows…"))
    verdict = judge(moment.run.end())
    if study.matches(moment.run):
        return verdict
    stale = say("{run} used other settings than those now chosen.", run=moment.run.title)
    if moment.run.dataset.table is not study.document.table:
        stale = say("{run} used other points than the table now has.", run=moment.run.title)
    return Verdict(Tone.NEUTRAL, stale, verdict.sentence, verdict.fix)


def headline_figures(study: OpenStudy) -> tuple[str, ...]:
    """J and R² where the run on show has got to, which is what its verdict speaks of."""
    end = study.moment.run.end() if study.moment else study.hand
    if end is None:
        return ()
    return f"J = {format_number(end.cost)}", f"R² = {format_number(training_r2(end), 4)}"


def apply_fix(study: OpenStudy) -> None:
    fix, moment = headline(study).fix, study.drawn
    if fix and moment:
        study.playback.apply(moment.run, fix)
