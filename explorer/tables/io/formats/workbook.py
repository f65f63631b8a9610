"""Spreadsheets' own files: .xlsx, .xlsb, .xls and .ods."""

import zipfile
from functools import partial
from typing import BinaryIO

from explorer.tables.io.contents import TableFormat
from explorer.tables.io.isolated import open_isolated
from explorer.tables.io.transcript import check_unpacked
from explorer.tables.io.workbooks.sheet import Workbook, part_name
from explorer.tables.source import Source

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_INDEXES = {"_rels/.rels", "xl/workbook.xml", "content.xml"}
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def _matches(source: Source, start: bytes) -> bool:
    if not start.startswith(b"PK\x03\x04"):
        return start.startswith(_OLD_EXCEL)
    try:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            return not _INDEXES.isdisjoint(map(part_name, archive.namelist()))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return not source.name.lower().endswith(".zip")  # to be refused in the right words


def load_workbook(file: BinaryIO, name: str, encoding: str | None) -> Workbook:
    """A workbook of any kind. Only its own library is imported, as the child starts anew."""
    if file.read(len(_OLD_EXCEL)) == _OLD_EXCEL:
        from explorer.tables.io.workbooks.xls import open_xls

        file.seek(0)
        return open_xls(file, name)
    with zipfile.ZipFile(file) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()), name)
        is_ods = "content.xml" in archive.namelist()
    if is_ods:
        from explorer.tables.io.workbooks.ods import open_ods

        return open_ods(file, name)
    from explorer.tables.io.workbooks.xlsx import open_xlsx

    return open_xlsx(file, name)


WORKBOOK = TableFormat(_SUFFIXES, _matches, partial(open_isolated, load_workbook))
