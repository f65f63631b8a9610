"""A column's cells sorted by form, and the counts that tell how to read it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.arrays import Flags, Floats, Ints
from explorer.tables.options import ColumnSpec, DateOrder, DecimalMark, Kind
from explorer.tables.values.dates import DateForm
from explorer.tables.values.forms import CellForm, Sign, form_of, shapes_of
from explorer.tables.values.numerals import MARKS, Characters, Numeral, characters_of
from explorer.tables.values.sexagesimals import Sexagesimal

GLANCE = 16  # a fraction among these first values speaks for the whole block
_DAY_FIRST, _MONTH_FIRST = (ColumnSpec(Kind.DATE, order=order) for order in ("dmy", "mdy"))


@dataclass(frozen=True)
class Vocabulary:
    """What holds for every cell of a file. The markers are in folded case."""

    missing: Collection[str] = ()
    zero: Collection[str] = ()
    exact_text: bool = False


@dataclass(frozen=True, eq=False)
class CellGroup:
    """Distinct texts of one form."""

    texts: list[str]  # of the whole stretch
    places: Ints  # among them

    def text(self, at: int) -> str:
        return self.texts[int(self.places[at])]

    @cached_property
    def characters(self) -> Characters:
        texts = self.texts
        whole = len(self.places) == len(texts)
        return characters_of(texts if whole else [texts[at] for at in self.places.tolist()])


class DistinctCells:
    """A stretch of one column, as its distinct texts and each row's place among them.

    In a format with true numbers, `typed` marks those that were typed as text instead.
    """

    def __init__(
        self, raw: NDArray[Any], vocabulary: Vocabulary, typed: Flags | None = None
    ) -> None:
        self._zero = vocabulary.zero
        self.codes, distinct = pd.factorize(raw)
        self._stored: Flags | None = None
        if typed is not None:
            self.codes, pairs = pd.factorize(2 * self.codes + typed)
            distinct, self._stored = distinct[pairs // 2], pairs % 2 == 0
        self.texts: list[str] = list(map(str.strip, distinct.tolist()))
        if missing := vocabulary.missing:
            self.texts = ["" if text.casefold() in missing else text for text in self.texts]
        self.counts: Ints = np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def by_form(self) -> list[tuple[CellForm, CellGroup]]:
        shape_of, shapes = pd.factorize(np.array(self._shapes(), object))
        stored = np.zeros(len(shapes), bool)
        if self._stored is not None:
            shape_of, pairs = pd.factorize(2 * shape_of + self._stored)
            shapes, stored = shapes[pairs // 2], pairs % 2 == 1
        forms = list(map(self._form, shapes, stored.tolist()))
        # Every word has a shape of its own, and all of them make one group.
        keys = [form if isinstance(form, Sign) else at for at, form in enumerate(forms)]
        firsts: dict[object, int] = {}
        group_of = np.array([firsts.setdefault(key, at) for at, key in enumerate(keys)])[shape_of]
        order = np.argsort(group_of, kind="stable")
        ends = np.cumsum(np.bincount(group_of)).tolist()
        return [
            (forms[at], CellGroup(self.texts, order[ends[at - 1] if at else 0 : ends[at]]))
            for at in firsts.values()
        ]

    def _form(self, shape: str, stored: bool) -> CellForm:
        form = Sign.NIL if shape == "0" else form_of(shape)
        if stored and isinstance(form, Numeral):
            return replace(form, marks=MARKS, ambiguous="", stored=True)
        return form

    def _shapes(self) -> list[str]:
        """Each text's shape, or "0", which no shape has, for a mark that stands for zero."""
        shapes = shapes_of(self.texts)
        if zero := self._zero:
            pairs = zip(self.texts, shapes, strict=True)
            return ["0" if text.casefold() in zero else shape for text, shape in pairs]
        return shapes


