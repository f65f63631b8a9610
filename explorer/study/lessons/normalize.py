"""What scaling does to the bowl."""

from dataclasses import replace

from explorer.messages import Message, format_number, say
from explorer.model.scaling import RAW
from explorer.model.settings import Settings
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import HOUSES
from explorer.study.lessons.base import (
    ZEROS,
    Choices,
    Feedback,
    Lesson,
    Work,
    converged,
    epochs_needed,
    too_slow,
    varied,
)
from explorer.study.run import Run

_ROUND = "zscore"
_FEWEST_EPOCHS = 2_000


class Normalize(Lesson):
    title = say("What scaling does to the bowl")
    sample = HOUSES
    question = say(
        "The features are raw, each in its own units. What will change if you normalize them?"
    )
    options = (
        say("The best fit gets better"),
        say("The same fit, in fewer epochs"),
        say("Nothing but the numbers on the axes"),
    )

    def settings_for(self, dataset: Dataset) -> Settings:
        """Epochs enough for a normalized run, so that only the scaling has to change."""
        epochs = max(_FEWEST_EPOCHS, int(float(f"{2 * epochs_needed(dataset, ZEROS):.0e}")))
        return replace(ZEROS, scaling=RAW, epochs=min(epochs, 1_000_000))

    def objection(self, given: Run) -> Message | None:
        if given.plan.has_time_to_converge:
            return say("These features have like scales already, so normalizing gains little.")
        return too_slow(given.dataset)

    def answer(self, given: Run) -> int:
        return 1

    def goal(self, given: Run) -> Message:
        return say(
            "Train on the raw features. Then tick Normalize and train again, to converge in the "
            "same {epochs} epochs.",
            epochs=given.plan.epochs,
        )

    def check(self, work: Work) -> Feedback:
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

    def why(self, work: Work) -> Message:
        raw, scaled, centred = (
            format_number(work.given.dataset.bowl(name).condition, 3)
            for name in (RAW, ZEROS.scaling, _ROUND)
        )
        return say(
            "The raw bowl is a trough, {raw} times as curved across as along. An α that is safe "
            "across it barely moves along it. Min-max makes that {scaled}, and z-score {centred}. "
            "Runs ▸ Compare scalings shows the three shapes.",
            raw=raw,
            scaled=scaled,
            centred=centred,
        )

    def demonstration(self, given: Run) -> list[Choices]:
        return varied(given, {}, {"scaling": ZEROS.scaling})
