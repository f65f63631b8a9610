"""Typed cells as lines of text, in which each type has one spelling."""

import csv
import datetime
import io
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from explorer.arrays import Flags, Ints
from explorer.messages import UserError, say
from explorer.tables import limits

SEPARATOR = "\t"

_TYPED_NUMBER = re.compile(r"[.,．，]\d|\d[.,．，]")
_TYPED_PERCENT = re.compile(r"\W*\d[\d\W]*[%％]\W*")
_LONGEST_PERCENT = 30
LONGEST_CLOCK = datetime.timedelta(31)


class PercentCell(NamedTuple):
    """A cell that stores 0.12 and shows 12%."""

    fraction: float


@dataclass(frozen=True, eq=False)
class Stored:
    """What a format with types knows of its cells. Columns go by position, from 0."""

    # The lines of numbers typed as text, with a mark in them. Any other number is a true one.
    typed: Mapping[int, Ints]
    fractions: Sequence[int]  # every percent in them is a percent cell
    labels: Sequence[int] = ()  # declared to hold categories, whatever they look like
    merged: Sequence[int] = ()  # some of their cells were filled from a merged one
    headed: bool = False  # line 1 holds the names, whatever they look like

    def typed_among(self, position: int, lines: Ints) -> Flags:
        typed = self.typed.get(position)
        return np.zeros(len(lines), bool) if typed is None else np.isin(lines, typed)


class Transcript:
    """A writer of typed rows as text. A row's line is its number, so no cell may break a line."""

    def __init__(self, name: str, width: int, day_zero: datetime.datetime | None = None) -> None:
        self._name, self._width = name, width
        self._day_zero = day_zero  # where a workbook's dates start
        self._bytes = io.BytesIO()
        self._text = io.TextIOWrapper(self._bytes, "utf-8", errors="replace", newline="")
        self._writer = csv.writer(self._text, delimiter=SEPARATOR, lineterminator="\n")
        self._line = 0
        self._typed: dict[int, list[int]] = defaultdict(list)
        self._percent_cells: set[int] = set()
        self._typed_percents: set[int] = set()

    def add(self, cells: Sequence[object], line: int | None = None) -> None:
        line = line or self._line + 1
        self._text.write((SEPARATOR * (self._width - 1) + "\n") * (line - self._line - 1))
        self._line = line
        texts = [
            repr(cell).removesuffix(".0") if type(cell) is float else self._spell(cell, at)
            for at, cell in enumerate(cells)
        ]
        self._writer.writerow(texts + [""] * (self._width - len(texts)))
        check_unpacked(self._bytes.tell(), self._name)

    def finish(self, **known: Any) -> tuple[bytes, Stored]:
        """The text, and its types with any other fields that are `known`."""
        self._text.flush()
        typed = {at: np.array(lines, np.int64) for at, lines in self._typed.items()}
        fractions = sorted(self._percent_cells - self._typed_percents)
        return self._bytes.getvalue(), Stored(typed, fractions, **known)

    def _spell(self, cell: object, at: int) -> str:
        if isinstance(cell, str):
            if _TYPED_NUMBER.search(cell):
                self._typed[at].append(self._line)
            if len(cell) < _LONGEST_PERCENT and _TYPED_PERCENT.fullmatch(cell):
                self._typed_percents.add(at)
            return cell.replace("\r", " ").replace("\n", " ")
        if isinstance(cell, PercentCell):
            self._percent_cells.add(at)
            return f"{Decimal(repr(cell.fraction)).scaleb(2).normalize():f}%"
        if isinstance(cell, datetime.datetime):
            # Under a clock's format, a spreadsheet's 26:05 is five past two on its first day.
            length = cell - self._day_zero if self._day_zero else LONGEST_CLOCK
            if length.seconds and datetime.timedelta() < length < LONGEST_CLOCK:
                return _duration(length)
            return cell.isoformat(" ").removesuffix(" 00:00:00")
        if isinstance(cell, datetime.time):
            cell = datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min
        if isinstance(cell, datetime.timedelta):
            return _duration(cell)
        if isinstance(cell, bool):
            return "TRUE" if cell else "FALSE"
        return "" if cell is None else str(cell)


def _duration(length: datetime.timedelta) -> str:
    minutes, milliseconds = divmod(round(abs(length.total_seconds()) * 1000), 60_000)
    seconds = f"{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")
    return f"{'-' if length.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds}"


def check_unpacked(size: int, name: str) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise UserError(
            say(
                "{name} unpacks to over the limit of {limit} MB. Save the table as a plain CSV.",
                name=name,
                limit=limits.MAX_UNPACKED_BYTES // 10**6,
            )
        )
