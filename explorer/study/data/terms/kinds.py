"""The kinds of term. Each evaluates itself, and gives the expression that exports print."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.study.data.terms.expression import Expression, Input, Operator, in_words, inputs_of
from explorer.tables.options import Kind


@dataclass(frozen=True)
class Columns:
    """Some rows' values by column. A category is a number, which `codes` gives by its name."""

    values: Mapping[str, Floats]
    codes: Mapping[str, Mapping[str, int]]


class Term(ABC):
    """A kind is a frozen dataclass, whose fields hold all that it learned from training."""

    @abstractmethod
    def evaluate(self, columns: Columns) -> Floats: ...

    @property
    @abstractmethod
    def expression(self) -> Expression: ...

    @cached_property
    def name(self) -> str:
        """For display. It is never parsed."""
        return in_words(self.expression)

    @cached_property
    def factor(self) -> str:
        """As it stands in an equation."""
        return in_words(self.expression)

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        return (*dict.fromkeys(inputs_of(self.expression)),)

    def uses(self, column: str) -> bool:
        return any(each.column == column for each in self.inputs)


@dataclass(frozen=True)
class Number(Term):
    column: str

    def evaluate(self, columns: Columns) -> Floats:
        return columns.values[self.column]

    @property
    def expression(self) -> Expression:
        return Input(self.column, Kind.NUMBER)


@dataclass(frozen=True)
class Date(Number):
    @property
    def expression(self) -> Expression:
        return Input(self.column, Kind.DATE)


@dataclass(frozen=True)
class Power(Term):
    base: Term
    exponent: int

    RAISED = Operator("{0}^{1}", "{0}^{{{1}}}", "{0}^{1}", "{0} ** {1}", infix=True)

    def evaluate(self, columns: Columns) -> Floats:
        return self.base.evaluate(columns) ** self.exponent

    @property
    def expression(self) -> Expression:
        return self.RAISED(self.base.expression, self.exponent)


@dataclass(frozen=True)
class Level(Term):
    """1 in the rows of this category, and 0 in the others."""

    column: str
    level: str
    baseline: str

    # In a spreadsheet, &"" lets a category that looks like a number match.
    IS = Operator("[{0}={1}]", "[{0} = {1}]", '({0}&""={1})', "is_level({0}, {1})")

    def evaluate(self, columns: Columns) -> Floats:
        code = columns.codes[self.column][self.level]
        return np.asarray(columns.values[self.column] == code, dtype=float)

    @property
    def expression(self) -> Expression:
        return self.IS(Input(self.column, Kind.TEXT), self.level)

    @cached_property
    def name(self) -> str:
        return f"{self.column}={self.level}"
