"""A path or a DataFrame → a source for the one reader, so that both give the same model."""

from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from pandas.api import types

from explorer.messages import UserError, say
from explorer.tables.options import Kind, ReadOptions, Way
from explorer.tables.reader import preview_table
from explorer.tables.source import Source

FilePath = str | PathLike[str]
Data = FilePath | pd.DataFrame
FIRST_LINE = 2  # of a DataFrame's first row, as in the file that `to_csv` would write
_BLOCK_ROWS = 4096


def source_of(data: Data, options: ReadOptions) -> tuple[Source, ReadOptions]:
    """A source and its options. A DataFrame's types are kept, and its index is no column."""
    if isinstance(data, str | PathLike):
        return Source.of_file(Path(data).expanduser()), options
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"Expected a path or a pandas DataFrame, not {type(data).__name__}.")
    if data.empty:
        raise UserError(say("The DataFrame is empty."))
    source = Source("DataFrame", None, b"".join(_csv(data)))
    options = replace(
        options,
        encoding="utf-8",
        separator=",",
        header_row=FIRST_LINE - 1,
        last_row=len(data) + FIRST_LINE - 1,
        keep_totals=True,
    )
    named = preview_table(source, options, rows=1).columns  # it renames blanks and repeats
    kinds = {c.name: kind for c in named if (kind := _kind(data.iloc[:, c.position]))}
    points = tuple((name, Way.POINT) for name, kind in kinds.items() if kind is Kind.NUMBER)
    return source, replace(options, kinds=kinds | options.kinds, ways=points + options.ways)


def _kind(column: "pd.Series") -> Kind | None:
    """The kind that a dtype settles. Text settles none: it may hold numbers or dates."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Kind.TEXT
    if types.is_datetime64_any_dtype(column):
        return Kind.DATE
    numeric = types.is_numeric_dtype(column) and not types.is_bool_dtype(column)
    return Kind.NUMBER if numeric or types.is_timedelta64_dtype(column) else None


def _csv(frame: pd.DataFrame) -> Iterator[bytes]:
    """A frame as CSV. `to_csv` takes several times as long to spell a float."""
    yield _lines([_quoted(str(name))] for name in frame.columns)
    for first in range(0, len(frame), _BLOCK_ROWS):
        yield _lines(_cells(c) for _name, c in frame.iloc[first : first + _BLOCK_ROWS].items())


def _lines(columns: Iterator[list[str]]) -> bytes:
    rows = map(",".join, zip(*columns, strict=True))
    return ("\n".join(rows) + "\n").encode(errors="replace")


def _cells(column: "pd.Series") -> list[str]:
    """A column's cells as text. A duration counts seconds, as in a file."""
    if types.is_timedelta64_dtype(column):
        return _cells(pd.Series(column.dt.total_seconds()))
    if types.is_float_dtype(column):
        spelled = msgspec.json.encode(column.to_numpy(np.float64, na_value=np.nan).tolist())
        return spelled[1:-1].decode().replace("null", "").split(",")
    mixed = types.is_object_dtype(column)  # which may hold lists, or both 1 and True
    codes, values = (column.astype("str") if mixed else column).factorize()
    spell = str if _kind(column) is Kind.NUMBER else lambda value: _quoted(str(value))
    cells = [*map(spell, values.tolist()), ""]  # a gap's code is −1
    return [cells[code] for code in codes.tolist()]


def _quoted(text: str) -> str:
    """A cell in quotes and on one line, so that a row's line tells its place."""
    return '"{}"'.format(" ".join(text.splitlines()).replace('"', '""'))
