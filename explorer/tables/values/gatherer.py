"""A column's values and categories, gathered block by block under its spec."""

import math
import re
import unicodedata
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Flags, Floats, Ints
from explorer.tables import limits
from explorer.tables.note import KEPT_LINES, Lines
from explorer.tables.options import ColumnSpec, Kind
from explorer.tables.table import fold
from explorer.tables.values.census import DistinctCells, Vocabulary
from explorer.tables.values.dates import DateForm
from explorer.tables.values.forms import CellForm, Sign, form_of, is_missing, shapes_of
from explorer.tables.values.numerals import Characters, Numeral, characters_of
from explorer.tables.values.sexagesimals import Sexagesimal

_GAPS = (Sign.BLANK, Sign.MISSING, Sign.NO_NUMBER, Sign.DASH)
OTHER_LEVELS = "…"
STEP_ROWS = 1 << 20
NA = "NA"

_NA_KEY = "\0"  # a level of its own, until the others show whether it is a code
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\u2060]")


class GrowingArray:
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
    """One column's values so far, and the cells that its spec could not simply read."""

    def __init__(self, spec: ColumnSpec, vocabulary: Vocabulary) -> None:
        self.spec = spec
        self.gathered = GrowingArray(np.float64)
        self.levels = Levels(vocabulary.exact_text)
        self.strays, self.limits, self.marked = Lines(), Lines(), Lines()
        # -999 as a marker also stands for -999.0.
        self._codes = [
            float(form.values(characters_of([marker]), spec.mark)[0])
            for marker in vocabulary.missing
            if isinstance(form := form_of(marker), Numeral) and not form.notated
        ]

    def add_floats(self, values: Floats, expected: int) -> None:
        if self._codes and self.spec.kind is not Kind.TEXT and not self.spec.spelled_dates:
            values = np.where(np.isin(values, self._codes), np.nan, values)
        self.gathered.extend(values, expected)

    def add_cells(self, cells: DistinctCells, lines: Ints, expected: int) -> None:
        if self.spec.kind is Kind.TEXT:
            values = self.levels.of(cells.texts)
        elif self.spec.kind is Kind.EMPTY:
            values = np.full(len(cells.texts), np.nan)
        else:
            values = self._read(cells, lines)
        self.add_floats(values[cells.codes], expected)

    def _read(self, cells: DistinctCells, lines: Ints) -> Floats:
        values = np.full(len(cells.texts), np.nan)
        gaps, limits, marked = np.zeros((3, len(values)), bool)
        for form, group in cells.by_form:
            if not isinstance(form, Sign):
                values[group.places] = self._values(form, group.characters)
            elif self._is_zero(form):
                values[group.places] = 0.0
            else:
                gaps[group.places] = form in _GAPS
            if isinstance(form, Numeral) and form.limit and not self.spec.spelled_dates:
                limits[group.places] = True
            elif isinstance(form, Numeral) and (form.footnote or form.unit in self.spec.footnotes):
                marked[group.places] = True
        unread = ~np.isfinite(values)
        values[unread] = np.nan
        _count(self.strays, unread & ~gaps & ~limits, cells, lines)
        _count(self.limits, limits, cells, lines)
        _count(self.marked, marked & ~unread, cells, lines)
        return values

    def _is_zero(self, sign: Sign) -> bool:
        dash = sign is Sign.DASH and self.spec.dash_is_zero
        return self.spec.kind is Kind.NUMBER and (dash or sign in (Sign.ZERO, Sign.NIL))

    def _values(self, form: CellForm, characters: Characters) -> Floats | float:
        """The values of cells of one form, or NaN if the spec does not allow it."""
        spec = self.spec
        if isinstance(form, DateForm) and spec.spelled_dates:
            return form.values(form.parts(characters), spec)
        if isinstance(form, Sexagesimal) and not form.angle:
            return form.values(characters, spec.clock) if spec.clock else np.nan
        if spec.spelled_dates or not isinstance(form, Numeral | Sexagesimal):
            return np.nan
        if (factor := self._factor(form.unit)) is None:
            return np.nan
        if isinstance(form, Sexagesimal):
            values = form.values(characters, "h:mm")
        elif (form.limit and not spec.limits) or form.footnote not in ("", *spec.footnotes):
            return np.nan
        else:
            # A power of ten moves the mark, so that 1.1M is exactly 1100000.
            power = round(math.log10(abs(factor) or 1))
            power = power if factor == 10.0**power else 0
            hundredths = form.symbol == "%" and spec.percent == "fraction"
            values = form.values(characters, spec.mark, power - 2 * hundredths)
            factor /= 10.0**power
        with np.errstate(over="ignore"):
            return factor * (np.abs(values) if factor < 0 else values)

    def _factor(self, suffix: str) -> float | None:
        spec = self.spec
        if suffix in spec.factors or spec.clock:
            return spec.factors.get(suffix)
        return 1.0 if suffix in ("", spec.unit) or suffix in spec.footnotes else None


