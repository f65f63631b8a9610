"""Worksheets on which text stays text, and every formula carries its answer."""

import math
from collections.abc import Iterable
from typing import Any

from explorer.study.charts.palette import LIGHT, Ink

_TEXT, _MUTED, _RULE = (LIGHT.colour(ink) for ink in (Ink.TEXT, Ink.MUTED, Ink.GRID))
_ACCENT, _TINT, _FIELD = "#c2500a", "#fdf0e6", "#fffbe8"

Style = dict[str, object]
TITLE: Style = {"font_size": 18, "bold": True}
REMARK: Style = {"font_color": _MUTED}
WARNING: Style = {"font_color": _ACCENT}
HEADING: Style = {"bold": True, "bottom": 1, "bottom_color": _MUTED}
ROW: Style = {"bottom": 1, "bottom_color": _RULE}
RIGHT: Style = {"align": "right"}
RESULT: Style = {"bg_color": _TINT, "bold": True}
LARGE: Style = {"font_size": 16}
# Dark blue on pale yellow is how spreadsheets say “type here”.
INPUT: Style = {"bg_color": _FIELD, "font_color": "#0b4f9e", "border": 1, "border_color": "#d9d2b0"}
AS_TEXT: Style = {"num_format": "@"}
OUTSIDE: Style = {"bg_color": "#ffd9a0"}
UNUSABLE: Style = {"bg_color": "#f8c4c4"}


def cell(row: int, column: int) -> str:
    """The relative address, such as B3, of a row and column counted from 0."""
    from xlsxwriter.utility import xl_rowcol_to_cell

    return str(xl_rowcol_to_cell(row, column))


def figures_of(typical: float, count: int) -> Style:
    """A style that shows about `count` figures of such a value. The cell keeps every digit."""
    size = abs(typical)
    decimals = max(count - 1 - math.floor(math.log10(size)), 0) if size else 0
    fixed = f"#,##0.{'0' * decimals}".rstrip(".")
    shape = fixed if decimals < 12 and size < 1e15 else f"0.{'0' * (count - 1)}E+00"
    return RIGHT | {"num_format": shape}


class Worksheet:
    def __init__(self, book: Any, name: str) -> None:
        self._book = book
        self.sheet = book.add_worksheet(name)
        self.sheet.hide_gridlines(2)
        self.sheet.fit_to_pages(1, 0)
        self._formats: dict[tuple[tuple[str, object], ...], Any] = {}

    def format(self, style: Style) -> Any:
        key = (*style.items(),)
        if key not in self._formats:
            self._formats[key] = self._book.add_format(
                {"font_color": _TEXT, "valign": "vcenter"} | style
            )
        return self._formats[key]

    def at(self, row: int, column: int, height: int = 1, width: int = 1) -> str:
        """The absolute address of a range of this page, with the sheet's name."""
        from xlsxwriter.utility import quote_sheetname, xl_range_abs

        cells = xl_range_abs(row, column, row + height - 1, column + width - 1)
        return f"{quote_sheetname(self.sheet.name)}!{cells}"

    def put(self, row: int, column: int, value: object, style: Style) -> None:
        if isinstance(value, int | float):
            self.sheet.write_number(row, column, value, self.format(style))
            return
        # The prefix keeps =1+1 as text even after its cell is edited.
        text, form = str(value), self.format(style | {"quote_prefix": True})
        if text.startswith("<r>"):  # XlsxWriter would take it for its own XML
            self.sheet.write_rich_string(row, column, text[0], self.format({}), text[1:], form)
        elif text:
            self.sheet.write_string(row, column, text, form)
        else:
            self.sheet.write_blank(row, column, None, self.format(style))

    def formula(self, row: int, column: int, text: str, answer: float | str, style: Style) -> None:
        """Write a formula and its answer, which previews show without calculating."""
        if isinstance(answer, float) and not math.isfinite(answer):
            answer = "#NUM!"
        self.sheet.write_formula(row, column, f"={text}", self.format(style), answer)

    def title(self, title: object, remark: object, column: int = 0) -> None:
        self.sheet.set_row(0, 34)
        self.put(0, column, title, TITLE)
        self.put(1, column, remark, REMARK)

    def put_row(self, row: int, column: int, values: Iterable[object], style: Style) -> None:
        for place, value in enumerate(values, column):
            self.put(row, place, value, style)

    def headings(self, row: int, column: int, first: str, *over_numbers: str) -> None:
        self.put(row, column, first, HEADING)
        self.put_row(row, column + 1, over_numbers, HEADING | RIGHT)

    def mark(self, first: tuple[int, int], last: tuple[int, int], test: str, style: Style) -> None:
        """Colour the cells while the test, written for the first, holds."""
        rule = {"type": "formula", "criteria": f"={test}", "format": self._book.add_format(style)}
        self.sheet.conditional_format(*first, *last, rule)

    def widths(self, *letters: float) -> None:
        for column, width in enumerate(letters):
            self.sheet.set_column(column, column, width)
