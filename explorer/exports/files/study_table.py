"""A typed table as a study file holds it, so that no later reader can change it."""

import re
from dataclasses import replace
from typing import Any, get_type_hints

import msgspec
import numpy as np

from explorer.exports.files.study_versions import Arrays, SavedColumn, SavedTable
from explorer.exports.files.versioned import Json
from explorer.messages import Message
from explorer.study.data.selection import Selection
from explorer.tables.note import Note, Offer, noted
from explorer.tables.options import Kind, ReadOptions
from explorer.tables.source import Source
from explorer.tables.spec import ReadSpec
from explorer.tables.table import Column, Table

_APART = {"values", "levels", "notes", "missing", "low", "high"}  # the last three follow the values
_TEMPLATE = re.compile(r"[^{}]*(\{[a-z_]\w*\}[^{}]*){0,20}")  # plain fields only
_MAX_NOTE_CHARS = 2_000_000


def saved_table(table: Table, arrays: Arrays) -> SavedTable:
    columns = (
        SavedColumn(
            arrays.add(column.values),
            arrays.add(np.frombuffer(msgspec.json.encode(column.levels), np.uint8)),
            _saved(column.notes),
            {name: fact for name, fact in vars(column).items() if name not in _APART},
        )
        for column in table.columns
    )
    lines = arrays.add(table.lines.astype(np.int64, copy=False))
    return SavedTable(lines, (*columns,), _saved(table.notes), (*table.suspects.items(),))


def table_of(saved: SavedTable, arrays: Arrays, source: Source, spec: ReadSpec) -> Table:
    """Rebuild the table. Raises ValueError for one that no reading could have given."""
    lines = arrays.take(saved.lines).astype(np.int64, copy=False)
    suspects = dict(saved.suspects)
    in_order = lines.ndim == 1 and lines[0] > 0 and (lines[1:] > lines[:-1]).all()
    widths = {len(saved.columns), *map(len, suspects.values())}
    if not in_order or len(widths) > 1 or not np.isin([*suspects], lines).all():
        raise ValueError("lines")
    columns = [_column(each, arrays, len(lines), len(suspects)) for each in saved.columns]
    named = [(at, name) for at, name in enumerate(spec.names) if name]
    if [(column.position, column.name) for column in columns] != named:
        raise ValueError("columns")
    return Table(source, spec, (*columns,), lines, (*map(_note, saved.notes),), None, suspects)


def _column(saved: SavedColumn, arrays: Arrays, rows: int, masked: int) -> Column:
    values = arrays.take(saved.values).astype(np.float64, copy=False).reshape(rows)
    levels = msgspec.json.decode(arrays.take(saved.levels).data, type=tuple[str, ...])
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    missing = int(np.count_nonzero(np.isnan(values))) - masked
    facts, notes = _typed(saved.facts, Column), (*map(_note, saved.notes),)
    column = Column(**facts, values=values, missing=missing, low=low, high=high)
    column = replace(column, levels=levels, notes=notes)
    if column.kind is Kind.TEXT:
        fit = not (low < 0 or high >= len(levels) or (values > np.floor(values)).any())
    else:
        fit = not (levels or np.isinf([low, high]).any())
    if not fit or missing < 0:
        raise ValueError(column.name)
    return column


def _typed(stored: Json, owner: type) -> Json:
    """Give each value the type of the field of `owner` that has its name."""
    hints = get_type_hints(owner)
    return {name: msgspec.convert(value, hints[name]) for name, value in stored.items()}


def _saved(value: Any) -> Any:
    """Make JSON of a message or one of its values, so that it is still translated when shown."""
    if isinstance(value, Note) and value.offer:
        offer = vars(value.offer) | {"label": _saved(value.offer.label)}
        return _saved(replace(value, offer=None)) | {"offer": offer}
    if isinstance(value, Message):
        return vars(value) | {"values": {key: _saved(item) for key, item in value.values.items()}}
    if isinstance(value, tuple):
        return tuple(map(_saved, value))
    value = value.item() if isinstance(value, np.number) else value
    return value if isinstance(value, int | float) else str(value)


def _value(saved: Any) -> object:
    if isinstance(saved, list):
        return tuple(map(_value, saved))
    return _note(saved) if isinstance(saved, dict) else saved


def _note(saved: Json) -> Message:
    message = msgspec.convert(saved, Message)
    message = replace(message, values={key: _value(item) for key, item in message.values.items()})
    plain = all(_TEMPLATE.fullmatch(text) for text in (message.template, message.plural or ""))
    if not plain or len(message.english) > _MAX_NOTE_CHARS:
        raise ValueError("notes")
    if "offer" not in saved:
        return message
    note = msgspec.convert(saved, Note)
    offer = note.offer and Offer(
        _note(saved["offer"]["label"]),
        _typed({**note.offer.reading}, ReadOptions),
        _typed({**note.offer.selection}, Selection),
    )
    return noted(message, offer, note.column, note.lines)
