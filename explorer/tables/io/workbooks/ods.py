"""An .ods, from its XML. calamine drops its percents and merges, and unrolls every empty row."""

import datetime
import re
import zipfile
from dataclasses import dataclass, field
from typing import BinaryIO
from xml.etree.ElementTree import Element, iterparse

from explorer.tables.io.transcript import PercentCell, check_unpacked
from explorer.tables.io.workbooks.sheet import (
    UNSAVED,
    CellIndex,
    Merge,
    Row,
    Sheet,
    Workbook,
    check_cells,
    sheet_of,
)

_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{space}:1.0}}"
    for space in ("office", "table", "text", "style")
)
_ERROR = re.compile(r"#(?:N/[AD]|NV|[^\s#]+[!?])|(?:Err[a-z]*|Fehler) ?:\d+")
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")


@dataclass
class _SheetRuns:
    runs: list[tuple[int, int, list[object]]] = field(default_factory=list)  # start, count, cells
    merges: list[Merge] = field(default_factory=list)
    height: int = 0


def open_ods(file: BinaryIO, name: str) -> Workbook:
    names: list[str] = []
    tables, hidden, hidden_styles = [_SheetRuns()], set(), set()
    with zipfile.ZipFile(file) as archive, archive.open("content.xml") as xml:
        for _, element in iterparse(xml):
            if element.tag == f"{_TABLE}table-row":
                _add_row(tables[-1], element, name)
                element.clear()
            elif element.tag == f"{_TABLE}table":
                if element.get(f"{_TABLE}style-name") in hidden_styles:
                    hidden.add(len(names))
                names.append(element.get(f"{_TABLE}name", ""))
                tables.append(_SheetRuns())
            elif element.tag == f"{_STYLE}style" and _hides(element):
                hidden_styles.add(element.get(f"{_STYLE}name"))
    return Workbook(names, hidden, lambda index: _sheet(tables[index], name))


def _hides(style: Element) -> bool:
    return any(each.get(f"{_TABLE}display") == "false" for each in style)


def _sheet(table: _SheetRuns, name: str) -> Sheet:
    check_cells(sum(count * len(cells) for _, count, cells in table.runs), name)
    letters = (
        count * len(c) for _, count, cells in table.runs for c in cells if isinstance(c, str)
    )
    check_unpacked(sum(letters), name)
    rows: list[Row] = [
        (index, cells)
        for start, count, cells in table.runs
        for index in range(start, start + count)
    ]
    return sheet_of(rows, table.merges, name)


def _add_row(table: _SheetRuns, row: Element, name: str) -> None:
    cells: list[object] = []
    column = 0
    for cell in row:
        count = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        if (value := _value(cell)) != "":
            check_cells(column + count, name)
            cells += [""] * (column - len(cells)) + [value] * count
            if (rows := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                table.merges.append(Merge(CellIndex(table.height, column), table.height + rows - 1))
        column += count
    count = int(row.get(f"{_TABLE}number-rows-repeated", 1))
    if cells:
        table.runs.append((table.height, count, cells))
    table.height += count


def _value(cell: Element) -> object:
    lines = cell.findall(f"{_TEXT}p")  # not those of a comment, which lie deeper
    match cell.get(f"{_OFFICE}value-type"):
        case _ if lines and _ERROR.fullmatch(lines[0].text or ""):  # some programs store it as 0
            return ""
        case "float" | "currency":
            return float(cell.attrib[f"{_OFFICE}value"])
        case "percentage":
            return PercentCell(float(cell.attrib[f"{_OFFICE}value"]))
        case "date":
            return cell.attrib[f"{_OFFICE}date-value"].replace("T", " ").removesuffix(" 00:00:00")
        case "boolean":
            return cell.attrib[f"{_OFFICE}boolean-value"].lower() == "true"
        case "time" if found := _DURATION.fullmatch(cell.attrib[f"{_OFFICE}time-value"]):
            days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
            length = datetime.timedelta(days, seconds, minutes=minutes, hours=hours)
            return -length if found[1] else length
        case None if not lines and f"{_TABLE}formula" in cell.attrib:
            return UNSAVED
    return " ".join(map(_words, lines)) or cell.get(f"{_OFFICE}string-value", "")


def _words(element: Element) -> str:
    if element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        return " "
    return (element.text or "") + "".join(_words(part) + (part.tail or "") for part in element)
