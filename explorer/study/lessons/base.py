"""A lesson (a question, a goal and the reason, on any table), and a student's attempt at one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import ClassVar

import numpy as np

from explorer.messages import Message, UserError, say
from explorer.model.optimizers import PLAIN
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.progress import Progress
from explorer.study.data.dataset import Dataset, prepare_fully
from explorer.study.data.samples import Sample
from explorer.study.data.selection import Selection
from explorer.study.handout import Answer
from explorer.study.run import Need, Run
from explorer.tables.options import Kind
from explorer.tables.table import Table

Choices = tuple[Selection, Settings]
Figures = Mapping[str, object]
TOO_SLOW = say("These features need too many epochs for a lesson. Choose fewer.")
ZEROS = Settings(start="zeros", optimizer=PLAIN)
_SAMPLE_ROWS = 2_000
_MOST_EPOCHS = 200_000  # of a plain run; more would keep a student waiting


@dataclass(frozen=True)
class StudentWork:
    """What the student has done since the lesson began."""

    given: Run  # the lesson's starting choices, at epoch 0
    runs: tuple[Run, ...] = ()  # those that have ended
    dataset: Dataset | None = None  # of the choices and the points as they are now
    best_by_hand: float | None = None
    under_way: bool = False  # a run has begun and not ended


@dataclass(frozen=True)
class Feedback:
    """How near the goal is, in the student's own numbers."""

    message: Message
    met: bool = False


class Lesson:
    """A lesson. It holds no state: its numbers come from `given`, so it suits any table."""

    title: Message
    sample: Sample
    selection: Selection  # of the sample's columns
    needs = Need.SQUARED_ERROR
    settings: Settings = ZEROS
    question: Message
    options: tuple[Message, ...]  # the answers on offer
    right: int  # the index of the right one
    goal: Message  # its placeholders, and those of `why`, are filled by `figures`
    why: Message
    fixed: tuple[str, ...] = ("penalty", "scaling")  # the settings that a run may not change
    variations: ClassVar[list[dict[str, object]]] = [{}]  # of the settings, for “Show me”
    view: ClassVar[Mapping[str, object]] = {}  # fields of the view state that it begins with
    view_to_try: ClassVar[Mapping[str, object]] = {}  # what would have given the answer away
    hides = Answer.NONE  # until “See why”
    hides_at_first = Answer.ADVICE | Answer.FORECAST  # while the student predicts
    controls: tuple[str, ...] = ()  # settings that it needs, besides those of a presentation

    @property
    def name(self) -> str:
        """The lesson's key in study files and preferences, so a class is never renamed."""
        return type(self).__name__

    def on_table(self, table: Table, selection: Selection) -> Selection:
        """The user's own choice of columns, as this lesson needs it."""
        return selection

    def settings_for(self, dataset: Dataset) -> Settings:
        return self.settings

    def objection(self, given: Run) -> Message | None:
        """Why this table would not show what the lesson teaches."""
        return TOO_SLOW if epochs_needed(given.dataset, ZEROS) > _MOST_EPOCHS else None

    def answer(self, given: Run) -> int:
        """Give the index of the right option on this table."""
        return self.right

    def figures(self, given: Run) -> Figures:
        """The numbers that `goal` and `why` quote."""
        return {}

    def check(self, work: StudentWork) -> Feedback:
        if runs := [run for run in work.runs if self.counts(run, work.given)]:
            return self.feedback(runs, work.given)
        if work.under_way:
            return Feedback(say("This run counts once it has ended."))
        if work.runs:
            return Feedback(say("Only runs with the lesson's columns and other settings count."))
        return Feedback(say("No run yet. Press Train."))

    def counts(self, run: Run, given: Run) -> bool:
        """Whether a run has the lesson's rows, columns and fixed settings."""
        kept = all(getattr(run.settings, key) == getattr(given.settings, key) for key in self.fixed)
        return kept and same_data(run.dataset, given.dataset)

    def feedback(self, runs: list[Run], given: Run) -> Feedback:
        """Judge the runs that count, of which there is at least one."""
        raise NotImplementedError

    def demonstration(self, given: Run) -> list[Choices]:
        """The runs that “Show me” plays."""
        return varied(given, *self.variations)

    def demonstrated_table(self, given: Run) -> Table:
        return given.dataset.table


def same_data(one: Dataset, other: Dataset) -> bool:
    return (one.table, one.selection) == (other.table, other.selection)


