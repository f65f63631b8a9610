"""The `columns` command."""

import argparse
import json
import math
from dataclasses import asdict

from explorer.cli.arguments import reading_from
from explorer.cli.terminal import progress_bar, show, show_grid, tell_notes
from explorer.messages import _, format_count
from explorer.study.data.profile import KINDS, describe_layout, every_note, span
from explorer.study.explain.coefficients import TextTable
from explorer.tables.options import Kind
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from explorer.tables.table import Column, Table


def columns(flags: argparse.Namespace) -> int:
    with progress_bar(_("Reading")) as progress:
        table = read_table(Source.of_file(flags.file), reading_from(flags), progress)
    if flags.json:
        print(json.dumps(_document(table), ensure_ascii=False, allow_nan=False, indent=2))
        return 0
    tell_notes(every_note(table))
    show(describe_layout(table))
    rows = tuple(
        (each.name, str(place), str(KINDS[each.kind]), format_count(each.missing), span(each))
        for place, each in enumerate(table.columns, start=1)
    )
    show_grid(TextTable((_("column"), _("position"), _("type"), _("missing"), _("range")), rows))
    return 0


def _document(table: Table) -> dict[str, object]:
    return {
        "rows": table.data_count,
        **asdict(table.layout),
        "columns": [_column(column) for column in table.columns],
        "notes": [note.english for note in every_note(table)],
    }


def _column(column: Column) -> dict[str, object]:
    ranged = column.kind in {Kind.NUMBER, Kind.DATE} and not math.isnan(column.low)
    return {
        "name": column.name,
        "type": column.kind.value,
        "missing": column.missing,
        "min": float(column.low) if ranged else None,
        "max": float(column.high) if ranged else None,
        "categories": len(column.levels) if column.kind is Kind.TEXT else None,
    }
