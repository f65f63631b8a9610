"""What a user can override about how a file is read."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy"]
Percent = Literal["points", "fraction"]  # 12% is 12, or 0.12
Clock = Literal["h:mm", "m:ss"]  # what 5:30 means
# How a number stands for a date: its digits' order, "compact" for yyyymmdd, or what it counts.
Numbered = Literal[
    "compact", "ddmmyyyy", "mmddyyyy", "yyyymmddHH", "yyyymmddHHMM", "yyyymmddHHMMSS",
    "yyyymm", "yyyy.mm", "yyyyq", "serial", "mmyyyy", "years", "yymmdd", "ddmmyy", "mmddyy",
    "seconds", "milliseconds",
]  # fmt: skip

ALIGNED_SPACES = " "
NO_HEADER = 0


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"
    EMPTY = "empty"


class Way(StrEnum):
    """One column's answer to a doubt."""

    POINT = "decimal-point"
    COMMA = "decimal-comma"
    DMY = "dmy"
    MDY = "mdy"
    POINTS = "percent-points"
    FRACTION = "percent-fraction"
    HOURS = "h:mm"
    MINUTES = "m:ss"
    DASH_ZERO = "dash-zero"
    DASH_MISSING = "dash-missing"
    NA_CODE = "na-code"
    NA_MISSING = "na-missing"
    SUFFIX_APPLIED = "suffix-applied"
    SUFFIX_IGNORED = "suffix-ignored"
    MARKED_MISSING = "marked-missing"
    LIMITS = "limits"
    CODES_KEPT = "codes-kept"
    UTC = "utc"
    UNSWAPPED = "unswapped"


_EXCLUSIVE = (
    {Way.POINT, Way.COMMA},
    {Way.DMY, Way.MDY},
    {Way.POINTS, Way.FRACTION},
    {Way.HOURS, Way.MINUTES},
    {Way.DASH_ZERO, Way.DASH_MISSING},
    {Way.NA_CODE, Way.NA_MISSING},
    {Way.SUFFIX_APPLIED, Way.SUFFIX_IGNORED},
)


def alternatives(way: Way) -> set[Way]:
    """The ways of which a column takes only one, this among them."""
    return next((ways for ways in _EXCLUSIVE if way in ways), {way})


@dataclass(frozen=True)
class ColumnSpec:
    """All that decides a column's values: if it changes, the column must be read again."""

    kind: Kind
    mark: DecimalMark = "."
    unit: str = ""  # dropped from the cells that have it
    percent: Percent | None = None  # None where no cell has a %
    dash_is_zero: bool = False
    footnotes: tuple[str, ...] = ()  # marks that are dropped, as in 12.3*
    factors: dict[str, float] = field(default_factory=dict)  # by suffix: K is 1000, and S is −1
    clock: Clock | None = None  # set where durations are read, as seconds
    limits: bool = False  # <0.5 is 0.5
    order: DateOrder | None = None  # None where no date needs one
    spelled_dates: bool = False
    numbered: Numbered | None = None
    na_is_code: bool = False
    # A spec that was stored without these three reads as it did then.
    local_time: bool = False  # a time is as its clock shows it; else any offset is taken off
    swapped: bool = False  # a spreadsheet swapped day and month in the dates that it could parse
    codes: tuple[float, ...] = ()  # numbers that stand for a missing value, as −999 does


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices; None leaves one to the reader. Study files store the fields by name."""

    encoding: str | None = None
    separator: str | None = None  # one character; ALIGNED_SPACES for runs of blanks
    header_row: int | None = None  # the header's 1-based line, or NO_HEADER
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    missing: tuple[str, ...] = ()  # besides the usual markers
    sheet: str | None = None  # a name, else a 1-based position
    kinds: dict[str, Kind] = field(default_factory=dict)  # keyed as `find_column` takes them
    ways: tuple[tuple[str, Way], ...] = ()  # likewise; of two alternatives, the later counts
    last_row: int | None = None  # the table's last line
    keep_lines: tuple[int, ...] = ()  # read as data, whatever they look like
    keep_totals: bool = False
    exact_text: bool = False
    zero: tuple[str, ...] = ()  # marks that stand for 0
    # What another file showed. These decide only what this file's own cells leave open.
    usual_decimal: DecimalMark | None = None
    usual_date_order: DateOrder | None = None
    usual_columns: dict[str, ColumnSpec] = field(default_factory=dict)
    # For rows to predict, which must keep their places: totals stay, and misfits stay as gaps.
    every_row: bool = False
