"""Shorthands for reading a table from text and looking at the result."""

import math

from explorer.tables.options import Kind, ReadOptions
from explorer.tables.reader import read_table
from explorer.tables.source import Source


def source_of(content):
    return Source("data.csv", None, content if isinstance(content, bytes) else content.encode())


def read(content, **options):
    return read_table(source_of(content), ReadOptions(**options))


def cells(column):
    """Numbers, days or levels, with None where missing."""
    values = [None if math.isnan(value) else value for value in column.values.tolist()]
    if column.kind is Kind.TEXT:
        return [None if value is None else column.levels[int(value)] for value in values]
    return values


def contents(table):
    """Without the masked rows."""
    rows = [row for row, line in enumerate(table.lines) if line not in table.suspects]
    every = {column.name: cells(column) for column in table.columns}
    return {name: [values[row] for row in rows] for name, values in every.items()}


def notes(table):
    every = [*table.notes, *(note for column in table.columns for note in column.notes)]
    return " ".join(note.english for note in every)


def read_column(texts, name="v", **options):
    """A tab-separated table of these cells, beside a column that says nothing about them."""
    rows = "".join(f"r{number}\t{text}\n" for number, text in enumerate(texts))
    return read(f"label\t{name}\n{rows}", **options)


def taking(table, note):
    """The table after a click on the note's button."""
    return read_table(table.source, note.offer.applied(table.options))
