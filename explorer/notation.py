"""An operation's pattern in each notation that a model is written in."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Operator:
    """Patterns for text, LaTeX, a spreadsheet and Python, with {0}, {1}… for the operands."""

    text: str
    latex: str
    sheet: str
    python: str
    infix: bool = False  # then it is bracketed as the operand of another infix operator

    def __call__(self, *operands: Any) -> "Operation":
        return Operation(self, operands)


@dataclass(frozen=True)
class Operation:
    operator: Operator
    operands: tuple[Any, ...]
