"""Lessons on overfitting: catching it with a hold-out, and curing it with ridge."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from explorer.arrays import Floats
from explorer.messages import Message, say
from explorer.model.record import Outcome
from explorer.model.settings import AUTO, Settings
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.samples import PENGUINS
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import (
    PENALTY_PAGE,
    Choices,
    Feedback,
    Lesson,
    StudentWork,
    converged,
    needs_a_line,
    one_feature,
    rounded,
    still_off,
)
from explorer.study.run import Run
from explorer.tables.table import Table

_ROWS, _DEGREE = 12, 6  # rows to train on, and the degree that bends to them
_WORSE = 2  # times the line's hold-out J
_FLAT = 1e9  # a λ that leaves only the mean
_SLACK = 1.1  # over the held-out error at the automatic λ
_CLEARLY = 1.05
_DRAWS = 16
_ROWS_DRAWN = 4_000_000  # in all, as each draw is a pass over the table


class Overfitting(Lesson):
    title = say("Overfit, and catch it")
    sample = PENGUINS
    settings = Settings("zscore")  # automatic, so that any degree arrives soon
    view: ClassVar = {"third": "residuals", "more": True, "log_cost": True}
    question = say(
        "Only a few rows are trained on, and the rest are held out. What will a curve of high "
        "degree do, compared with the straight line?"
    )
    options = (
        say("Fit both sets of rows better"),
        say("Fit only the training rows better"),
        say("Fit both sets of rows worse"),
    )
    right = 1

    def on_sample(self) -> Selection:
        return _of_penguins("flipper_length_mm", 320)

    def on_table(self, table: Table, selection: Selection) -> Selection:
        line = one_feature(table, selection)
        return _few_rows(table, line, self.settings, _overfitting_degree)

    def objection(self, given: Run) -> Message | None:
        if reason := _needs_a_holdout(given):
            return reason
        if _overfitting_degree(given) is None:
            return say("No low degree overfits these rows. Try another feature.")
        return None

    def goal(self, given: Run) -> Message:
        train, held = _exact_costs(given)
        return say(
            "The best line has J = {train} on the {rows} training rows, and {held} on the rest. "
            "Raise the Degree and train, until the first is lower and the second has doubled.",
            train=rounded(train, 4),
            rows=given.dataset.train.count,
            held=rounded(held, 4),
        )

    def check(self, work: StudentWork) -> Feedback:
        line = work.given.dataset
        runs = [run for run in work.runs if _same_split(run.dataset, line)]
        runs = [run for run in runs if run.outcome is not Outcome.DIVERGED]
        if not runs:
            return work.waiting()
        caught = [run for run in runs if _overfits(_last_costs(run), work.given)]
        run = (caught or runs)[-1]
        train, held = _last_costs(run)
        text = say(
            "Degree {degree}: J = {train} in training, and {held} held out.",
            degree=run.dataset.selection.degree,
            train=rounded(train, 4),
            held=rounded(held, 4),
        )
        return Feedback(text, met=bool(caught))

    def why(self, work: StudentWork) -> Message:
        return say(
            "Each power adds a θ, so the lowest training J can only fall. With just {rows} rows "
            "the curve learns their noise, which the others do not share. Only held-out rows can "
            "tell. Click each run to compare.",
            rows=work.given.dataset.train.count,
        )

    def demonstration(self, given: Run) -> list[Choices]:
        degrees = 1, _overfitting_degree(given) or _DEGREE
        return [(replace(given.dataset.selection, degree=d), given.settings) for d in degrees]


def _of_penguins(feature: str, seed: int) -> Selection:
    """The seed draws rows that span the feature's range, and that a curve bends wildly to."""
    return replace(PENGUINS.using(feature), holdout=0.965, seed=seed)


def _needs_a_holdout(given: Run) -> Message | None:
    if given.holdout_cost is None:
        return say("This lesson needs at least {rows} rows.", rows=2 * _ROWS)
    return needs_a_line(given)


def _same_split(dataset: Dataset, line: Dataset) -> bool:
    return dataset.table is line.table and dataset.rows_key == line.rows_key


def _exact_costs(run: Run) -> tuple[float, float]:
    assert run.holdout_cost
    return run.bowl.lowest_cost, run.holdout_cost(run.optimum)


def _last_costs(run: Run) -> tuple[float, float]:
    assert run.holdout_cost
    return run.end().cost, run.holdout_cost(run.end().theta)


def _overfits(costs: tuple[float, float], line: Run) -> bool:
    train, held = _exact_costs(line)
    return costs[0] < train and costs[1] >= _WORSE * held


