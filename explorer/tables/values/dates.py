"""The ways in which people write a date, read as days since 1970-01-01."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from explorer.arrays import Floats
from explorer.tables.options import DateOrder
from explorer.tables.values.numerals import Characters, whole_numbers

CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068 and 69 is 1969
SERIAL_OF_1970 = 25569  # spreadsheets count days from the end of 1899
SECONDS_A_DAY = 86400

_MONTH_LANGUAGES = ("en", "pt", "es", "fr", "de", "it")

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>99?)(?:st|nd|rd|th|º|\.)?"
_GAP = r"(?: de |,? +|[-/.])?"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>99?)[:h](?P<minute>99)(?::(?P<second>99)(?:[.,](?P<part>9{1,9}))?)?"
    r" ?(?P<half>[ap]\.?m\.?)? ?(?:Z|UTC|GMT)?"
    r"(?:(?P<zone>[-+])(?P<zone_hour>99):?(?P<zone_minute>99)?)?)?"
)
_SPELLINGS = [
    re.compile(_WEEKDAY + spelling, re.IGNORECASE)
    for spelling in (
        rf"(?P<year>9999)(?P<by>[-/.])(?P<month>99?)(?P=by)(?P<day>99?){_TIME}",
        rf"(?P<first>99?)(?P<by>[-/.])(?P<next>99?)(?P=by)(?P<year>9999|99){_TIME}",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}(?P<year>9999|99){_TIME}",
        rf"{_NAME}{_GAP}{_DAY}(?:,? +|[-/,])(?P<year>9999|99){_TIME}",
        rf"(?P<year>9999){_GAP}{_NAME}(?:{_GAP}(?P<day>99?){_TIME})?",
        rf"{_NAME}{_GAP}(?P<year>9999)",
        rf"{_NAME}[-/](?P<year>99)",
        r"(?P<year>9999)[-/M](?P<month>99)",
        r"(?P<month>99?)[-/](?P<year>9999)",
        r"(?P<year>9999)[- ]?Q(?P<quarter>9)",
        r"Q(?P<quarter>9)[- /]?(?P<year>9999)",
        r"(?P<year>9999)年(?P<month>99?)月(?P<day>99?)日",
    )
]


@dataclass(frozen=True, eq=False)
class DateForm:
    """How to read every cell of one shape."""

    spans: Mapping[str, tuple[int, int]]  # where each part's digits are
    month: int | None  # where it is given by name
    half: str  # "a" or "p" on a 12-hour clock
    zone_sign: int
    dotted: bool

    @property
    def needs_order(self) -> bool:
        return "first" in self.spans

    @property
    def short_year(self) -> bool:
        start, end = self.spans["year"]
        return end - start == 2

    def parts(self, characters: Characters) -> dict[str, Floats]:
        return {
            part: whole_numbers(characters[:, start:end])
            for part, (start, end) in self.spans.items()
        }

    def values(self, parts: dict[str, Floats], order: DateOrder) -> Floats:
        year, ones = parts["year"], np.ones(len(parts["year"]))
        if self.short_year:
            year = year + np.where(year < CENTURY_PIVOT, 2000, 1900)
        month, day = parts.get("month", ones * (self.month or 1)), parts.get("day", ones)
        if "quarter" in parts:
            month = 3 * parts["quarter"] - 2
        if self.needs_order:
            first, following = parts["first"], parts["next"]
            day, month = (first, following) if order == "dmy" else (following, first)
        days = days_of(year, month, day)
        return days + self._seconds(parts) / SECONDS_A_DAY if "hour" in parts else days

    def _seconds(self, parts: dict[str, Floats]) -> Floats:
        hour, minute, second = parts["hour"], parts["minute"], parts.get("second", 0.0)
        valid = (hour <= 24) & (minute < 60) & (second <= 60)
        if self.half:
            hour = hour % 12 + (12 if self.half == "p" else 0)
        if "part" in parts:
            start, end = self.spans["part"]
            second = second + parts["part"] / 10 ** (end - start)
        zone = 3600 * parts.get("zone_hour", 0.0) + 60 * parts.get("zone_minute", 0.0)
        return np.where(valid, 3600 * hour + 60 * minute + second - self.zone_sign * zone, np.nan)


@cache
def month_numbers() -> dict[str, int]:
    """The number of each month by its name, whole or cut to three or four letters."""
    from babel.dates import get_month_names

    return (
        {"mrz": 3}
        | {  # as German Excel writes März
            name.lower()[:length]: month
            for language in _MONTH_LANGUAGES
            for month, name in get_month_names("wide", locale=language).items()
            for length in (3, 4, None)
        }
    )


def date_form_of(shape: str) -> DateForm | None:
    found = next(filter(None, (spelling.fullmatch(shape) for spelling in _SPELLINGS)), None)
    if found is None:
        return None
    parts = {part: text for part, text in found.groupdict().items() if text}
    month = month_numbers().get(parts["name"].lower()) if "name" in parts else None
    if "name" in parts and month is None:
        return None
    return DateForm(
        spans={part: found.span(part) for part, text in parts.items() if text[0] == "9"},
        month=month,
        half=parts.get("half", "")[:1].lower(),
        zone_sign=-1 if parts.get("zone") == "-" else 1,
        dotted=parts.get("by") == ".",
    )


def days_of(year: Floats, month: Floats, day: Floats) -> Floats:
    """Days since 1970, or NaN where the calendar has no such day."""
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    start = months.astype("datetime64[D]").astype(np.float64)
    end = (months + np.timedelta64(1, "M")).astype("datetime64[D]").astype(np.float64)
    days = start + day - 1
    valid = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (days < end)
    return np.where(valid, days, np.nan)


def days_of_compact(numbers: Floats) -> Floats:
    """Dates written as 20240131."""
    known = np.where((numbers >= 1e7) & (numbers < 1e8), numbers, 0.0)
    return days_of(known // 10000, known // 100 % 100, known % 100)
