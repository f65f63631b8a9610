"""The λ in hand. It reaches the document when the hand lets go, so a drag is one step of undo."""

from functools import partial

from explorer.messages import Message, say
from explorer.model.penalties import NO_PENALTY, PENALTIES
from explorer.model.settings import AUTO, Auto
from explorer.session.core import edits
from explorer.session.core.jobs import Task
from explorer.session.pages.advice import APPLY_TIP, Offer, setback, strays_offer
from explorer.session.study import OpenStudy
from explorer.study.selection.lambda_path import Strengths, suited
from explorer.study.selection.scores import as_validated

_PATH: Task[Strengths] = Task(say("Working out the penalty"))


def strengths_on_show(study: OpenStudy) -> Strengths | None:
    """Of the choices as they stand, whichever run is on show."""
    dataset, settings = study.preparation.dataset, study.document.settings
    if dataset is None or settings.penalty == NO_PENALTY:
        return None
    model, result = (dataset, as_validated(settings, AUTO)), study.derived(_PATH)
    if model != result.key and study.preparation.pending:
        result.forget()  # the worker that prepares the forecast is drawing the same curve
        return None
    return result.want(model, partial(Strengths.of, *model))


def lam_on_show(study: OpenStudy, strengths: Strengths) -> float:
    lam = study.view.lam_in_hand or study.document.settings.lam
    if lam == AUTO:
        return strengths.best
    # Past the curve's end, the path is known only once a worker has walked it.
    return float(lam) if study.preparation.preview else strengths.within(float(lam))


def hold_lam(study: OpenStudy, place: int) -> None:
    """At this place of the curve."""
    if strengths := strengths_on_show(study):
        study.look(lam_in_hand=float(strengths.lams[place]))


def drop_lam(study: OpenStudy, by_key: bool = False) -> None:
    """Presses of a key in a row are undone together too."""
    if lam := study.view.lam_in_hand:
        study.look(lam_in_hand=None)
        choose_lam(study, lam, by_key)


def choose_lam(study: OpenStudy, lam: float | Auto, by_key: bool = False) -> None:
    if study.document.settings.penalty != NO_PENALTY:
        study.set("lam", lam, typing=by_key)


def choose_penalty(study: OpenStudy, name: str) -> None:
    """The λ of one penalty means nothing under another."""
    document = study.document
    if name != document.settings.penalty:
        study.typos.pop("lam", None)
        settings = document.settings.changed(penalty=name, lam=AUTO)
        study.edit(edits.use, document.selection, settings)


def penalty_sentence(study: OpenStudy) -> Message:
    if strengths := strengths_on_show(study):
        return strengths.describe(lam_on_show(study, strengths))
    if study.document.settings.penalty == NO_PENALTY:
        return say("Choose ridge or lasso to see what λ does.")
    coming = study.preparation.pending or study.derived(_PATH).pending
    return say("Validating every λ…") if coming else say("There is no curve to show.")


def penalty_offer(study: OpenStudy) -> Offer | None:
    document = study.document
    if document.settings.penalty == NO_PENALTY or study.preparation.dataset is None:
        return None
    if failed := setback(study, _PATH):
        return failed
    if (settings := suited(document.settings)) == document.settings:
        strengths, upcoming = strengths_on_show(study), study.preparation.preview
        return strays_offer(study, upcoming, strengths.best) if strengths and upcoming else None
    why, label = say("With z-score, the penalty weighs every term alike."), say("Use z-score")
    if PENALTIES[settings.penalty].kinked:
        why = say("With z-score, the penalty weighs every term alike. Nesterov gets there sooner.")
        label = say("Use z-score and Nesterov")
    train = partial(study.playback.train, [(document.selection, settings)])
    return Offer(why, label, APPLY_TIP, train)
