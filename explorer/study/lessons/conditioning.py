"""Lessons on long, narrow valleys: scaling, a cost curve that looks flat, and momentum."""

from dataclasses import replace
from typing import ClassVar

from explorer.messages import Message, format_number, say
from explorer.model.record import Outcome
from explorer.model.scaling import RAW
from explorer.model.settings import AUTO, Settings
from explorer.study.charts.plane import FLOOR
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import HOUSES
from explorer.study.handout import Answer
from explorer.study.lessons.base import (
    ZEROS,
    Feedback,
    Lesson,
    StudentWork,
    converged,
    epochs_needed,
    rounded,
    still_off,
    too_slow,
)
from explorer.study.run import Run

_ROUND = "zscore"
_FEWEST_EPOCHS = 2_000
_NARROW = 30  # the least condition number at which J looks flat that early
_SHARE_OF_EPOCHS = 0.05
_SLACK = 1.5  # over what the automatic momentum needs
_BEST_ALPHA_GAIN = 2.2  # the best α takes about half the epochs of the automatic one
_QUICK = replace(ZEROS, momentum=AUTO)
TOO_ROUND = say("This bowl is nearly round, with no long valley. Choose more features.")


class Normalize(Lesson):
    title = say("What scaling does to the bowl")
    sample, sample_features = HOUSES, ("area",)
    view: ClassVar = {"third": "paths"}
    view_to_try: ClassVar = {"enlarged": "scalings"}
    question = say(
        "The features are raw, each in its own units. What will change if you normalize them?"
    )
    options = (
        say("The best fit gets better"),
        say("The same fit, in fewer epochs"),
        say("Nothing but the numbers on the axes"),
    )
    right = 1
    variations: ClassVar = [{}, {"scaling": ZEROS.scaling}]

    def settings_for(self, dataset: Dataset) -> Settings:
        """Epochs enough for a normalized run, so that only the scaling has to change."""
        epochs = max(_FEWEST_EPOCHS, int(rounded(2 * epochs_needed(dataset, ZEROS), 1)))
        return replace(ZEROS, scaling=RAW, epochs=min(epochs, 1_000_000))

    def objection(self, given: Run) -> Message | None:
        if given.plan.has_time_to_converge:
            return say("These features have like scales already, so normalizing gains little.")
        return too_slow(given.dataset)

    def goal(self, given: Run) -> Message:
        return say(
            "Train on the raw features. Then tick Normalize and train again, to converge in the "
            "same {epochs} epochs.",
            epochs=given.plan.epochs,
        )

    def check(self, work: StudentWork) -> Feedback:
        runs, most = work.on_given_rows, work.given.plan.epochs
        raw = [run for run in runs if run.settings.scaling == RAW]
        scaled = [run for run in converged(runs) if run not in raw and run.history.epoch <= most]
        if not runs:
            return work.waiting()
        if not raw:
            return Feedback(say("Now untick Normalize, and train on the raw features."))
        cost = raw[-1].end().cost
        if not scaled:
            return Feedback(
                say("Raw, J got to {cost}. No normalized run has converged.", cost=cost)
            )
        text = say(
            "Raw, J got to {cost}; normalized, to {last}.", cost=cost, last=scaled[-1].end().cost
        )
        return Feedback(text, met=True)

    def why(self, work: StudentWork) -> Message:
        raw, scaled, centred = (
            format_number(work.given.dataset.problem.bowl(name).condition, 3)
            for name in (RAW, ZEROS.scaling, _ROUND)
        )
        return say(
            "The raw bowl is a trough, {raw} times as curved across as along. An α that is safe "
            "across it barely moves along it. Min-max makes that {scaled}, and z-score {centred}.",
            raw=raw,
            scaled=scaled,
            centred=centred,
        )


class FlatCurve(Lesson):
    title = say("A flat curve is not convergence")
    sample = HOUSES
    view: ClassVar = {"third": "paths", "log_cost": False, "log_epochs": False}
    hides_at_first = Answer.ADVICE
    question = say("The forecast of J soon looks flat. What is θ doing by then?")
    options = say("It has arrived"), say("It is still on its way"), say("It is stuck for good")
    right = 1

    def settings_for(self, dataset: Dataset) -> Settings:
        slow = replace(ZEROS, alpha=rounded(0.2 / dataset.problem.bowl(ZEROS.scaling).steepest, 1))
        epochs = int(rounded(_SHARE_OF_EPOCHS * epochs_needed(dataset, slow), 1))
        return replace(slow, epochs=max(1, min(epochs, 100_000)))

    def objection(self, given: Run) -> Message | None:
        if given.bowl.condition < _NARROW:
            return TOO_ROUND
        return too_slow(given.dataset)

    def goal(self, given: Run) -> Message:
        return say(
            "Train for these {epochs} epochs, and look at the θ paths. Then run the epochs that "
            "the verdict offers, until every θ lies on its dotted line.",
            epochs=given.plan.epochs,
        )

    def check(self, work: StudentWork) -> Feedback:
        if not (runs := work.on_given_rows):
            return work.waiting()
        if arrived := converged(runs):
            text = say("θ arrived by epoch {epoch}.", epoch=arrived[-1].history.epoch)
            return Feedback(text, met=True)
        return still_off(runs[-1])

    def why(self, work: StudentWork) -> Message:
        return say(
            "J falls down the walls of a long valley at once, and then looks flat. But the floor "
            "is {condition} times less curved than the walls, so θ moves along it that much more "
            "slowly, while J hardly changes. Judge a run by θ.",
            condition=rounded(work.given.bowl.condition),
        )


class Momentum(Lesson):
    title = say("Converge in few epochs")
    sample = HOUSES
    view: ClassVar = {"more": True, "gap": True, "across": FLOOR}
    controls = ("optimizer",)
    question = say("Plain descent crawls along the floor of this valley. What saves most epochs?")
    options = say("The best α there is"), say("A smaller α"), say("Momentum")
    right = 2
    variations: ClassVar = [{}, {"momentum": AUTO}]

    def settings_for(self, dataset: Dataset) -> Settings:
        budget = rounded(_SLACK * epochs_needed(dataset, _QUICK), 2)
        return replace(ZEROS, epochs=min(int(budget), 100_000))

    def objection(self, given: Run) -> Message | None:
        if _BEST_ALPHA_GAIN * given.plan.epochs > epochs_needed(given.dataset, ZEROS):
            return TOO_ROUND
        return too_slow(given.dataset)

    def goal(self, given: Run) -> Message:
        return say(
            "Converge in {budget} epochs or fewer. Keep the features and their scaling, and "
            "change α or the optimizer.",
            budget=given.plan.epochs,
        )

    def check(self, work: StudentWork) -> Feedback:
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

    def why(self, work: StudentWork) -> Message:
        return say(
            "Momentum keeps a share β of each step for the next, so it gathers speed along the "
            "floor while the swings across it cancel. Here plain descent needs {plain} epochs, "
            "and the automatic momentum {quick}.",
            plain=epochs_needed(work.given.dataset, ZEROS),
            quick=epochs_needed(work.given.dataset, _QUICK),
        )
