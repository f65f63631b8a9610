"""An .xls, through xlrd, which unlike calamine tells a cell's format."""

import datetime
import io
import re
from typing import Any, BinaryIO

import xlrd

from explorer.tables.io.transcript import LONGEST_CLOCK, PercentCell
from explorer.tables.io.workbooks.sheet import (
    DAY_ZEROS,
    CellIndex,
    Merge,
    Sheet,
    Workbook,
    sheet_of,
    shows_clock,
    shows_percent,
)

_ELAPSED = re.compile(r"\[[hms]+\]", re.IGNORECASE)


def open_xls(file: BinaryIO, name: str) -> Workbook:
    book = xlrd.open_workbook(
        file_contents=file.read(),
        logfile=io.StringIO(),
        formatting_info=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,  # of the container, as some exporters write it
    )
    formats = {key: each.format_str or "" for key, each in book.format_map.items()}
    styles = [formats.get(style.format_key, "") for style in book.xf_list]
    percents = {at for at, style in enumerate(styles) if shows_percent(style)}
    clocks = {at for at, style in enumerate(styles) if shows_clock(style)}
    elapsed = {at for at, style in enumerate(styles) if _ELAPSED.search(style)}

    def value(cell: Any) -> object:
        if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) and cell.xf_index in elapsed:
            return datetime.timedelta(cell.value)
        if cell.ctype == xlrd.XL_CELL_DATE:
            length = 0 <= cell.value < (LONGEST_CLOCK.days if cell.xf_index in clocks else 1)
            return datetime.timedelta(cell.value) if length else _date(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in percents:
            return PercentCell(cell.value)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return "" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def load(index: int) -> Sheet:
        sheet = book.sheet_by_index(index)
        rows = [(at, list(map(value, sheet.row(at)))) for at in range(sheet.nrows)]
        merges = [Merge(CellIndex(top, left), end - 1) for top, end, left, _ in sheet.merged_cells]
        return sheet_of(rows, merges, name)

    hidden = {at for at, sheet in enumerate(book.sheets()) if sheet.visibility}
    return Workbook(book.sheet_names(), hidden, load, DAY_ZEROS[book.datemode])


def _date(serial: float, mode: int) -> object:
    try:
        return xlrd.xldate_as_datetime(serial, mode)
    except OverflowError:
        return serial
