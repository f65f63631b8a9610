"""A path or a DataFrame → a source for the one reader, so that both give the same model."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import pandas as pd
from pandas.api import types

from explorer.messages import UserError, say
from explorer.tables.options import Kind, ReadOptions, Way
from explorer.tables.source import Source

Place = str | PathLike[str]
Data = Place | pd.DataFrame
FIRST_LINE = 2  # of a DataFrame's first row, as in the file that `to_csv` would write


def source_of(data: Data, options: ReadOptions) -> tuple[Source, ReadOptions]:
    """What a DataFrame's types settle is not guessed again. Its index is no column."""
    if isinstance(data, str | PathLike):
        return Source.of_file(Path(data).expanduser()), options
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"Expected a path or a pandas DataFrame, not {type(data).__name__}.")
    if data.empty:
        raise UserError(say("The DataFrame is empty."))
    columns = [_in_one_line(column) for _name, column in data.items()]
    names = [" ".join(str(name).split()) for name in data.columns]
    text = pd.concat(columns, axis=1).to_csv(header=names, index=False, lineterminator="\n")
    known = zip(names, map(_kind, columns), strict=True)
    kinds = {name: kind for name, kind in known if kind and name and names.count(name) == 1}
    points = tuple((name, Way.POINT) for name, kind in kinds.items() if kind is Kind.NUMBER)
    settled = replace(
        options,
        encoding="utf-8",
        separator=",",
        header_row=FIRST_LINE - 1,
        last_row=len(data) + FIRST_LINE - 1,
        keep_totals=True,
        kinds=kinds | options.kinds,
        ways=points + options.ways,
    )
    return Source("DataFrame", None, text.encode(errors="replace")), settled


def _kind(column: "pd.Series") -> Kind | None:
    """None for text, which may hold numbers or dates as people write them."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Kind.TEXT
    if types.is_datetime64_any_dtype(column):
        return Kind.DATE
    numeric = types.is_numeric_dtype(column) and not types.is_bool_dtype(column)
    return Kind.NUMBER if numeric else None


def _in_one_line(column: "pd.Series") -> "pd.Series":
    """So that a row's line tells its place. A duration counts seconds, as in a file."""
    column = column.reset_index(drop=True)
    if types.is_timedelta64_dtype(column):
        return pd.Series(column.dt.total_seconds())
    if _kind(column) in (Kind.NUMBER, Kind.DATE):
        return column
    text: pd.Series = column.astype("str").str.replace(r"[\r\n]+", " ", regex=True)
    return pd.Series(text, dtype="category") if _kind(column) else text
