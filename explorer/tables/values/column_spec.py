"""How each column is read, decided from its own cells with the rest of the file as evidence."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from explorer.tables.options import (
    Clock,
    ColumnSpec,
    DateOrder,
    DecimalMark,
    Kind,
    Percent,
    ReadOptions,
    Way,
)
from explorer.tables.values.evidence import Evidence
from explorer.tables.values.forms import Sign
from explorer.tables.values.suffixes import SECONDS, Suffixes, find_suffixes

STRAY_SHARE = 0.2  # more words than this make a column text
SHORT_HOURS = 4  # beside durations under this long, 52:11 is minutes

_MARKS: dict[Way, DecimalMark] = {Way.POINT: ".", Way.COMMA: ","}
_ORDERS: dict[Way, DateOrder] = {Way.DMY: "dmy", Way.MDY: "mdy"}
_HOURS_NAME = re.compile(r"hours?\b|horas?\b|horário|clock|\bhh", re.IGNORECASE)
_MINUTES_NAME = re.compile(r"pace|ritmo|\blap|split|\bmin|mm:ss", re.IGNORECASE)


@dataclass(frozen=True)
class Asked:
    """What is known of a column apart from its cells."""

    name: str = ""
    kind: Kind | None = None
    ways: frozenset[Way] = frozenset()
    usual: ColumnSpec | None = None  # in the file that a model was trained on

    @property
    def mark(self) -> DecimalMark | None:
        return next((mark for way, mark in _MARKS.items() if way in self.ways), None)

    @property
    def order(self) -> DateOrder | None:
        return next((order for way, order in _ORDERS.items() if way in self.ways), None)


@dataclass(frozen=True)
class Conventions:
    """The habits of the file as a whole."""

    mark: DecimalMark
    mark_is_sure: bool
    order: DateOrder | None  # where some column proves it
    semicolons: bool


def find_conventions(
    columns: Sequence[Evidence], separator: str | None, options: ReadOptions
) -> Conventions:
    kinds = [
        (e, Kind.NUMBER if e.is_plain else _natural_kind(e, find_suffixes(e, "", (), None)))
        for e in columns
    ]
    marks = Counter(e.mark for e, kind in kinds if kind is Kind.NUMBER)
    del marks[None]
    orders = {e.order for e, kind in kinds if kind is Kind.DATE and e.order}
    order = options.date_order or (orders.pop() if len(orders) == 1 else options.usual_date_order)
    semicolons = separator == ";"
    if options.decimal:
        return Conventions(options.decimal, True, order, semicolons)
    if marks["."] != marks[","]:
        return Conventions("." if marks["."] > marks[","] else ",", True, order, semicolons)
    if options.usual_decimal == "," and any(e.ambiguous for e in columns):
        return Conventions(",", False, order, semicolons)
    commas = semicolons and (bool(marks) or any("," in e.ambiguous for e in columns))
    return Conventions("," if commas else ".", separator == "," and not marks, order, semicolons)


def make_spec(
    evidence: Evidence, asked: Asked, file: Conventions, options: ReadOptions
) -> ColumnSpec:
    ways = asked.ways
    suffixes = find_suffixes(evidence, asked.name, ways, asked.usual)
    kind = asked.kind or _natural_kind(evidence, suffixes, Way.LIMITS in ways)
    if asked.kind is Kind.EMPTY or kind is Kind.TEXT:
        return ColumnSpec(kind)
    if kind is Kind.DATE and evidence.dates >= evidence.numbers:
        order = asked.order or options.date_order or evidence.order
        order = order or _own_order(asked, options) or _likely_order(evidence, file)
        return ColumnSpec(kind, order=order if evidence.date_parts else None, spelled_dates=True)
    mark = asked.mark or options.decimal or evidence.mark or _own_mark(asked, options)
    footnotes = (*sorted(evidence.footnotes), *suffixes.flags)
    clock = _clock(evidence, asked)
    return ColumnSpec(
        kind=Kind.DATE if kind is Kind.DATE else Kind.NUMBER,
        mark=mark or _likely_mark(evidence, file),
        unit="" if clock else suffixes.unit,
        percent=_percent(evidence, asked),
        dash_is_zero=_dash_is_zero(evidence, asked),
        footnotes=() if Way.MARKED_MISSING in ways else footnotes,
        factors=_in_seconds(evidence) if clock else suffixes.factors,
        clock=clock,
        limits=Way.LIMITS in ways or bool(asked.usual and asked.usual.limits),
    )


def _natural_kind(evidence: Evidence, suffixes: Suffixes, limits: bool = False) -> Kind:
    if evidence.is_plain:
        return Kind.NUMBER
    if not (filled := evidence.filled):
        if evidence.signs[Sign.NIL]:
            return Kind.NUMBER
        return Kind.TEXT if evidence.signs[Sign.NO_NUMBER] else Kind.EMPTY
    # Numbers in another unit than the column's cannot be compared with the rest.
    others = sum(count for suffix, count in evidence.units.items() if not suffixes.explain(suffix))
    numbers = evidence.numbers - others + (evidence.limits if limits else 0)
    if _holds_durations(evidence):
        numbers = evidence.durations + sum(evidence.units[unit] for unit in ("", *SECONDS))
    values = max(numbers, evidence.dates)
    strays = filled - values
    if strays <= STRAY_SHARE * filled or (strays <= 2 and values > strays):
        return Kind.NUMBER if numbers >= evidence.dates else Kind.DATE
    return Kind.TEXT


def _holds_durations(evidence: Evidence) -> bool:
    """Bare numbers beside a few 1:02.4 are the times of under a minute."""
    return evidence.durations > (0 if "minute" in evidence.longest else evidence.units[""])


def _clock(evidence: Evidence, asked: Asked) -> Clock | None:
    if Way.HOURS in asked.ways or Way.MINUTES in asked.ways:
        return "h:mm" if Way.HOURS in asked.ways else "m:ss"
    if asked.usual:
        return asked.usual.clock
    if not _holds_durations(evidence):
        return None
    longest = evidence.longest
    if _HOURS_NAME.search(asked.name):
        return "h:mm"
    minutes = longest.get("first", 0) > 24 or "minute" in longest
    short = longest.get("hour", SHORT_HOURS) < SHORT_HOURS
    return "m:ss" if minutes or short or _MINUTES_NAME.search(asked.name) else "h:mm"


def _in_seconds(evidence: Evidence) -> dict[str, float]:
    """A bare 45 among durations could be anything, unless they are timed to under a second."""
    bare = {"": 1.0} if "minute" in evidence.longest or not evidence.durations else {}
    return bare | {unit: size for unit, size in SECONDS.items() if evidence.units[unit]}


def _percent(evidence: Evidence, asked: Asked) -> Percent | None:
    if not evidence.symbols["%"]:
        return None
    if Way.POINTS in asked.ways or Way.FRACTION in asked.ways:
        return "points" if Way.POINTS in asked.ways else "fraction"
    if asked.usual and asked.usual.percent:
        return asked.usual.percent
    return "fraction" if evidence.fractions else "points"


def _dash_is_zero(evidence: Evidence, asked: Asked) -> bool:
    if not evidence.signs[Sign.DASH] or Way.DASH_MISSING in asked.ways:
        return False
    accounting = evidence.bracketed or any(symbol not in "%" for symbol in evidence.symbols)
    return bool(
        accounting or Way.DASH_ZERO in asked.ways or (asked.usual and asked.usual.dash_is_zero)
    )


def _own_mark(asked: Asked, options: ReadOptions) -> DecimalMark | None:
    """Where the training file's columns differed, one of them says nothing of another."""
    usual = options.usual_columns.values()
    differed = len({spec.mark for spec in usual if spec.kind is Kind.NUMBER}) > 1
    return asked.usual.mark if asked.usual and differed else None


def _own_order(asked: Asked, options: ReadOptions) -> DateOrder | None:
    differed = len({spec.order for spec in options.usual_columns.values()} - {None}) > 1
    return asked.usual.order if asked.usual and differed else None


def _likely_mark(evidence: Evidence, file: Conventions) -> DecimalMark:
    # With semicolons, 950 beside 1.200 is a thousands point; 0.950 would have a mark too.
    grouped = file.semicolons and "." in evidence.ambiguous and evidence.whole
    return "," if grouped and not file.mark_is_sure else file.mark


def _likely_order(evidence: Evidence, file: Conventions) -> DateOrder:
    if file.order:
        return file.order
    parts = evidence.date_parts
    # Monthly data fall on the same day of each month; few series cover January alone for years.
    if parts and len(parts["year"]) > 1 and (len(parts["first"]) == 1) != (len(parts["next"]) == 1):
        return "dmy" if len(parts["first"]) == 1 else "mdy"
    return "dmy" if evidence.dotted_dates or file.semicolons or file.mark == "," else "mdy"
