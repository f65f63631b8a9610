"""The ways in which people write a date, read as days since 1970-01-01."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from explorer.arrays import Floats
from explorer.tables.options import ColumnSpec
from explorer.tables.values.numerals import Characters, whole_numbers

CENTURY_PIVOT = 69  # as in POSIX: 68 is 2068 and 69 is 1969
SECONDS_A_DAY = 86400

LONGEST_DATE = 100  # characters
ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}

_LANGUAGES = ("en", "pt", "es", "fr", "de", "it")
_WORD = re.compile(r"[^\W\d_]+(?:[- ](?i:feira))?\.?")
_FILLER = re.compile(
    r"(?<=9)(?:st|nd|rd|th|er|\.?[ºª°o])(?![^\W\d])\.?"
    r"|\b(?:del?|do|of|the|le|den|at|[àa]s|à|um|a las)\b",
    re.IGNORECASE,
)
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>99?)\.?"
_GAP = r"[-/., ]*"
_CLOCK = r"(?P<hour>99?)(?:h|[:h](?P<minute>99)(?::(?P<second>99)(?:[.,](?P<part>9{1,9}))?)?)"
_ZONE = (
    r" ?(?:Z|\(?UTC|\(?(?-i:[A-Z]{2,4}T))? ?"
    r"(?:(?P<zone>[-+])(?P<zone_hour>99?):?(?P<zone_minute>99)?)?\)?"
    r"(?: ?(?:UTC|\([^()9]+\)|\[?[a-z]+/[a-z_/]+\]?))?"
)
_HALF = r"(?: ?(?P<half>[ap]\.? ?m\.?|da (?:manhã|madrugada|tarde|noite)))?"
_TIME = rf"(?:(?:T|[-, ]+){_CLOCK}{_HALF}(?: Uhr)?{_ZONE})?"
_QUARTER = r"(?:[QT]|trim?(?:\.|estre)?|quart(?:er|al)|qtr)"
_ITS_NUMBER = r"(?P<quarter>9|IV|I{1,3})"
_OTHER_START = re.compile(r"..?\.?$|iii|the|den|tri|q")
_SPELLINGS = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        rf"(?P<year>9999)(?P<by>[-/.])(?P<month>99?)(?P=by)(?P<day>99?){_TIME}",
        rf"(?P<first>99?)(?P<by>[-/.])(?P<next>99?)(?P=by)(?P<year>9999|99){_TIME}",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}(?P<year>9999|99){_TIME}",
        rf"{_NAME}{_GAP}{_DAY}[-/, ]+(?P<year>9999|99){_TIME}",
        rf"{_NAME} +{_DAY} {_CLOCK}{_ZONE} (?P<year>9999)",
        rf"(?P<year>9999){_GAP}{_NAME}(?:{_GAP}(?P<day>99?){_TIME})?",
        rf"{_NAME}{_GAP}(?P<year>9999)",
        rf"{_NAME}[-/](?P<year>99)",
        r"(?P<year>9999)(?:[-/](?=99)| ?M)(?P<month>99?)",
        r"(?P<month>99?)[-/](?P<year>9999)",
        r"(?P<year>9999)(?P<month>99)(?P<day>99)[T _](?P<hour>99):?(?P<minute>99)"
        rf"(?::?(?P<second>99)(?:\.(?P<part>9{{1,9}}))?)?{_ZONE}",
        rf"(?P<year>9999)[-/.: ]*(?:{_QUARTER} ?|(?=I)){_ITS_NUMBER}",
        rf"(?P<year>9999)[-/.: ]+{_ITS_NUMBER}[. ]*{_QUARTER}",
        rf"(?:{_QUARTER} ?|(?=I)){_ITS_NUMBER}{_GAP}(?P<year>9999|(?<=/)99)",
        rf"{_ITS_NUMBER}[. ]*{_QUARTER}{_GAP}(?P<year>9999|99)",
        r"(?P<year>9999)年(?P<month>99?)月(?P<day>99?)日",
    )
]


@dataclass(frozen=True, eq=False)
class DateForm:
    """How to read every cell of one shape."""

    spans: Mapping[str, tuple[int, int]]  # where each part's digits are
    month: int | None  # where it is given by name, or as a quarter in Roman numerals
    half: str  # "a" or "p" on a 12-hour clock
    zone_sign: int
    dotted: bool
    bare_roman: bool  # as 2021-II, which may be a half of the year

    @property
    def needs_order(self) -> bool:
        return "first" in self.spans

    @property
    def short_year(self) -> bool:
        start, end = self.spans["year"]
        return end - start == 2

    def parts(self, characters: Characters) -> dict[str, Floats]:
        return {part: whole_numbers(characters[:, slice(*at)]) for part, at in self.spans.items()}

    def values(self, parts: dict[str, Floats], spec: ColumnSpec) -> Floats:
        year, ones = parts["year"], np.ones(len(parts["year"]))
        month, day = parts.get("month", ones * (self.month or 1)), parts.get("day", ones)
        if "quarter" in parts:
            month = 3 * parts["quarter"] - 2
        if self.needs_order:
            day, month = (parts["first"], parts["next"])[:: -1 if spec.order == "mdy" else 1]
        elif spec.swapped and "day" in parts:
            day, month = month, day
        days = days_of(full_year(year) if self.short_year else year, month, day)
        return days + self._seconds(parts, spec) / SECONDS_A_DAY if "hour" in parts else days

    def _seconds(self, parts: dict[str, Floats], spec: ColumnSpec) -> Floats:
        hour, second = parts["hour"], parts.get("second", 0.0)
        if self.half:
            hour = hour % 12 + (12 if self.half == "p" else 0)
        if "part" in parts:
            start, end = self.spans["part"]
            second = second + parts["part"] / 10 ** (end - start)
        zone = 3600 * parts.get("zone_hour", 0.0) + 60 * parts.get("zone_minute", 0.0)
        seconds = time_of_day(hour, parts.get("minute", 0.0), second)
        return seconds if spec.local_time else seconds - self.zone_sign * zone


@cache
def _calendar_words() -> tuple[dict[str, int], set[str]]:
    """The months' numbers by name, and the weekdays; each whole or cut to a few letters."""
    from babel.dates import get_day_names, get_month_names

    months, weekdays = {"mrz": 3, "marco": 3}, set()  # März in Excel, and março with no cedilla
    for language, length in product(_LANGUAGES, (3, 4, None)):
        names = get_month_names("wide", locale=language)
        months |= {name.lower()[:length]: month for month, name in names.items()}
        for day in get_day_names("wide", locale=language).values():
            weekdays |= {day.lower()[:length], day.lower().removesuffix("-feira")}
    return months, weekdays | {"thurs", "sabado", "terca", "mo", "di", "mi", "do", "fr", "sa", "so"}


