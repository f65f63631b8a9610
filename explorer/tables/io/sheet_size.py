"""Refuses a workbook that is small on disk but too large to unpack."""

import re
import zipfile
from typing import IO

from explorer.messages import UserError, say
from explorer.progress import Progress, stage
from explorer.tables import limits

STEP_BYTES = 1 << 20
LETTERS = 26

_ROW = re.compile(rb""" r=["'](\d{1,10})["']""")
_FAR_COLUMN = re.compile(rb""" r=["']([A-Z]{2,7})\d""")


def check_unpacked_size(archive: zipfile.ZipFile, name: str, progress: Progress) -> None:
    total = sum(member.file_size for member in archive.infolist())
    if total > limits.MAX_UNPACKED_BYTES:
        raise UserError(
            say(
                "{name} unpacks to over the limit of {limit} MB. Save the sheet as CSV.",
                name=name,
                limit=limits.MAX_UNPACKED_BYTES // 10**6,
            )
        )
    done = 0
    for member in archive.infolist():
        if "worksheets/" in member.filename and member.file_size:
            part = stage(progress, done / total, (done + member.file_size) / total)
            with archive.open(member) as xml:
                check_cells(_span(xml, member.file_size, part), name)
        done += member.file_size


def check_cells(count: int, name: str) -> None:
    if count > limits.MAX_SHEET_CELLS:
        raise UserError(
            say(
                "A sheet of {name} spans over the limit of {limit} cells. "
                "Delete any stray cells far from the table, or save it as CSV.",
                name=name,
                limit=limits.MAX_SHEET_CELLS,
            )
        )


def _span(xml: IO[bytes], size: int, progress: Progress) -> int:
    """One cell in a far corner would have calamine ask for all memory, and abort the process."""
    rows, columns, overlap = 1, LETTERS, b""
    while part := xml.read(STEP_BYTES):
        progress(min(xml.tell() / size, 1.0))
        part = overlap + part
        columns = max([columns, *map(_column_number, set(_FAR_COLUMN.findall(part)))])
        rows = max([rows, *map(int, _ROW.findall(part))])
        overlap = part[-32:]
    return rows * columns


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * LETTERS + letter - ord("A") + 1
    return number
