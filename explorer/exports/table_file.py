"""A table as the app holds it, changes by hand included, as a clean CSV file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from explorer.arrays import Floats
from explorer.exports.atomic import keep_input
from explorer.exports.sheets import Dialect, as_text
from explorer.progress import Progress
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

_CHUNK_CELLS = 20_000


def save_table(table: Table, path: Path, progress: Progress) -> None:
    keep_input(path, table.source.path)
    dialect, step = Dialect.of(table), max(1, _CHUNK_CELLS // len(table.columns))
    rows = np.arange(table.row_count) if table.masked is None else np.flatnonzero(~table.masked)

    def chunks() -> Iterator[Sequence[Sequence[str]]]:
        yield [[as_text(name) for name in table.names]]
        for first in range(0, len(rows), step):
            progress(first / len(rows))
            some = rows[first : first + step]
            yield [*zip(*(_cells(c, c.values[some], dialect) for c in table.columns), strict=True)]

    dialect.save(path, chunks())


def _cells(column: Column, values: Floats, dialect: Dialect) -> list[str]:
    if column.kind is Kind.DATE:
        moments = np.datetime_as_string(np.round(values * 86_400).astype("datetime64[s]"))
        return [m.replace("NaT", "").replace("T", " ").removesuffix(" 00:00:00") for m in moments]
    if column.levels:
        return ["" if np.isnan(code) else as_text(column.levels[int(code)]) for code in values]
    return [dialect.number(value).removesuffix(f"{dialect.decimal}0") for value in values.tolist()]
