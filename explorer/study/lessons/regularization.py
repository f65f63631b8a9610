"""Lessons on overfitting and penalties: a hold-out catches it, ridge cures it, lasso selects."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, joined, say
from explorer.model.record import Outcome
from explorer.model.settings import AUTO, Settings
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.samples import PENGUINS, STACKLOSS
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import (
    Choices,
    Feedback,
    Figures,
    Lesson,
    by_strength,
    converged,
    needs_a_line,
    one_feature,
    rounded,
    still_off,
    varied,
)
from explorer.study.run import Run
from explorer.tables.table import Table

_PENALTY_PAGE = {"workspace": "model", "page": "penalty"}
# Their seeds draw penguins that span the feature's range, and that a curve bends wildly to.
_FLIPPERS = replace(PENGUINS.using("flipper_length_mm"), holdout=0.965, seed=320)
_BILLS = replace(PENGUINS.using("bill_length_mm"), holdout=0.965, seed=106)
_ROWS, _DEGREE = 12, 6  # rows to train on, and the degree that bends to them
_WORSE = 2  # times the line's hold-out J
_FLAT = 1e9  # a λ that leaves only the mean
_SLACK = 1.1  # over the held-out error at the automatic λ
_CLEARLY = 1.05
_DRAWS = 16
_ROWS_DRAWN = 4_000_000  # in all, as each draw is a pass over the table
_LASSO, _RIDGE = "lasso", "ridge"
_FEWEST_STEPS = 3  # of the λ slider, at which just one θ is 0


class Overfitting(Lesson):
    title = say("Overfit, and catch it")
    sample, selection = PENGUINS, _FLIPPERS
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
    goal = say(
        "The best line has J = {train} on the {rows} training rows, and {held} on the rest. Raise "
        "the Degree and train, until the first is lower and the second has doubled."
    )
    why = say(
        "Each power adds a θ, so the lowest training J can only fall. With just {rows} rows the "
        "curve learns their noise, which the others do not share. Only held-out rows can tell. "
        "Click each run to compare."
    )

    def on_table(self, table: Table, selection: Selection) -> Selection:
        return _few_rows(table, one_feature(table, selection), self.settings, _overfitting_degree)

    def objection(self, given: Run) -> Message | None:
        if reason := _needs_a_holdout(given):
            return reason
        if _overfitting_degree(given) is None:
            return say("No low degree overfits these rows. Try another feature.")
        return None

    def figures(self, given: Run) -> Figures:
        train, held = (rounded(cost, 4) for cost in _exact_costs(given))
        return {"train": train, "held": held, "rows": given.dataset.train.count}

    def counts(self, run: Run, given: Run) -> bool:
        own, line = run.dataset, given.dataset
        same_split = own.table is line.table and own.rows_key == line.rows_key
        return same_split and run.outcome is not Outcome.DIVERGED

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        caught = [run for run in runs if _overfits(_last_costs(run), given)]
        run = (caught or runs)[-1]
        train, held = (rounded(cost, 4) for cost in _last_costs(run))
        words = {"degree": run.dataset.selection.degree, "train": train, "held": held}
        text = say("Degree {degree}: J = {train} in training, and {held} held out.", **words)
        return Feedback(text, met=bool(caught))

    def demonstration(self, given: Run) -> list[Choices]:
        degrees = 1, _overfitting_degree(given) or _DEGREE
        return [(replace(given.dataset.selection, degree=d), given.settings) for d in degrees]


def _needs_a_holdout(given: Run) -> Message | None:
    if given.holdout_cost is None:
        return say("This lesson needs at least {rows} rows.", rows=2 * _ROWS)
    return needs_a_line(given)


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
    sample, selection = PENGUINS, replace(_BILLS, degree=_DEGREE)
    settings = Settings("zscore", penalty="ridge", lam=1e-9)
    view: ClassVar = _PENALTY_PAGE | {"enlarged": "exact fit"}
    view_to_try: ClassVar = {"enlarged": None}
    question = say(
        "This curve bends to the noise in its few training rows. Ridge makes large θ costly, by "
        "a strength λ. As λ grows, what will the error on new rows do?"
    )
    options = say("Keep falling"), say("Fall, then rise"), say("Keep rising")
    right = 1
    goal = say(
        "The {score} is {train} on the {rows} training rows, but {held} on the rest. Slide λ to "
        "the bottom of the validation curve, and train."
    )
    why = say(
        "Sharp bends need huge θ that cancel, so ridge removes them first. Held out, the {score} "
        "falls from {weak} to {best}. Too large a λ flattens the trend too, and it is back at "
        "{flat}."
    )
    variations: ClassVar = [{}, {"lam": AUTO}]

    def on_table(self, table: Table, selection: Selection) -> Selection:
        curve = replace(one_feature(table, selection), degree=_DEGREE)
        return _few_rows(table, curve, self.settings, _is_curable)

    def objection(self, given: Run) -> Message | None:
        if reason := _needs_a_holdout(given):
            return reason
        if not _is_curable(given):
            return say("Ridge would gain little on these rows. Try another feature.")
        return None

    def figures(self, given: Run) -> Figures:
        score, rows = given.dataset.design.loss.judge.title, given.dataset.train.count
        errors = *_errors(given, given.optimum), *_held_out(given)
        named = dict(zip(("train", "held", "weak", "best", "flat"), errors, strict=True))
        return {"score": score, "rows": rows, **named}

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        best = Run(given.dataset, given.settings.changed(lam=AUTO))
        bar = rounded(_SLACK * _errors(best, best.optimum)[1])
        cured = [run for run in converged(runs) if _errors(run, run.end().theta)[1] < bar]
        if not converged([run := (cured or runs)[-1]]):
            return still_off(run)
        train, held = _errors(run, run.end().theta)
        score = run.dataset.design.loss.judge.title
        words = {"lam": rounded(run.bowl.lam), "score": score, "train": train, "held": held}
        text = say("λ = {lam}: {score} {train} in training, and {held} held out.", **words)
        return Feedback(text, met=bool(cured))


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


class LassoZeros(Lesson):
    title = say("Why lasso makes zeros")
    sample, selection = STACKLOSS, STACKLOSS.using("AIRFLOW", "ACIDCONC")
    settings = Settings("zscore", optimizer="nesterov")
    fixed = ("scaling",)
    view: ClassVar = _PENALTY_PAGE | {"lambda_paths": True}
    view_to_try: ClassVar = {"enlarged": "constraint"}
    question = say(
        "Lasso's penalty is Σ|θ|, and a large enough λ makes the weaker feature's θ exactly 0. "
        "Ridge's is ½ Σθ². When will it do the same?"
    )
    options = say("Sooner"), say("Later"), say("Never")
    right = 2
    goal = say(
        "Slide λ until one θ is 0 and the other is not, and train. Then choose ridge, slide λ "
        "until Σ|θ| is as small, and train."
    )
    why = say(
        "Ridge pulls on θ by λθ, which fades as θ nears 0. Lasso pulls by λ all the way, and holds "
        "θ at 0 once the errors pull by less. On the surface, an ellipse meets a diamond at a "
        "corner, but a circle has none."
    )

    def on_table(self, table: Table, selection: Selection) -> Selection:
        """The strongest feature and the weakest: the surface then shows every penalized θ."""
        ranked = by_strength(table, selection)
        return Selection(selection.target, ranked[:1] + ranked[1:][-1:])

    def settings_for(self, dataset: Dataset) -> Settings:
        """A λ at which both θ are well away from 0."""
        both = _lams_with_zeros(dataset, 0)
        return replace(self.settings, penalty=_LASSO, lam=rounded(both.max(initial=0.0) / 10, 1))

    def objection(self, given: Run) -> Message | None:
        dataset = given.dataset
        if len(dataset.terms) != 2 or dataset.design.levels or dataset.problem.fit.rank < 2:
            return say("This lesson needs two different features that are numbers.")
        if not given.bowl.penalty or len(_lams_with_zeros(dataset, 1)) < _FEWEST_STEPS:
            return say("This lesson needs one weaker feature and one stronger. Choose another two.")
        return super().objection(given)

    def counts(self, run: Run, given: Run) -> bool:
        return bool(run.bowl.penalty) and super().counts(run, given)

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        lasso, ridge = (
            [run for run in converged(runs) if run.settings.penalty == name]
            for name in (_LASSO, _RIDGE)
        )
        room = max((_size(run) for run in lasso if _zeros(run) == 1), default=0.0)
        if shrunk := [run for run in ridge if _size(run) <= room]:
            return Feedback(_result(shrunk[-1]), met=True)
        if not converged([last := runs[-1]]):
            return still_off(last)
        hint = say("Now get Σ|θ| under {size} with ridge.", size=rounded(room))
        return Feedback(joined(_result(last), hint if room else say("Lasso must make just one 0.")))

    def demonstration(self, given: Run) -> list[Choices]:
        lams = _lams_with_zeros(given.dataset, 1)
        lam, scaling = float(lams[len(lams) // 2]), given.settings.scaling
        lasso, ridge = (given.dataset.problem.path(scaling, name) for name in (_LASSO, _RIDGE))
        room = np.abs(lasso.slopes(np.array([lam]))).sum()
        enough = ridge.grid[np.abs(ridge.slopes(ridge.grid)).sum(axis=1) < 0.99 * room]
        return varied(given, {"lam": lam}, {"penalty": _RIDGE, "lam": float(enough.min())})


def _lams_with_zeros(dataset: Dataset, count: int) -> Floats:
    path = dataset.problem.path(LassoZeros.settings.scaling, _LASSO)
    lams: Floats = path.grid[(path.slopes(path.grid) == 0).sum(axis=1) == count]
    return lams


def _size(run: Run) -> float:
    return float(np.abs(run.end().theta[1:]).sum())


def _zeros(run: Run) -> int:
    return int((run.end().theta[1:] == 0).sum())


def _result(run: Run) -> Message:
    first, second = map(rounded, run.end().theta[1:].tolist())
    words = {"penalty": run.describe_penalty(), "first": first, "second": second}
    return say("With {penalty}, θ₁ = {first} and θ₂ = {second}.", **words)
