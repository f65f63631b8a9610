"""Read a file, a workbook or pasted cells into a typed table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Ints
from explorer.messages import UserError, file_error, say
from explorer.progress import Progress, stage, unwatched
from explorer.tables.io.blocks import Block
from explorer.tables.io.formats import format_of
from explorer.tables.layout.raw_table import RawTable, open_raw_table, reopen_raw_table
from explorer.tables.options import ReadOptions
from explorer.tables.passes import assemble, guessing_scan, settled_scan
from explorer.tables.source import Source, changed_on_disk
from explorer.tables.spec import ReadSpec
from explorer.tables.table import Table

_TEXT_BLOCK_CHARS = 1 << 19  # making a block's cells into strings holds the GIL throughout


def read_table(
    source: Source, options: ReadOptions | None = None, progress: Progress = unwatched
) -> Table:
    return _read(source, options or ReadOptions(), progress, None)


def read(source: Source, spec: ReadSpec, progress: Progress = unwatched) -> Table:
    """The file that the spec was made from, exactly as it says."""
    with _refusing(source):
        stamp = source.stamp()
        raw_table = reopen_raw_table(source, spec, stage(progress, 0, 0.1))
        scan = settled_scan(raw_table, spec, stage(progress, 0.1, 0.95))
        _check_unchanged(source, stamp)
        return assemble(source, stamp, scan, (), stage(progress, 0.95, 1), spec)


def preview_table(source: Source, options: ReadOptions | None = None, rows: int = 100) -> Table:
    """The first rows only. Later rows can still change how `read_table` reads a column."""
    return _read(source, options or ReadOptions(), unwatched, max(rows, 1))


@dataclass(frozen=True)
class Written:
    """Some of a table's rows, as they were written."""

    block: Block
    rows: Ints  # among the block's
    positions: list[int]

    def cells(self) -> list[list[str]]:
        columns = self.block.parse((), ".").columns
        chosen = np.column_stack([columns[at][self.rows] for at in self.positions])
        rows: list[list[str]] = chosen.tolist()
        return rows

    def text(self, separator: str) -> str | None:
        """Their lines, where these are just the cells with that separator. Far quicker."""
        block = self.block
        whole = (len(self.rows), len(self.positions)) == (len(block.lines), block.width)
        if not whole or block.separator != separator or b'"' in block.data:
            return None
        text = block.data.decode()
        padded = " " in text and (text[0] == " " or f"{separator} " in text or "\n " in text)
        return None if padded else text


def original_rows(table: Table, progress: Progress = unwatched) -> Iterator[Written]:
    positions = [column.position for column in table.columns]
    with reopened(table, progress) as raw_table:
        for block in raw_table.blocks(max(_TEXT_BLOCK_CHARS, 500 * raw_table.width)):
            progress(block.share)
            start, end = np.searchsorted(table.lines, (block.lines[0], block.lines[-1] + 1))
            _check_unchanged(table.source, table.stamp)
            if start < end:
                rows = np.searchsorted(block.lines, table.lines[start:end])
                yield Written(block, rows, positions)
            if end == table.row_count:
                return


@contextmanager
def reopened(table: Table, progress: Progress) -> Iterator[RawTable]:
    """The table's file, as it was when it was read."""
    with _refusing(table.source):
        _check_unchanged(table.source, table.stamp)
        yield reopen_raw_table(table.source, table.spec, lambda _: progress(0.0))


@contextmanager
def _refusing(source: Source) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise file_error(source.path or source.name, error) from error
    except MemoryError:
        raise UserError(
            say(
                "There is not enough memory to read {name}. Close other programs, "
                "or save fewer rows or columns.",
                name=source.name,
            )
        ) from None


def _check_unchanged(source: Source, stamp: tuple[int, int] | None) -> None:
    if stamp is not None and source.stamp() != stamp:
        raise changed_on_disk(source.name)


def _read(source: Source, options: ReadOptions, progress: Progress, rows: int | None) -> Table:
    with _refusing(source):
        stamp = source.stamp()
        opened = 0.7 if format_of(source) else 0.05
        raw_table = open_raw_table(source, options, stage(progress, 0, opened), rows=rows)
        scan, notes = guessing_scan(raw_table, options, stage(progress, opened, 0.95), rows)
        _check_unchanged(source, stamp)
        return assemble(source, stamp, scan, notes, stage(progress, 0.95, 1))
