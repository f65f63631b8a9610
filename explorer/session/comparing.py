"""The study's models side by side, and the bias and variance of the one now chosen."""

from functools import partial

from explorer.messages import say
from explorer.session.check_page import Offer
from explorer.session.core import edits
from explorer.session.reshaping import reshape
from explorer.session.study import OpenStudy
from explorer.session.validating import setback
from explorer.study.selection.bias_variance import Degrees, Learning
from explorer.study.selection.comparison import Comparison, Entry, entries

_WAITING = say("Validating…")


def comparison_on_show(study: OpenStudy) -> Comparison | None:
    if (upcoming := study.preparation.preview) is None:
        return None
    found = entries(study.document.runs, upcoming)
    standings = study.choosing.standings(tuple(entry.model for entry in found))
    return Comparison((*found,), standings) if standings else None


def comparison_offer(study: OpenStudy) -> Offer:
    if comparison := comparison_on_show(study):
        return Offer(comparison.sentence())
    return _blocked(study) or setback(study, study.choosing.rivals) or Offer(_WAITING)


def restore(study: OpenStudy, entry: Entry) -> None:
    """Its columns and settings come back, and its run is put on show."""
    if entry.trained and (run := study.document.run(entry.run.number)):
        study.typos.clear()
        study.edit(edits.restore_run, run)
        study.playback.show(run.number)


def degrees_on_show(study: OpenStudy) -> Degrees | None:
    upcoming = study.preparation.preview
    return study.choosing.by_degree(upcoming) if upcoming else None


def learning_on_show(study: OpenStudy) -> Learning | None:
    upcoming = study.preparation.preview
    return study.choosing.by_rows(upcoming) if upcoming else None


def degree_offer(study: OpenStudy) -> Offer:
    if (found := degrees_on_show(study)) is None:
        return _blocked(study) or setback(study, study.choosing.degrees) or Offer(_WAITING)
    if found.simplest == found.dataset.selection.degree:
        return Offer(found.sentence())
    return Offer(
        found.sentence(),
        say("Use degree {degree}", degree=found.simplest),
        say("The lowest degree whose error is within one standard error of the least."),
        partial(use_degree, study, found.simplest),
    )


def learning_offer(study: OpenStudy) -> Offer:
    if found := learning_on_show(study):
        return Offer(found.sentence())
    return _blocked(study) or setback(study, study.choosing.learning) or Offer(_WAITING)


def use_degree(study: OpenStudy, degree: int) -> None:
    study.typos.pop("degree", None)
    reshape(study, lambda selection: selection.changed(degree=degree))


def _blocked(study: OpenStudy) -> Offer | None:
    obstacle = study.preparation.obstacle
    return Offer(obstacle) if obstacle else None
