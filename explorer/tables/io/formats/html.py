"""The tables of a web page, which many sites also serve as .xls."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO

from explorer.messages import UserError, say
from explorer.tables.io.contents import TableFormat
from explorer.tables.io.isolated import open_isolated
from explorer.tables.io.text import decoded
from explorer.tables.io.workbooks.sheet import CellIndex, Merge, Row, Sheet, Workbook, sheet_of
from explorer.tables.source import Source

_PAGE = re.compile(
    rb"[\xef\xbb\xbf\xfe\xff\s]*(?=<).*?<(?:!doctype )?(?:html|table)[\s>]", re.I | re.S
)
_HIDDEN = re.compile(r"display: *none")  # as the keys that a page sorts its cells by
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_WIDEST_SPAN = 1000  # as in the standard


def load_html(file: BinaryIO, name: str, encoding: str | None) -> Workbook:
    from lxml import html

    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    page: Any = html.document_fromstring(decoded(file.read(), name, encoding).encode(), parser)
    if parser.error_log.filter_from_fatals():  # the rows after it would be lost
        raise ValueError(name)
    # XPath would do, but merges its matches in quadratic time.
    styled = page.iterfind(".//span[@style]")
    for element in [
        *page.iter("script", "style"),
        *(e for e in styled if _HIDDEN.search(e.get("style"))),
    ]:
        element.drop_tree()
    for element in page.iter("br", "p", "div", "li"):
        element.text = " " + (element.text or "")
    for element in page.iter("sup"):  # a footnote's number is no further digit
        element.text = element.text_content().translate(_RAISED)
        del element[:]
    tables = [table for table in page.iter("table") if next(_rows(table), None) is not None]
    if not tables:
        message = say("{name} is a web page with no table. Download the table itself.", name=name)
        raise UserError(message)
    names = [f"table {number}" for number in range(1, len(tables) + 1)]
    return Workbook(names, set(), lambda index: _sheet(tables[index], name))


def _rows(table: Any) -> Iterator[Any]:
    """A table's own rows, without those of any table within it."""
    return (row for row in table.iter("tr") if next(row.iterancestors("table")) is table)


def _sheet(table: Any, name: str) -> Sheet:
    rows, merges = list[Row](), list[Merge]()
    covered: dict[int, int] = {}  # by column, the last row of a cell that spans several
    for index, row in enumerate(_rows(table)):
        cells: list[object] = []
        for cell in row.iterchildren("td", "th"):
            while covered.get(len(cells), -1) >= index:
                cells.append("")
            at, width = len(cells), min(_span(cell, "colspan"), _WIDEST_SPAN)
            if (last_row := index + _span(cell, "rowspan") - 1) > index:
                merges.append(Merge(CellIndex(index, at), last_row))
                covered |= dict.fromkeys(range(at, at + width), last_row)
            cells += [" ".join(cell.text_content().split()), *[""] * (width - 1)]
        rows.append((index, cells))
    return sheet_of(rows, merges, name)


def _span(cell: Any, attribute: str) -> int:
    text = cell.get(attribute, "").strip()
    return max(int(text), 1) if text.isdecimal() else 1


def _matches(source: Source, start: bytes) -> bool:
    return _PAGE.match(start.replace(b"\0", b"")) is not None


HTML = TableFormat((".html", ".htm"), _matches, partial(open_isolated, load_html))