def _count(found: Lines, chosen: Flags, cells: DistinctCells, lines: Ints) -> None:
    """Add the rows whose distinct text is `chosen` to `found`."""
    if chosen.any():
        rows = np.flatnonzero(chosen[cells.codes])
        for row in rows[:KEPT_LINES]:
            found.add(lines[row], cells.texts[cells.codes[row]])
        found.count += len(rows[KEPT_LINES:])


class Levels:
    """The categories of a text column, numbered as they appear."""

    def __init__(self, exact: bool) -> None:
        self.exact = exact
        self.spellings: list[str] = []  # of each level, in order of appearance
        self.overflowed = False
        self.merged: tuple[str, str] | None = None  # two spellings that became one level
        self._level_of: dict[str, int] = {}

    @property
    def has_na(self) -> bool:
        return _NA_KEY in self._level_of

    @property
    def others(self) -> list[str]:
        """The spellings of all but NA."""
        return [self.spellings[level] for key, level in self._level_of.items() if key != _NA_KEY]

    @property
    def na(self) -> str:
        return self.spellings[self._level_of[_NA_KEY]]

    def of(self, texts: list[str]) -> Floats:
        values = np.empty(len(texts))
        for at, text in enumerate(texts):
            if self.overflowed:
                values[at:] = self._known(texts[at:])
                break
            values[at] = self._level(text)
        return values

    def _level(self, text: str) -> float:
        if text in (NA, "na"):
            return self._add(_NA_KEY, text)
        if is_missing(text):
            return np.nan
        if not text.isprintable():
            text = _INVISIBLE.sub("", text)
        written = unicodedata.normalize("NFC", text)
        key = written if self.exact else fold(text)
        if key not in self._level_of and len(self.spellings) - self.has_na >= limits.MAX_LEVELS:
            self.overflowed = True
            return self._add(OTHER_LEVELS, OTHER_LEVELS)
        spelling = written if self.exact else " ".join(written.split())
        level = self._add(key, spelling)
        if self.spellings[level] != spelling:
            self.merged = self.merged or (self.spellings[level], spelling)
        return level

    def _add(self, key: str, spelling: str) -> int:
        level = self._level_of.setdefault(key, len(self.spellings))
        if level == len(self.spellings):
            self.spellings.append(spelling)
        return level

    def _known(self, texts: list[str]) -> Floats:
        """The levels of texts past the limit, where speed comes first."""
        other, level_of = self._level_of[OTHER_LEVELS], self._level_of.get
        keys = texts if self.exact else "\0".join(texts).casefold().split("\0")
        values = np.fromiter(map(level_of, keys, repeat(other)), np.float64, len(texts))
        shapes = shapes_of(texts)
        if gaps := set(filter(is_missing, set(shapes))):
            values[[shape in gaps for shape in shapes]] = np.nan
        return values

    def sort(self, values: Floats, *, na_is_code: bool) -> tuple[str, ...]:
        """Renumber the values to follow the sorted levels."""
        keyed = (
            (fold(self.spellings[level]) if self.exact or key == _NA_KEY else key, key, level)
            for key, level in self._level_of.items()
            if na_is_code or key != _NA_KEY
        )
        order = [level for _, _, level in sorted(keyed)]
        rank = np.full(len(self.spellings) + 1, np.nan)
        rank[order] = np.arange(len(order))
        for start in range(0, len(values) if self.spellings else 0, STEP_ROWS):
            part = values[start : start + STEP_ROWS]
            part[:] = rank[np.nan_to_num(part, nan=-1).astype(np.intp)]
        return tuple(self.spellings[level] for level in order)