def _overfitting_degree(line: Run) -> int | None:
    for degree in range(_DEGREE, 1, -1):
        curve = prepare(line.dataset.table, replace(line.dataset.selection, degree=degree))
        if _overfits(_exact_costs(Run(curve, line.settings)), line):
            return degree
    return None


class CureByRidge(Lesson):
    title = say("Cure overfitting with ridge")
    sample = PENGUINS
    settings = Settings("zscore", penalty="ridge", lam=1e-9)
    view: ClassVar = PENALTY_PAGE | {"enlarged": "exact fit"}
    view_to_try: ClassVar = {"enlarged": None}
    question = say(
        "This curve bends to the noise in its few training rows. Ridge makes large θ costly, by "
        "a strength λ. As λ grows, what will the error on new rows do?"
    )
    options = say("Keep falling"), say("Fall, then rise"), say("Keep rising")
    right = 1
    variations: ClassVar = [{}, {"lam": AUTO}]

    def on_sample(self) -> Selection:
        return replace(_of_penguins("bill_length_mm", 106), degree=_DEGREE)

    def on_table(self, table: Table, selection: Selection) -> Selection:
        curve = replace(one_feature(table, selection), degree=_DEGREE)
        return _few_rows(table, curve, self.settings, _is_curable)

    def objection(self, given: Run) -> Message | None:
        if reason := _needs_a_holdout(given):
            return reason
        if not _is_curable(given):
            return say("Ridge would gain little on these rows. Try another feature.")
        return None

    def goal(self, given: Run) -> Message:
        train, held = _errors(given, given.optimum)
        return say(
            "The {score} is {train} on the {rows} training rows, but {held} on the rest. Slide λ "
            "to the bottom of the validation curve, and train.",
            score=given.dataset.design.loss.judge.title,
            train=train,
            rows=given.dataset.train.count,
            held=held,
        )

    def check(self, work: StudentWork) -> Feedback:
        if not (runs := work.on_given_bowl):
            return work.waiting()
        bar = _bar(work.given)
        cured = [run for run in converged(runs) if _errors(run, run.end().theta)[1] < bar]
        if not converged([run := (cured or runs)[-1]]):
            return still_off(run)
        train, held = _errors(run, run.end().theta)
        text = say(
            "λ = {lam}: {score} {train} in training, and {held} held out.",
            score=run.dataset.design.loss.judge.title,
            lam=rounded(run.bowl.lam),
            train=train,
            held=held,
        )
        return Feedback(text, met=bool(cured))

    def why(self, work: StudentWork) -> Message:
        weak, best, flat = _held_out(work.given)
        return say(
            "Sharp bends need huge θ that cancel, so ridge removes them first. Held out, the "
            "{score} falls from {weak} to {best}. Too large a λ flattens the trend too, and it is "
            "back at {flat}.",
            score=work.given.dataset.design.loss.judge.title,
            weak=weak,
            best=best,
            flat=flat,
        )


def _errors(run: Run, theta: Floats) -> tuple[float, float]:
    """The error on the training rows and on the others. The penalty is no part of either."""
    assert run.holdout_cost
    costs = run.dataset.problem.bowl(run.settings.scaling).cost(theta), run.holdout_cost(theta)
    train, held = (rounded(run.bowl.cost.loss.judged((2 * cost) ** 0.5)) for cost in costs)
    return train, held


def _held_out(given: Run) -> list[float]:
    """The held-out error at the given λ, the automatic one, and one that leaves a flat line."""
    runs = given, *(Run(given.dataset, given.settings.changed(lam=lam)) for lam in (AUTO, _FLAT))
    return [_errors(run, run.optimum)[1] for run in runs]


def _bar(given: Run) -> float:
    best = Run(given.dataset, given.settings.changed(lam=AUTO))
    return rounded(_SLACK * _errors(best, best.optimum)[1])


def _is_curable(given: Run) -> bool:
    weak, best, flat = _held_out(given)
    return 0 < _CLEARLY * _SLACK * best < min(weak, flat)


def _few_rows(
    table: Table, selection: Selection, settings: Settings, suits: Callable[[Run], object]
) -> Selection:
    """Hold out all but a few rows, by the first seed that suits. A short table keeps all."""
    rows = prepare(table, selection).train.count
    if rows < 2 * _ROWS:
        return selection
    for seed in range(min(_DRAWS, max(4, _ROWS_DRAWN // rows))):
        selection = replace(selection, holdout=1 - _ROWS / rows, seed=seed)
        given = Run(prepare(table, selection), replace(settings, seed=seed))
        if needs_a_line(given) or suits(given):
            break
    return selection
