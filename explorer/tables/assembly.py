"""A finished pass made into a table, with the spec that would give it again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.messages import Message
from explorer.progress import Progress
from explorer.tables.io.records import is_aligned
from explorer.tables.options import ALIGNED_SPACES, ColumnSpec, Kind
from explorer.tables.scan import Scan
from explorer.tables.source import Source
from explorer.tables.spec import Layout, ReadSpec, RowSpec
from explorer.tables.table import Column, Table
from explorer.tables.totals import kept_totals_notes
from explorer.tables.values.findings import Finisher
from explorer.tables.values.guard import row_notes
from explorer.tables.values.ids import is_id


def assemble(
    source: Source,
    stamp: tuple[int, int],
    scan: Scan,
    notes: Sequence[Message],
    progress: Progress,
    spec: ReadSpec | None = None,
) -> Table:
    """`spec` is the one that the scan followed, if it followed one."""
    lines, log, options = scan.lines.values, scan.rows.log, scan.options
    columns = list(_columns(scan, progress, settled=spec is not None))
    notes = [*scan.raw_table.notes, *log.notes(), *notes]
    if not (options.every_row or options.keep_totals):
        doubts = [*kept_totals_notes(columns, lines)] or [*row_notes(columns, lines)]
        notes += [note for note in doubts if not {*note.lines} <= {*options.keep_lines}]
    suspects = {
        line: tuple("".join(cells[c.position : c.position + 1]).strip() for c in columns)
        for line, cells in sorted(log.totals.items())
    }
    if suspects:
        places = np.searchsorted(lines, [*suspects])
        lines = np.insert(lines, places, [*suspects])
        scan.gatherers.clear()  # so that each column is freed as soon as it is copied
        for at, column in enumerate(columns):
            columns[at] = replace(column, values=np.insert(column.values, places, np.nan))
    spec = spec or _spec(scan, columns, int(lines[-1]))
    progress(1.0)
    return Table(source, spec, tuple(columns), lines, tuple(notes), stamp, suspects)


def _columns(scan: Scan, progress: Progress, *, settled: bool) -> Iterator[Column]:
    header = scan.raw_table.header
    finisher = Finisher(scan.conventions(), scan.options, scan.lines.values, settled)
    used = [at for at, asked in enumerate(scan.asked) if asked.name]
    numbers = sum(scan.specs[at].kind is Kind.NUMBER for at in used)
    for place, at in enumerate(used, 1):
        progress(at / len(scan.asked))
        column = finisher.column(scan.asked[at], scan.gatherers[at], scan.evidence[at])
        # Without a header every title is blank, and says nothing about ids.
        untitled = header.line and column.name == f"column {place}"
        title, leads = "" if untitled else column.name, at == used[0] and numbers > 2
        named = column.kind is Kind.NUMBER and is_id(column, title, leads=leads)
        yield replace(column, position=at, is_id=named)


def _spec(scan: Scan, columns: Sequence[Column], last_line: int) -> ReadSpec:
    raw_table, log = scan.raw_table, scan.rows.log
    contents, header = raw_table.contents, raw_table.header
    separator = ALIGNED_SPACES if is_aligned(raw_table.separator) else raw_table.separator
    specs = {column.position: column.spec for column in columns}
    layout = Layout(
        encoding=contents.encoding,
        separator=None if raw_table.sheet else separator,
        header_row=header.line,
        decimal=scan.conventions().mark,
        date_order=next((spec.order for spec in specs.values() if spec.order), None),
        sheet=contents.sheet,
        sheets=contents.sheets,
    )
    skipped, suspect = log.skipped(last_line), tuple(sorted(log.totals))
    return ReadSpec(
        options=scan.options,
        layout=layout,
        separator=raw_table.separator,
        rows=RowSpec(header.lines, header.first_line, last_line, skipped, suspect),
        zero=scan.zero,
        names=tuple(asked.name for asked in scan.asked),
        columns=tuple(specs.get(at) or ColumnSpec(Kind.EMPTY) for at in range(raw_table.width)),
    )
