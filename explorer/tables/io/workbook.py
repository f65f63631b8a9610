"""One sheet of a workbook as delimited text, so that it is then read as any other table is."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from explorer.messages import Message, UserError, say
from explorer.progress import Progress, stage
from explorer.tables.io.background import run_aside
from explorer.tables.io.sheet_size import check_cells, check_unpacked_size
from explorer.tables.io.text import Text, open_bytes
from explorer.tables.options import DecimalMark, ReadOptions
from explorer.tables.source import Source
from explorer.tables.table import find_name
from explorer.tables.values.cells import form_of
from explorer.tables.values.numerals import Numeral

SHEET_SEPARATOR = "\t"
MARK_ROWS = 1_000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class Sheet:
    name: str
    names: tuple[str, ...]  # of all the sheets
    text: Text
    notes: tuple[Message, ...]


def is_workbook(source: Source) -> bool:
    with open_bytes(source) as file:
        return file.read(4) in (_ZIP, _OLD_EXCEL)


def read_sheet(
    source: Source, options: ReadOptions, progress: Progress, rows: int | None, plain: bool = False
) -> Sheet:
    """With `plain`, numbers are spelled for people instead of for the reader."""
    with _refusing_damage(source):
        _check_size(source, stage(progress, 0, 0.3))
        names, sheet = run_aside(lambda: _load(source, options.sheet), lambda: progress(0.3))
        check_cells(sheet.height * sheet.width, source.name)
        mark = None if plain else options.decimal or _mark_of_text_cells(sheet)
        content = _as_text(sheet, mark, rows, stage(progress, 0.3, 1))
    note = say(
        "Read the sheet “{sheet}”. The workbook also has: {others}.",
        sheet=sheet.name,
        others=tuple(name for name in names if name != sheet.name),
    )
    notes = (note,) if options.sheet is None and len(names) > 1 else ()
    return Sheet(sheet.name, names, Text(Source(source.name, None, content), "utf-8"), notes)


@contextmanager
def _refusing_damage(source: Source) -> Iterator[None]:
    damage = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
    try:
        yield
    except UserError:
        raise
    except BaseException as error:
        # A panic in calamine's Rust has a class that cannot be imported.
        if not isinstance(error, damage) and type(error).__name__ != "PanicException":
            raise
        raise UserError(
            say(
                "{name} is not a workbook, or it is damaged, too large or has a password. "
                "Save it again as .xlsx, .ods or CSV.",
                name=source.name,
            )
        ) from error


def _check_size(source: Source, progress: Progress) -> None:
    with open_bytes(source) as file:
        if file.read(4) == _ZIP:
            with zipfile.ZipFile(file) as archive:
                check_unpacked_size(archive, source.name, progress)


def _load(source: Source, wanted: str | None) -> tuple[tuple[str, ...], CalamineSheet]:
    with open_bytes(source) as file, CalamineWorkbook.from_filelike(file) as workbook:
        return tuple(workbook.sheet_names), _choose(workbook, wanted)


def _choose(workbook: CalamineWorkbook, wanted: str | None) -> CalamineSheet:
    names = workbook.sheet_names
    if wanted is not None:
        positions = [str(number) for number in range(1, len(names) + 1)]
        at = find_name(names, wanted)
        if at is None and wanted.strip() not in positions:
            raise UserError(
                say(
                    "There is no sheet “{name}”. The sheets are: {names}.",
                    name=wanted,
                    names=tuple(names),
                )
            )
        return workbook.get_sheet_by_index(positions.index(wanted.strip()) if at is None else at)
    worksheets = [s for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    fallback = None
    for about in sorted(worksheets, key=lambda about: about.visible != SheetVisibleEnum.Visible):
        sheet = workbook.get_sheet_by_name(about.name)
        if _has_a_table(sheet):
            return sheet
        if fallback is None and sheet.start is not None:
            fallback = sheet
    return fallback or workbook.get_sheet_by_index(0)


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """From the sheet's first row, so that line numbers are row numbers."""
    return iter(()) if sheet.start is None else map(list, sheet.iter_rows())


def _has_a_table(sheet: CalamineSheet) -> bool:
    """Unlike a cover or a page of notes, it has rows of several cells with numbers among them."""
    rows = ([cell for cell in row if cell != ""] for row in islice(_rows(sheet), 100))
    numeric = (
        len(row) > 1 and any(isinstance(form_of(str(cell)), Numeral) for cell in row)
        for row in rows
    )
    return sum(numeric) > 1


def _mark_of_text_cells(sheet: CalamineSheet) -> DecimalMark:
    """True numbers are spelled as those typed as text are, so that a column may mix them."""
    forms = (
        form_of(cell)
        for row in islice(_rows(sheet), MARK_ROWS)
        for cell in row
        if isinstance(cell, str)
    )
    marks = Counter(form.marks for form in forms if isinstance(form, Numeral))
    return "," if marks[(",",)] > marks[(".",)] else "."


def _as_text(
    sheet: CalamineSheet, mark: DecimalMark | None, rows: int | None, progress: Progress
) -> bytes:
    content = io.BytesIO()
    text = io.TextIOWrapper(content, "utf-8", errors="replace", newline="")
    writer = csv.writer(text, delimiter=SHEET_SEPARATOR, lineterminator="\n")
    for number, row in enumerate(islice(_rows(sheet), rows)):
        if number % 16 == 0:
            progress(min(number / (sheet.total_height + 1), 1.0))
        writer.writerow([_spell(cell, mark) for cell in row])
    text.flush()
    return content.getvalue()


def _spell(cell: object, mark: DecimalMark | None) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        if mark is None:
            return text
        # A fourth decimal keeps a true 1.234 from looking like thousands.
        return (text + "0" if _THREE_DECIMALS.fullmatch(text) else text).replace(".", mark)
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    # Each row stays on one line, so that its line is its number.
    return str(cell).replace("\r", " ").replace("\n", " ")