@dataclass
class Census:
    """Counts of a column's cells by form. They do not depend on how it is being read."""

    signs: Counter[Sign] = field(default_factory=Counter)
    units: Counter[str] = field(default_factory=Counter)  # numbers by suffix; most have ""
    notated: Counter[str] = field(default_factory=Counter)  # those of them that may be labels
    symbols: Counter[str] = field(default_factory=Counter)
    footnotes: Counter[str] = field(default_factory=Counter)
    marks: Counter[DecimalMark] = field(default_factory=Counter)  # readable under one mark only
    ambiguous: dict[str, str] = field(default_factory=dict)  # an example of 1.234 and of 1,234
    examples: dict[str, str] = field(default_factory=dict)  # by suffix
    whole: int = 0  # numbers with no mark
    hundreds: set[str] = field(default_factory=set)  # a few of them that have three digits
    padded: bool = False  # an ambiguous one ends in 0, so no decimals were trimmed
    widths: dict[str, int] = field(default_factory=dict)  # by suffix, the most digits before a mark
    negatives: int = 0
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
    offset: str = ""  # an example of a time that is not in UTC
    romans: Counter[int] = field(default_factory=Counter)  # as 2021-II, by the first month
    date_parts: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    @property
    def numbers(self) -> int:
        return self.units.total() + self.signs[Sign.ZERO]

    @property
    def filled(self) -> int:
        return self.numbers + self.durations + self.limits + self.dates + self.words

    @property
    def is_plain(self) -> bool:
        """Whether it has bare numbers and nothing else, and so needs no more thought."""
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

    @property
    def grouping(self) -> str:
        """The mark of the likes of 2.345, where all else is a whole number below 1,000."""
        counted = (
            len(self.hundreds) + self.padded > 1 and self.widths.get("", 0) <= 3 and not self.mark
        )
        short = [mark for mark, cell in self.ambiguous.items() if not re.search(r"\d{3}[.,]", cell)]
        return short[0] if counted and len(short) == len(self.ambiguous) == 1 else ""

    @property
    def is_half_swapped(self) -> bool:
        """Whether a spreadsheet parsed just the dates that it could take in the wrong order."""
        parts = self.date_parts
        days, months = ("first", "next")[:: -1 if self.order == "mdy" else 1]
        typed = self.orders.total() > 1 and min(parts[days]) > 12
        return typed and max(parts["day"], default=13) <= 12 and bool(parts["day"] & parts[months])

    def add_floats(self, values: Floats, mark: DecimalMark | None) -> None:
        """Count numbers that pandas parsed under that mark. A workbook's have none."""
        gaps = int(np.count_nonzero(np.isnan(values)))
        self.units[""] += len(values) - gaps
        if mark is None:
            return
        if float(values[0]) % 1 > 0 or (np.floor(values[:GLANCE]) < values[:GLANCE]).any():
            self.marks[mark] += len(values) - gaps
        else:
            self.marks[mark] += int(np.count_nonzero(values != np.rint(values))) - gaps

    def add_cells(self, cells: DistinctCells) -> None:
        for form, group in cells.by_form:
            counts = cells.counts[group.places]
            if isinstance(form, Numeral):
                self._add_numerals(form, group, counts)
            elif isinstance(form, DateForm):
                self._add_dates(form, group, counts)
            elif isinstance(form, Sexagesimal):
                self._add_sexagesimals(form, group, counts)
            else:
                self.signs[form] += int(counts.sum())

    def _add_numerals(self, form: Numeral, group: CellGroup, counts: Ints) -> None:
        count = int(counts.sum())
        if form.limit:
            self.limits += count
        else:
            self.units[form.unit] += count
            self.symbols[form.symbol] += count
        if form.unit:
            self.examples.setdefault(form.unit, group.text(0))
            self.notated[form.unit] += count if form.notated and not form.footnote else 0
        if form.footnote:
            self.footnotes[form.footnote] += count
        self.decorated += 0 if form.plain else count
        self.bracketed += count if form.bracketed else 0
        self.negatives += count if form.negative else 0
        width = form.whole_digits
        self.widths[form.unit] = max(width, self.widths.get(form.unit, 0))
        if len(form.marks) == 1:
            self.marks[form.marks[0]] += count
        elif not form.ambiguous:
            self.whole += count
            some = map(group.text, range(min(len(counts), 4) if form.digits == "999" else 0))
            self.hundreds |= {text for text in some if len({*text} - {"-"}) > 1}  # not as −999
        else:
            fractions = form.are_fractions(group.characters)
            self.marks["." if form.ambiguous == "." else ","] += int(counts[fractions].sum())
            self.padded |= bool((group.characters[:, form.start + width + 3] == ord("0")).any())
            if not fractions.all():
                self.ambiguous.setdefault(form.ambiguous, group.text(int(fractions.argmin())))

    def _add_sexagesimals(self, form: Sexagesimal, group: CellGroup, counts: Ints) -> None:
        real = ~np.isnan(form.values(group.characters, "m:ss"))
        count, example = int(counts[real].sum()), group.text(int(real.argmax()))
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
            longest = float(form.part(group.characters, first)[real].max())
            self.longest[first] = max(longest, self.longest.get(first, 0.0))

    def _add_dates(self, form: DateForm, group: CellGroup, counts: Ints) -> None:
        parts = form.parts(group.characters)
        real = ~np.isnan(form.values(parts, _DAY_FIRST))
        if form.needs_order:
            day_first, month_first = real, ~np.isnan(form.values(parts, _MONTH_FIRST))
            real = day_first | month_first
            self.orders["dmy"] += int(counts[day_first & ~month_first].sum())
            self.orders["mdy"] += int(counts[month_first & ~day_first].sum())
            differs = day_first & month_first & (parts["first"] != parts["next"])
            if differs.any():
                self.open_date = self.open_date or group.text(int(differs.argmax()))
            self.dotted_dates |= form.dotted
        for part in parts.keys() & {"first", "next", "year", "day", "hour"}:
            self.date_parts[part].update(
                np.flatnonzero(np.bincount(parts[part].astype(int))).tolist()
            )
        if form.bare_roman:
            self.romans[form.month or 0] += int(counts.sum())
        if any(parts[part].any() for part in parts.keys() & {"zone_hour", "zone_minute"}):
            self.offset = self.offset or group.text(0)
        if form.short_year:
            self.short_year = self.short_year or group.text(0)
        self.dates += int(counts[real].sum())
        self.signs[Sign.WORD] += int(counts[~real].sum())
