"""Least squares by eye."""

from typing import ClassVar

from explorer.messages import Message, say
from explorer.study.data.samples import HOUSES
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import Feedback, Lesson, Work, needs_a_line, one_feature, rounded
from explorer.study.run import Run
from explorer.tables.table import Table

_NEAR = 1.1  # times J*
_STEADIEST_HAND = 0.002  # of a flat line's J: no hand places a line on an exact fit


class ByHand(Lesson):
    title = say("Fit the line by hand")
    sample, sample_features = HOUSES, ("area",)
    view: ClassVar = {"squares": True}
    hides_exact_fit = True
    question = say(
        "Each point has an error: its distance above or below the line. "
        "Which line has the lowest J?"
    )
    options = (
        say("The one through the most points"),
        say("The one through the two end points"),
        say("The one with the least squared errors"),
    )

    def on_table(self, table: Table, selection: Selection) -> Selection:
        return one_feature(table, selection)

    def objection(self, given: Run) -> Message | None:
        return needs_a_line(given)

    def answer(self, given: Run) -> int:
        return 2

    def goal(self, given: Run) -> Message:
        return say(
            "Drag the line by its two handles, until J is {goal} or less. Watch the point on the "
            "surface follow.",
            goal=_goal(given),
        )

    def check(self, work: Work) -> Feedback:
        given, now = work.given.dataset, work.dataset
        if now and (now.table, now.selection) != (given.table, given.selection):
            return Feedback(say("The points or the columns have changed. Undo that to go on."))
        if work.best_by_hand is None:
            return Feedback(say("You have not moved the line yet."))
        text = say(
            "Your best J is {cost}, against J* = {lowest}.",
            cost=work.best_by_hand,
            lowest=work.given.bowl.lowest_cost,
        )
        return Feedback(text, met=work.best_by_hand <= _goal(work.given))

    def why(self, work: Work) -> Message:
        return say(
            "J is half the mean of the {rows} squared errors, so an error twice as large counts "
            "four times. Every line is one point of the surface. You felt your way downhill; "
            "descent reads the way from the gradient.",
            rows=work.given.dataset.train.count,
        )


def _goal(given: Run) -> float:
    flat = given.bowl.yardstick**2 / 2
    return rounded(_NEAR * given.bowl.lowest_cost + _STEADIEST_HAND * flat)
