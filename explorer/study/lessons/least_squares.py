"""Lessons on squared errors: fitting a line by hand, and the pull of an outlier."""

from typing import ClassVar

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, say
from explorer.study.data.changes import with_cells
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import HOUSES, STACKLOSS
from explorer.study.data.selection import Selection
from explorer.study.handout import Answer
from explorer.study.lessons.base import (
    Feedback,
    Figures,
    Lesson,
    StudentWork,
    needs_a_line,
    one_feature,
    rounded,
    same_data,
)
from explorer.study.run import Run
from explorer.tables.table import Table

_NEAR = 1.1  # times J*
_STEADIEST_HAND = 0.002  # of a flat line's J: no hand places a line on an exact fit
_MOST_ROWS = 2_000  # past this, a plot shows only some of the points
_REACH = 0.5  # of what the best drag within the plot can do


class LineLesson(Lesson):
    """A lesson on a straight line, through the points of one numeric feature."""

    def on_table(self, table: Table, selection: Selection) -> Selection:
        return one_feature(table, selection)

    def objection(self, given: Run) -> Message | None:
        return needs_a_line(given)


class ByHand(LineLesson):
    title = say("Fit the line by hand")
    sample, selection = HOUSES, HOUSES.using("area")
    view: ClassVar = {"squares": True}
    hides = Answer.EXACT
    question = say(
        "A line is two numbers, called θ: its height and its slope. Its cost J says how badly it "
        "misses the points above and below it. Which line has the lowest J?"
    )
    options = (
        say("The one through the most points"),
        say("The one through the two end points"),
        say("The one with the least squared errors"),
    )
    right = 2
    goal = say(
        "Drag the line by its two handles, until J is {goal} or less. The surface maps J for every "
        "θ: watch your point on it follow."
    )
    why = say(
        "J is half the mean of the {rows} squared errors, so an error twice as large counts four "
        "times. Every line is one point of the surface. You felt your way downhill; descent reads "
        "the way from the gradient."
    )

    def figures(self, given: Run) -> Figures:
        return {"goal": _goal(given), "rows": given.dataset.train.count}

    def check(self, work: StudentWork) -> Feedback:
        if work.dataset and not same_data(work.dataset, work.given.dataset):
            return Feedback(say("The points or the columns have changed. Undo that to go on."))
        if work.best_by_hand is None:
            return Feedback(say("You have not moved the line yet."))
        costs = {"cost": work.best_by_hand, "lowest": work.given.bowl.lowest_cost}
        text = say("Your best J is {cost}, against J* = {lowest}.", **costs)
        return Feedback(text, met=work.best_by_hand <= _goal(work.given))


def _goal(given: Run) -> float:
    flat = given.bowl.yardstick**2 / 2
    return rounded(_NEAR * given.bowl.lowest_cost + _STEADIEST_HAND * flat)


class Outlier(LineLesson):
    title = say("Let one outlier pull the line")
    sample, selection = STACKLOSS, STACKLOSS.using("AIRFLOW")
    view: ClassVar = {"editing_points": True}
    question = say("One point is moved far up or down. Where does it turn the best line most?")
    options = say("Near the mean of x"), say("Far from the mean of x"), say("The same anywhere")
    right = 1
    goal = say(
        "The exact fit has a slope of {slope}. Drag just one point, until that has changed by "
        "{change} or more."
    )
    why = say(
        "Errors are squared, so one far point can outweigh the other {others}. The line pivots at "
        "the mean of x, here {mean}, like a lever: the farther from there a point lies, the more "
        "it turns the line."
    )

    def objection(self, given: Run) -> Message | None:
        if given.dataset.train.count > _MOST_ROWS:
            return say("This lesson needs {few} to {many} rows.", few=2, many=_MOST_ROWS)
        return needs_a_line(given)

    def figures(self, given: Run) -> Figures:
        train = given.dataset.train
        return {
            "slope": rounded(_slope(given.dataset), 4),
            "change": _change(given.dataset),
            "others": train.count - 1,
            "mean": rounded(float(train.compressed.mean[0]), 4),
        }

    def check(self, work: StudentWork) -> Feedback:
        given, now = work.given.dataset, work.dataset
        if now is None or (now.selection, len(now.terms)) != (given.selection, 1):
            return Feedback(say("The columns have changed. Undo that to go on."))
        before, after = _points(given), _points(now)
        moved = sum(before.get(row) != after.get(row) for row in before.keys() | after.keys())
        if not moved:
            return Feedback(say("You have not moved a point yet."))
        if moved > 1:
            return Feedback(say("{count} points have changed. Undo all but one.", count=moved))
        change = _slope(now) - _slope(given)
        words = {"change": rounded(change), "slope": rounded(_slope(now), 4)}
        text = say("One point changed the slope by {change}, to {slope}.", **words)
        return Feedback(text, met=abs(change) >= _change(given))

    def demonstrated_table(self, given: Run) -> Table:
        dataset, sample = given.dataset, given.dataset.train.sample
        at, y = _pulls(dataset).argmax(), sample.y
        far = y.min() if y[at] - y.min() > y.max() - y[at] else y.max()
        return with_cells(dataset.table, int(sample.rows[at]), {dataset.selection.target: far})


def _slope(dataset: Dataset) -> float:
    return float(dataset.problem.fit.coefficients[0])


def _points(dataset: Dataset) -> dict[int, tuple[float, float]]:
    """The training points, by their lines in the file."""
    part = dataset.train
    places = zip(part.sample.X[:, 0].tolist(), part.sample.y.tolist(), strict=True)
    return dict(zip(dataset.table.lines[part.sample.rows].tolist(), places, strict=True))


def _pulls(dataset: Dataset) -> Floats:
    """How far each point can turn the line. Moving one up by d adds d (x − x̄) / Σ(x − x̄)²."""
    x, y = dataset.train.sample.X[:, 0], dataset.train.sample.y
    arm, room = np.abs(x - x.mean()), np.maximum(y - y.min(), y.max() - y)
    pulls: Floats = arm * room / (arm @ arm)
    return pulls


def _change(dataset: Dataset) -> float:
    return rounded(_REACH * float(_pulls(dataset).max()), 2)
