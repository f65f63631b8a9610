"""One point can turn the whole line."""

from typing import ClassVar

import numpy as np

from explorer.messages import Message, say
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import STACKLOSS
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import Feedback, Lesson, Work, needs_a_line, one_feature, rounded
from explorer.study.run import Run
from explorer.tables.table import Table

_MOST_ROWS = 2_000  # past this, a plot shows only some of the points
_REACH = 0.5  # of what the best drag within the plot can do


class Outlier(Lesson):
    title = say("Let one outlier pull the line")
    sample, sample_features = STACKLOSS, ("AIRFLOW",)
    view: ClassVar = {"editing_points": True}
    question = say("One point is moved far up or down. Where does it turn the best line most?")
    options = say("Near the mean of x"), say("Far from the mean of x"), say("The same anywhere")

    def on_table(self, table: Table, selection: Selection) -> Selection:
        return one_feature(table, selection)

    def objection(self, given: Run) -> Message | None:
        if given.dataset.train.count > _MOST_ROWS:
            return say("This lesson needs {few} to {many} rows.", few=2, many=_MOST_ROWS)
        return needs_a_line(given)

    def answer(self, given: Run) -> int:
        return 1

    def goal(self, given: Run) -> Message:
        return say(
            "The exact fit has a slope of {slope}. Drag just one point, until that has changed "
            "by {change} or more.",
            slope=rounded(_slope(given.dataset), 4),
            change=_change(given.dataset),
        )

    def check(self, work: Work) -> Feedback:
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
        text = say(
            "One point changed the slope by {change}, to {slope}.",
            change=rounded(change),
            slope=rounded(_slope(now), 4),
        )
        return Feedback(text, met=abs(change) >= _change(given))

    def why(self, work: Work) -> Message:
        return say(
            "Errors are squared, so one far point can outweigh the other {others}. The line "
            "pivots at the mean of x, here {mean}, like a lever: the farther from there a point "
            "lies, the more it turns the line.",
            others=work.given.dataset.train.count - 1,
            mean=rounded(float(work.given.dataset.train.compressed.mean[0]), 4),
        )


def _slope(dataset: Dataset) -> float:
    return float(dataset.exact.coefficients[0])


def _points(dataset: Dataset) -> dict[int, tuple[float, float]]:
    """By their lines in the file."""
    part = dataset.train
    places = zip(part.sample_X[:, 0].tolist(), part.sample_y.tolist(), strict=True)
    return dict(zip(dataset.table.lines[part.sample_rows].tolist(), places, strict=True))


def _change(dataset: Dataset) -> float:
    """Moving a point up by d adds d (x − x̄) / Σ(x − x̄)² to the slope."""
    x, y = dataset.train.sample_X[:, 0], dataset.train.sample_y
    arm, room = np.abs(x - x.mean()), np.maximum(y - y.min(), y.max() - y)
    return rounded(_REACH * float((arm * room).max() / (arm @ arm)), 2)
