"""The XML of an .xlsx sheet, searched with patterns: parsing it takes several times as long."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from explorer.tables.io.workbooks.sheet import Place, column_letters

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


class Markup:
    """Places by row are dicts from a row to its columns, both from 0."""

    def __init__(self, xml: bytes) -> None:
        if prefix := _PREFIX.search(xml, 0, _STEP_BYTES):
            xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
        self.xml = _addressed(xml) if _UNADDRESSED.search(xml) else xml
        self._last = Place(0, 0)

    def counts(self) -> tuple[dict[int, int], dict[int, int]]:
        """Of filled cells, in each row and in each column."""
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
        """Some libraries save no value for a formula, and others a 0 for every one."""
        if b"<f" not in self.xml:
            return {}
        formulas = [cell for found in self._find(_FORMULA) for cell in found]
        if zeros_are_placeholders and all(cell[3] == b"0" for cell in formulas):
            return _by_row(formulas)
        return _by_row(cell for cell in formulas if not cell[3] and b't="str"' not in cell[2])

    def shared_text_uses(self) -> Counter[int]:
        return Counter(int(index) for found in self._find(_SHARED_TEXT) for index in found)

    def _find(self, pattern: re.Pattern[bytes]) -> Iterator[list[Any]]:
        """Some rows at a time, as a match takes more memory than its cell."""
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
