"""One student's way through one lesson, on one table."""

from dataclasses import dataclass
from enum import IntEnum

from explorer.messages import Message, UserError, say
from explorer.progress import Progress
from explorer.study.data.dataset import prepare_fully
from explorer.study.data.selection import Selection
from explorer.study.lessons.base import Choices, Lesson
from explorer.study.run import Run
from explorer.tables.table import Table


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
    def hides_limit(self) -> bool:
        return self.lesson.hides_limit and not self.revealed

    @property
    def hides_advice(self) -> bool:
        """Whether to hide what theory says of α and the epochs, which would give the answer."""
        return self.hides_limit or (self.stage is Stage.PREDICT and not self.revealed)

    @property
    def hides_forecast(self) -> bool:
        return self.hides_advice and not self.lesson.asks_about_forecast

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
    if reason := lesson.objection(given):
        raise UserError(reason)
    demonstration = (*lesson.demonstration(given),)
    return Attempt(lesson, given, lesson.answer(given), lesson.goal(given), demonstration)
