"""A gathered column made final, with a note for each judgement that could change its numbers."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, say, say_count
from explorer.tables import limits
from explorer.tables.columns import OTHER_LEVELS, STEP_ROWS, Gatherer
from explorer.tables.options import Kind, ReadOptions
from explorer.tables.table import Column
from explorer.tables.values.cells import Sign
from explorer.tables.values.column_spec import ColumnSpec, Conventions
from explorer.tables.values.dates import CENTURY_PIVOT, SERIAL_OF_1970, days_of, days_of_compact
from explorer.tables.values.evidence import Evidence

COMPARED_LEVELS = 1_000
LIKELY_SERIALS = (20_000, 60_000)  # 1954 to 2064

_ID_NAME = re.compile(
    r"(?i:|#|n[º°o]\.?|nr\.?|num|number|número|index|idx|índice|indice|rows?|row ?names?|linha|obs"
    r"|key|instant|unnamed: ?\d+|(?:row|serial|sr|sl|s|record|case|order)[. _]*(?:no\.?|num|number)"
    r"|(?:.*[\W_])?(?:id|c[oó]digo)(?:[\W_].*)?|cod|code|rowid)|.*[a-z](?:Id|ID)"
)
_DATE_NAME = re.compile(r"(?i:(?:.*[\W_])?(?:date|datum|fecha|dt)(?:[\W_].*)?|data)|.*[a-z]Date")
_NINES = re.compile(r"-?99+(?:\.9+)?|-9(?:\.9+)?|-999\.25")
_ROUND_NEGATIVE = re.compile(r"-[1-9]00+|-(\d)\1\1+|-1")


def finish_column(
    name: str,
    title: str,
    gatherer: Gatherer,
    evidence: Evidence,
    file: Conventions,
    options: ReadOptions,
    *,
    forced: bool,
) -> Column:
    spec = gatherer.spec
    levels = gatherer.sort_levels()
    column = _measured(Column(name, spec.kind, gatherer.gathered.values, 0, 0, 0, levels))
    notes = list(_stray_notes(name, gatherer))
    if column.missing == len(column.values):
        return replace(column, kind=spec.kind if forced else Kind.EMPTY, notes=tuple(notes))
    if spec.kind is Kind.TEXT:
        mostly_values = evidence.numbers + evidence.dates >= max(evidence.words, 1)
        column = replace(column, mixed=mostly_values and not forced)
        notes += _text_notes(column, gatherer)
    elif spec.spelled_dates:
        notes += _date_notes(name, spec, evidence, options)
    elif spec.kind is Kind.DATE or (not forced and _holds_numbered_dates(column)):
        column = _as_dates(column)
        notes += column.notes
    else:
        notes += _mark_notes(name, spec, evidence, file) if options.decimal is None else ()
        notes += _symbol_notes(name, spec, evidence)
        notes += _code_notes(column)
        is_id = bool(_ID_NAME.fullmatch(title)) and _is_distinct(column)
        column = replace(column, is_id=is_id, decimal=spec.mark, percent=evidence.symbols["%"] > 0)
    return replace(column, notes=tuple(notes))


def _measured(column: Column) -> Column:
    values = column.values
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    return replace(column, missing=int(np.count_nonzero(np.isnan(values))), low=low, high=high)


def _is_distinct(column: Column) -> bool:
    values = column.values[~np.isnan(column.values)] if column.missing else column.values
    if (values != np.rint(values)).any():
        return False
    if (values[1:] > values[:-1]).all():
        return True
    return bool(np.diff(np.sort(values)).all())


def _holds_numbered_dates(column: Column) -> bool:
    if not _DATE_NAME.fullmatch(column.name):
        return False
    if column.low >= 19e6 and column.high < 22e6:
        return int(np.isnan(_in_steps(column.values)).sum()) == column.missing
    # "data" is Portuguese for date, but too common in English to go by.
    serials = LIKELY_SERIALS[0] <= column.low and column.high <= LIKELY_SERIALS[1]
    return serials and column.name.lower() != "data"


def _in_steps(compact: Floats) -> Floats:
    starts = range(0, len(compact), STEP_ROWS)
    return np.concatenate([days_of_compact(compact[at : at + STEP_ROWS]) for at in starts])


def _as_dates(column: Column) -> Column:
    values, name = column.values, column.name
    if column.low >= 1e7 and column.high < 1e8:
        days = _in_steps(values)
        note = say("“{name}” has numbers such as 20240131, read as dates.", name=name)
    elif column.low >= 1000 and column.high <= 2500:
        ones = np.ones(len(values))
        days = days_of(np.nan_to_num(values), ones, ones)
        note = say("“{name}” has years, read as the first of January.", name=name)
    else:
        days = np.where((values > 0) & (values < 3e6), values - SERIAL_OF_1970, np.nan)
        note = say(
            "“{name}” has numbers, read as a spreadsheet's dates: 45292 is 2024-01-01. "
            "If they are not dates, set the column's type to number.",
            name=name,
        )
    return _measured(replace(column, kind=Kind.DATE, values=days, notes=(note,)))


def _stray_notes(name: str, gatherer: Gatherer) -> Iterator[Message]:
    strays = gatherer.strays
    texts = tuple(f"“{text}”" for text in dict.fromkeys(gatherer.stray_texts))
    if strays.count and gatherer.spec.kind is Kind.DATE:
        yield say_count(
            "“{name}” has {count} cell that is not a date, read as missing: "
            "{texts} on line {lines}.",
            "“{name}” has {count} cells that are not dates, read as missing: "
            "{texts} on lines {lines}.",
            strays.count,
            name=name,
            texts=texts,
            lines=strays.listed,
        )
    elif strays.count:
        yield say_count(
            "“{name}” has {count} cell that is not a number like the rest, read as missing: "
            "{texts} on line {lines}.",
            "“{name}” has {count} cells that are not numbers like the rest, read as missing: "
            "{texts} on lines {lines}.",
            strays.count,
            name=name,
            texts=texts,
            lines=strays.listed,
        )


def _text_notes(column: Column, gatherer: Gatherer) -> Iterator[Message]:
    name, levels = column.name, column.levels
    if column.mixed:
        yield say(
            "“{name}” mixes numbers or dates with other text or units, so it was read as text. "
            "To read the rest as missing, set the column's type.",
            name=name,
        )
    if gatherer.overflowed:
        yield say(
            "“{name}” has over {limit} different values; later ones are shown as “{other}”.",
            name=name,
            limit=limits.MAX_LEVELS,
            other=OTHER_LEVELS,
        )
    if alike := _alike_levels(levels):
        yield say(
            "“{one}” and “{other}” in “{name}” were kept as different categories. "
            "If they are the same, correct one in the file.",
            one=alike[0],
            other=alike[1],
            name=name,
        )
    if gatherer.has_na and all(2 <= len(level) <= 5 and level.isupper() for level in levels):
        yield say("“NA” in “{name}” was read as missing, though it may be a code.", name=name)


def _alike_levels(levels: tuple[str, ...]) -> tuple[str, str] | None:
    """Two that differ only in accents, width or closing punctuation."""
    seen: dict[str, str] = {}
    for level in levels if len(levels) <= COMPARED_LEVELS else ():
        letters = unicodedata.normalize("NFKD", level).casefold().rstrip(".,;")
        key = "".join(letter for letter in letters if not unicodedata.combining(letter))
        if seen.setdefault(key, level) != level:
            return seen[key], level
    return None


def _date_notes(
    name: str, spec: ColumnSpec, evidence: Evidence, options: ReadOptions
) -> Iterator[Message]:
    if evidence.open_date and not (evidence.order or options.date_order):
        if spec.order == "dmy":
            yield say(
                "Dates such as {example} in “{name}” were read day first. "
                "If the month comes first, set the date order.",
                example=evidence.open_date,
                name=name,
            )
        else:
            yield say(
                "Dates such as {example} in “{name}” were read month first. "
                "If the day comes first, set the date order.",
                example=evidence.open_date,
                name=name,
            )
    if evidence.short_year:
        yield say(
            "Two-digit years such as in {example} in “{name}” were read as {first} to {last}.",
            example=evidence.short_year,
            name=name,
            first=str(1900 + CENTURY_PIVOT),
            last=str(1999 + CENTURY_PIVOT),
        )


def _mark_notes(
    name: str, spec: ColumnSpec, evidence: Evidence, file: Conventions
) -> Iterator[Message]:
    # One mistyped 2,5 must not quietly turn a column of 1.234 into thousands.
    agreed = evidence.marks.total() > 1 or spec.mark == file.mark == "."
    if evidence.mark and agreed and not min(evidence.marks["."], evidence.marks[","]):
        return
    for mark, example in evidence.ambiguous.items():
        if mark != spec.mark:
            yield say(
                "In “{name}”, the mark in numbers such as {example} was read as separating "
                "thousands. If they are decimals, set the decimal mark.",
                name=name,
                example=example,
            )
        elif not file.mark_is_sure and not evidence.mark:
            yield say(
                "In “{name}”, numbers such as {example} were read as decimals. "
                "If the mark separates thousands, set the decimal mark.",
                name=name,
                example=example,
            )


def _symbol_notes(name: str, spec: ColumnSpec, evidence: Evidence) -> Iterator[Message]:
    symbols = tuple(symbol for symbol in evidence.symbols if symbol)
    if len(symbols) > 1:
        yield say(
            "“{name}” mixes {symbols}. The amounts were read as they are, not converted.",
            name=name,
            symbols=symbols,
        )
    if "%" in symbols:
        yield say("Percentages in “{name}” were read as points: 12% is 12.", name=name)
    if spec.unit:
        yield say("The unit “{unit}” in “{name}” was ignored.", unit=spec.unit, name=name)
    dashes = evidence.signs[Sign.DASH]
    if zeros := evidence.signs[Sign.ZERO] + (dashes if spec.dash_is_zero else 0):
        yield say_count(
            "“{name}” has {count} dash, read as 0 as in accounts.",
            "“{name}” has {count} dashes, read as 0 as in accounts.",
            zeros,
            name=name,
        )
    if dashes and not spec.dash_is_zero:
        yield say_count(
            "“{name}” has {count} dash, read as missing and not as 0.",
            "“{name}” has {count} dashes, read as missing and not as 0.",
            dashes,
            name=name,
        )


def _code_notes(column: Column) -> Iterator[Message]:
    """An extreme such as -999 that stands apart from all the other values."""
    for code in (column.low, column.high) if column.low < column.high else ():
        text = f"{code:.12g}"
        nines = _NINES.fullmatch(text)
        if not nines and not _ROUND_NEGATIVE.fullmatch(text):
            continue
        others = column.values != code
        count = len(others) - int(np.count_nonzero(others))
        low = float(np.fmin.reduce(column.values, where=others, initial=np.inf))
        high = float(np.fmax.reduce(column.values, where=others, initial=-np.inf))
        gap = max(low - code, code - high)
        apart = gap > high - low > 0 or (code < 0 <= low < high and gap > 2)
        if apart and (nines or count > 1):
            yield say_count(
                "“{name}” has {count} cell of {code}, far from its other values. "
                "If that is a code for missing, add it to the missing markers.",
                "“{name}” has {count} cells of {code}, far from its other values. "
                "If that is a code for missing, add it to the missing markers.",
                count,
                name=column.name,
                code=text,
            )
