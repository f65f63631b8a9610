"""Numbers that stand for dates, and a note for each guess about a column of dates."""

import re
from collections.abc import Iterator

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.tables.note import Note, noted, offer_kind, offer_way
from explorer.tables.options import ColumnSpec, Kind, Numbered, ReadOptions, Way
from explorer.tables.table import Column
from explorer.tables.values.column_spec import Asked
from explorer.tables.values.dates import CENTURY_PIVOT, SERIAL_OF_1970, days_of, days_of_compact
from explorer.tables.values.evidence import Evidence
from explorer.tables.values.levels import STEP_ROWS

LIKELY_SERIALS = (20_000, 60_000)  # 1954 to 2064
FEWEST_UNNAMED_DATES = 8  # under any name, this many valid dates are no chance

_DATE_NAME = re.compile(r"(?i:(?:.*[\W_])?(?:date|datum|fecha|dt)(?:[\W_].*)?|data)|.*[a-z]Date")
_DAY_NAME = re.compile(r"day|dia|when|month|m[eê]s|week|datetime|timestamp", re.IGNORECASE)
_COMPACT_NAME = re.compile(r"yyyymmdd|aaaammdd|jjjjmmtt|ymd|day|dia|data\b|data_", re.IGNORECASE)


def numbered_dates(column: Column, asked: Asked) -> Numbered | None:
    """How a column's numbers stand for dates, if they do."""
    if column.kind is not Kind.DATE and (asked.kind or not _look_like_dates(column)):
        return None
    if column.low >= 1e7 and column.high < 1e8:
        return "compact"
    return "years" if column.low >= 1000 and column.high <= 2500 else "serial"


def _look_like_dates(column: Column) -> bool:
    named = bool(_DATE_NAME.fullmatch(column.name))
    if column.low >= 17e6 and column.high < 22e6:
        many = len(column.values) - column.missing >= FEWEST_UNNAMED_DATES
        months = column.high // 100 > column.low // 100
        likely = bool(_COMPACT_NAME.search(column.name)) or (many and months)
        if not named and not likely:
            return False
        return int(np.isnan(as_days(column.values, "compact")).sum()) == column.missing
    # "data" is Portuguese for date, but too common in English to go by.
    serials = LIKELY_SERIALS[0] <= column.low and column.high <= LIKELY_SERIALS[1]
    plain = not (column.spec.clock or column.spec.factors)
    daily = _DAY_NAME.fullmatch(column.name)
    return serials and plain and bool(daily or (named and column.name.lower() != "data"))


def as_days(values: Floats, numbered: Numbered) -> Floats:
    if numbered == "compact":
        starts = range(0, len(values), STEP_ROWS)
        return np.concatenate([days_of_compact(values[at : at + STEP_ROWS]) for at in starts])
    if numbered == "years":
        ones = np.ones(len(values))
        return days_of(np.nan_to_num(values), ones, ones)
    return np.where((values > 0) & (values < 3e6), values - SERIAL_OF_1970, np.nan)


def numbered_note(name: str, numbered: Numbered) -> Note:
    if numbered == "compact":
        message = say("“{name}” has numbers such as 20240131, read as dates.", name=name)
    elif numbered == "years":
        message = say("“{name}” has years, read as the first of January.", name=name)
    else:
        message = say(
            "“{name}” has numbers, read as a spreadsheet's dates: 45292 is 2024-01-01. "
            "If they are not dates, set the column's type to number.",
            name=name,
        )
    return noted(message, offer_kind(name, Kind.NUMBER), name)


def date_notes(
    asked: Asked, spec: ColumnSpec, evidence: Evidence, options: ReadOptions
) -> Iterator[Note]:
    name = asked.name
    if evidence.open_date and not (evidence.order or options.date_order or asked.order):
        if spec.order == "dmy":
            message = say(
                "Dates such as {example} in “{name}” were read day first. "
                "If the month comes first, set the date order.",
                example=evidence.open_date,
                name=name,
            )
            yield noted(message, offer_way(say("Read month first"), name, Way.MDY), name)
        else:
            message = say(
                "Dates such as {example} in “{name}” were read month first. "
                "If the day comes first, set the date order.",
                example=evidence.open_date,
                name=name,
            )
            yield noted(message, offer_way(say("Read day first"), name, Way.DMY), name)
    if evidence.short_year:
        message = say(
            "Two-digit years such as in {example} in “{name}” were read as {first} to {last}.",
            example=evidence.short_year,
            name=name,
            first=str(1900 + CENTURY_PIVOT),
            last=str(1999 + CENTURY_PIVOT),
        )
        yield noted(message, offer_kind(name, Kind.TEXT), name)
