"""What a lecturer writes into a study for whoever opens it."""

from dataclasses import dataclass

from explorer.messages import UserError, say

TITLE_LETTERS, INSTRUCTION_LETTERS = 120, 10_000


@dataclass(frozen=True)
class Handout:
    """A title and instructions, as plain text that is never taken for markup."""

    title: str = ""
    instructions: str = ""

    def __post_init__(self) -> None:
        if len(self.title) > TITLE_LETTERS or len(self.instructions) > INSTRUCTION_LETTERS:
            raise UserError(
                say(
                    "A title may have {title} characters, and instructions {instructions}.",
                    title=TITLE_LETTERS,
                    instructions=INSTRUCTION_LETTERS,
                )
            )

    def __bool__(self) -> bool:
        return bool(self.title.strip() or self.instructions.strip())
