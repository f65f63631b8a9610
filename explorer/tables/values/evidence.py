"""What the cells of one column say about how to read it."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.tables.options import DateOrder, DecimalMark
from explorer.tables.values.cells import Alike, Cells
from explorer.tables.values.dates import DateForm
from explorer.tables.values.forms import Sign
from explorer.tables.values.numerals import Numeral
from explorer.tables.values.sixties import Sixties

GLANCE = 16  # a fraction among these first values speaks for the whole block


@dataclass
class Evidence:
    """Counts of cells. They do not depend on how the column is being read."""

    signs: Counter[Sign] = field(default_factory=Counter)
    units: Counter[str] = field(default_factory=Counter)  # numbers by suffix; most have ""
    notated: Counter[str] = field(default_factory=Counter)  # those of them that may be labels
    symbols: Counter[str] = field(default_factory=Counter)
    footnotes: Counter[str] = field(default_factory=Counter)
    marks: Counter[DecimalMark] = field(default_factory=Counter)  # readable under one mark only
    ambiguous: dict[str, str] = field(default_factory=dict)  # an example of 1.234 and of 1,234
    examples: dict[str, str] = field(default_factory=dict)  # by suffix
    whole: int = 0  # numbers with no mark
    decorated: int = 0
    bracketed: int = 0
    limits: int = 0  # such as <0.5
    fractions: bool = False  # its percentages are a workbook's percent cells
    durations: int = 0
    duration: str = ""  # an example
    open_clock: str = ""  # an example of one with two parts, which may be hours or minutes
    longest: dict[str, float] = field(default_factory=dict)  # of durations, by their first part
    dates: int = 0
    orders: Counter[DateOrder] = field(default_factory=Counter)  # readable in one order only
    open_date: str = ""  # an example of a date that the two orders read differently
    short_year: str = ""  # likewise
    dotted_dates: bool = False
    date_parts: dict[str, set[float]] = field(default_factory=dict)  # of dates that need an order

    @property
    def numbers(self) -> int:
        return self.units.total() + self.signs[Sign.ZERO]

    @property
    def filled(self) -> int:
        return self.numbers + self.durations + self.limits + self.dates + self.words

    @property
    def is_plain(self) -> bool:
        """Bare numbers and nothing else, as in most columns, which then need no more thought."""
        others = self.signs or self.durations or self.limits or self.dates
        return not others and len(self.units) == 1 and self.units[""] > 0

    @property
    def has_content(self) -> bool:
        return self.is_plain or bool(self.filled + self.signs.total() - self.signs[Sign.BLANK])

    @property
    def words(self) -> int:
        return self.signs[Sign.WORD]

    @property
    def mark(self) -> DecimalMark | None:
        """The decimal mark that the column's own cells prove."""
        return max(self.marks, key=self.marks.__getitem__) if self.marks.total() else None

    @property
    def order(self) -> DateOrder | None:
        return max(self.orders, key=self.orders.__getitem__) if self.orders.total() else None

    def add_floats(self, values: Floats, mark: DecimalMark | None) -> None:
        """True numbers have no mark."""
        gaps = int(np.count_nonzero(np.isnan(values)))
        self.units[""] += len(values) - gaps
        if mark is None:
            return
        if float(values[0]) % 1 > 0 or (np.floor(values[:GLANCE]) < values[:GLANCE]).any():
            self.marks[mark] += len(values) - gaps
        else:
            self.marks[mark] += int(np.count_nonzero(values != np.rint(values))) - gaps

    def add_cells(self, cells: Cells) -> None:
        for form, alike in cells.by_form:
            counts = cells.counts[alike.places]
            if isinstance(form, Numeral):
                self._add_numerals(form, alike, counts)
            elif isinstance(form, DateForm):
                self._add_dates(form, alike, counts)
            elif isinstance(form, Sixties):
                self._add_sixties(form, alike, counts)
            else:
                self.signs[form] += int(counts.sum())

    def _add_numerals(self, form: Numeral, alike: Alike, counts: Ints) -> None:
        count = int(counts.sum())
        if form.limit:
            self.limits += count
        else:
            self.units[form.unit] += count
            self.symbols[form.symbol] += count
        if form.unit:
            self.examples.setdefault(form.unit, alike.text(0))
            self.notated[form.unit] += count if form.notated and not form.footnote else 0
        if form.footnote:
            self.footnotes[form.footnote] += count
        self.decorated += 0 if form.plain else count
        self.bracketed += count if form.bracketed else 0
        if len(form.marks) == 1:
            self.marks[form.marks[0]] += count
        elif not form.ambiguous:
            self.whole += count
        else:
            fractions = form.are_fractions(alike.characters)
            self.marks["." if form.ambiguous == "." else ","] += int(counts[fractions].sum())
            if not fractions.all():
                self.ambiguous.setdefault(form.ambiguous, alike.text(int(fractions.argmin())))

    def _add_sixties(self, form: Sixties, alike: Alike, counts: Ints) -> None:
        real = ~np.isnan(form.values(alike.characters, "m:ss"))
        count, example = int(counts[real].sum()), alike.text(int(real.argmax()))
        self.signs[Sign.WORD] += int(counts.sum()) - count
        self.decorated += count
        if count and form.angle:
            self.units[form.unit] += count
            self.examples.setdefault(form.unit, example)
        elif count:
            self.durations += count
            self.duration = self.duration or example
            self.open_clock = self.open_clock or (example if form.needs_clock else "")
            first = next(iter(form.spans))
            longest = float(form.part(alike.characters, first)[real].max())
            self.longest[first] = max(longest, self.longest.get(first, 0.0))

    def _add_dates(self, form: DateForm, alike: Alike, counts: Ints) -> None:
        parts = form.parts(alike.characters)
        real = ~np.isnan(form.values(parts, "dmy"))
        if form.needs_order:
            day_first, month_first = real, ~np.isnan(form.values(parts, "mdy"))
            real = day_first | month_first
            self.orders["dmy"] += int(counts[day_first & ~month_first].sum())
            self.orders["mdy"] += int(counts[month_first & ~day_first].sum())
            differs = day_first & month_first & (parts["first"] != parts["next"])
            if differs.any():
                self.open_date = self.open_date or alike.text(int(differs.argmax()))
            for part in ("first", "next", "year"):
                self.date_parts.setdefault(part, set()).update(np.unique(parts[part]).tolist())
            self.dotted_dates |= form.dotted
        if form.short_year:
            self.short_year = self.short_year or alike.text(0)
        self.dates += int(counts[real].sum())
        self.signs[Sign.WORD] += int(counts[~real].sum())
