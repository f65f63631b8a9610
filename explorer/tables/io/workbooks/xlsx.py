"""An .xlsx. calamine gives the values; the markup gives what calamine drops or would choke on."""

import datetime
import io
import posixpath
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, reduce
from typing import Any, BinaryIO
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from explorer.tables.io.transcript import LONGEST_CLOCK, PercentCell, check_unpacked
from explorer.tables.io.workbooks.sheet import (
    DAY_ZEROS,
    UNSAVED,
    CellIndex,
    Merge,
    Row,
    Sheet,
    Workbook,
    check_cells,
    column_letters,
    part_name,
    sheet_of,
    shows_clock,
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
_BUILT_IN = {"9": "0%", "10": "0%"} | dict.fromkeys(("18", "19", "20", "21", "45", "47"), "h:mm")
_USUAL_PARTS = {"styles": "xl/styles.xml", "sharedStrings": "xl/sharedstrings.xml"}
_SHEET, _SCHEMAS = "worksheets/sheet.xml", "http://schemas.openxmlformats.org"
_LINKS = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{{}}</Relationships>'
_TYPES = f"{_SCHEMAS}/officeDocument/2006/relationships"
_LINK = f'<Relationship Id={{}} Type="{_TYPES}/{{}}" Target="{{}}"/>'
_LONG_TEXT_BYTES = 200
_FROM_1904 = re.compile(rb'date1904="(?:1|true)"')
_ASKS_TO_CALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


class Markup:
    """A sheet's XML, searched with patterns: parsing it takes several times as long."""

    def __init__(self, xml: bytes) -> None:
        if prefix := _PREFIX.search(xml, 0, _STEP_BYTES):
            xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
        self.xml = _addressed(xml) if _UNADDRESSED.search(xml) else xml
        self._last = CellIndex(0, 0)

    def counts(self) -> tuple[dict[int, int], dict[int, int]]:
        """The number of filled cells in each row, and in each column."""
        numbers: Counter[bytes] = Counter()
        letters: Counter[bytes] = Counter()
        for found in self._find(_FILLED):
            letters.update([each[0] for each in found])
            numbers.update([each[1] for each in found])
        rows = {int(number) - 1: count for number, count in numbers.items()}
        columns = {_column(each): count for each, count in letters.items()}
        self._last = CellIndex(max(rows, default=0), max(columns, default=0))
        return rows, columns

    def remove_beyond(self, end: CellIndex) -> list[CellIndex]:
        removed = []

        def keep_if_near(cell: re.Match[bytes]) -> bytes:
            place = CellIndex(int(cell[2]) - 1, _column(cell[1]))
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
    return reduce(lambda before, letter: 26 * (before + 1) + letter - ord("A"), letters, -1)


def open_xlsx(file: BinaryIO, name: str) -> Workbook:
    package = _Package(zipfile.ZipFile(file))
    file.seek(0)
    book = CalamineWorkbook.from_filelike(package.packed() if package.is_xml else file)
    about = book.sheets_metadata
    hidden = {at for at, sheet in enumerate(about) if sheet.visible != SheetVisibleEnum.Visible}
    day_zero = DAY_ZEROS[bool(_FROM_1904.search(package.workbook))]

    def load(index: int) -> Sheet:
        if package.is_xml:
            return _load(package, index, day_zero, name)
        if about[index].typ != SheetTypeEnum.WorkSheet:
            return sheet_of([], [], name)
        return _sheet(book.get_sheet_by_index(index), name)

    return Workbook(book.sheet_names, hidden, load, day_zero)


class _Package:
    """A workbook's parts, found by their links. calamine takes only the tidiest zips."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {part_name(member): member for member in archive.namelist()}
        main = self._links("").get("officeDocument", "xl/workbook.xml")
        self.is_xml = main.endswith(".xml")  # of an .xlsb, only the values are read
        self.workbook = self._read(main) if self.is_xml else b""
        self._parts = _USUAL_PARTS | self._links(main)
        sheets = _elements(self.workbook, "{*}sheets/{*}sheet")
        self._ids = [key for sheet in sheets for tag, key in sheet.items() if tag.endswith("}id")]

    def part(self, key: str) -> bytes:
        return self._read(self._parts.get(key, ""))

    def sheet(self, index: int) -> bytes:
        return self._archive.read(self._members[self._parts[self._ids[index]]])

    def packed(self, sheet: bytes = b"") -> io.BytesIO:
        """A zip with the usual names, in which every sheet is that one."""
        links = "".join(_LINK.format(quoteattr(key), "worksheet", _SHEET) for key in self._ids)
        main = _LINK.format('"main"', "officeDocument", "xl/workbook.xml")
        with zipfile.ZipFile(content := io.BytesIO(), "w") as copy:
            copy.writestr("_rels/.rels", _LINKS.format(main))
            copy.writestr("xl/_rels/workbook.xml.rels", _LINKS.format(links))
            copy.writestr("xl/workbook.xml", self.workbook)
            copy.writestr(f"xl/{_SHEET}", sheet)
            for kind in _USUAL_PARTS if sheet else ():
                if xml := self.part(kind):
                    copy.writestr(f"xl/{kind}.xml", xml)
        content.seek(0)
        return content

    def _read(self, part: str) -> bytes:
        return self._archive.read(self._members[part]) if part in self._members else b""

    def _links(self, part: str) -> dict[str, str]:
        """The parts that one links to, each by its id and by its type."""
        folder, name = posixpath.split(part)
        return {
            key.rpartition("/")[2]: part_name(link.attrib["Target"], folder)
            for link in _elements(self._read(part_name(f"_rels/{name}.rels", folder)), "*")
            for key in (link.get("Id", ""), link.get("Type", ""))
        }


def _load(package: _Package, index: int, day_zero: datetime.datetime, name: str) -> Sheet:
    markup = Markup(package.sheet(index))
    if b"sheetData" not in markup.xml:  # a chart
        return sheet_of([], [], name)
    _check_shared_text(package.part("sharedStrings"), markup, name)
    # calamine would fill the whole rectangle up to the strays.
    strays = markup.remove_beyond(table_end(*markup.counts(), name))
    placeholders = _ASKS_TO_CALCULATE.search(package.workbook) is not None
    unsaved = markup.unsaved_formulas(zeros_are_placeholders=placeholders)
    formats = _number_formats(package.part("styles"))
    percents = markup.styled([at for at, code in enumerate(formats) if shows_percent(code)])
    clocks = markup.styled([at for at, code in enumerate(formats) if shows_clock(code)])
    book = CalamineWorkbook.from_filelike(package.packed(markup.xml))
    del markup
    sheet = _sheet(book.get_sheet_by_index(index), name, unsaved)

    def rows() -> Iterator[Row]:
        for row, cells in sheet.rows():
            for at in percents.get(row, ()):
                if at < len(cells) and type(value := cells[at]) in (int, float):
                    cells[at] = PercentCell(value)  # type: ignore[arg-type]
            for at in clocks.get(row, ()):  # calamine gives 24:00 as the first of January
                if at < len(cells) and isinstance(day := cells[at], datetime.date):
                    length = datetime.datetime.fromisoformat(day.isoformat()) - day_zero
                    cells[at] = length if abs(length) < LONGEST_CLOCK else day
            for at in unsaved.get(row, ()):
                cells[at] = UNSAVED
            yield row, cells

    return replace(sheet, rows=rows, strays=strays)


def _sheet(sheet: CalamineSheet, name: str, unsaved: dict[int, list[int]] | None = None) -> Sheet:
    """calamine's values, with room for the formulas that have none."""
    last_row, last_column = sheet.end or (0, 0)
    check_cells((last_row + 1) * (last_column + 1), name)
    for row, columns in (unsaved or {}).items():
        last_row, last_column = max(last_row, row), max(last_column, *columns)

    def rows() -> Iterator[Row]:
        values = sheet.iter_rows() if sheet.start else iter(())
        margin = [""] * (sheet.start or (0, 0))[1]  # calamine keeps leading rows, but not columns
        for index in range(last_row + 1):
            cells: list[object] = [*margin, *next(values, ())]
            yield index, cells + [""] * (last_column + 1 - len(cells))

    merges = [Merge(CellIndex(*first), last[0]) for first, last in sheet.merged_cell_ranges or ()]
    return Sheet(rows, CellIndex(last_row, last_column), merges, [])


def _elements(xml: bytes, path: str) -> list[ElementTree.Element]:
    return ElementTree.fromstring(xml).findall(path) if xml else []


def _number_formats(styles: bytes) -> list[str]:
    """The format of each style, where it may be a percent's or a clock's."""
    own = _elements(styles, "{*}numFmts/*")
    codes = _BUILT_IN | {each.get("numFmtId", ""): each.get("formatCode", "") for each in own}
    return [codes.get(each.get("numFmtId", ""), "") for each in _elements(styles, "{*}cellXfs/*")]


def _check_shared_text(shared: bytes, markup: Markup, name: str) -> None:
    """Refuse a shared text that calamine would copy into too many cells."""
    texts = re.split(rb"<(?:\w+:)?si\b", shared)[1:]
    if max(map(len, texts), default=0) > _LONG_TEXT_BYTES:
        uses: Counter[int] = markup.shared_text_uses()
        check_unpacked(sum(len(text) * uses[at] for at, text in enumerate(texts)), name)
