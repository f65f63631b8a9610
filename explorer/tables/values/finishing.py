"""A gathered column made final: the guesses that need all its values, and its notes."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np
import pandas as pd

from explorer.arrays import Floats, Ints
from explorer.messages import Message
from explorer.tables.options import DateOrder, Kind, Numbered, ReadOptions, Way
from explorer.tables.table import Column
from explorer.tables.values import notes as noting
from explorer.tables.values import outliers
from explorer.tables.values.census import Census
from explorer.tables.values.column_spec import MONTHLY_NAME, ColumnChoices, Conventions
from explorer.tables.values.dates import LIKELY_SERIALS, days_of_numbers
from explorer.tables.values.gatherer import STEP_ROWS, Gatherer

FEWEST_COUNTED = 10
FEWEST_UNNAMED_DATES = 8
DATES_TRIED = 1_000
_ORDERS: dict[str, DateOrder] = {"ddmm": "dmy", "mmdd": "mdy"}
_DATE_NAME = re.compile(r"(?i:(?:.*[\W_])?(?:date|datum|fecha|dt)(?:[\W_].*)?|data)|.*[a-z]Date")
_DAY_NAME = re.compile(r"day|dia|when|month|m[eê]s|week|datetime|timestamp", re.IGNORECASE)
_COMPACT_NAME = re.compile(r"yyyymmdd|aaaammdd|jjjjmmtt|ymd|day|dia|data\b|data_", re.IGNORECASE)

# These are ids only if no value recurs: "number" or "record" may be a measure.
_COUNTER_NAME = re.compile(
    r"(?i:|#|n[º°o]\.?|nr\.?|num|number|número|index|idx|índice|indice|rows?|row ?names?|linha"
    r"|obs\.?|observation|observação|key|instant|unnamed: ?\d+|\.\.\.\d+|s/n|seq\w*|serial|ordem"
    r"|rec(?:ord)?|registro|case|caso|entry|item|sample|amostra|person|pessoa|student|aluno|unit"
    r"|run|order|plot|line|frame|ref\.?|ticket|invoice|account|employee|empno|animal|store"
    r"|[^\W_]+[. _]+(?:no\.?|nr\.?|num|number|#)|(?:row|sr|sl|s|rec|record|case|order)"
    r"(?:no|num|number))|.*[a-z](?:No|Number)"
)
_CODE_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|c[oó]digo|c[oó]d|zip|zipcode|cep|cpf|cnpj|fips|ibge|geoc[oó]d\w*|sku)"
    r"(?:[\W_].*)?|[prsu]?id\d?|(?:row|user|case|subj|cust|emp)id|code|post(?:al)?[ _]?code"
    r"|participante?|subj(?:ect)?|sujeito|patient|paciente|respondente?|matr[ií]cula"
    r"|ident|identifi(?:er|cador)|isbn|(?:tele)?(?:ph|f)one|station|stn|(?:nu_)?inscri[cç][aã]o)"
    r"|.*[a-z](?:Id|ID)"
)
_OTHER_CODE = re.compile(r"(?i:.*[\W_]code|(?:cd|co)_.*|cod[a-z]+)|.*[a-z]Code")
# 1, 2, 3… under one of these names is what the user means to fit on.
_STEP_NAME = re.compile(
    r"(?i)(?:.*[\W_])?(?:[a-z]\d?|column \d+|time|tempo|(?:second|minute|hour|day|week|month|year"
    r"|quarter|period|step|trial|epoch|age|dose|level|rank|size|count|hora|dia|semana|ano)s?"
    r"|m[eê]s|meses|per[ií]odo|idade|n[ií]vel|trend|experience|position)(?:[\W_].*)?"
)


@dataclass(frozen=True)
class ColumnFinisher:
    file: Conventions
    options: ReadOptions
    lines: Ints
    settled: bool  # the specs were given, so nothing is left to guess

    def columns(
        self, gathered: Sequence[tuple[ColumnChoices, Gatherer, Census]]
    ) -> Iterator[Column]:
        columns = [self._values(asked, gatherer) for asked, gatherer, _ in gathered]
        # A code is known by its repeats, in whichever columns they are.
        codes: Counter[float] = Counter()
        for column in () if self.settled else columns:
            codes.update(outliers.codes_in(column, surely=True))
        repeated = {code for code, count in codes.items() if count > 1}
        for column, (asked, gatherer, census) in zip(columns, gathered, strict=True):
            notes: list[Message] = [*noting.unread_notes(asked.name, gatherer)]
            if found := self._codes(column, asked, repeated):
                coded = np.isin(column.values, found)
                notes += outliers.missing_code_notes(column, coded, self.lines)
                values = np.where(coded, np.nan, column.values)
                column = _with_values(column, values, codes=found)
            yield self._finished(self._dated(column, asked, notes), asked, gatherer, census, notes)

    def _dated(self, column: Column, asked: ColumnChoices, notes: list[Message]) -> Column:
        """The column as dates, if its numbers stand for them. That adds to `notes`."""
        spec, forms = column.spec, [column.spec.numbered] if column.spec.numbered else []
        if not (
            self.settled or spec.kind is Kind.TEXT or spec.spelled_dates or np.isnan(column.low)
        ):
            forms = self._numbered(column, asked)
        if not forms:
            return column
        steps = np.array_split(column.values, len(column.values) // STEP_ROWS + 1)
        days = np.concatenate([days_of_numbers(step, forms[0]) for step in steps])
        unread = np.isnan(days) & ~np.isnan(column.values)
        if unread.any() and not (self.settled or spec.kind is Kind.DATE):
            return column
        order = _ORDERS.get(forms[0][:4])
        open_order = (
            order and not asked.order and len({form[:4] for form in forms} & {*_ORDERS}) > 1
        )
        notes.append(noting.numbered_note(column.name, forms[0], bool(open_order)))
        found = {} if self.settled else {"order": order, "local_time": Way.UTC not in asked.ways}
        return replace(_with_values(column, days, numbered=forms[0], **found), kind=Kind.DATE)

    def _finished(
        self,
        column: Column,
        asked: ColumnChoices,
        gatherer: Gatherer,
        census: Census,
        notes: list[Message],
    ) -> Column:
        if column.missing == len(column.values) and not column.spec.numbered:
            return replace(column, kind=asked.kind or Kind.EMPTY, notes=tuple(notes))
        if column.kind is Kind.TEXT:
            column = replace(column, mixed=not asked.kind and noting.is_mixed(census))
        elif len(signs := census.symbols.keys() - {"", "%"}) == 1:
            column = replace(column, currency=signs.pop())
        notes += self._notes(column, asked, gatherer, census)
        return replace(column, notes=tuple(notes)) if notes else column

    def _values(self, asked: ColumnChoices, gatherer: Gatherer) -> Column:
        """The column, after the guesses that wait for all its values."""
        spec, values = gatherer.spec, gatherer.gathered.values
        if spec.kind is Kind.TEXT and gatherer.levels.has_na and not self.settled:
            spec = replace(spec, na_is_code=self._na_is_code(asked, gatherer))
        is_text = spec.kind is Kind.TEXT
        levels = gatherer.levels.sort(values, na_is_code=spec.na_is_code) if is_text else ()
        return Column(asked.name, spec.kind, values, *_measures(values), levels, spec=spec)

    def _codes(
        self, column: Column, asked: ColumnChoices, repeated: set[float]
    ) -> tuple[float, ...]:
        if self.settled or Way.CODES_KEPT in asked.ways:
            return column.spec.codes
        if asked.usual and self.options.every_row:  # a few rows to predict show little
            repeated = {code for code in repeated if code <= -999}
        found = repeated & outliers.codes_in(column).keys() if repeated else set()
        return tuple(sorted({*found, *(asked.usual.codes if asked.usual else ())}))

    def _numbered(self, column: Column, asked: ColumnChoices) -> list[Numbered]:
        """The ways in which a column's numbers could stand for dates, the likeliest first."""
        told = column.kind is Kind.DATE
        forms: Sequence[Numbered] = get_args(Numbered) if told else _likely_forms(column)
        if (asked.kind and not told) or not forms:
            return []
        order = (
            asked.order
            or self.file.order
            or ("dmy" if self.file.semicolons or self.file.mark == "," else "mdy")
        )
        known = pd.unique(column.values[:: len(column.values) // DATES_TRIED + 1])
        known = np.append(known[~np.isnan(known)], (column.low, column.high))
        fitting = {form: np.mean(~np.isnan(days_of_numbers(known, form))) for form in forms}
        if "serial" in fitting:  # any number is one, but few are likely
            fitting["serial"] = np.mean((known >= LIKELY_SERIALS[0]) & (known <= LIKELY_SERIALS[1]))
        best = [
            form for form in forms if fitting[form] >= max(*fitting.values(), 0.5 if told else 1)
        ]
        rival, usual = "mmdd" if order == "dmy" else "ddmm", asked.usual and asked.usual.numbered
        best.sort(key=lambda form: (form != usual, form.startswith(rival)))
        return best or (["serial"] if told else [])

    def _na_is_code(self, asked: ColumnChoices, gatherer: Gatherer) -> bool:
        if Way.NA_CODE in asked.ways or Way.NA_MISSING in asked.ways:
            return Way.NA_CODE in asked.ways
        if asked.usual:
            return asked.usual.na_is_code
        return noting.na_is_a_code(gatherer.levels)

    def _notes(
        self, column: Column, asked: ColumnChoices, gatherer: Gatherer, census: Census
    ) -> Iterator[Message]:
        spec = column.spec
        if column.kind is Kind.TEXT:
            if column.mixed:
                yield noting.mixed_note(column, census, self.lines)
            yield from noting.level_notes(column, gatherer.levels)
            return
        if spec.spelled_dates:
            yield from noting.date_notes(asked, spec, census, self.options)
        elif not spec.numbered:
            if not (self.options.decimal or asked.mark):
                yield from noting.mark_notes(column.name, spec, census, self.file)
            yield from noting.notation_notes(asked, gatherer, census)
        for note in outliers.cell_notes(column, self.lines):
            # Rows to predict are in no fit, so none can be left out of one.
            unfit = self.options.every_row and note.offer and note.offer.selection
            yield replace(note, offer=None) if unfit else note


def _with_values(column: Column, values: Floats, **spec: Any) -> Column:
    return Column(
        column.name, column.kind, values, *_measures(values), spec=replace(column.spec, **spec)
    )


def _likely_forms(column: Column) -> list[Numbered]:
    """The forms of date to try on a column of numbers, by its name and range."""
    name, low, high = column.name, column.low, column.high
    if low < 1000 or column.spec.clock or column.spec.factors or column.spec.percent:
        return []
    named, monthly = _DATE_NAME.fullmatch(name), MONTHLY_NAME.search(name)
    # "data" is Portuguese for date, but too common in English to go by.
    serial = _DAY_NAME.fullmatch(name) or (named and name.lower() != "data")
    forms: list[Numbered] = ["serial"] if serial else []
    forms += ["mmyyyy"] if (named or monthly) and high >= 1e5 else []
    forms += ["yyyy.mm"] if (named or monthly) and high < 1e4 and low < high else []
    # Under any name, many valid dates are no chance, unless they count up as ids do.
    many = len(column.values) - column.missing >= FEWEST_UNNAMED_DATES
    if named or monthly or _COMPACT_NAME.search(name) or (many and high // 100 > low // 100):
        forms += ["compact", "yyyymmddHHMM", "yyyymmddHHMMSS"]
        if named or monthly or not _CODE_NAME.fullmatch(name):
            forms += ["yyyymm", "ddmmyyyy", "mmddyyyy"]
    return forms


def _measures(values: Floats) -> tuple[int, float, float]:
    """How many are missing, the lowest and the highest."""
    if not math.isnan(least := values.min()):
        return 0, float(least), float(values.max())
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    return int(np.count_nonzero(np.isnan(values))), low, high


def is_id(column: Column, title: str, *, leads: bool) -> bool:
    """Whether a column names its rows. It `leads` if it is the first of three of numbers."""
    coded = bool(_CODE_NAME.fullmatch(title))
    named = coded or _COUNTER_NAME.fullmatch(title) or _OTHER_CODE.fullmatch(title)
    if not named and not (leads and column.low in (0, 1) and not _STEP_NAME.fullmatch(title)):
        return False
    values = column.values[~np.isnan(column.values)] if column.missing else column.values
    if (values != np.rint(values)).any():
        return False
    if not named:
        return len(values) >= FEWEST_COUNTED and bool((np.diff(values) == 1).all())
    # A code may recur, as a participant does, but a 0-or-1 column such as has_id is none.
    many = column.high > (1 if coded else 99)
    return (many and not _COUNTER_NAME.fullmatch(title)) or _are_distinct(values)


def _are_distinct(values: Floats) -> bool:
    return bool((values[1:] > values[:-1]).all() or np.diff(np.sort(values)).all())
