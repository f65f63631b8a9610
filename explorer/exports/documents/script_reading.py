"""What the reader decided about the training file, as plain values for the exported script."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice

from explorer.messages import UserError
from explorer.progress import Progress
from explorer.tables.options import ColumnSpec, Kind
from explorer.tables.table import Column, Table, fold

_STEP_BYTES = 1 << 22
_UNICODE = (None, "ascii", "utf-8", "utf-8-sig", "utf-16")  # which a file shows by itself


@dataclass(frozen=True)
class ScriptReading:
    file: dict[str, object]
    columns: dict[str, dict[str, object]]
    parts: frozenset[str]  # of the script's reader, which holds only what this file needs
    patterns: dict[str, object]


def script_reading(table: Table, names: Sequence[str], progress: Progress) -> ScriptReading:
    from explorer.tables.values.dates import _calendar_words
    from explorer.tables.values.forms import MISSING, NO_NUMBER
    from explorer.tables.values.numerals import CURRENCY

    spec, columns = table.spec, [table.column(name) for name in names]
    file: dict[str, object] = {
        "encoding": spec.layout.encoding if spec.layout.encoding not in _UNICODE else "cp1252",
        "separator": spec.separator,
        "sheet": spec.layout.sheet,
        "width": len(spec.names),
        "missing": [fold(mark) for mark in spec.options.missing],
        "zero": [fold(mark) for mark in spec.zero],
        "header": None,
        "checksum": None,
        "lines": (spec.rows.first_line, spec.rows.last_line),
        "skipped": list(spec.rows.skipped),
    }
    parts = {part for column in columns for part in _parts_for(column)}
    # If the file has gone or changed since, the script finds the columns by their names.
    with suppress(UserError):
        file["header"], file["checksum"], formats = _look_again(table, progress)
        parts |= formats
    patterns: dict[str, object] = {
        "missing": MISSING.pattern,
        "no_number": NO_NUMBER.pattern,
        "currency": CURRENCY,
    }
    if "dates" in parts:
        patterns["months"] = {name: n for name, n in _calendar_words()[0].items() if len(name) <= 4}
    ways = {column.name: _way(column) for column in columns}
    return ScriptReading(file, ways, frozenset(parts), patterns)


def _way(column: Column) -> dict[str, object]:
    usual = asdict(ColumnSpec(column.kind))
    way = {key: value for key, value in asdict(column.spec).items() if value != usual[key]}
    way.pop("kind", None)
    return {"position": column.position, **way}


def _parts_for(column: Column) -> list[str]:
    spec = column.spec
    wanted = {
        "dates": column.kind is Kind.DATE,
        "durations": spec.clock,
        "angles": any("°" in unit for unit in (spec.unit, *spec.factors)),
        "footnotes": spec.footnotes or spec.limits,
    }
    return [part for part, needed in wanted.items() if needed]


def _look_again(table: Table, progress: Progress) -> tuple[list[list[str]], int, set[str]]:
    """The rows from the header down to the data, the file's checksum, and its formats."""
    from explorer.tables.io.formats import format_of
    from explorer.tables.io.records import split_records
    from explorer.tables.io.text import open_bytes
    from explorer.tables.reader import original_lines

    rows = table.spec.rows
    top = min(rows.header, default=rows.first_line)
    with original_lines(table, progress) as (contents, lines), open_bytes(table.source) as file:
        heading = [*islice(lines, top - 1, rows.first_line - 1)]
        records = split_records(heading, top, table.spec.separator)
        header = [[fold(cell) for cell in record.cells] for record in records]
        checksum = 0
        while block := file.read(_STEP_BYTES):
            progress(0.0)
            checksum = zlib.crc32(block, checksum)
        found = format_of(table.source)
    formats = set(found.suffixes) if found else set()
    if formats & {".zip", ".gz"}:
        formats |= {"archives", *((".xlsx", ".dta", ".arff") if contents.stored else ())}
    return [_trimmed(row) for row in header if any(row)], checksum, formats


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max(at for at, cell in enumerate(cells, 1) if cell)]
