"""An .xlsx. calamine gives the values; the markup gives what calamine drops or would choke on."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any, BinaryIO
from xml.etree import ElementTree

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from explorer.tables.io.transcript import Percent, check_unpacked
from explorer.tables.io.workbooks.sheet import (
    UNSAVED,
    Merge,
    Place,
    Row,
    Sheet,
    Workbook,
    check_cells,
    column_letters,
    sheet_of,
    shows_percent,
    table_end,
)

_STEP_BYTES = 1 << 22
_ADDRESS = rb'<c r="([A-Z]+)(\d+)"'
_FILLED = re.compile(_ADDRESS + rb"[^>/]*>(?!</)")
_CELL = re.compile(_ADDRESS + rb"[^>/]*>(?!</).*?</c>", re.DOTALL)
_FORMULA = re.compile(
    _ADDRESS + rb"([^>/]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*)</v>|<v ?/>)?\s*</c>"
)
_SHARED_TEXT = re.compile(rb't="s"[^>]*>\s*<v>(\d+)<')
_PREFIX = re.compile(rb"<(\w+:)sheetData\b")
_UNADDRESSED = re.compile(rb'<c(?! r="[A-Z])[\s>/]')
_ROW_OR_CELL = re.compile(rb"<(row|c)\b([^>]*)>")
_REFERENCE = re.compile(rb"""\sr=["']([A-Za-z]*)(\d+)["']""")
_BUILT_IN_PERCENTS = {"9", "10"}
_LONG_TEXT_BYTES = 200
_FROM_1904 = re.compile(rb'date1904="(?:1|true)"')
_ASKS_TO_CALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


class Markup:
    """A sheet's XML, searched with patterns: parsing it takes several times as long."""

    def __init__(self, xml: bytes) -> None:
        if prefix := _PREFIX.search(xml, 0, _STEP_BYTES):
            xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
        self.xml = _addressed(xml) if _UNADDRESSED.search(xml) else xml
        self._last = Place(0, 0)

    def counts(self) -> tuple[dict[int, int], dict[int, int]]:
        """The number of filled cells in each row, and in each column."""
        numbers: Counter[bytes] = Counter()
        letters: Counter[bytes] = Counter()
        for found in self._find(_FILLED):
            letters.update([each[0] for each in found])
            numbers.update([each[1] for each in found])
        rows = {int(number) - 1: count for number, count in numbers.items()}
        columns = {_column(each): count for each, count in letters.items()}
        self._last = Place(max(rows, default=0), max(columns, default=0))
        return rows, columns

    def remove_beyond(self, end: Place) -> list[Place]:
        removed = []

        def keep_if_near(cell: re.Match[bytes]) -> bytes:
            place = Place(int(cell[2]) - 1, _column(cell[1]))
            if place.row <= end.row and place.column <= end.column:
                return cell[0]
            removed.append(place)
            return b""

        if end != self._last:
            self.xml = _CELL.sub(keep_if_near, self.xml)
        return removed

    def styled(self, styles: list[int]) -> dict[int, list[int]]:
        if not styles:
            return {}
        numbers = "|".join(map(str, styles)).encode()
        pattern = re.compile(_ADDRESS + rb'[^>]*? s="(?:' + numbers + rb')"[^>/]*>')
        return _by_row(cell for found in self._find(pattern) for cell in found)

    def unsaved_formulas(self, *, zeros_are_placeholders: bool) -> dict[int, list[int]]:
        """The formulas with no value. Some libraries save none, and others a 0 for every one."""
        if b"<f" not in self.xml:
            return {}
        formulas = [cell for found in self._find(_FORMULA) for cell in found]
        if zeros_are_placeholders and all(cell[3] == b"0" for cell in formulas):
            return _by_row(formulas)
        return _by_row(cell for cell in formulas if not cell[3] and b't="str"' not in cell[2])

    def shared_text_uses(self) -> Counter[int]:
        return Counter(int(index) for found in self._find(_SHARED_TEXT) for index in found)

    def _find(self, pattern: re.Pattern[bytes]) -> Iterator[list[Any]]:
        """The matches, some rows at a time, as a match takes more memory than its cell."""
        start = 0
        while start < len(self.xml):
            end = self.xml.find(b"<row", start + _STEP_BYTES)
            end = len(self.xml) if end < 0 else end
            yield pattern.findall(self.xml, start, end)
            start = end


def _addressed(xml: bytes) -> bytes:
    """Every cell with its address first. One that has none follows the cell before."""
    row = column = 0

    def address(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        given = _REFERENCE.search(tag[2])
        if tag[1] == b"row":
            row, column = int(given[2]) if given else row + 1, -1
            return tag[0]
        if given:
            row, column = int(given[2]), _column(given[1].upper())
        else:
            column += 1
        rest = _REFERENCE.sub(b"", tag[2]) if given else tag[2]
        return b'<c r="%s%d"%s>' % (_letters(column), row, rest)

    return _ROW_OR_CELL.sub(address, xml)


def _by_row(cells: Iterable[tuple[bytes, ...]]) -> dict[int, list[int]]:
    places = defaultdict(list)
    for cell in cells:
        places[int(cell[1]) - 1].append(_column(cell[0]))
    return places


@cache
def _letters(column: int) -> bytes:
    return column_letters(column).encode()


@cache
def _column(letters: bytes) -> int:
    return (
        sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1])) - 1
    )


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
    """Refuse a shared text that calamine would copy into too many cells."""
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
