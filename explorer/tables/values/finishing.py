"""A gathered column made final: the guesses that need all its values, and its notes."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message
from explorer.tables.options import ColumnSpec, Kind, ReadOptions, Way
from explorer.tables.table import Column
from explorer.tables.values import notes as noting
from explorer.tables.values import outliers
from explorer.tables.values.census import Census
from explorer.tables.values.column_spec import ColumnChoices, Conventions
from explorer.tables.values.gatherer import Gatherer
from explorer.tables.values.numbered_dates import ORDERS, as_days, date_forms

FEWEST_COUNTED = 10

# These are ids only if no value recurs: "number" or "record" may be a measure.
_COUNTER_NAME = re.compile(
    r"(?i:|#|n[º°o]\.?|nr\.?|num|number|número|index|idx|índice|indice|rows?|row ?names?|linha"
    r"|obs\.?|observation|observação|key|instant|unnamed: ?\d+|\.\.\.\d+|s/n|seq\w*|serial|ordem"
    r"|rec(?:ord)?|registro|case|caso|entry|item|sample|amostra|person|pessoa|student|aluno|unit"
    r"|__index_level_\d__|run|order|plot|line|frame|ref\.?|ticket|invoice|account"
    r"|employee|empno|animal|store|[^\W_]+[. _]+(?:no\.?|nr\.?|num|number|#)|"
    r"(?:row|sr|sl|s|rec|record|case|order)(?:no|num|number))|.*[a-z](?:No|Number)"
)
_CODE_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|c[oó]digo|c[oó]d|zip|zipcode|cep|cpf|cnpj|fips|ibge|geoc[oó]d\w*|sku)"
    r"(?:[\W_].*)?|id\d?|(?:row|user|case|subj|cust|emp)id|code|post(?:al)?[ _]?code"
    r"|participante?|subj(?:ect)?|sujeito|patient|paciente|respondente?|matr[ií]cula"
    r"|individual|indiv[ií]duo|ident|identifi(?:er|cador)|isbn|(?:tele)?(?:ph|f)one|station|stn"
    r"|(?:nu_)?inscri[cç][aã]o)|.*[a-z](?:Id|ID)"
)
_OTHER_CODE = re.compile(r"(?i:.*[\W_]code|(?:cd|co)_.*|cod[a-z]+|[prsu]id\d?)|.*[a-z]Code")
# 1, 2, 3… under one of these names is what the user means to fit on.
_STEP_NAME = re.compile(
    r"(?i)(?:.*[\W_])?(?:[a-z]\d?|column \d+|time|tempo|(?:second|minute|hour|day|week|month|year"
    r"|quarter|period|step|trial|epoch|age|dose|level|rank|size|count|hora|dia|semana|ano)s?"
    r"|m[eê]s|meses|per[ií]odo|idade|n[ií]vel|trend|experience|position)(?:[\W_].*)?"
)


@dataclass(frozen=True)
class ColumnFinisher:
    """The last step for the gathered columns of one file."""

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
        for column, each in zip(columns, gathered, strict=True):
            yield self._finished(column, repeated, *each)

    def _finished(
        self,
        column: Column,
        repeated: set[float],
        asked: ColumnChoices,
        gatherer: Gatherer,
        census: Census,
    ) -> Column:
        notes: list[Message] = [*noting.unread_notes(asked.name, gatherer)]
        if codes := self._codes(column, asked, repeated):
            coded, spec = np.isin(column.values, codes), replace(column.spec, codes=codes)
            notes += outliers.missing_code_notes(column, coded, self.lines)
            column = _with_values(column, np.where(coded, np.nan, column.values), spec)
        spec, forms = column.spec, [] if self.settled else date_forms(column, asked, self.file)
        if forms:
            order, local = ORDERS.get(forms[0][:4]), Way.UTC not in asked.ways
            spec = replace(spec, numbered=forms[0], order=order, local_time=local)
        if spec.numbered:
            column = _with_values(column, as_days(column.values, spec.numbered), spec)
            open_order = not asked.order and {form[:4] for form in forms} >= ORDERS.keys()
            notes.append(noting.numbered_note(column.name, spec, open_order))
        if column.missing == len(column.values) and not column.spec.numbered:
            return replace(column, kind=asked.kind or Kind.EMPTY, notes=tuple(notes))
        if column.kind is Kind.TEXT:
            column = replace(column, mixed=not asked.kind and noting.is_mixed(census))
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


def _with_values(column: Column, values: Floats, spec: ColumnSpec) -> Column:
    kind = Kind.DATE if spec.numbered else column.kind
    return Column(column.name, kind, values, *_measures(values), spec=spec)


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
