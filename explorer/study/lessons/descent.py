"""Lessons on the descent: the learning rate, long valleys, momentum and stochastic steps."""

from dataclasses import replace
from typing import ClassVar

from explorer.messages import Message, format_number, say
from explorer.model.optimizers import PLAIN
from explorer.model.record import Outcome
from explorer.model.scaling import RAW
from explorer.model.settings import AUTO, Settings
from explorer.study.charts.plane import FLOOR
from explorer.study.data.dataset import Dataset
from explorer.study.data.samples import HOUSES, PENGUINS
from explorer.study.handout import Answer
from explorer.study.lessons.base import (
    ZEROS,
    Choices,
    Feedback,
    Figures,
    Lesson,
    converged,
    epochs_needed,
    rounded,
    still_off,
    varied,
)
from explorer.study.run import Moment, Run

_PERCENT = 5
_SHOWN = 1.1, 0.013, 0.8  # shares of the limit: too large, too small, and zigzagging
_BATCH, _STOCHASTIC = "batch", "sgd"
_ROWS = range(50, 50_001)  # fewer give it no lead; more take long to play
_ROUND = "zscore"
_FEWEST_EPOCHS = 2_000
_NARROW = 30  # the least condition number at which J looks flat that early
_SHARE_OF_EPOCHS = 0.05
_SLACK = 1.5  # over what the automatic momentum needs
_BEST_ALPHA_GAIN = 2.2  # the best α takes about half the epochs of the automatic one
_QUICK = replace(ZEROS, momentum=AUTO)
_TOO_ROUND = say("This bowl is nearly round, with no long valley. Choose more features.")


class FirstFit(Lesson):
    title = say("A first fit")
    sample, selection = HOUSES, HOUSES.using("area")
    fixed = ("penalty",)
    view: ClassVar = {"log_cost": False}  # all of the first fall
    question = say(
        "In each epoch, or pass over the rows, descent moves θ one step downhill. The learning "
        "rate α scales the step. When will J fall the most?"
    )
    options = say("In the first epoch"), say("Evenly, all the way"), say("In the last epoch")
    right = 0
    goal = say(
        "Press Step a few times, and watch the fit move. Then press Resume, and let it converge to "
        "the lowest J there is, J* = {lowest}."
    )
    why = say(
        "A step is α times the slope of the surface, which is steep far from the bottom and flat "
        "near it. So the steps shrink by themselves. Drag the timeline back to epoch 0, and choose "
        "Steps in place of Surface to follow one update."
    )

    def figures(self, given: Run) -> Figures:
        return {"lowest": given.bowl.lowest_cost}

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        if not (arrived := converged(runs)):
            return still_off(runs[-1])
        run = arrived[-1]
        first, second, last = run.plan.start.cost, Moment(run, 1).cost, run.end().cost
        costs = {"first": first, "second": second, "last": last}
        text = say("J fell from {first} to {last}, and was {second} after one epoch.", **costs)
        return Feedback(text, met=True)


class LargestAlpha(Lesson):
    title = say("Find the largest α that converges")
    sample, selection = HOUSES, HOUSES.using("area")
    hides = Answer.LIMIT | Answer.ADVICE | Answer.FORECAST
    question = say("α is the size of each step. What happens as it grows and grows?")
    options = (
        say("It converges ever sooner"),
        say("Sooner at first, then it diverges"),
        say("It converges to a higher J"),
    )
    right = 1
    goal = say(
        "Change α and press Train, until one run converges and another, with an α at most "
        "{percent}% larger, diverges."
    )
    why = say(
        "Across the valley the curvature is c = {steepest}, and each step multiplies the error "
        "there by 1 − αc. A small α crawls, and a larger one zigzags. Past 2 / c = {limit}, each "
        "step overshoots by more than the last."
    )

    def figures(self, given: Run) -> Figures:
        steepest = given.bowl.steepest
        limit = rounded(2 / steepest, 4)
        return {"percent": _PERCENT, "steepest": rounded(steepest, 4), "limit": limit}

    def counts(self, run: Run, given: Run) -> bool:
        """Only plain descent counts, as any other rule has another limit."""
        rule = run.plan.rule
        plain = run.plan.settings.optimizer == PLAIN and rule.predictable and not rule.momentum
        return plain and super().counts(run, given)

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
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

    def demonstration(self, given: Run) -> list[Choices]:
        alphas = [rounded(share * 2 / given.bowl.steepest, 2) for share in _SHOWN]
        return varied(given, *({"alpha": alpha, "epochs": 100} for alpha in alphas))


