"""What a lecturer writes into a study for whoever opens it."""

from dataclasses import dataclass
from enum import Flag, auto

from explorer.messages import UserError, say

TITLE_LETTERS, INSTRUCTION_LETTERS = 120, 10_000


class Answer(Flag):
    """What the app knows beforehand, and a lesson or a handout may hide."""

    NONE = 0
    EXACT = auto()  # θ* and J*
    LIMIT = auto()  # the largest stable α, in the verdict
    ADVICE = auto()  # on α and the epochs, beside their fields
    FORECAST = auto()  # the curve of the run to come


@dataclass(frozen=True)
class Handout:
    """A task and a student's answer to it, as plain text that is never taken for markup."""

    title: str = ""
    instructions: str = ""
    hides_answers: bool = False
    student: str = ""
    answer: str = ""

    def __post_init__(self) -> None:
        short, long = (self.title, self.student), (self.instructions, self.answer)
        if max(map(len, short)) > TITLE_LETTERS or max(map(len, long)) > INSTRUCTION_LETTERS:
            raise UserError(
                say(
                    "A title or a name may have {title} characters, and instructions or an "
                    "answer {instructions}.",
                    title=TITLE_LETTERS,
                    instructions=INSTRUCTION_LETTERS,
                )
            )

    def __bool__(self) -> bool:
        return self.hides_answers or bool(f"{self.title}{self.instructions}{self.answer}".strip())
