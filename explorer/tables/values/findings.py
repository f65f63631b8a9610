"""A gathered column made final, with a note for each guess that could change its numbers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message
from explorer.tables.options import Kind, ReadOptions, Way
from explorer.tables.table import Column
from explorer.tables.values import date_notes, guard, number_notes, text_notes
from explorer.tables.values.column_spec import Asked, Conventions
from explorer.tables.values.evidence import Evidence
from explorer.tables.values.gatherer import Gatherer


@dataclass(frozen=True)
class Finisher:
    file: Conventions
    options: ReadOptions
    lines: Ints
    settled: bool  # the specs were given, so nothing is left to guess

    def column(self, asked: Asked, gatherer: Gatherer, evidence: Evidence) -> Column:
        column = self._values(asked, gatherer)
        notes: list[Message] = [*number_notes.unread_notes(asked.name, gatherer)]
        if column.missing == len(column.values) and not column.spec.numbered:
            return replace(column, kind=asked.kind or Kind.EMPTY, notes=tuple(notes))
        if column.kind is Kind.TEXT:
            column = replace(column, mixed=not asked.kind and text_notes.is_mixed(evidence))
        elif len(signs := evidence.symbols.keys() - {"", "%"}) == 1:
            column = replace(column, currency=signs.pop())
        notes += self._notes(column, asked, gatherer, evidence)
        return replace(column, notes=tuple(notes)) if notes else column

    def _values(self, asked: Asked, gatherer: Gatherer) -> Column:
        """Two guesses wait for all the values: NA as a code, and numbers as dates."""
        spec, values = gatherer.spec, gatherer.gathered.values
        if spec.kind is Kind.TEXT and gatherer.levels.has_na and not self.settled:
            spec = replace(spec, na_is_code=self._na_is_code(asked, gatherer))
        is_text, numbered = spec.kind is Kind.TEXT, spec.numbered
        levels = gatherer.levels.sort(values, na_is_code=spec.na_is_code) if is_text else ()
        column = Column(asked.name, spec.kind, values, *_measures(values), levels, spec=spec)
        if not (is_text or spec.spelled_dates or self.settled) and column.missing < len(values):
            numbered = date_notes.numbered_dates(column, asked)
        if numbered is None:
            return column
        days, spec = date_notes.as_days(values, numbered), replace(spec, numbered=numbered)
        return Column(asked.name, Kind.DATE, days, *_measures(days), spec=spec)

    def _na_is_code(self, asked: Asked, gatherer: Gatherer) -> bool:
        if Way.NA_CODE in asked.ways or Way.NA_MISSING in asked.ways:
            return Way.NA_CODE in asked.ways
        if asked.usual:
            return asked.usual.na_is_code
        return text_notes.na_is_a_code(gatherer.levels)

    def _notes(
        self, column: Column, asked: Asked, gatherer: Gatherer, evidence: Evidence
    ) -> Iterator[Message]:
        spec = column.spec
        if column.kind is Kind.TEXT:
            if column.mixed:
                yield text_notes.mixed_note(column, evidence, self.lines)
            yield from text_notes.level_notes(column, gatherer.levels)
            return
        if spec.spelled_dates:
            yield from date_notes.date_notes(asked, spec, evidence, self.options)
        elif spec.numbered:
            yield date_notes.numbered_note(column.name, spec.numbered)
        else:
            if not (self.options.decimal or asked.mark):
                yield from number_notes.mark_notes(column.name, spec, evidence, self.file)
            yield from number_notes.notation_notes(asked, gatherer, evidence)
        for note in guard.cell_notes(column, self.lines):
            # Rows to predict are in no fit, so none can be left out of one.
            unfit = self.options.every_row and note.offer and note.offer.selection
            yield replace(note, offer=None) if unfit else note


def _measures(values: Floats) -> tuple[int, float, float]:
    """How many are missing, the lowest and the highest."""
    if not math.isnan(least := values.min()):
        return 0, float(least), float(values.max())
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    return int(np.count_nonzero(np.isnan(values))), low, high
