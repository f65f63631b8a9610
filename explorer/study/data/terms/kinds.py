"""The kinds of term. Each evaluates itself, and gives the expression that exports print."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from explorer.arrays import Floats
from explorer.messages import language, shown_name
from explorer.messages.language import ENGLISH
from explorer.notation import Operator
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.categories import GAP, OTHER
from explorer.study.data.terms.expression import Expression, Input, bracketed, in_words, inputs_of
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.tables.options import Kind

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
EQUALS = Operator("[{0}={1}]", "[{0} = {1}]", "({0}={1})", "({0} == {1})")
PLUS = Operator("{0}+{1}", "{0} + {1}", "{0}+{1}", "{0} + {1}", infix=True)
MINUS = Operator("{0}−{1}", "{0} - {1}", "{0}-{1}", "{0} - {1}", infix=True)


@dataclass(frozen=True)
class Columns:
    """Some rows' values by column. A category is a number, which `codes` gives by its name."""

    values: Mapping[str, Floats]
    codes: Mapping[str, Mapping[str, int]]
    _parts: dict[tuple[str, str], Floats] = field(default_factory=dict)

    def part(self, column: str, part: str) -> Floats:
        """A date's month, weekday or hour, worked out once for all of its terms."""
        if (column, part) not in self._parts:
            self._parts[column, part] = DATE_PARTS[part].of(self.values[column])
        return self._parts[column, part]


class Term(ABC):
    """One column of X. Each kind is a frozen dataclass that holds all it learned from training."""

    @abstractmethod
    def evaluate(self, columns: Columns) -> Floats: ...

    @property
    @abstractmethod
    def expression(self) -> Expression: ...

    def worded(self, shown: bool) -> str:
        return (
            in_words(self.expression, True) if shown and language() != ENGLISH else self._in_words
        )

    @property
    def name(self) -> str:
        """Its name in files. It is never parsed."""
        return self.worded(shown=False)

    @property
    def label(self) -> str:
        """Its name as it is shown, with raised powers and the app's own names translated."""
        return self.worded(shown=True)

    def factor(self, shown: bool) -> str:
        """Its name or label as it stands in an equation, where an indicator takes brackets."""
        words = self.worded(shown)
        return f"[{words}]" if isinstance(self, Level | Season) else words

    @cached_property
    def _in_words(self) -> str:
        return in_words(self.expression)

    @property
    def parts(self) -> tuple["Term", ...]:
        """The model's other terms that this one is made of."""
        return ()

    @property
    def factors(self) -> tuple["Term", ...]:
        """The terms of one column each whose product it is."""
        return (self,)

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        return (*dict.fromkeys(inputs_of(self.expression)),)

    def uses(self, column: str) -> bool:
        return any(each.column == column for each in self.inputs)


@dataclass(frozen=True)
class Numeric(Term):
    column: str

    def evaluate(self, columns: Columns) -> Floats:
        return columns.values[self.column]

    @property
    def expression(self) -> Expression:
        return Input(self.column, Kind.NUMBER)


@dataclass(frozen=True)
class Date(Numeric):
    @property
    def expression(self) -> Expression:
        return Input(self.column, Kind.DATE)


@dataclass(frozen=True)
class Transformed(Term):
    base: Numeric
    transform: str

    def evaluate(self, columns: Columns) -> Floats:
        return TRANSFORMS[self.transform].forward(self.base.evaluate(columns))

    @property
    def expression(self) -> Expression:
        return TRANSFORMS[self.transform].operator(self.base.expression)


