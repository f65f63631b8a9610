"""What was learned from the training table, to be applied unchanged to any rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import UserError, say
from explorer.model.compress import LARGEST_VALUE
from explorer.study.data.terms.expression import Input
from explorer.study.data.terms.kinds import Columns, Date, Level, Number, Power, Term
from explorer.tables.options import Kind
from explorer.tables.table import Column

MAX_TERMS = 2_500
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(index: int) -> str:
    return "θ" + str(index).translate(_SUBSCRIPTS)


@dataclass(frozen=True)
class Design:
    """The columns of X, in order, without the bias."""

    terms: tuple[Term, ...]

    @staticmethod
    def learn(features: Sequence[Column], degree: int, training: Ints | slice) -> "Design":
        return Design(tuple(term for c in features for term in _terms_of(c, degree, training)))

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        return (*dict.fromkeys(each for term in self.terms for each in term.inputs),)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Those that a prediction needs."""
        return (*dict.fromkeys(each.column for each in self.inputs),)

    @cached_property
    def levels(self) -> Mapping[str, tuple[str, ...]]:
        """The known categories of each text column, baseline first."""
        found: dict[str, list[str]] = {}
        for term in self.terms:
            if isinstance(term, Level):
                found.setdefault(term.column, [term.baseline]).append(term.level)
        return {column: tuple(levels) for column, levels in found.items()}

    @cached_property
    def places(self) -> Mapping[str, list[int]]:
        """Where X holds each column as it is: a number's own term, or a text's levels."""
        found: dict[str, list[int]] = {}
        for place, term in enumerate(self.terms):
            if isinstance(term, Number | Level):
                found.setdefault(term.column, []).append(place)
        return found

    def matrix(self, values: Mapping[str, Floats]) -> Floats:
        """X for these rows, where a category is given by its place in `levels`."""
        return _evaluate(self.terms, Columns(values, _codes(self.levels)))


class TermRows:
    """Some of a table's rows, as the model takes them. It holds no copy of the data."""

    def __init__(
        self, features: Sequence[Column], design: Design, target: Column, index: Ints | None
    ) -> None:
        self._features = features
        self._terms = design.terms
        self._codes = _codes({column.name: column.levels for column in features})
        self._target = target.values
        self.index = index  # into the table; None for all of it

    def __len__(self) -> int:
        return len(self._target if self.index is None else self.index)

    def in_table(self, which: Ints) -> Ints:
        return which if self.index is None else self.index[which]

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        rows = which if self.index is None else self.index[which]
        values = {column.name: column.values[rows] for column in self._features}
        return _evaluate(self._terms, Columns(values, self._codes)), self._target[rows]


def _terms_of(column: Column, degree: int, training: Ints | slice) -> list[Term]:
    name = column.name
    if column.kind is Kind.TEXT:
        seen = np.bincount(column.values[training].astype(np.int64))
        baseline, *others = (column.levels[code] for code in np.flatnonzero(seen))
        return [Level(name, level, baseline) for level in others]
    if degree > 1 and max(abs(column.low), abs(column.high)) > LARGEST_VALUE ** (1 / degree):
        raise UserError(
            say(
                "“{name}” is too large to raise to the power {degree}. Lower the degree.",
                name=name,
                degree=degree,
            )
        )
    plain = Date(name) if column.kind is Kind.DATE else Number(name)
    return [plain, *(Power(plain, exponent) for exponent in range(2, degree + 1))]


def _codes(levels: Mapping[str, Sequence[str]]) -> dict[str, dict[str, int]]:
    return {name: {level: code for code, level in enumerate(own)} for name, own in levels.items()}


def _evaluate(terms: Sequence[Term], columns: Columns) -> Floats:
    rows = len(next(iter(columns.values.values())))
    X = np.empty((rows, len(terms)), order="F")
    for place, term in enumerate(terms):
        X[:, place] = term.evaluate(columns)
    return X
