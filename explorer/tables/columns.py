"""A column's values, gathered block by block under its spec."""

import re
import unicodedata
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Floats, Ints
from explorer.tables import limits
from explorer.tables.layout.row_filter import KEPT_LINES, Lines
from explorer.tables.options import Kind
from explorer.tables.table import fold
from explorer.tables.values.cells import Cells, Sign, form_of, is_missing
from explorer.tables.values.column_spec import ColumnSpec
from explorer.tables.values.dates import DateForm
from explorer.tables.values.numerals import Numeral

OTHER_LEVELS = "…"
SHOWN_CHARS = 40
STEP_ROWS = 1 << 20

_GAPS = (Sign.BLANK, Sign.MISSING, Sign.NO_NUMBER, Sign.DASH)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\u2060]")


class Growing:
    """An array filled from the front. Room that is never written to costs no memory."""

    def __init__(self, dtype: type) -> None:
        self._room: NDArray[Any] = np.empty(0, dtype)
        self.size = 0

    def extend(self, values: NDArray[Any], expected: int) -> None:
        end = self.size + len(values)
        if end > len(self._room):
            room = np.empty(max(end, expected, self.size * 3 // 2), self._room.dtype)
            room[: self.size] = self.values
            self._room = room
        self._room[self.size : end] = values
        self.size = end

    @property
    def values(self) -> NDArray[Any]:
        return self._room[: self.size]


class Gatherer:
    def __init__(self, spec: ColumnSpec, missing: Collection[str]) -> None:
        self.spec = spec
        self.gathered = Growing(np.float64)
        self.strays = Lines()
        self.stray_texts: list[str] = []
        self.spellings: list[str] = []  # of each level, in order of appearance
        self.overflowed = False
        self.has_na = False
        self._level_of: dict[str, int] = {}
        # -999 as a marker also stands for -999.0.
        self._codes = [
            float(form.values([marker], spec.mark)[0])
            for marker in missing
            if isinstance(form := form_of(marker), Numeral)
        ]

    def add_floats(self, values: Floats, expected: int) -> None:
        if self._codes and self.spec.kind is not Kind.TEXT and not self.spec.spelled_dates:
            values = np.where(np.isin(values, self._codes), np.nan, values)
        self.gathered.extend(values, expected)

    def add_cells(self, cells: Cells, lines: Ints, expected: int) -> None:
        if self.spec.kind is Kind.TEXT:
            values = np.array([self._level(text) for text in cells.texts], np.float64)
        elif self.spec.kind is Kind.EMPTY:
            values = np.full(len(cells.texts), np.nan)
        else:
            values = self._read(cells, lines)
        self.add_floats(values[cells.codes], expected)

    def _read(self, cells: Cells, lines: Ints) -> Floats:
        spec = self.spec
        values = np.full(len(cells.texts), np.nan)
        gaps = np.zeros(len(values), bool)
        for form, places, texts in cells.by_form():
            if isinstance(form, Numeral):
                if not spec.spelled_dates and form.unit in ("", spec.unit):
                    values[places] = form.values(texts, spec.mark)
            elif isinstance(form, DateForm):
                if spec.spelled_dates:
                    values[places] = form.values(texts, spec.order)
            elif spec.kind is Kind.NUMBER and (
                form is Sign.ZERO or (form is Sign.DASH and spec.dash_is_zero)
            ):
                values[places] = 0.0
            else:
                gaps[places] = form in _GAPS
        strays = ~np.isfinite(values) & ~gaps
        if strays.any():
            values[strays] = np.nan
            self._add_strays(cells, np.flatnonzero(strays[cells.codes]), lines)
        return values

    def _add_strays(self, cells: Cells, rows: Ints, lines: Ints) -> None:
        self.strays.count += len(rows)
        for row in rows[: KEPT_LINES - len(self.strays.first)]:
            self.strays.first.append(int(lines[row]))
            text = " ".join(cells.texts[cells.codes[row]].split())
            self.stray_texts.append(text if len(text) <= SHOWN_CHARS else text[:SHOWN_CHARS] + "…")

    def _level(self, text: str) -> float:
        if is_missing(text):
            self.has_na |= text == "NA"
            return np.nan
        if self.overflowed:  # the column is of no use as a feature, so speed comes first
            return self._level_of.get(text.casefold(), self._level_of[OTHER_LEVELS])
        if not text.isprintable():
            text = _INVISIBLE.sub("", text)
        key = fold(text)
        if key not in self._level_of and len(self.spellings) >= limits.MAX_LEVELS:
            self.overflowed, key, text = True, OTHER_LEVELS, OTHER_LEVELS
        if key not in self._level_of:
            self._level_of[key] = len(self.spellings)
            self.spellings.append(" ".join(unicodedata.normalize("NFC", text).split()))
        return self._level_of[key]

    def sort_levels(self) -> tuple[str, ...]:
        """Renumber the values to follow the sorted levels."""
        order = [self._level_of[key] for key in sorted(self._level_of)]
        rank = np.append(np.argsort(order), np.nan)
        for start in range(0, self.gathered.size if order else 0, STEP_ROWS):
            part = self.gathered.values[start : start + STEP_ROWS]
            part[:] = rank[np.nan_to_num(part, nan=-1).astype(np.intp)]
        return tuple(self.spellings[level] for level in order)
