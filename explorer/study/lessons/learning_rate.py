"""Lessons on the steps of a descent: a first fit, the stable limit, and stochastic steps."""

from dataclasses import replace
from typing import ClassVar

from explorer.messages import Message, say
from explorer.model.optimizers import PLAIN
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import HOUSES, PENGUINS
from explorer.study.handout import Answer
from explorer.study.lessons.base import (
    ZEROS,
    Choices,
    Feedback,
    Lesson,
    StudentWork,
    converged,
    rounded,
    still_off,
    varied,
)
from explorer.study.run import Moment, Run

_PERCENT = 5
_SHOWN = 1.1, 0.013, 0.8  # shares of the limit: too large, too small, and zigzagging
_BATCH, _STOCHASTIC = "batch", "sgd"
_ROWS = range(50, 50_001)  # fewer give it no lead; more take long to play


class FirstFit(Lesson):
    title = say("A first fit")
    sample, sample_features = HOUSES, ("area",)
    view: ClassVar = {"log_cost": False}  # all of the first fall
    question = say(
        "In each epoch, or pass over the rows, descent moves θ one step downhill. The learning "
        "rate α scales the step. When will J fall the most?"
    )
    options = say("In the first epoch"), say("Evenly, all the way"), say("In the last epoch")
    right = 0

    def goal(self, given: Run) -> Message:
        return say(
            "Press Step a few times, and watch the fit move. Then press Resume, and let it "
            "converge to the lowest J there is, J* = {lowest}.",
            lowest=given.bowl.lowest_cost,
        )

    def check(self, work: StudentWork) -> Feedback:
        if not (runs := work.on_given_rows):
            return work.waiting()
        if arrived := converged(runs):
            text = say(
                "J fell from {first} to {last}, and was {second} after one epoch.",
                first=arrived[-1].plan.start.cost,
                second=Moment(arrived[-1], 1).cost,
                last=arrived[-1].end().cost,
            )
            return Feedback(text, met=True)
        return still_off(runs[-1])

    def why(self, work: StudentWork) -> Message:
        return say(
            "A step is α times the slope of the surface, which is steep far from the bottom and "
            "flat near it. So the steps shrink by themselves. Drag the timeline back to epoch 0, "
            "and choose Steps in place of Surface to follow one update."
        )


class LargestAlpha(Lesson):
    title = say("Find the largest α that converges")
    sample, sample_features = HOUSES, ("area",)
    hides = Answer.LIMIT | Answer.ADVICE | Answer.FORECAST
    question = say("α is the size of each step. What happens as it grows and grows?")
    options = (
        say("It converges ever sooner"),
        say("Sooner at first, then it diverges"),
        say("It converges to a higher J"),
    )
    right = 1

    def goal(self, given: Run) -> Message:
        return say(
            "Change α and press Train, until one run converges and another, with an α at most "
            "{percent}% larger, diverges.",
            percent=_PERCENT,
        )

    def check(self, work: StudentWork) -> Feedback:
        runs = [run for run in work.on_given_bowl if _is_plain(run)]
        if not runs:
            return work.waiting()
        low = max((run.plan.rule.alpha for run in converged(runs)), default=None)
        high = min((r.plan.rule.alpha for r in runs if r.outcome is Outcome.DIVERGED), default=None)
        if low and high:
            text = say("α = {low} converges, and α = {high} diverges.", low=low, high=high)
            return Feedback(text, met=round(100 * (high / low - 1), 6) <= _PERCENT)
        if low:
            return Feedback(say("α = {alpha} converges. Try a larger one.", alpha=low))
        if high:
            return Feedback(say("α = {alpha} diverges. Try a smaller one.", alpha=high))
        return Feedback(say("That run ended too soon to tell. Give it more epochs."))

    def why(self, work: StudentWork) -> Message:
        steepest = work.given.bowl.steepest
        return say(
            "Across the valley the curvature is c = {steepest}, and each step multiplies the error "
            "there by 1 − αc. A small α crawls, and a larger one zigzags. Past 2 / c = {limit}, "
            "each step overshoots by more than the last.",
            steepest=rounded(steepest, 4),
            limit=rounded(2 / steepest, 4),
        )

    def demonstration(self, given: Run) -> list[Choices]:
        alphas = [rounded(share * 2 / given.bowl.steepest, 2) for share in _SHOWN]
        return varied(given, *({"alpha": alpha, "epochs": 100} for alpha in alphas))


def _is_plain(run: Run) -> bool:
    """Whether a run is of plain descent. Any other rule has another limit."""
    rule = run.plan.rule
    return run.plan.settings.optimizer == PLAIN and rule.predictable and not rule.momentum


class Stochastic(Lesson):
    title = say("Batch against stochastic")
    sample, sample_features = PENGUINS, ("flipper_length_mm",)
    view: ClassVar = {"more": True, "log_cost": True, "log_epochs": True}
    controls = ("method",)
    question = say(
        "Batch descent takes one step an epoch, and stochastic descent one for each row. At the "
        "same α, which has the lower J after one epoch?"
    )
    options = say("Batch descent"), say("Stochastic descent"), say("They tie")
    variations: ClassVar = [{}, {"method": _STOCHASTIC}]

    def settings_for(self, dataset: Dataset) -> Settings:
        """An α at which no single row can throw θ."""
        alpha = rounded(0.4 / dataset.problem.bowl(ZEROS.scaling).longest_row, 1)
        return replace(ZEROS, alpha=alpha, epochs=30)

    def objection(self, given: Run) -> Message | None:
        if given.dataset.train.count not in _ROWS:
            return say("This lesson needs {few} to {many} rows.", few=_ROWS[0], many=_ROWS[-1])
        return None

    def answer(self, given: Run) -> int:
        pair = [Run(given.dataset, each) for _selection, each in self.demonstration(given)]
        for run in pair:
            run.descent.advance(1)
        batch, stochastic = (Moment(run, 1).cost for run in pair)
        return int(stochastic < batch)

    def goal(self, given: Run) -> Message:
        return say("Train. Then choose the stochastic Method, keep α as it is, and train again.")

    def check(self, work: StudentWork) -> Feedback:
        runs = [
            r for r in work.on_given_bowl if r.outcome is not Outcome.DIVERGED and r.history.epoch
        ]
        batch, stochastic = (
            {run.plan.rule.alpha: run for run in runs if run.settings.method == method}
            for method in (_BATCH, _STOCHASTIC)
        )
        if shared := [alpha for alpha in stochastic if alpha in batch]:
            text = say(
                "After one epoch, J is {batch} by batch and {stochastic} by stochastic descent.",
                batch=Moment(batch[shared[-1]], 1).cost,
                stochastic=Moment(stochastic[shared[-1]], 1).cost,
            )
            return Feedback(text, met=True)
        if stochastic:
            return Feedback(say("Now a batch run at α = {alpha}.", alpha=[*stochastic][-1]))
        if batch:
            return Feedback(say("Now a stochastic run at α = {alpha}.", alpha=[*batch][-1]))
        return work.waiting()

    def why(self, work: StudentWork) -> Message:
        return say(
            "Stochastic descent takes {rows} steps while batch descent takes one. But each row "
            "pulls its own way, so θ jitters around the optimum. Tick “Close-up” to see it hover, "
            "then let α decay.",
            rows=work.given.dataset.train.count,
        )
