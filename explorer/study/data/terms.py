"""A feature becomes one or more terms, and each term gets a θ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import UserError, say
from explorer.model.compress import LARGEST_VALUE
from explorer.tables.options import Kind
from explorer.tables.table import Column

MAX_TERMS = 2_500
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Term:
    """Model files store these fields by name. `name` is for display and is never parsed."""

    name: str
    column: str
    kind: Literal["number", "date", "category"]
    power: int | None = None
    level: str | None = None
    baseline: str | None = None


def symbol(index: int) -> str:
    return "θ" + str(index).translate(_SUBSCRIPTS)


def terms_of(column: Column, degree: int, training: Ints | slice) -> list[Term]:
    name = column.name
    if column.kind is Kind.TEXT:
        seen = np.bincount(column.values[training].astype(np.int64))
        baseline, *others = (column.levels[code] for code in np.flatnonzero(seen))
        return [
            Term(f"{name}={level}", name, "category", None, level, baseline) for level in others
        ]
    if degree > 1 and max(abs(column.low), abs(column.high)) > LARGEST_VALUE ** (1 / degree):
        raise UserError(
            say(
                "“{name}” is too large to raise to the power {degree}. Lower the degree.",
                name=name,
                degree=degree,
            )
        )
    kind: Literal["number", "date"] = "date" if column.kind is Kind.DATE else "number"
    return [
        Term(name if power == 1 else f"{name}^{power}", name, kind, power)
        for power in range(1, degree + 1)
    ]


def levels_of(terms: Sequence[Term], column: str) -> tuple[str, ...]:
    """The categories that a model knows for a column, baseline first; none for a number."""
    own = [term for term in terms if term.column == column and term.kind == "category"]
    return (str(own[0].baseline), *(str(term.level) for term in own)) if own else ()


def expand(terms: Sequence[Term], values: dict[str, Floats], codes: Sequence[int]) -> Floats:
    """A column for each term. `codes` gives, by term, the value that stands for its level."""
    X = np.empty((len(values[terms[0].column]), len(terms)), order="F")
    for index, (term, code) in enumerate(zip(terms, codes, strict=True)):
        x = values[term.column]
        if term.power is None:
            X[:, index] = x == code
        else:
            X[:, index] = x if term.power == 1 else x**term.power
    return X


def own_codes(terms: Sequence[Term]) -> list[int]:
    """The codes for `expand` where a category is given by its place in `levels_of`."""
    counts: dict[str, int] = {}
    codes = []
    for term in terms:
        counts[term.column] = counts.get(term.column, 0) + 1
        codes.append(counts[term.column])
    return codes


class TermRows:
    """Some of a table's rows, as the model takes them. It holds no copy of the data."""

    def __init__(
        self, features: Sequence[Column], terms: Sequence[Term], target: Column, index: Ints | None
    ) -> None:
        self._features = {column.name: column for column in features}
        self._terms = terms
        self._codes = [
            0 if term.level is None else self._features[term.column].levels.index(term.level)
            for term in terms
        ]
        self._target = target.values
        self.index = index  # into the table; None for all of it

    def __len__(self) -> int:
        return len(self._target if self.index is None else self.index)

    def in_table(self, which: Ints) -> Ints:
        return which if self.index is None else self.index[which]

    def take(self, which: slice | Ints) -> tuple[Floats, Floats]:
        rows = which if self.index is None else self.index[which]
        values = {name: column.values[rows] for name, column in self._features.items()}
        return expand(self._terms, values, self._codes), self._target[rows]