def varied(given: Run, *changes: Mapping[str, object]) -> list[Choices]:
    return [(given.dataset.selection, given.settings.changed(**each)) for each in changes]


def epochs_needed(dataset: Dataset, settings: Settings) -> int:
    """The epochs to converge by the forecast, or a very large number for never."""
    return dataset.problem.plan(settings).epochs_to_converge or 10**18


def converged(runs: list[Run]) -> list[Run]:
    return [run for run in runs if run.outcome is Outcome.CONVERGED]


def still_off(run: Run) -> Feedback:
    """Feedback on a run that has not converged."""
    if run.outcome is Outcome.DIVERGED:
        return Feedback(say("α = {alpha} diverges. Try a smaller one.", alpha=run.plan.rule.alpha))
    end = run.end()
    words = {"epoch": end.epoch, "percent": rounded(100 * run.bowl.distance(end.theta), 2)}
    text = say("At epoch {epoch}, θ is still off by {percent}% of the target's spread.", **words)
    return Feedback(text)


def by_strength(table: Table, selection: Selection) -> tuple[str, ...]:
    """The features that are numbers or dates, if any: first, the one most like the target."""
    rows = slice(None, None, table.row_count // _SAMPLE_ROWS + 1)
    y = table.column(selection.target).values[rows]

    @np.errstate(all="ignore")
    def weakness(name: str) -> float:
        pairs = np.array([table.column(name).values[rows], y])
        pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
        return -abs(float(np.nan_to_num(np.corrcoef(pairs)[0, 1]))) if pairs.shape[1] > 1 else 0.0

    usable = [name for name in selection.features if table.column(name).kind is not Kind.TEXT]
    return (*sorted(usable, key=weakness),) or selection.inputs


def one_feature(table: Table, selection: Selection) -> Selection:
    """A straight line on the strongest feature, and all the rows."""
    return Selection(selection.target, by_strength(table, selection)[:1])


def needs_a_line(given: Run) -> Message | None:
    dataset = given.dataset
    if dataset.table.column(dataset.selection.features[0]).kind is Kind.TEXT:
        return say("This lesson needs a feature that is a number.")
    if not dataset.train.compressed.varies.all():
        return say("This lesson needs a feature and a target that vary.")
    return None


def rounded(value: float, digits: int = 3) -> float:
    return float(f"{value:.{digits}g}")


class Stage(IntEnum):
    PREDICT = 0
    TRY = 1
    SEE_WHY = 2


STAGE_TITLES = {Stage.PREDICT: say("Predict"), Stage.TRY: say("Try"), Stage.SEE_WHY: say("See why")}


@dataclass(frozen=True)
class Attempt:
    """A student's way through one lesson, on one table."""

    lesson: Lesson
    given: Run
    right: int  # of the lesson's options
    goal: Message
    why: Message
    demonstration: tuple[Choices, ...]
    earlier: tuple[Run, ...] = ()  # made before it began, so they do not count
    stage: Stage = Stage.PREDICT
    prediction: int | None = None
    revealed: bool = False  # the answer has been seen, so the prediction stands

    @property
    def hidden(self) -> Answer:
        if self.revealed:
            return Answer.NONE
        return self.lesson.hides | (self.lesson.hides_at_first if not self.stage else Answer.NONE)

    @property
    def judgement(self) -> Message:
        answer = self.lesson.options[self.right]
        if self.prediction == self.right:
            return say("You predicted it: “{answer}”.", answer=answer)
        if self.prediction is None:
            return say("The answer is “{answer}”.", answer=answer)
        return say("Not as you predicted: it is “{answer}”.", answer=answer)


def set_up(lesson: Lesson, table: Table, selection: Selection, progress: Progress) -> Attempt:
    """Begin an attempt, with all the work that passes over the rows. Refuse an unfit table."""
    dataset = prepare_fully(table, selection, progress)
    given = Run(dataset, lesson.settings_for(dataset).changed(seed=selection.seed))
    if not given.has(lesson.needs):
        raise UserError(say("This lesson is about another kind of model."))
    if reason := lesson.objection(given):
        raise UserError(reason)
    demonstration = (*lesson.demonstration(given),)
    figures = lesson.figures(given)
    goal, why = (replace(text, values=figures) for text in (lesson.goal, lesson.why))
    return Attempt(lesson, given, lesson.answer(given), goal, why, demonstration)
