"""Lessons on a yes/no target: why not a line, a curved boundary, and Newton's method."""

from dataclasses import replace
from typing import ClassVar

from explorer.messages import Message, format_count, say
from explorer.model.losses import LOGISTIC, SQUARED
from explorer.model.optimizers import NEWTON
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.study.data.dataset import prepare
from explorer.study.data.samples import ORINGS, PENGUIN_SEX
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import (
    TOO_SLOW,
    Choices,
    Feedback,
    Figures,
    Lesson,
    by_strength,
    one_feature,
    rounded,
)
from explorer.study.lessons.regularization import CureByRidge
from explorer.study.run import Need, Run
from explorer.tables.table import Table

_CURVED_ROWS, _CURVED_DEGREE = 70, 5
_NEWTON_EPOCHS = 20


class NoStraightLine(Lesson):
    title = say("Why not a line for yes and no?")
    sample, selection = ORINGS, replace(ORINGS.selection, loss=SQUARED.name)
    settings = Settings(start="zeros")
    view: ClassVar = {"more": True}
    controls = ("loss",)
    question = say(
        "The target is 1 for yes and 0 for no, and a prediction should be the probability of a "
        "yes. What will the best straight line predict at the far end of the rows?"
    )
    options = say("Exactly 0 or 1"), say("A number that is no probability"), say("About a half")
    right = 1
    goal = say(
        "Train the line, and see where it goes. Then choose Logistic regression as the Model, and "
        "train again."
    )
    why = say(
        "A line never levels off, so it leaves 0 to 1, and a row far on the right side still pulls "
        "on it. Logistic regression passes the same line through an S-curve. The update is still θ "
        "← θ + (α / m) Xᵀ(y − h): only h has changed."
    )

    def on_table(self, table: Table, selection: Selection) -> Selection:
        return replace(one_feature(table, selection), loss=SQUARED.name)

    def objection(self, given: Run) -> Message | None:
        if {*given.dataset.train.sample.y.tolist()} != {0, 1}:
            return say("This lesson needs a target of 0 and 1.")
        low, high = _extent(given)
        if low >= 0 and high <= 1:
            return say("The line stays between 0 and 1 on these rows. Try another feature.")
        return None

    def counts(self, run: Run, given: Run) -> bool:
        return run.outcome is Outcome.CONVERGED and run.dataset.features == given.dataset.features

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        low, high = _extent(runs[-1])
        text = say("Its predictions run from {low} to {high}.", low=low, high=high)
        return Feedback(text, met=len({run.has(Need.CLASSES) for run in runs}) == 2)

    def demonstration(self, given: Run) -> list[Choices]:
        line = given.dataset.selection
        return [(line, given.settings), (replace(line, loss=LOGISTIC.name), given.settings)]


def _extent(run: Run) -> tuple[float, float]:
    """The lowest and the highest prediction of its exact fit."""
    h = run.bowl.cost.loss.predict(run.dataset.train.sample.X @ run.exact[1:] + run.exact[0])
    return rounded(h.min(), 2), rounded(h.max(), 2)


class CurvedBoundary(CureByRidge):
    title = say("Tame a curved boundary with λ")
    sample, needs = PENGUIN_SEX, Need.CLASSES
    selection = replace(sample.selection, degree=_CURVED_DEGREE, cross=True, holdout=0.8, seed=0)
    settings = Settings("zscore", penalty="ridge", lam=1e-8)
    question = say(
        "With powers and products of two features, the boundary bends around single training "
        "rows. Ridge makes large θ costly, by a strength λ. As λ grows, what will the error on "
        "new rows do?"
    )

    def on_table(self, table: Table, selection: Selection) -> Selection:
        strongest = by_strength(table, selection)[:2]
        two = Selection(selection.target, strongest, positive=selection.positive)
        share = max(0.3, 1 - _CURVED_ROWS / prepare(table, two).train.count)
        return replace(two, degree=_CURVED_DEGREE, cross=True, holdout=share)


class NewtonsMethod(Lesson):
    title = say("Newton against gradient descent")
    sample, selection, needs = PENGUIN_SEX, PENGUIN_SEX.selection, Need.CLASSES | Need.OPTIMUM
    view: ClassVar = {"more": True, "log_epochs": True}
    controls = ("optimizer",)
    question = say(
        "Gradient descent knows only the slope of J. Newton's method also uses its curvature. How "
        "many steps will it need?"
    )
    options = say("About ten"), say("Half as many"), say("More")
    right = 0
    goal = say(
        "Train with the plain loop. Then choose Newton's method as the optimizer, and converge in "
        "{budget} epochs or fewer."
    )
    why = say(
        "Newton's method fits a bowl to J where θ is, and jumps to its bottom. Near the optimum, "
        "each jump doubles the right digits. But it must solve {count} equations a step, so with "
        "many features gradient descent is cheaper."
    )
    variations: ClassVar = [{}, {"optimizer": NEWTON}]

    def objection(self, given: Run) -> Message | None:
        return None if given.plan.arrives_soon else TOO_SLOW

    def figures(self, given: Run) -> Figures:
        return {"budget": _NEWTON_EPOCHS, "count": len(given.optimum)}

    def counts(self, run: Run, given: Run) -> bool:
        return run.outcome is Outcome.CONVERGED and super().counts(run, given)

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        epochs = [run.history.epoch for run in runs]
        text = say("Epochs to converge: {epochs}.", epochs=" · ".join(map(format_count, epochs)))
        return Feedback(text, met=min(epochs) <= _NEWTON_EPOCHS < max(epochs))
