"""An .xlsx. calamine gives the values; the markup gives what calamine drops or would choke on."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from explorer.tables.io.transcript import Percent, check_unpacked
from explorer.tables.io.workbooks.markup import Markup
from explorer.tables.io.workbooks.sheet import (
    UNSAVED,
    Merge,
    Place,
    Row,
    Sheet,
    Workbook,
    check_cells,
    sheet_of,
    shows_percent,
    table_end,
)

_BUILT_IN_PERCENTS = {"9", "10"}
_LONG_TEXT_BYTES = 200
_FROM_1904 = re.compile(rb'date1904="(?:1|true)"')
_ASKS_TO_CALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


def open_xlsx(file: BinaryIO, name: str) -> Workbook:
    archive = zipfile.ZipFile(file)
    file.seek(0)
    book = CalamineWorkbook.from_filelike(file)
    about = book.sheets_metadata
    hidden = {at for at, sheet in enumerate(about) if sheet.visible != SheetVisibleEnum.Visible}

    def load(index: int) -> Sheet:
        if about[index].typ != SheetTypeEnum.WorkSheet:
            return sheet_of([], [], name)
        return _load(archive, book, index, name)

    from_1904 = _FROM_1904.search(_part(archive, "xl/workbook.xml")) is not None
    return Workbook(book.sheet_names, hidden, load, from_1904)


def _load(archive: zipfile.ZipFile, book: CalamineWorkbook, index: int, name: str) -> Sheet:
    member = _sheet_member(archive, book.sheet_names[index])
    markup = Markup(_part(archive, member))  # an .xlsb has none, so only its values are read
    _check_shared_text(archive, markup, name)
    end = table_end(*markup.counts(), name)
    if strays := markup.remove_beyond(end):  # calamine would fill the whole rectangle up to them
        book = CalamineWorkbook.from_filelike(_with_sheet(archive, member, markup.xml))
    sheet = book.get_sheet_by_index(index)
    end = Place(*sheet.end or (0, 0))
    check_cells((end.row + 1) * (end.column + 1), name)
    placeholders = _ASKS_TO_CALCULATE.search(_part(archive, "xl/workbook.xml")) is not None
    unsaved = markup.unsaved_formulas(zeros_are_placeholders=placeholders)
    end = Place(
        max([end.row, *unsaved]), max([end.column, *(max(each) for each in unsaved.values())])
    )
    rows = partial(_rows, sheet, end, markup.styled(_percent_styles(archive)), unsaved)
    merges = [Merge(Place(*first), last[0]) for first, last in sheet.merged_cell_ranges or ()]
    return Sheet(rows, end, merges, strays)


def _rows(
    sheet: CalamineSheet, end: Place, percents: dict[int, list[int]], unsaved: dict[int, list[int]]
) -> Iterator[Row]:
    values = sheet.iter_rows() if sheet.start else iter(())
    margin = [""] * (sheet.start or (0, 0))[1]  # calamine keeps leading rows, but not columns
    for index in range(end.row + 1):
        cells: list[object] = [*margin, *next(values, ())]
        cells += [""] * (end.column + 1 - len(cells))
        for at in percents.get(index, ()):
            if at < len(cells) and type(value := cells[at]) in (int, float):
                cells[at] = Percent(value)  # type: ignore[arg-type]
        for at in unsaved.get(index, ()):
            cells[at] = UNSAVED
        yield index, cells


def _part(archive: zipfile.ZipFile, member: str) -> bytes:
    found = next((each for each in archive.namelist() if each.lower() == member.lower()), None)
    return archive.read(found) if found else b""


def _elements(archive: zipfile.ZipFile, member: str, path: str) -> list[ElementTree.Element]:
    xml = _part(archive, member)
    return ElementTree.fromstring(xml).findall(path) if xml else []


def _sheet_member(archive: zipfile.ZipFile, sheet_name: str) -> str:
    sheets = _elements(archive, "xl/workbook.xml", "{*}sheets/{*}sheet")
    attributes = next((s.attrib for s in sheets if s.get("name") == sheet_name), {})
    wanted = next((value for key, value in attributes.items() if key.endswith("}id")), None)
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "*")
    target = next((link.get("Target", "") for link in links if link.get("Id") == wanted), "")
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _percent_styles(archive: zipfile.ZipFile) -> list[int]:
    formats = _elements(archive, "xl/styles.xml", "{*}numFmts/*")
    own = {each.get("numFmtId") for each in formats if shows_percent(each.get("formatCode", ""))}
    styles = _elements(archive, "xl/styles.xml", "{*}cellXfs/*")
    percents = own | _BUILT_IN_PERCENTS
    return [at for at, style in enumerate(styles) if style.get("numFmtId") in percents]


def _check_shared_text(archive: zipfile.ZipFile, markup: Markup, name: str) -> None:
    """calamine copies a shared text into every cell that uses it."""
    texts = re.split(rb"<(?:\w+:)?si\b", _part(archive, "xl/sharedStrings.xml"))[1:]
    if max(map(len, texts), default=0) > _LONG_TEXT_BYTES:
        uses: Counter[int] = markup.shared_text_uses()
        check_unpacked(sum(len(text) * uses[at] for at, text in enumerate(texts)), name)


def _with_sheet(archive: zipfile.ZipFile, member: str, xml: bytes) -> io.BytesIO:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
        for each in dict.fromkeys(archive.namelist()):
            if each.lower() == member.lower():
                copy.writestr(each, xml)
            elif "worksheets/" not in each and each.endswith((".xml", ".rels")):
                copy.writestr(each, archive.read(each))
    content.seek(0)
    return content
