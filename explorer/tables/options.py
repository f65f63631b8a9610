"""What a user can override about how a file is read."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy"]

ALIGNED_SPACES = " "
NO_HEADER = 0


class Kind(StrEnum):
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"
    EMPTY = "empty"


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader. Study files store these fields by name."""

    encoding: str | None = None
    separator: str | None = None  # one character; ALIGNED_SPACES for runs of blanks
    header_row: int | None = None  # the header's 1-based line, or NO_HEADER
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    missing: tuple[str, ...] = ()  # besides the usual markers
    sheet: str | None = None  # a name, else a 1-based position
    kinds: dict[str, Kind] = field(default_factory=dict)  # keyed as `find_column` takes them
    # What another file showed. These decide only what this file's own cells leave open.
    usual_decimal: DecimalMark | None = None
    usual_date_order: DateOrder | None = None
    # For rows to predict, which must keep their places: totals stay, and misfits stay as gaps.
    every_row: bool = False
