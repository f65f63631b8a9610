"""Batch against stochastic descent."""

from dataclasses import replace
from typing import ClassVar

from explorer.messages import Message, say
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import PENGUINS
from explorer.study.lessons.base import ZEROS, Choices, Feedback, Lesson, Work, rounded, varied
from explorer.study.run import Moment, Run

_BATCH, _STOCHASTIC = "batch", "sgd"
_ROWS = range(50, 50_001)  # fewer give it no lead; more take long to play


class Stochastic(Lesson):
    title = say("Batch against stochastic")
    sample, sample_features = PENGUINS, ("flipper_length_mm",)
    view: ClassVar = {"more": True}
    question = say(
        "Batch descent takes one step an epoch, and stochastic descent one for each row. At the "
        "same α, which has the lower J after one epoch?"
    )
    options = say("Batch descent"), say("Stochastic descent"), say("They tie")

    def settings_for(self, dataset: Dataset) -> Settings:
        """An α at which no single row can throw θ."""
        alpha = rounded(0.4 / dataset.bowl(ZEROS.scaling).longest_row, 1)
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

    def check(self, work: Work) -> Feedback:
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

    def why(self, work: Work) -> Message:
        return say(
            "Stochastic descent takes {rows} steps while batch descent takes one. But each row "
            "pulls its own way, so θ jitters around the optimum. Tick “Close-up” to see it hover, "
            "then let α decay.",
            rows=work.given.dataset.train.count,
        )

    def demonstration(self, given: Run) -> list[Choices]:
        return varied(given, {}, {"method": _STOCHASTIC})