class Normalize(Lesson):
    title = say("What scaling does to the bowl")
    sample, selection = HOUSES, HOUSES.using("area")
    fixed = ("penalty",)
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
    goal = say(
        "Train on the raw features. Then tick Normalize and train again, to converge in the same "
        "{epochs} epochs."
    )
    why = say(
        "The raw bowl is a trough, {raw} times as curved across as along. An α that is safe across "
        "it barely moves along it. Min-max makes that {scaled}, and z-score {centred}."
    )
    variations: ClassVar = [{}, {"scaling": ZEROS.scaling}]

    def settings_for(self, dataset: Dataset) -> Settings:
        """Give epochs enough for a normalized run, so that only the scaling has to change."""
        epochs = max(_FEWEST_EPOCHS, int(rounded(2 * epochs_needed(dataset, ZEROS), 1)))
        return replace(ZEROS, scaling=RAW, epochs=min(epochs, 1_000_000))

    def objection(self, given: Run) -> Message | None:
        if given.plan.has_time_to_converge:
            return say("These features have like scales already, so normalizing gains little.")
        return super().objection(given)

    def figures(self, given: Run) -> Figures:
        bowls = map(given.dataset.problem.bowl, (RAW, ZEROS.scaling, _ROUND))
        raw, scaled, centred = (format_number(bowl.condition, 3) for bowl in bowls)
        return {"epochs": given.plan.epochs, "raw": raw, "scaled": scaled, "centred": centred}

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        most = given.plan.epochs
        raw = [run for run in runs if run.settings.scaling == RAW]
        scaled = [run for run in converged(runs) if run not in raw and run.history.epoch <= most]
        if not raw:
            return Feedback(say("Now untick Normalize, and train on the raw features."))
        cost = raw[-1].end().cost
        if not scaled:
            text = say("Raw, J got to {cost}. No normalized run has converged.", cost=cost)
            return Feedback(text)
        last = scaled[-1].end().cost
        text = say("Raw, J got to {cost}; normalized, to {last}.", cost=cost, last=last)
        return Feedback(text, met=True)


class FlatCurve(Lesson):
    title = say("A flat curve is not convergence")
    sample, selection = HOUSES, HOUSES.selection
    fixed = ("penalty",)
    view: ClassVar = {"third": "paths", "log_cost": False, "log_epochs": False}
    hides_at_first = Answer.ADVICE
    question = say("The forecast of J soon looks flat. What is θ doing by then?")
    options = say("It has arrived"), say("It is still on its way"), say("It is stuck for good")
    right = 1
    goal = say(
        "Train for these {epochs} epochs, and look at the θ paths. Then run the epochs that the "
        "verdict offers, until every θ lies on its dotted line."
    )
    why = say(
        "J falls down the walls of a long valley at once, and then looks flat. But the floor is "
        "{condition} times less curved than the walls, so θ moves along it that much more slowly, "
        "while J hardly changes. Judge a run by θ."
    )

    def settings_for(self, dataset: Dataset) -> Settings:
        slow = replace(ZEROS, alpha=rounded(0.2 / dataset.problem.bowl(ZEROS.scaling).steepest, 1))
        epochs = int(rounded(_SHARE_OF_EPOCHS * epochs_needed(dataset, slow), 1))
        return replace(slow, epochs=max(1, min(epochs, 100_000)))

    def objection(self, given: Run) -> Message | None:
        return _TOO_ROUND if given.bowl.condition < _NARROW else super().objection(given)

    def figures(self, given: Run) -> Figures:
        return {"epochs": given.plan.epochs, "condition": rounded(given.bowl.condition)}

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        if arrived := converged(runs):
            text = say("θ arrived by epoch {epoch}.", epoch=arrived[-1].history.epoch)
            return Feedback(text, met=True)
        return still_off(runs[-1])