@dataclass(frozen=True)
class Power(Term):
    base: Term
    exponent: int
    origin: float = 0.0  # far from 0, the powers of a narrow column are too alike to tell apart

    RAISED = Operator("{0}^{1}", "{0}^{{{1}}}", "{0}^{1}", "{0} ** {1}", infix=True)

    def evaluate(self, columns: Columns) -> Floats:
        values = self.base.evaluate(columns)
        return (values - self.origin if self.origin else values) ** self.exponent

    @property
    def expression(self) -> Expression:
        base = self.base.expression
        if self.origin:
            base = (MINUS if self.origin > 0 else PLUS)(base, _tidy(abs(self.origin)))
        return self.RAISED(base, self.exponent)

    def worded(self, shown: bool) -> str:
        words = super().worded(shown)
        return raised(words.rpartition("^")[0], self.exponent) if shown else words

    @property
    def parts(self) -> tuple[Term, ...]:
        return (self.base,)


@dataclass(frozen=True)
class Level(Term):
    """1 in the rows of this category, and 0 in the others."""

    column: str
    level: str
    baseline: str

    IS = Operator("[{0}={1}]", "[{0} = {1}]", "({0}={1})", "is_level({0}, {1})")

    def evaluate(self, columns: Columns) -> Floats:
        code = columns.codes[self.column][self.level]
        return np.asarray(columns.values[self.column] == code, dtype=float)

    @property
    def expression(self) -> Expression:
        return self.IS(Input(self.column, Kind.TEXT), self.level)

    def worded(self, shown: bool) -> str:
        return "=".join(shown_name(name) if shown else name for name in (self.column, self.level))

    @property
    def baseline_name(self) -> str:
        return self.baseline


@dataclass(frozen=True)
class Code(Level):
    """A category of a column of numbers. Its level is the number, spelled by `code_label`."""

    @property
    def expression(self) -> Expression:
        number = Input(self.column, Kind.NUMBER)
        if self.level in (GAP, OTHER):
            return self.IS(number, self.level)
        return EQUALS(number, _tidy(float(self.level)))


@dataclass(frozen=True)
class Season(Term):
    """1 where a date falls in this month, weekday or hour."""

    column: str
    part: str
    value: int
    baseline: int
    also: tuple[int, ...] = ()  # values unseen in training, which count as this one

    EITHER = Operator("({0}+{1})", "({0} + {1})", "({0}+{1})", "({0} | {1})")

    def evaluate(self, columns: Columns) -> Floats:
        values = columns.part(self.column, self.part)
        found = np.isin(values, (self.value, *self.also)) if self.also else values == self.value
        return np.asarray(found, dtype=float)

    @property
    def expression(self) -> Expression:
        part = DATE_PARTS[self.part].operator(Input(self.column, Kind.DATE))
        return reduce(self.EITHER, (EQUALS(part, value) for value in (self.value, *self.also)))

    def worded(self, shown: bool) -> str:
        column = shown_name(self.column) if shown else self.column
        return f"{column}={DATE_PARTS[self.part].labels[self.value]}"

    @property
    def baseline_name(self) -> str:
        return str(DATE_PARTS[self.part].labels[self.baseline])


@dataclass(frozen=True)
class Product(Term):
    left: Term
    right: Term

    TIMES = Operator("{0}×{1}", r"{0} \times {1}", "{0}*{1}", "{0} * {1}", infix=True)

    def evaluate(self, columns: Columns) -> Floats:
        return self.left.evaluate(columns) * self.right.evaluate(columns)

    @property
    def expression(self) -> Expression:
        return self.TIMES(self.left.expression, self.right.expression)

    def worded(self, shown: bool) -> str:
        operands = (bracketed(term.expression, term.factor(shown)) for term in self.factors)
        return reduce(self.TIMES.text.format, operands)

    @property
    def factors(self) -> tuple[Term, ...]:
        return *self.left.factors, *self.right.factors

    @property
    def parts(self) -> tuple[Term, ...]:
        return self.left, self.right


def raised(base: str, exponent: int) -> str:
    return base + str(exponent).translate(_SUPERSCRIPTS)


def _tidy(number: float) -> float:
    """A whole number as an int, so that 2000 is not written 2000.0."""
    return int(number) if number.is_integer() and abs(number) < 1e15 else number
