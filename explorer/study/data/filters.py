"""Tests that a row must pass, on its values as read."""

import operator
from collections.abc import Callable, Sequence
from datetime import datetime, time, timedelta

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.messages import UserError, parse_number, say
from explorer.messages.numbers import DAY_ZERO, looks_grouped
from explorer.study.data.terms.categories import GAP, code_label
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table, fold

Test = tuple[str, str, str]  # a column, a comparison and a value as it was typed
COMPARISONS: dict[str, Callable[[Floats, float], Flags]] = {
    "=": operator.eq,
    "!=": operator.ne,  # the only one that a gap passes
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
SIGNS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
FOR_TEXT = ("=", "!=")
_TRUTHS = {"true": 1.0, "false": 0.0}
_MIDNIGHT = datetime.combine(DAY_ZERO, time())


def worded(test: Test) -> str:
    name, comparison, value = test
    return f"{name} {SIGNS[comparison]} {value}"


def passing(table: Table, tests: Sequence[Test], typed: bool = False) -> Flags:
    """Flag the rows that pass. Tests that were just `typed` are refused if they look like slips."""
    passed = np.ones(table.row_count, dtype=bool)
    for name, comparison, text in tests:
        column = table.column(name)
        if column.kind is Kind.TEXT and comparison not in FOR_TEXT:
            raise UserError(say("“{name}” is text, so compare it with = or !=.", name=column.name))
        passed &= COMPARISONS[comparison](*_comparable(column, text, typed))
    return passed


def find_level(levels: Sequence[str], wanted: str) -> str | None:
    """The level with that exact spelling, else the first that differs only in case or spaces."""
    if wanted in levels:
        return wanted
    return next((level for level in levels if fold(level) == fold(wanted)), None)


def level_named(column: Column, levels: Sequence[str], wanted: str) -> str:
    """The one of these levels that a user means. A number may be written in any way."""
    code = parse_number(wanted) if column.kind is Kind.NUMBER else None
    if (level := find_level(levels, wanted if code is None else code_label(code))) is None:
        raise no_such_level(column.name, wanted, levels)
    return level


def parse_moment(name: str, text: str) -> float:
    """An ISO date, with or without a time, as days since 1970-01-01."""
    try:
        moment = datetime.fromisoformat(text.strip()).replace(tzinfo=None)
    except ValueError as error:
        raise UserError(say("“{name}” needs a date such as 2024-12-31.", name=name)) from error
    return (moment - _MIDNIGHT) / timedelta(days=1)


def parse_amount(name: str, text: str, typed: bool = True) -> float:
    """A number for this column. One that was just `typed` may not have a thousands mark."""
    if (value := parse_number(text)) is None or (typed and looks_grouped(text)):
        raise UserError(say("“{name}” needs a number, with no thousands mark.", name=name))
    return value


def _comparable(column: Column, text: str, typed: bool) -> tuple[Floats, float]:
    if column.kind is Kind.TEXT:
        level = find_level(column.levels, text)
        if level is None and text in ("", GAP):
            return np.nan_to_num(column.values, nan=-1), -1
        if level is None and typed:
            raise no_such_level(column.name, text, column.levels)
        return column.values, -1 if level is None else column.levels.index(level)
    if column.kind is Kind.DATE:
        days = parse_moment(column.name, text)
        if ":" not in text:  # a day stands for all of its hours
            return np.floor(column.values), days
        return np.round(column.values * 86_400), round(days * 86_400)
    if fold(text) in _TRUTHS:
        return column.values, _TRUTHS[fold(text)]
    return column.values, parse_amount(column.name, text, typed)


def no_such_level(name: str, wanted: str, levels: Sequence[str]) -> UserError:
    return UserError(
        say(
            "“{name}” has no category “{wanted}” in these rows. It has: {levels}.",
            name=name,
            wanted=wanted,
            levels=tuple(levels),
        )
    )
