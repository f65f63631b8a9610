"""A lesson (a question, a goal and the reason, on any table), and a student's attempt at one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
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
ZEROS = Settings(start="zeros", optimizer=PLAIN)
PENALTY_PAGE = {"workspace": "model", "page": "penalty"}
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

    @property
    def on_given_terms(self) -> list[Run]:
        """The runs with the lesson's rows and columns."""
        return [run for run in self.runs if _terms(run) == _terms(self.given)]

    @property
    def on_given_rows(self) -> list[Run]:
        """The runs with the lesson's rows, columns and kind of penalty."""
        penalty = self.given.settings.penalty
        return [run for run in self.on_given_terms if run.settings.penalty == penalty]

    @property
    def on_given_bowl(self) -> list[Run]:
        scaling = self.given.settings.scaling
        return [run for run in self.on_given_rows if run.settings.scaling == scaling]

    def waiting(self) -> "Feedback":
        """Feedback for when no run counts yet."""
        if self.under_way:
            return Feedback(say("This run counts once it has ended."))
        if self.runs:
            return Feedback(say("Only runs with the lesson's columns and other settings count."))
        return Feedback(say("No run yet. Press Train."))


@dataclass(frozen=True)
class Feedback:
    message: Message
    met: bool = False


class Lesson(ABC):
    """A lesson. It holds no state: its numbers come from `given`, so it suits any table."""

    title: Message
    sample: Sample
    needs = Need.SQUARED_ERROR
    sample_features: tuple[str, ...] = ()  # where they are not the sample's usual ones
    settings: Settings = ZEROS
    question: Message
    options: tuple[Message, ...]  # the answers on offer
    right: int  # the index of the right one
    variations: ClassVar[list[dict[str, object]]] = [{}]  # of the settings, for “Show me”
    view: ClassVar[Mapping[str, object]] = {}  # fields of the view state that it begins with
    view_to_try: ClassVar[Mapping[str, object]] = {}  # what would have given the answer away
    hides = Answer.NONE  # until “See why”
    hides_at_first = Answer.ADVICE | Answer.FORECAST  # while the student predicts
    controls: tuple[str, ...] = ()  # settings that it needs, besides those of a presentation

    @property
    def name(self) -> str:
        """Its key in study files and among the lessons done, so a class is never renamed."""
        return type(self).__name__

    def on_sample(self) -> Selection:
        return self.sample.using(*self.sample_features or self.sample.selection.features)

    def on_table(self, table: Table, selection: Selection) -> Selection:
        """The user's own choice of columns, as this lesson needs it."""
        return selection

    def settings_for(self, dataset: Dataset) -> Settings:
        return self.settings

    def objection(self, given: Run) -> Message | None:
        """Why this table would not show what the lesson teaches."""
        return too_slow(given.dataset)

    def answer(self, given: Run) -> int:
        """Give the index of the right option on this table."""
        return self.right

    @abstractmethod
    def goal(self, given: Run) -> Message: ...

    @abstractmethod
    def check(self, work: StudentWork) -> Feedback:
        """How near the goal is, in the student's own numbers."""

    @abstractmethod
    def why(self, work: StudentWork) -> Message: ...

    def demonstration(self, given: Run) -> list[Choices]:
        """The runs that “Show me” plays."""
        return varied(given, *self.variations)

    def demonstrated_table(self, given: Run) -> Table:
        return given.dataset.table


def _terms(run: Run) -> tuple[object, ...]:
    return run.dataset.table, run.dataset.selection


def varied(given: Run, *changes: Mapping[str, object]) -> list[Choices]:
    return [(given.dataset.selection, given.settings.changed(**each)) for each in changes]


def epochs_needed(dataset: Dataset, settings: Settings) -> int:
    """The epochs to converge by the forecast, or a very large number for never."""
    return dataset.problem.plan(settings).epochs_to_converge or 10**18


def too_slow(dataset: Dataset) -> Message | None:
    if epochs_needed(dataset, ZEROS) > _MOST_EPOCHS:
        return say("These features need too many epochs for a lesson. Choose fewer.")
    return None


def converged(runs: list[Run]) -> list[Run]:
    return [run for run in runs if run.outcome is Outcome.CONVERGED]


def still_off(run: Run) -> Feedback:
    """Feedback on a run that has not converged."""
    if run.outcome is Outcome.DIVERGED:
        return Feedback(say("α = {alpha} diverges. Try a smaller one.", alpha=run.plan.rule.alpha))
    end = run.end()
    return Feedback(
        say(
            "At epoch {epoch}, θ is still off by {percent}% of the target's spread.",
            epoch=end.epoch,
            percent=rounded(100 * run.bowl.distance(end.theta), 2),
        )
    )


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
    lesson: Lesson
    given: Run
    right: int  # of the lesson's options
    goal: Message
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
    return Attempt(lesson, given, lesson.answer(given), lesson.goal(given), demonstration)
