"""A budget of epochs that no α meets without momentum."""

from dataclasses import replace
from typing import ClassVar

from explorer.messages import Message, say
from explorer.model.record import Outcome
from explorer.model.settings import AUTO, Settings
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import HOUSES
from explorer.study.lessons.base import (
    TOO_ROUND,
    ZEROS,
    Choices,
    Feedback,
    Lesson,
    Work,
    converged,
    epochs_needed,
    rounded,
    still_off,
    too_slow,
    varied,
)
from explorer.study.run import Run

_SLACK = 1.5  # over what the automatic momentum needs
_BEST_ALPHA_GAIN = 2.2  # the best α takes about half the epochs of the automatic one
_QUICK = replace(ZEROS, momentum=AUTO)


class Momentum(Lesson):
    title = say("Converge in few epochs")
    sample = HOUSES
    view: ClassVar = {"more": True}
    question = say("Plain descent crawls along the floor of this valley. What saves most epochs?")
    options = say("The best α there is"), say("A smaller α"), say("Momentum")

    def settings_for(self, dataset: Dataset) -> Settings:
        budget = rounded(_SLACK * epochs_needed(dataset, _QUICK), 2)
        return replace(ZEROS, epochs=min(int(budget), 100_000))

    def objection(self, given: Run) -> Message | None:
        if _BEST_ALPHA_GAIN * given.plan.epochs > epochs_needed(given.dataset, ZEROS):
            return TOO_ROUND
        return too_slow(given.dataset)

    def answer(self, given: Run) -> int:
        return 2

    def goal(self, given: Run) -> Message:
        return say(
            "Converge in {budget} epochs or fewer. Keep the features and their scaling, and "
            "change α or Momentum β.",
            budget=given.plan.epochs,
        )

    def check(self, work: Work) -> Feedback:
        if not (runs := work.on_given_bowl):
            return work.waiting()
        in_time = [r for r in converged(runs) if r.history.epoch <= work.given.plan.epochs]
        run = (in_time or runs)[-1]
        if run.outcome is not Outcome.CONVERGED:
            return still_off(run)
        text = say(
            "α = {alpha} and β = {beta} converged in {epochs} epochs.",
            alpha=rounded(run.plan.rule.alpha),
            beta=rounded(run.plan.rule.momentum),
            epochs=run.history.epoch,
        )
        return Feedback(text, met=bool(in_time))

    def why(self, work: Work) -> Message:
        return say(
            "Momentum keeps a share β of each step for the next, so it gathers speed along the "
            "floor while the swings across it cancel. Here plain descent needs {plain} epochs, "
            "and the automatic momentum {quick}.",
            plain=epochs_needed(work.given.dataset, ZEROS),
            quick=epochs_needed(work.given.dataset, _QUICK),
        )

    def demonstration(self, given: Run) -> list[Choices]:
        return varied(given, {}, {"momentum": AUTO})