class Momentum(Lesson):
    title = say("Converge in few epochs")
    sample, selection = HOUSES, HOUSES.selection
    view: ClassVar = {"more": True, "gap": True, "across": FLOOR}
    controls = ("optimizer",)
    question = say("Plain descent crawls along the floor of this valley. What saves most epochs?")
    options = say("The best α there is"), say("A smaller α"), say("Momentum")
    right = 2
    goal = say(
        "Converge in {budget} epochs or fewer. Keep the features and their scaling, and change α "
        "or the optimizer."
    )
    why = say(
        "Momentum keeps a share β of each step for the next, so it gathers speed along the floor "
        "while the swings across it cancel. Here plain descent needs {plain} epochs, and the "
        "automatic momentum {quick}."
    )
    variations: ClassVar = [{}, {"momentum": AUTO}]

    def settings_for(self, dataset: Dataset) -> Settings:
        budget = rounded(_SLACK * epochs_needed(dataset, _QUICK), 2)
        return replace(ZEROS, epochs=min(int(budget), 100_000))

    def objection(self, given: Run) -> Message | None:
        if _BEST_ALPHA_GAIN * given.plan.epochs > epochs_needed(given.dataset, ZEROS):
            return _TOO_ROUND
        return super().objection(given)

    def figures(self, given: Run) -> Figures:
        plain, quick = (epochs_needed(given.dataset, each) for each in (ZEROS, _QUICK))
        return {"budget": given.plan.epochs, "plain": plain, "quick": quick}

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        in_time = [r for r in converged(runs) if r.history.epoch <= given.plan.epochs]
        run = (in_time or runs)[-1]
        if run.outcome is not Outcome.CONVERGED:
            return still_off(run)
        alpha, beta = rounded(run.plan.rule.alpha), rounded(run.plan.rule.momentum)
        words = {"alpha": alpha, "beta": beta, "epochs": run.history.epoch}
        text = say("α = {alpha} and β = {beta} converged in {epochs} epochs.", **words)
        return Feedback(text, met=bool(in_time))


class Stochastic(Lesson):
    title = say("Batch against stochastic")
    sample, selection = PENGUINS, PENGUINS.using("flipper_length_mm")
    view: ClassVar = {"more": True, "log_cost": True, "log_epochs": True}
    controls = ("method",)
    question = say(
        "Batch descent takes one step an epoch, and stochastic descent one for each row. At the "
        "same α, which has the lower J after one epoch?"
    )
    options = say("Batch descent"), say("Stochastic descent"), say("They tie")
    goal = say("Train. Then choose the stochastic Method, keep α as it is, and train again.")
    why = say(
        "Stochastic descent takes {rows} steps while batch descent takes one. But each row pulls "
        "its own way, so θ jitters around the optimum. Tick “Close-up” to see it hover, then let α "
        "decay."
    )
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

    def figures(self, given: Run) -> Figures:
        return {"rows": given.dataset.train.count}

    def counts(self, run: Run, given: Run) -> bool:
        stepped = run.history.epoch > 0 and run.outcome is not Outcome.DIVERGED
        compared = run.settings.method in (_BATCH, _STOCHASTIC)
        return stepped and compared and super().counts(run, given)

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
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
        return Feedback(say("Now a stochastic run at α = {alpha}.", alpha=[*batch][-1]))
