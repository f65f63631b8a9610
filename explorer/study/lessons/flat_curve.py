"""J stops falling long before θ stops moving."""

from dataclasses import replace
from typing import ClassVar

from explorer.messages import Message, say
from explorer.model.settings import Settings
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import HOUSES
from explorer.study.lessons.base import (
    TOO_ROUND,
    ZEROS,
    Feedback,
    Lesson,
    Work,
    converged,
    epochs_needed,
    rounded,
    still_off,
    too_slow,
)
from explorer.study.run import Run

_NARROW = 30  # the least condition number at which J looks flat that early
_SHARE_OF_EPOCHS = 0.05


class FlatCurve(Lesson):
    title = say("A flat curve is not convergence")
    sample = HOUSES
    view: ClassVar = {"third": "paths", "log_cost": False, "log_epochs": False}
    asks_about_forecast = True
    question = say("The forecast of J soon looks flat. What is θ doing by then?")
    options = say("It has arrived"), say("It is still on its way"), say("It is stuck for good")

    def settings_for(self, dataset: Dataset) -> Settings:
        slow = replace(ZEROS, alpha=rounded(0.2 / dataset.bowl(ZEROS.scaling).steepest, 1))
        epochs = int(rounded(_SHARE_OF_EPOCHS * epochs_needed(dataset, slow), 1))
        return replace(slow, epochs=max(1, min(epochs, 100_000)))

    def objection(self, given: Run) -> Message | None:
        if given.bowl.condition < _NARROW:
            return TOO_ROUND
        return too_slow(given.dataset)

    def answer(self, given: Run) -> int:
        return 1

    def goal(self, given: Run) -> Message:
        return say(
            "Train for these {epochs} epochs, and look at the θ paths. Then run the epochs that "
            "the verdict offers, until every θ lies on its dotted line.",
            epochs=given.plan.epochs,
        )

    def check(self, work: Work) -> Feedback:
        if not (runs := work.on_given_rows):
            return work.waiting()
        if arrived := converged(runs):
            return Feedback(
                say("θ arrived by epoch {epoch}.", epoch=arrived[-1].history.epoch), True
            )
        return still_off(runs[-1])

    def why(self, work: Work) -> Message:
        return say(
            "J falls down the walls of a long valley at once, and then looks flat. But the floor "
            "is {condition} times less curved than the walls, so θ moves along it that much more "
            "slowly, while J hardly changes. Judge a run by θ.",
            condition=rounded(work.given.bowl.condition),
        )
