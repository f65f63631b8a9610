"""A workbook."""

import zipfile

from explorer.progress import Progress
from explorer.tables.io.contents import Contents, Format, Stored
from explorer.tables.io.text import open_bytes
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

_INDEXES = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def _matches(source: Source, start: bytes) -> bool:
    if not start.startswith(b"PK\x03\x04"):
        return start.startswith(b"\xd0\xcf\x11\xe0")
    try:
        with open_bytes(source) as file, zipfile.ZipFile(file) as archive:
            return not _INDEXES.isdisjoint(map(str.lower, archive.namelist()))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return not source.name.lower().endswith(".zip")  # to be refused in the right words


def _open(source: Source, options: ReadOptions, progress: Progress) -> Contents:
    from explorer.tables.io.workbook import read_sheet

    sheet = read_sheet(source, options, progress, None)
    return Contents(sheet.text, "\t", None, sheet.name, sheet.names, sheet.notes, Stored())


WORKBOOK = Format(_SUFFIXES, _matches, _open)
