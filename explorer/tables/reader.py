"""Read a file, a workbook or pasted cells into a typed table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from explorer.messages import UserError, file_error, say
from explorer.progress import Progress, stage, unwatched
from explorer.tables.findings import finish_column
from explorer.tables.io.blocks import read_blocks
from explorer.tables.io.formats import format_of
from explorer.tables.io.records import is_aligned
from explorer.tables.io.text import stamp_of
from explorer.tables.io.workbook import is_workbook, read_sheet
from explorer.tables.layout.raw_table import RawTable, open_raw_table, unique_names
from explorer.tables.options import ALIGNED_SPACES, Kind, ReadOptions
from explorer.tables.scan import Scan
from explorer.tables.source import Source
from explorer.tables.table import Column, Layout, Table, find_column, fold
from explorer.tables.totals import kept_totals_notes, summing_line

_TEXT_BLOCK_CHARS = 1 << 19  # making a block's cells into strings holds the GIL throughout


def read_table(
    source: Source, options: ReadOptions | None = None, progress: Progress = unwatched
) -> Table:
    with _refusing(source):
        return _read(source, options or ReadOptions(), progress, None)


def preview_table(source: Source, options: ReadOptions | None = None, rows: int = 100) -> Table:
    """The first rows only. Later rows can still change how `read_table` reads a column."""
    with _refusing(source):
        return _read(source, options or ReadOptions(), unwatched, max(rows, 1))


def original_rows(table: Table, progress: Progress = unwatched) -> Iterator[list[list[str]]]:
    """The table's rows as they were written, a chunk at a time."""
    source = table.source
    with _refusing(source):
        _check_unchanged(source, table.stamp)
        options = replace(table.options, encoding=table.layout.encoding)
        raw_table = open_raw_table(source, options, lambda _: progress(0.0))
        text = raw_table.text
        if raw_table.sheet and is_workbook(source) and not source.name.endswith(".zip"):
            text = read_sheet(source, options, lambda _: progress(0.0), None, plain=True).text
        size = max(_TEXT_BLOCK_CHARS, 500 * raw_table.width)
        for block in read_blocks(
            text, raw_table.separator, raw_table.width, raw_table.header.first_line, size
        ):
            progress(block.share)
            start, end = np.searchsorted(table.lines, (block.lines[0], block.lines[-1] + 1))
            rows = np.searchsorted(block.lines, table.lines[start:end])
            cells = block.parse((), ".").columns
            _check_unchanged(source, table.stamp)
            if len(rows):
                yield np.column_stack([cells[c.position][rows] for c in table.columns]).tolist()
            if end == table.row_count:
                return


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
    if stamp is not None and stamp_of(source) != stamp:
        raise UserError(say("{name} has changed on disk. Open it again.", name=source.name))


def _read(source: Source, options: ReadOptions, progress: Progress, rows: int | None) -> Table:
    stamp = stamp_of(source)
    opened = 0.7 if format_of(source) else 0.05
    raw_table = open_raw_table(source, options, stage(progress, 0, opened), rows=rows)
    scan = _scan(raw_table, options, stage(progress, opened, 0.95), rows)
    _check_unchanged(source, stamp)
    columns = tuple(_columns(scan, stage(progress, 0.95, 1)))
    orders = (
        spec.order
        for spec, seen in zip(scan.specs, scan.evidence, strict=True)
        if spec.kind is Kind.DATE and seen.date_parts
    )
    separator = ALIGNED_SPACES if is_aligned(raw_table.separator) else raw_table.separator
    layout = Layout(
        encoding=raw_table.contents.encoding,
        separator=None if raw_table.sheet else separator,
        header_row=raw_table.header.line,
        decimal=scan.conventions().mark,
        date_order=next(orders, None),
        sheet=raw_table.contents.sheet,
        sheets=raw_table.contents.sheets,
    )
    notes = (*raw_table.notes, *scan.row_filter.notes(), *kept_totals_notes(columns))
    progress(1.0)
    return Table(source, options, layout, columns, scan.lines.values, notes, stamp)


def _scan(raw_table: RawTable, options: ReadOptions, progress: Progress, rows: int | None) -> Scan:
    """One pass, and another if the later rows show that the first block misled."""
    scan = Scan(raw_table, options, _kinds_by_title(raw_table, options))
    scan.run(stage(progress, 0, 0.9), rows)
    if not scan.lines.size:
        raise UserError(
            say(
                "{name} has no rows of data below its header. Check the header row and separator.",
                name=raw_table.text.source.name,
            )
        )
    used = _used_positions(scan)
    names = unique_names([raw_table.header.titles[at] for at in used])
    scan.kinds = {used[find_column(names, key)]: Kind(kind) for key, kind in options.kinds.items()}
    totals_line = summing_line(scan, used) if rows is None and not options.every_row else None
    if totals_line is not None or scan.decide() != scan.specs:
        scan = Scan(raw_table, options, scan.kinds, scan.decide(), totals_line)
        scan.run(stage(progress, 0.9, 1), rows)
    return scan


def _kinds_by_title(raw_table: RawTable, options: ReadOptions) -> dict[int, Kind]:
    """A head start: what a position means is known only once the empty columns are."""
    kinds = {fold(name): Kind(kind) for name, kind in options.kinds.items()}
    titles = map(fold, raw_table.header.titles)
    return {at: kinds[title] for at, title in enumerate(titles) if title in kinds}


def _used_positions(scan: Scan) -> list[int]:
    """A column with neither a title nor a value is left by a trailing separator or a margin."""
    titles = scan.raw_table.header.titles
    used = [at for at, seen in enumerate(scan.evidence) if titles[at] or seen.has_content]
    return used or [0]


def _columns(scan: Scan, progress: Progress) -> Iterator[Column]:
    positions, titles = _used_positions(scan), scan.raw_table.header.titles
    names = unique_names([titles[at] for at in positions])
    file = scan.conventions()
    for name, at in zip(names, positions, strict=True):
        progress(at / len(titles))
        # Without a header every title is blank, and says nothing about ids.
        title = titles[at] if scan.raw_table.header.line else name
        gatherer, evidence = scan.gatherers[at], scan.evidence[at]
        column = finish_column(
            name, title, gatherer, evidence, file, scan.options, forced=at in scan.kinds
        )
        yield replace(column, position=at)
