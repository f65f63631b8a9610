"""The Effects page: the coefficients, the scores, and advice on validation."""

from dataclasses import replace
from functools import partial

from explorer.messages import _, language, say, shortened, shown_name
from explorer.model.inference.diagnosis import Diagnosis
from explorer.model.record import Outcome
from explorer.model.validation.scheme import LEAVE_ONE_OUT
from explorer.session.core.jobs import Task
from explorer.session.pages.advice import (
    Advice,
    better_advice,
    for_each_model,
    setback,
    strays_advice,
)
from explorer.session.study import OpenStudy
from explorer.study.data.split import sorted_by
from explorer.study.explain.coefficients import TextTable, theta_grid
from explorer.study.explain.metrics import (
    Metrics,
    Validated,
    metrics_from_cost,
    metrics_of,
    validate,
)
from explorer.study.explain.scores import about_unscored, scores_grid
from explorer.study.explain.statistics import Statistics, categories, diagnosis_of, statistics
from explorer.study.explain.verdict import Fix
from explorer.study.handout import Answer
from explorer.study.run import Moment, Need, Run
from explorer.study.selection.bias_variance import overfits
from explorer.study.selection.judge import penalized
from explorer.tables.table import fold

MOST_OPEN = 12
MOST_ROWS_UNASKED = 1_000_000
_QUICK_TERMS = 200

_VALIDATION: Task[Validated] = Task(say("Validating"))
_DIAGNOSIS: Task[Diagnosis | None] = Task()
_STATISTICS: Task[Statistics] = Task()
_SCORES: Task[Metrics] = Task()


def diagnosis_on_show(study: OpenStudy) -> Diagnosis | None:
    if study.drawn is None:
        return None
    dataset = study.drawn.run.dataset
    return study.derived(_DIAGNOSIS).want(dataset, partial(diagnosis_of, dataset))


def statistics_on_show(study: OpenStudy) -> Statistics | None:
    """The exact answer's errors and tests. For many terms, a worker finds them."""
    if study.drawn is None:
        return None
    run, known = study.drawn.run, study.derived(_STATISTICS)
    asked = run, diagnosis_on_show(study), not study.view.statistics
    work = partial(statistics, *asked, grouped=True)
    key = *asked, run.outcome, language()
    if key != known.key and len(run.dataset.terms) <= _QUICK_TERMS:
        known.put(key, work())
    return known.want(key, lambda progress: work())


def effects_on_show(study: OpenStudy) -> Statistics | None:
    """One table of the θ on show: each effect with its interval and test, and more on request."""
    if (moment := study.drawn) is None:
        return None
    unfolded = study.view.statistics
    found = statistics_on_show(study) or Statistics(TextTable((), ()), ())
    term, scaled, (_title, effect), exact, *relative = theta_grid(moment).columns.items()
    columns = dict([term, (_("effect"), effect), *relative])
    if study.hides(Answer.EXACT):
        return replace(found, grid=TextTable.of(columns | dict([scaled])))
    if unfolded or moment.outcome is not Outcome.CONVERGED:  # the intervals are not of this θ
        columns |= [exact]
    others = {title: cells for title, cells in found.grid.columns.items() if title != exact[0]}
    return replace(found, grid=TextTable.of(columns | others | dict([scaled] * unfolded)))


def folded(study: OpenStudy, grid: TextTable) -> tuple[TextTable, list[str | None]]:
    """The rows that are searched for, or else all, under a row for each category with its test.

    It also gives the category that each row opens or shuts. A long one starts shut.
    """
    if wanted := fold(study.view.term_filter):
        found = tuple(row for row in grid.rows if wanted in fold(row[0]))
        return replace(grid, rows=found), [None] * len(found)
    rows: list[tuple[float, tuple[str, ...], str | None]] = []
    hidden: set[int] = set()
    for each in categories(study.drawn.run) if study.drawn else ():
        shut = (len(each.places) > MOST_OPEN) != (each.name in study.view.refolded)
        hidden.update(each.places if shut else ())
        name, count = shown_name(each.name), len(each.places)
        title = say("{name}: {count} terms", name=name, count=count)
        cells = (each.p if heading == "p" else "" for heading in grid.header[2:])
        row = f"{'▸' if shut else '▾'} {title}", each.statistic, *cells
        rows.append((each.places[0] - 0.5, row, each.name))
    rows += [(at, row, None) for at, row in enumerate(grid.rows, -1) if at not in hidden]
    _places, kept, names = zip(*sorted(rows, key=lambda each: each[0]), strict=True)
    return replace(grid, rows=kept), [*names]


def validated_on_show(study: OpenStudy) -> Validated | None:
    if study.drawn is None or _waits_to_be_asked(study, study.drawn.run):
        return None
    return for_each_model(study, _VALIDATION, validate, study.drawn.run)


def metrics_on_show(study: OpenStudy) -> Metrics | None:
    """The scores from every row. Of a large table a worker finds them, once θ stands still."""
    moment = study.drawn
    if moment is None or not any(part.sampled for part in moment.run.dataset.parts):
        return None
    if study.playback.active:
        study.derived(_SCORES).forget()
        return None
    return study.derived(_SCORES).want(moment, partial(metrics_of, moment))


def scores_on_show(study: OpenStudy, moment: Moment) -> TextTable:
    """The scores of the θ on show. One that a sample would only estimate is left to come."""
    found, dataset = validated_on_show(study), moment.run.dataset
    if any(part.sampled for part in dataset.parts):
        metrics = metrics_on_show(study) or metrics_from_cost(moment)
    else:
        metrics = metrics_of(moment)
    coming: dict[str, float] | None = {} if study.derived(_VALIDATION).pending else None
    cv = found.scores_at(moment.run.settings.threshold) if found else coming
    target = dataset.selection.target
    grid = scores_grid(replace(metrics, cv=cv), dataset.design, target, moment.outcome, "…")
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
    advice = _penalty_advice(study, run, found) or strays_advice(study, run, run.bowl.lam)
    unscored = about_unscored(found.scores)
    return advice or (Advice(unscored) if unscored else None)


def _waits_to_be_asked(study: OpenStudy, run: Run) -> bool:
    asked = study.view.validates_any_size or run.settings.validates
    return run.dataset.train.count > MOST_ROWS_UNASKED and not asked


def _penalty_advice(study: OpenStudy, run: Run, found: Validated) -> Advice | None:
    if run.has(Need.SHRINKAGE) or not overfits(run.dataset, found):
        return None
    why = say("Overfitted: it does much worse on new rows. Lasso leaves out the weak terms.")
    return better_advice(study, run, penalized(run.settings, "lasso"), why, say("Use lasso"))


def _forward_advice(study: OpenStudy, run: Run) -> Advice | None:
    dependence, leaves_one_out = run.dataset.problem.dependence, run.settings.folds == LEAVE_ONE_OUT
    if dependence.named or (dependence.forward and not leaves_one_out):
        return None
    if (clock := study.cached(sorted_by, run.dataset.table.columns)) is None:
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
