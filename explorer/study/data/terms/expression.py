"""The one tree from which a term is written as text, LaTeX, a spreadsheet formula or Python.

Users' text lies only in the leaves, which each notation escapes. It is never part of a pattern.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

from explorer.messages import shown_name
from explorer.notation import Operation, Operator
from explorer.tables.options import Kind


@dataclass(frozen=True)
class Input:
    """A column's value. A date is its days since 1970-01-01."""

    column: str
    kind: Kind


Expression = Operation | Input | str | float


@dataclass(frozen=True)
class Notation:
    pattern: Callable[[Operator], str]
    input: Callable[[Input], str]
    text: Callable[[str], str]
    number: Callable[[float], str] = repr
    ready: Mapping[Expression, str] = field(default_factory=dict)  # what it writes its own way


def written(expression: Expression, notation: Notation) -> str:
    match expression:
        case Input():
            return notation.input(expression)
        case str():
            return notation.text(expression)
        case Operation() if notation.ready and expression in notation.ready:
            return notation.ready[expression]
        case Operation(operator, operands):
            parts = [written(operand, notation) for operand in operands]
            parts = [*map(bracketed, operands, parts)] if operator.infix else parts
            return notation.pattern(operator).format(*parts)
        case _:
            return notation.number(expression)


def bracketed(operand: Expression, text: str) -> str:
    """An operand's text, as it stands beside an infix operator."""
    return f"({text})" if isinstance(operand, Operation) and operand.operator.infix else text


_WORDS = Notation(attrgetter("text"), attrgetter("column"), str)
_SHOWN = Notation(attrgetter("text"), lambda read: shown_name(read.column), shown_name)


def in_words(expression: Expression, shown: bool = False) -> str:
    return written(expression, _SHOWN if shown else _WORDS)


def inputs_of(expression: Expression) -> Iterator[Input]:
    if isinstance(expression, Input):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from inputs_of(operand)
