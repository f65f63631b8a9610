"""A curve that fits the training rows better, and new rows worse."""

from dataclasses import replace
from typing import ClassVar

from explorer.messages import Message, say
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.samples import ENGEL
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import (
    Choices,
    Feedback,
    Lesson,
    Work,
    epochs_needed,
    needs_a_line,
    one_feature,
    rounded,
)
from explorer.study.lessons.few_rows import few_rows
from explorer.study.run import Run
from explorer.tables.table import Table

_FEW = 9  # rows to train on
_SEED = 23  # the sample's nine rows that a cubic bends to
_WORSE = 2  # times the line's hold-out J
_DEGREES = range(2, 5)
_MOST_EPOCHS = 50_000


class Overfitting(Lesson):
    title = say("Overfit, and catch it")
    sample = ENGEL
    settings = Settings("zscore", momentum="auto")
    view: ClassVar = {"third": "paths", "more": True}
    question = say(
        "Only a few rows are trained on, and the rest are held out. What will a curve of high "
        "degree do, compared with the straight line?"
    )
    options = (
        say("Fit both sets of rows better"),
        say("Fit only the training rows better"),
        say("Fit both sets of rows worse"),
    )

    def on_sample(self) -> Selection:
        return replace(ENGEL.selection, holdout=0.96, seed=_SEED)

    def on_table(self, table: Table, selection: Selection) -> Selection:
        line = one_feature(table, selection)
        return few_rows(table, line, self.settings, _FEW, _overfitting_degree)

    def objection(self, given: Run) -> Message | None:
        if given.holdout_cost is None:
            return say("This lesson needs at least {rows} rows.", rows=2 * _FEW)
        if reason := needs_a_line(given):
            return reason
        if _overfitting_degree(given) is None:
            return say("No low degree overfits these rows. Try another feature.")
        return None

    def answer(self, given: Run) -> int:
        return 1

    def goal(self, given: Run) -> Message:
        train, held = _exact_costs(given)
        return say(
            "The best line has J = {train} on the {rows} training rows, and {held} on the rest. "
            "Raise the Degree and train, until the first is lower and the second has doubled.",
            train=rounded(train, 4),
            rows=given.dataset.train.count,
            held=rounded(held, 4),
        )

    def check(self, work: Work) -> Feedback:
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

    def why(self, work: Work) -> Message:
        return say(
            "Each power adds a θ, so the lowest training J can only fall. With just {rows} rows "
            "the curve learns their noise, which the others do not share. Only held-out rows can "
            "tell. Click each run to compare.",
            rows=work.given.dataset.train.count,
        )

    def demonstration(self, given: Run) -> list[Choices]:
        degrees = 1, _overfitting_degree(given) or _DEGREES[-1]
        return [(replace(given.dataset.selection, degree=d), given.settings) for d in degrees]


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
    for degree in _DEGREES:
        curve = prepare(line.dataset.table, replace(line.dataset.selection, degree=degree))
        if epochs_needed(curve, line.settings) > _MOST_EPOCHS:
            break
        if _overfits(_exact_costs(Run(curve, line.settings)), line):
            return degree
    return None
