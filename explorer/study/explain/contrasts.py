"""The pairs of cases that show a feature's effect. The two of a pair differ in it alone."""

import math
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, _, format_number, say
from explorer.messages.numbers import format_day
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms import DATE_PARTS, LOG, Design, Power, Season, Term
from explorer.tables.options import Kind
from explorer.tables.table import Column

_LOW_TO_HIGH = 0.1, 0.5, 0.9
_MOST_CONDITIONS = 8  # levels of the other feature in an interaction
_SPANS = {365.25: say("a year"), 30: say("30 days"), 1: say("a day"), 1 / 24: say("an hour")}


@dataclass(frozen=True, eq=False)
class Contrast:
    words: Message  # to follow "Where"
    start: Floats  # the first case's row of X
    step: Floats  # to the second case, in the places of the feature's terms
    seasonal: bool


@dataclass(frozen=True)
class _Move:
    words: Message
    first: float
    second: float
    part: str | None = None  # of a date: only its terms move


class Contrasts:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset, self._design = dataset, dataset.design
        self.places: dict[str, list[int]] = {name: [] for name in dataset.features}
        for place, term in enumerate(dataset.terms):
            for needed in term.inputs:
                self.places[needed.column].append(place)
        self._typical = {name: self._usual(name) for name in dataset.features}
        self._row = self._design.matrix({k: np.array([v]) for k, v in self._typical.items()})[0]

    def of(self, name: str) -> list[Contrast]:
        """A feature that interacts with another is compared at several values of that one."""
        terms, found = self._design.terms, []
        partners = {each.column: None for at in self.places[name] for each in terms[at].inputs}
        del partners[name]
        conditions = [each for other in partners for each in self._conditions(other)]
        for move in self._moves(name):
            found += [
                self._compare(
                    name,
                    move,
                    say("{change} (with {other})", change=move.words, other=words),
                    fixed,
                )
                for words, fixed in conditions
            ] or [self._compare(name, move, move.words, {})]
        return found

    def _compare(
        self, name: str, move: _Move, words: Message, fixed: Mapping[str, float]
    ) -> Contrast:
        own, terms = self.places[name], self._design.terms
        # Only the terms near this feature are worked out: a model may have thousands.
        columns = {each.column for at in own for each in terms[at].inputs}
        near = sorted({at for column in columns for at in self.places[column]})
        design = Design(tuple(terms[at] for at in near))
        values = {c: np.full(2, fixed.get(c, self._typical[c])) for c in design.columns}
        X = np.tile(self._row, (2, 1))
        X[:, near] = design.matrix(values | {name: np.array([move.first, move.second])})
        moves = [_part_of(terms[at], name) == move.part for at in own]
        return Contrast(words, X[0], np.where(moves, X[1, own] - X[0, own], 0.0), bool(move.part))

    def _moves(self, name: str) -> Iterator[_Move]:
        if levels := self._design.levels.get(name):
            for code, level in enumerate(levels[1:], start=1):
                yield _Move(_rather(name, level, levels[0]), 0, code)
            return
        if name in self._dataset.selection.features:
            yield from self._numeric_moves(name)
        for (column, key), (baseline, *others) in self._design.seasons.items():
            if column == name:
                part, days = DATE_PARTS[key], self._typical[name] + np.arange(366 * 24) / 24
                values, called = part.of(days), _part_in_words(key, name)
                day = {v: float(days[np.argmax(values == v)]) for v in (baseline, *others)}
                for value in others:
                    words = _rather(called, part.labels[value], part.labels[baseline])
                    yield _Move(words, day[baseline], day[value], key)

    def _numeric_moves(self, name: str) -> Iterator[_Move]:
        values, column, usual = self._values(name), self._column(name), self._typical[name]
        transform, distinct = self._design.domains.get(name), np.unique(values)
        curved = any(isinstance(self._design.terms[at], Power) for at in self.places[name])
        if len(distinct) == 2 or curved or transform not in (None, LOG):
            for first, second in pairwise(self._landmarks(name)):
                words = _rather(name, _value(second, column), _value(first, column))
                yield _Move(words, first, second)
        elif transform is LOG:
            yield _Move(say("{name} is 10% higher", name=name), usual, usual * 1.1)
        elif column.kind is Kind.DATE:
            days = next((each for each in _SPANS if each <= np.ptp(values) / 2), 1 / 24)
            words = say("{name} is {time} later", name=name, time=_SPANS[days])
            yield _Move(words, usual, usual + days)
        else:
            step = _round_step(values)
            words = say("{name} is {amount} higher", name=name, amount=with_unit(step, column))
            yield _Move(words, usual, usual + step)

    def _conditions(self, name: str) -> list[tuple[str, dict[str, float]]]:
        if levels := self._design.levels.get(name):
            counts = np.bincount(self._values(name).astype(np.int64), minlength=len(levels))
            commonest = sorted(np.argsort(-counts, kind="stable")[:_MOST_CONDITIONS].tolist())
            texts = {float(code): levels[code] for code in commonest}
        else:
            marks = self._landmarks(name)
            texts = {value: _value(value, self._column(name)) for value in (marks[0], marks[-1])}
        return [(f"{name} = {text}", {name: value}) for value, text in texts.items()]

    def _landmarks(self, name: str) -> list[float]:
        """A low, a middling and a high value of the rows, rounded as far as keeps them apart."""
        values = self._values(name)
        marks = np.unique(np.quantile(values, _LOW_TO_HIGH, method="nearest"))
        if len(marks) == 1:
            marks = np.array([values.min(), values.max()])
        digits = 1 - math.floor(math.log10(float(np.diff(marks).min()) or 1.0))
        rounded = [round(mark, digits) for mark in marks.tolist()]
        inside = values.min() <= rounded[0] and rounded[-1] <= values.max() and all(rounded)
        return rounded if inside and self._column(name).kind is not Kind.DATE else marks.tolist()

    def _usual(self, name: str) -> float:
        values = self._values(name)
        if name in self._design.levels:
            return float(np.bincount(values.astype(np.int64)).argmax())
        return float(np.quantile(values, 0.5, method="nearest"))

    def _values(self, name: str) -> Floats:
        return self._dataset.values[name][self._dataset.train.sample.rows]

    def _column(self, name: str) -> Column:
        return self._dataset.table.column(name)


