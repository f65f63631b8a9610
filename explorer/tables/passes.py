"""The passes over a file: one, and more only where its later lines overturn a guess."""

from collections import defaultdict
from collections.abc import Sequence

from explorer.messages import Message, UserError, say
from explorer.progress import Progress, stage
from explorer.tables.io.records import is_aligned
from explorer.tables.layout.legend import DASHES, zero_marks
from explorer.tables.layout.listed_rows import ListedRows
from explorer.tables.layout.raw_table import RawTable, unique_names
from explorer.tables.layout.row_filter import RowFilter
from explorer.tables.note import noted, offer
from explorer.tables.options import RIVAL_WAYS, ColumnSpec, Kind, ReadOptions, Way
from explorer.tables.scan import Scan
from explorer.tables.spec import ReadSpec
from explorer.tables.table import find_column, find_name, fold
from explorer.tables.totals import summing_line
from explorer.tables.values.column_spec import Asked
from explorer.tables.values.forms import Sign


def guessing_scan(
    raw_table: RawTable, options: ReadOptions, progress: Progress, rows: int | None
) -> tuple[Scan, list[Message]]:
    """With `rows`, only that many are read."""
    aligned = is_aligned(raw_table.separator)
    asked, zero = _asked_by_title(raw_table, options), options.zero

    def run(share: Progress, specs: Sequence[ColumnSpec] = (), total: int | None = None) -> Scan:
        chooser = RowFilter(raw_table.header, options, aligned=aligned, totals_line=total)
        return _completed(Scan(raw_table, options, chooser, asked, zero, specs), share, rows)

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
    return scan, _legend_notes(scan, legend)


def settled_scan(raw_table: RawTable, spec: ReadSpec, progress: Progress) -> Scan:
    rows, asked = ListedRows(spec.rows, raw_table.width), _asked_by_name(spec.names, spec.options)
    scan = Scan(raw_table, spec.options, rows, asked, spec.zero, spec.columns)
    return _completed(scan, progress, None)


def _completed(scan: Scan, progress: Progress, rows: int | None) -> Scan:
    scan.run(progress, rows)
    if not scan.lines.size:
        raise UserError(
            say(
                "{name} has no rows of data below its header. Check the header row and separator.",
                name=scan.raw_table.text.source.name,
            )
        )
    return scan


def _names(scan: Scan) -> list[str]:
    """A column with neither a title nor a value is left by a trailing separator or a margin."""
    titles = scan.raw_table.header.titles
    used = [at for at, seen in enumerate(scan.evidence) if titles[at] or seen.has_content] or [0]
    names = dict(zip(used, unique_names([titles[at] for at in used]), strict=True))
    return [names.get(at, "") for at in range(len(titles))]


def _asked_by_title(raw_table: RawTable, options: ReadOptions) -> list[Asked]:
    """A head start: what a position means is known only once the empty columns are."""
    kinds = {fold(name): Kind(kind) for name, kind in options.kinds.items()}
    usual = {fold(name): spec for name, spec in options.usual_columns.items()}
    return [
        Asked(title, kinds.get(fold(title)), usual=usual.get(fold(title)))
        for title in raw_table.header.titles
    ]


def _asked_by_name(names: Sequence[str], options: ReadOptions) -> list[Asked]:
    shown = [name for name in names if name]
    kinds = {shown[find_column(shown, key)]: Kind(kind) for key, kind in options.kinds.items()}
    places = ((find_name(shown, key), spec) for key, spec in options.usual_columns.items())
    usual = {shown[at]: spec for at, spec in places if at is not None}
    ways: defaultdict[str, frozenset[Way]] = defaultdict(frozenset)
    for key, way in options.ways:
        name = shown[find_column(shown, key)]
        rivals = next((rivals for rivals in RIVAL_WAYS if way in rivals), set())
        ways[name] = ways[name] - rivals | {Way(way)}
    return [Asked(name, kinds.get(name), ways[name], usual.get(name)) for name in names]


def _legend(scan: Scan, progress: Progress) -> dict[str, int]:
    """The marks that it defines as zero, by line. A file that is all table has no legend."""
    options, log, header = scan.options, scan.rows.log, scan.raw_table.header
    framed = header.first_line > 2 or log.remarks or log.next_table or options.last_row
    marked = any(
        seen.filled > seen.words and seen.signs.total() > seen.signs[Sign.BLANK]
        for seen in scan.evidence
    )
    if not (framed and marked):
        return {}
    found = zero_marks(scan.raw_table.text, header.first_line, int(scan.lines.values[-1]), progress)
    for mark, line in [*found.items()]:
        if mark in DASHES:  # a legend is typeset, and its table often is not
            found = dict.fromkeys(DASHES, line) | found
    said = {*options.missing, *options.zero}
    if not said.isdisjoint(DASHES):
        said |= {*DASHES}
    return {mark: line for mark, line in found.items() if mark not in said}


def _legend_notes(scan: Scan, legend: dict[str, int]) -> list[Message]:
    columns = zip(scan.specs, scan.evidence, strict=True)
    if not legend or not any(s.kind is Kind.NUMBER and seen.signs[Sign.NIL] for s, seen in columns):
        return []
    marks = {line: mark for mark, line in reversed(legend.items())}
    return [
        noted(
            say(
                "The legend on line {line} says that “{mark}” means zero, so it was read as 0.",
                line=str(line),
                mark=mark,
            ),
            offer(say("Read as missing"), missing=(mark,)),
            None,
            [line],
        )
        for line, mark in marks.items()
    ]
