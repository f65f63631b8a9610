"""Python keywords → the same settings, shaping and reading options that flags make."""

from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches
from typing import Any

import msgspec
import numpy as np

from explorer.exports.documents.command import SEPARATOR_NAMES, reading_keyword
from explorer.messages import UserError, say
from explorer.model.settings import Settings
from explorer.study.data.selection import Selection
from explorer.tables.options import ReadOptions

_READING = {
    reading_keyword(field.name): field.name
    for field in fields(ReadOptions)
    if not field.name.startswith(("usual_", "every_"))  # the app sets those itself
}


def sorted_keywords(keywords: Mapping[str, Any]) -> tuple[Settings, dict[str, Any], ReadOptions]:
    rest = _given(keywords)
    settings, shaping = (
        {name: rest.pop(name) for name in shape.declarations() if name in rest}
        for shape in (Settings, Selection)
    )
    known = (*Settings.declarations(), *Selection.declarations(), "target", "features", "column")
    return Settings(**settings), shaping, reading_options(rest, known)


def reading_options(keywords: Mapping[str, Any], others: tuple[str, ...] = ()) -> ReadOptions:
    for unknown in keywords.keys() - _READING.keys():
        alike = get_close_matches(unknown, [*_READING, *others], n=1)
        hint = f" Did you mean {alike[0]!r}?" if alike else ""
        raise TypeError(f"Unexpected keyword argument {unknown!r}.{hint}")
    usual, values = ReadOptions(), {}
    for keyword, value in _given(keywords).items():
        name = _READING[keyword]
        values[name] = _shaped_like(getattr(usual, name), name, value)
        if not _fits(name, values[name]):
            raise UserError(
                say("{setting} cannot be “{value}”.", setting=keyword, value=str(value))
            )
    return msgspec.convert(values, ReadOptions)


def _fits(name: str, value: Any) -> bool:
    try:
        msgspec.convert({name: value}, ReadOptions)
    except msgspec.ValidationError:
        return False
    return len(value) == 1 if name == "separator" else not (isinstance(value, int) and value < 0)


def _shaped_like(usual: object, name: str, value: Any) -> Any:
    """A value in its option's shape: one item may stand for a list, and a dict for pairs."""
    if isinstance(value, Mapping):
        pairs = [(str(column), item) for column, item in value.items()]
        return dict(pairs) if isinstance(usual, dict) else pairs
    if isinstance(usual, tuple):
        items = value if isinstance(value, tuple) else (value,)
        return [*map(str, items)] if name in ("missing", "zero") else items
    if name == "separator":
        return SEPARATOR_NAMES.get(value, value)
    return str(value) if name == "sheet" else value


def _given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords less those that are None, which leave a choice open."""
    return {name: _plain(value) for name, value in keywords.items() if value is not None}


def _plain(value: Any) -> Any:
    """A value with tuples for lists and arrays, and Python's numbers for numpy's."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    return tuple(map(_plain, value)) if isinstance(value, list | tuple) else value
