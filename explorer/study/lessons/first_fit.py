"""One run, from a bad line to the best."""

from explorer.messages import Message, say
from explorer.study.data.samples import HOUSES
from explorer.study.lessons.base import Feedback, Lesson, Work, converged, still_off
from explorer.study.run import Moment, Run


class FirstFit(Lesson):
    title = say("A first fit")
    sample, sample_features = HOUSES, ("area",)
    question = say(
        "The model starts far from the points, and each epoch moves θ downhill on the surface. "
        "When will J fall the most?"
    )
    options = say("In the first epoch"), say("Evenly, all the way"), say("In the last epoch")

    def answer(self, given: Run) -> int:
        return 0

    def goal(self, given: Run) -> Message:
        return say(
            "Press Step a few times, and watch the fit move. Then press Resume, and let it "
            "converge to the lowest J there is, J* = {lowest}.",
            lowest=given.bowl.lowest_cost,
        )

    def check(self, work: Work) -> Feedback:
        if not (runs := work.on_given_rows):
            return work.waiting()
        if arrived := converged(runs):
            return Feedback(
                say(
                    "J fell from {first} to {last}, and was {second} after one epoch.",
                    first=arrived[-1].plan.start.cost,
                    second=Moment(arrived[-1], 1).cost,
                    last=arrived[-1].end().cost,
                ),
                met=True,
            )
        return still_off(runs[-1])

    def why(self, work: Work) -> Message:
        return say(
            "A step is α times the slope of the surface, which is steep far from the bottom and "
            "flat near it. So the steps shrink by themselves. Drag the timeline back to epoch 0, "
            "and choose Steps in place of Surface to follow one update."
        )
