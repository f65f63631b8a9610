"""The passes over a file, and the table that the last one gives. Most files need one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.messages import Message, say
from explorer.progress import Progress, stage
from explorer.tables.io.records import is_aligned
from explorer.tables.layout.legend import DASHES, zero_marks
from explorer.tables.layout.raw_table import RawTable, unique_names
from explorer.tables.layout.row_filter import ListedRows, RowFilter
from explorer.tables.note import noted, offer
from explorer.tables.options import ALIGNED_SPACES, ColumnSpec, Kind, ReadOptions, Way, alternatives
from explorer.tables.scan import Scan
from explorer.tables.source import Source
from explorer.tables.spec import Layout, ReadSpec, RowSpec
from explorer.tables.table import Column, Table, find_column, find_name, fold
from explorer.tables.totals import kept_totals_notes, summing_line
from explorer.tables.values.column_spec import ColumnChoices
from explorer.tables.values.finishing import ColumnFinisher, is_id
from explorer.tables.values.forms import Sign
from explorer.tables.values.outliers import row_notes


def guessing_scan(
    raw_table: RawTable, options: ReadOptions, progress: Progress, rows: int | None
) -> tuple[Scan, list[Message]]:
    """Scan a file, or only its first `rows`, again wherever later lines overturn a guess."""
    aligned = is_aligned(raw_table.separator)
    asked, zero = _asked_by_title(raw_table, options), options.zero

    def run(share: Progress, specs: Sequence[ColumnSpec] = (), total: int | None = None) -> Scan:
        chooser = RowFilter(raw_table.header, options, aligned=aligned, totals_line=total)
        return Scan(raw_table, options, chooser, asked, zero, specs).run(share, rows)

    scan = run(stage(progress, 0, 0.88))
    names = _names(scan)
    asked = scan.asked = _asked_by_name(names, options)
    legend = {} if rows else _legend(scan, stage(progress, 0.88, 0.9))
    if legend:
        zero = (*zero, *legend)
        scan = run(stage(progress, 0.9, 0.95))
    total = None
    if rows is None and not (options.every_row or options.keep_totals):
        total = summing_line(scan, [at for at, name in enumerate(names) if name])
    if (specs := scan.decide()) != scan.specs or total is not None:
        scan = run(stage(progress, 0.95, 1), specs, total)
    return scan, [*_legend_notes(scan, legend)]


def settled_scan(raw_table: RawTable, spec: ReadSpec, progress: Progress) -> Scan:
    rows, asked = ListedRows(spec.rows, raw_table.width), _asked_by_name(spec.names, spec.options)
    return Scan(raw_table, spec.options, rows, asked, spec.zero, spec.columns).run(progress)


def _names(scan: Scan) -> list[str]:
    """The columns' names; "" for a margin, which has neither a title nor a value."""
    titles = scan.raw_table.header.titles
    used = [at for at, seen in enumerate(scan.census) if titles[at] or seen.has_content] or [0]
    names = dict(zip(used, unique_names([titles[at] for at in used]), strict=True))
    return [names.get(at, "") for at in range(len(titles))]


def _asked_by_title(raw_table: RawTable, options: ReadOptions) -> list[ColumnChoices]:
    """The choices made by name. What a position means is known only once the margins are."""
    kinds = {fold(name): Kind(kind) for name, kind in options.kinds.items()}
    usual = {fold(name): spec for name, spec in options.usual_columns.items()}
    return [
        ColumnChoices(title, kinds.get(fold(title)), usual=usual.get(fold(title)))
        for title in raw_table.header.titles
    ]


def _asked_by_name(names: Sequence[str], options: ReadOptions) -> list[ColumnChoices]:
    shown = [name for name in names if name]
    kinds = {shown[find_column(shown, key)]: Kind(kind) for key, kind in options.kinds.items()}
    places = ((find_name(shown, key), spec) for key, spec in options.usual_columns.items())
    usual = {shown[at]: spec for at, spec in places if at is not None}
    ways: defaultdict[str, frozenset[Way]] = defaultdict(frozenset)
    for key, way in options.ways:
        name = shown[find_column(shown, key)]
        ways[name] = ways[name] - alternatives(way) | {Way(way)}
    return [ColumnChoices(name, kinds.get(name), ways[name], usual.get(name)) for name in names]


def _legend(scan: Scan, progress: Progress) -> dict[str, int]:
    """The marks that the file's legend defines as zero, each with its line."""
    options, log, header = scan.options, scan.rows.log, scan.raw_table.header
    framed = header.first_line > 2 or log.remarks or log.next_table or options.last_row
    marked = any(
        seen.filled > seen.words and seen.signs.total() > seen.signs[Sign.BLANK]
        for seen in scan.census
    )
    if not (framed and marked):
        return {}
    found = zero_marks(
        scan.raw_table.contents.text, header.first_line, int(scan.lines.values[-1]), progress
    )
    for mark, line in [*found.items()]:
        if mark in DASHES:  # a legend is typeset, and its table often is not
            found = dict.fromkeys(DASHES, line) | found
    said = {*options.missing, *options.zero}
    if not said.isdisjoint(DASHES):
        said |= {*DASHES}
    return {mark: line for mark, line in found.items() if mark not in said}


def _legend_notes(scan: Scan, legend: dict[str, int]) -> Iterator[Message]:
    columns = zip(scan.specs, scan.census, strict=True)
    if any(spec.kind is Kind.NUMBER and seen.signs[Sign.NIL] for spec, seen in columns):
        for line, mark in {line: mark for mark, line in reversed(legend.items())}.items():
            message = say(
                "The legend on line {line} says that “{mark}” means zero, so it was read as 0.",
                line=str(line),
                mark=mark,
            )
            yield noted(message, offer(say("Read as missing"), missing=(mark,)), None, [line])


def assemble(
    source: Source,
    stamp: tuple[int, int],
    scan: Scan,
    notes: Sequence[Message],
    progress: Progress,
    spec: ReadSpec | None = None,
) -> Table:
    """The table of a finished scan. `spec` is the one that the scan followed, if any."""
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
    finisher = ColumnFinisher(scan.conventions(), scan.options, scan.lines.values, settled)
    used = [at for at, asked in enumerate(scan.asked) if asked.name]
    numbers = sum(scan.specs[at].kind is Kind.NUMBER for at in used)
    asked = scan.choices()
    columns = finisher.columns([(asked[at], scan.gatherers[at], scan.census[at]) for at in used])
    for place, (at, column) in enumerate(zip(used, columns, strict=True), 1):
        progress(at / len(scan.asked))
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
        unwrapped=contents.text.unwrapped,
    )