def with_unit(difference: float, column: Column) -> str:
    """A difference between two of the column's values, with the unit that its cells had."""
    if column.percent and difference == 1:
        return _("1 percentage point")
    if column.percent:
        return str(say("{amount} percentage points", amount=format_number(difference, 3)))
    return _with_mark(format_number(difference, 3), column.spec.unit)


def _value(value: float, column: Column) -> str:
    if column.kind is Kind.DATE:
        return format_day(value)
    number = format_number(value)
    return f"{number}%" if column.percent else _with_mark(number, column.spec.unit)


def _with_mark(number: str, unit: str) -> str:
    is_money = any(unicodedata.category(letter) == "Sc" for letter in unit)
    return f"{unit}\u00a0{number}" if is_money else f"{number}\u00a0{unit}".rstrip("\u00a0")


def _part_in_words(part: str, name: str) -> Message:
    return {
        "month": say("the month of {name}", name=name),
        "weekday": say("the weekday of {name}", name=name),
        "hour": say("the hour of {name}", name=name),
    }[part]


def _rather(name: object, second: object, first: object) -> Message:
    return say("{name} is {second} rather than {first}", name=name, second=second, first=first)


def _round_step(values: Floats) -> float:
    """A power of ten that the rows commonly differ by."""
    low, high = np.quantile(values, [0.1, 0.9])
    spread = float(high - low) / 2 or float(np.ptp(values)) or 1.0
    step = 10.0 ** math.floor(math.log10(spread))
    return max(step, 1.0) if not (values % 1).any() else step


def _part_of(term: Term, column: str) -> str | None:
    """The part of this date that a term depends on."""
    seasons = (each for each in (term, *term.parts) if isinstance(each, Season))
    return next((each.part for each in seasons if each.column == column), None)
