"""The Coefficients page: the model's scores, and advice on how it is validated."""

from dataclasses import replace
from functools import partial

from explorer.messages import _, format_number, say, shortened
from explorer.messages.numbers import UNDEFINED
from explorer.model.inference.diagnosis import Diagnosis
from explorer.model.settings import AUTO
from explorer.model.validation.scheme import LEAVE_ONE_OUT
from explorer.session.core.jobs import Task
from explorer.session.pages.advice import Advice, setback, strays_advice, validate
from explorer.session.study import OpenStudy
from explorer.study.explain.coefficients import TextTable
from explorer.study.explain.metrics import CrossValidation, cross_validate, quick_metrics
from explorer.study.explain.remedies import Fix
from explorer.study.explain.statistics import diagnosis_of
from explorer.study.run import Moment, Run
from explorer.study.selection.bias_variance import overfits
from explorer.study.selection.lambda_path import suited
from explorer.study.selection.scores import scores_grid
from explorer.study.selection.time_series import clock_of

MOST_ROWS_UNASKED = 1_000_000
_VALIDATION: Task[CrossValidation] = Task(say("Validating"))
_DIAGNOSIS: Task[Diagnosis | None] = Task()


def diagnosis_on_show(study: OpenStudy) -> Diagnosis | None:
    if study.drawn is None:
        return None
    dataset = study.drawn.run.dataset
    return study.derived(_DIAGNOSIS).want(dataset, partial(diagnosis_of, dataset))


def penalized(study: OpenStudy) -> bool:
    return bool(study.drawn and study.drawn.run.bowl.penalty)


def validated_on_show(study: OpenStudy) -> CrossValidation | None:
    if study.drawn is None or _waits_to_be_asked(study, study.drawn.run):
        return None
    return validate(study, _VALIDATION, cross_validate, study.drawn.run)


def scores_on_show(study: OpenStudy, moment: Moment) -> TextTable:
    found, run = validated_on_show(study), moment.run
    metrics = replace(quick_metrics(moment), cv=found.scores if found else None)
    blank = "…" if study.derived(_VALIDATION).pending else UNDEFINED
    grid = scores_grid(metrics, run.dataset, run.settings, blank)
    if study.moment:
        return grid
    (_name, *untrained), *rest = grid.rows
    return replace(grid, rows=((_("starting θ"), *untrained), *rest))


def validation_advice(study: OpenStudy) -> Advice | None:
    """Why there is no validated error, why it would flatter the model, or what it warns of."""
    if study.drawn is None:
        return None
    run = study.drawn.run
    if _waits_to_be_asked(study, run):
        why = say("Above {rows} rows, validation waits to be asked.", rows=MOST_ROWS_UNASKED)
        return Advice(why, say("Validate"), None, partial(study.look, validates_any_size=True))
    found = validated_on_show(study)
    advice = setback(study, _VALIDATION) or _forward_advice(study, run)
    if advice or found is None:
        return advice
    return _penalty_advice(study, run, found) or strays_advice(study, run, run.bowl.lam)


def _waits_to_be_asked(study: OpenStudy, run: Run) -> bool:
    asked = study.view.validates_any_size or run.settings.validates
    return run.dataset.train.count > MOST_ROWS_UNASKED and not asked


def _penalty_advice(study: OpenStudy, run: Run, found: CrossValidation) -> Advice | None:
    if run.bowl.penalty or not overfits(run.dataset, found.fitted.rmse):
        return None
    label = say("Try lasso")

    def try_lasso() -> None:
        settings = suited(run.settings.changed(penalty="lasso", lam=AUTO))
        study.playback.apply(run, Fix(label, settings))
        study.look(page="penalty")

    why = say(
        "Overfitted: the exact answer's RMSE is {training} in training, but {validated} validated.",
        training=format_number(run.dataset.exact.rmse, 3),
        validated=format_number(found.fitted.rmse, 3),
    )
    tip = say("Train it with lasso, z-score and Nesterov, and see what λ does.")
    return Advice(why, label, tip, try_lasso)


def _forward_advice(study: OpenStudy, run: Run) -> Advice | None:
    clock, leaves_one_out = clock_of(run.dataset.table), run.settings.folds == LEAVE_ONE_OUT
    if clock is None or (run.dataset.problem.forward and not leaves_one_out):
        return None
    settings = replace(run.settings, folds=None) if leaves_one_out else run.settings
    label = say("Validate forward in time")
    fix = Fix(label, settings, selection=replace(run.dataset.selection, split="last"))
    return Advice(
        say(
            "The rows are in order of “{name}”, and these folds predict the past from the future.",
            name=shortened(clock.name, 24),
        ),
        label,
        say("Predict each fold from the rows before it. Any hold-out becomes the last rows."),
        partial(study.playback.apply, run, fix),
    )
