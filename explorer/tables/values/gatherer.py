"""A column's values, gathered block by block under its spec."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Flags, Floats, Ints
from explorer.tables.note import KEPT_LINES, Lines
from explorer.tables.options import ColumnSpec, Kind
from explorer.tables.values.cells import Cells, Vocabulary
from explorer.tables.values.dates import DateForm
from explorer.tables.values.forms import Form, Sign, form_of
from explorer.tables.values.levels import Levels
from explorer.tables.values.numerals import Characters, Numeral, characters_of
from explorer.tables.values.sixties import Sixties

_GAPS = (Sign.BLANK, Sign.MISSING, Sign.NO_NUMBER, Sign.DASH)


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
    def __init__(self, spec: ColumnSpec, vocabulary: Vocabulary) -> None:
        self.spec = spec
        self.gathered = Growing(np.float64)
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

    def add_cells(self, cells: Cells, lines: Ints, expected: int) -> None:
        if self.spec.kind is Kind.TEXT:
            values = self.levels.of(cells.texts)
        elif self.spec.kind is Kind.EMPTY:
            values = np.full(len(cells.texts), np.nan)
        else:
            values = self._read(cells, lines)
        self.add_floats(values[cells.codes], expected)

    def _read(self, cells: Cells, lines: Ints) -> Floats:
        values = np.full(len(cells.texts), np.nan)
        gaps, limits, marked = np.zeros((3, len(values)), bool)
        for form, alike in cells.by_form:
            if not isinstance(form, Sign):
                values[alike.places] = self._values(form, alike.characters)
            elif self._is_zero(form):
                values[alike.places] = 0.0
            else:
                gaps[alike.places] = form in _GAPS
            if isinstance(form, Numeral) and form.limit and not self.spec.spelled_dates:
                limits[alike.places] = True
            elif isinstance(form, Numeral) and (form.footnote or form.unit in self.spec.footnotes):
                marked[alike.places] = True
        unread = ~np.isfinite(values)
        values[unread] = np.nan
        _count(self.strays, unread & ~gaps & ~limits, cells, lines)
        _count(self.limits, limits, cells, lines)
        _count(self.marked, marked & ~unread, cells, lines)
        return values

    def _is_zero(self, sign: Sign) -> bool:
        dash = sign is Sign.DASH and self.spec.dash_is_zero
        return self.spec.kind is Kind.NUMBER and (dash or sign in (Sign.ZERO, Sign.NIL))

    def _values(self, form: Form, characters: Characters) -> Floats | float:
        """NaN for a form that the spec does not allow."""
        spec = self.spec
        if isinstance(form, DateForm) and spec.spelled_dates:
            return form.values(form.parts(characters), spec.order or "dmy")
        if isinstance(form, Sixties) and not form.angle:
            return form.values(characters, spec.clock) if spec.clock else np.nan
        if spec.spelled_dates or not isinstance(form, Numeral | Sixties):
            return np.nan
        if (factor := self._factor(form.unit)) is None:
            return np.nan
        if isinstance(form, Sixties):
            values = form.values(characters, "h:mm")
        elif (form.limit and not spec.limits) or form.footnote not in ("", *spec.footnotes):
            return np.nan
        else:
            # A power of ten moves the mark, so that 1.1M is exactly 1100000.
            power = round(math.log10(factor)) if factor > 0 and factor % 1000 == 0 else 0
            hundredths = form.symbol == "%" and spec.percent == "fraction"
            values = form.values(characters, spec.mark, power - 2 * hundredths)
            factor /= 10**power
        with np.errstate(over="ignore"):
            return factor * (np.abs(values) if factor < 0 else values)

    def _factor(self, suffix: str) -> float | None:
        spec = self.spec
        if suffix in spec.factors or spec.clock:
            return spec.factors.get(suffix)
        return 1.0 if suffix in ("", spec.unit) or suffix in spec.footnotes else None


def _count(found: Lines, chosen: Flags, cells: Cells, lines: Ints) -> None:
    """`chosen` is by distinct text."""
    if chosen.any():
        rows = np.flatnonzero(chosen[cells.codes])
        for row in rows[:KEPT_LINES]:
            found.add(lines[row], cells.texts[cells.codes[row]])
        found.count += len(rows[KEPT_LINES:])