def date_form_of(shape: str) -> DateForm | None:
    """The date in a shape, whatever weekday and small words stand around its parts."""
    if len(shape) > LONGEST_DATE or shape.count("9") < 2:
        return None
    if (first := _WORD.match(shape)) and not _may_start_a_date(first[0].lower()):
        return None
    if (form := _spelled_form(shape, 0)) or shape.count("9") < 3 or not _WORD.search(shape):
        return form
    weekdays = _calendar_words()[1]
    shape = _FILLER.sub(lambda word: " " * len(word[0]), shape)
    # One weekday is dropped at a time, as “mar” is also a month.
    words = [w for w in _WORD.finditer(shape) if re.split("[-. ]", w[0].lower())[0] in weekdays]
    for start, end in [(0, 0), *(word.span() for word in words[:2])]:
        blanked = shape[:start] + " " * (end - start) + shape[end:]
        rest = blanked.lstrip(" ,-()")
        if form := _spelled_form(rest.rstrip(" ,-()") if start else rest, len(shape) - len(rest)):
            return form
    return None


def _may_start_a_date(word: str) -> bool:
    """A quick test that spares names and addresses the patterns."""
    months, weekdays = _calendar_words()
    return word[:3] in months or word[:3] in weekdays or bool(_OTHER_START.match(word))


def _spelled_form(shape: str, offset: int) -> DateForm | None:
    for found in filter(None, (spelling.fullmatch(shape) for spelling in _SPELLINGS)):
        parts = {part: text.lower() for part, text in found.groupdict().items() if text}
        if "name" not in parts or parts["name"] in _calendar_words()[0]:
            break
    else:
        return None
    roman = ROMAN.get(parts.get("quarter", ""))
    month = _calendar_words()[0][parts["name"]] if "name" in parts else roman and 3 * roman - 2
    half = parts.get("half", "")
    digits = (part for part, text in parts.items() if text[0] == "9")
    return DateForm(
        spans={part: (found.start(part) + offset, found.end(part) + offset) for part in digits},
        month=month,
        half="p" if re.match("p|da [tn]", half) else half and "a",
        zone_sign=-1 if parts.get("zone") == "-" else 1,
        dotted=parts.get("by") == ".",
        bare_roman=bool(roman) and not re.search("[QqTt]", shape),
    )


def full_year(year: Floats) -> Floats:
    return year + np.where(year < CENTURY_PIVOT, 2000, 1900)


def time_of_day(hour: Floats | float, minute: Floats | float, second: Floats | float) -> Floats:
    valid = (hour <= 24) & (minute < 60) & (second < 61)
    return np.where(valid, 3600 * hour + 60 * minute + second, np.nan)


def days_of(year: Floats, month: Floats, day: Floats) -> Floats:
    """Days since 1970, or NaN where the calendar has no such day."""
    months = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    start = months.astype("datetime64[D]").astype(np.float64)
    end = (months + np.timedelta64(1, "M")).astype("datetime64[D]").astype(np.float64)
    days = start + day - 1
    valid = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (days < end)
    return np.where(valid, days, np.nan)
