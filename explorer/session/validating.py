"""The validated error of the model on show, and the better ways to validate it."""

from dataclasses import replace
from functools import partial
from typing import Any

from explorer.messages import say, shortened
from explorer.messages.numbers import UNDEFINED
from explorer.model.settings import AUTO
from explorer.model.validation.scheme import LEAVE_ONE_OUT
from explorer.session.check_page import Offer
from explorer.session.derived import Derived
from explorer.session.study import OpenStudy
from explorer.study.choosing.scores import scores_grid
from explorer.study.choosing.strengths import suited
from explorer.study.choosing.time_series import clock_of
from explorer.study.choosing.trade_off import overfits
from explorer.study.explain.coefficients import TextTable
from explorer.study.explain.metrics import quick_metrics
from explorer.study.explain.remedies import Fix
from explorer.study.explain.validated import CrossValidation
from explorer.study.run import Moment, Run

MOST_ROWS_UNASKED = 1_000_000


def validated_on_show(study: OpenStudy) -> CrossValidation | None:
    run = study.drawn and study.drawn.run
    return study.choosing.validated(run) if run and not _waits_to_be_asked(study, run) else None


def scores_on_show(study: OpenStudy, moment: Moment) -> TextTable:
    found, run = validated_on_show(study), moment.run
    metrics = replace(quick_metrics(moment), cv=found.scores if found else None)
    blank = "…" if study.choosing.validation.pending else UNDEFINED
    return scores_grid(metrics, run.dataset, run.settings, blank)


def validation_offer(study: OpenStudy) -> Offer | None:
    """Why there is no validated error, why it would flatter the model, or what it warns of."""
    if study.drawn is None:
        return None
    run = study.drawn.run
    if _waits_to_be_asked(study, run):
        why = say("Above {rows} rows, validation waits to be asked.", rows=MOST_ROWS_UNASKED)
        return Offer(why, say("Validate"), None, partial(study.look, validates_any_size=True))
    found = validated_on_show(study)
    offer = setback(study, study.choosing.validation) or _forward_offer(study, run)
    return offer or (_penalty_offer(study, run, found) if found else None)


def setback(study: OpenStudy, part: Derived[Any]) -> Offer | None:
    """Why what was asked of a worker is not coming."""

    def retry() -> None:
        study.choosing.resume()
        study.touch()

    if part.cancelled:
        return Offer(say("Validation was cancelled."), say("Validate"), None, retry)
    return Offer(part.refusal) if part.refusal else None


def _waits_to_be_asked(study: OpenStudy, run: Run) -> bool:
    asked = study.view.validates_any_size or run.settings.validates
    return run.dataset.train.count > MOST_ROWS_UNASKED and not asked


def _penalty_offer(study: OpenStudy, run: Run, found: CrossValidation) -> Offer | None:
    if run.bowl.penalty or not overfits(run.dataset, found.fitted.rmse):
        return None

    def try_lasso() -> None:
        settings = suited(run.settings.changed(penalty="lasso", lam=AUTO))
        study.playback.train([(run.dataset.selection, settings)])
        study.look(page="penalty")

    why = say("This model does much worse on rows that it has not seen: it is overfitted.")
    tip = say("Train it with lasso, z-score and Nesterov, and see what λ does.")
    return Offer(why, say("Try lasso"), tip, try_lasso)


def _forward_offer(study: OpenStudy, run: Run) -> Offer | None:
    clock, leaves_one_out = clock_of(run.dataset.table), run.settings.folds == LEAVE_ONE_OUT
    if clock is None or (run.dataset.problem.forward and not leaves_one_out):
        return None
    settings = replace(run.settings, folds=None) if leaves_one_out else run.settings
    label = say("Validate forward in time")
    fix = Fix(label, settings, selection=replace(run.dataset.selection, split="last"))
    return Offer(
        say(
            "The rows are in order of “{name}”, and these folds predict the past from the future.",
            name=shortened(clock.name, 24),
        ),
        label,
        say("Predict each fold from the rows before it. Any hold-out becomes the last rows."),
        partial(study.playback.apply, run, fix),
    )
