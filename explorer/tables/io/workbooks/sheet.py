"""A sheet of any kind of workbook: its extent less far strays, and its rows as text."""

import datetime
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from explorer.messages import Message, UserError, joined, say, say_count
from explorer.progress import Progress
from explorer.tables import limits
from explorer.tables.io.transcript import Stored, Transcript
from explorer.tables.note import KEPT_LINES, noted

FAR_ROWS, FAR_COLUMNS = 1_000, 26  # empty ones, beyond which a few cells are strays
MOST_STRAYS = 100
DAY_ZEROS = datetime.datetime(1899, 12, 31), datetime.datetime(1904, 1, 1)  # by date system
UNSAVED = object()  # a formula with no saved value

_LETTERS = 26
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]')
_STEP_CELLS = 20_000

Row = tuple[int, list[object]]  # its index, and its cells from column A; "" where empty


class CellIndex(NamedTuple):
    row: int  # from 0, as is the column
    column: int


class Merge(NamedTuple):
    first: CellIndex
    last_row: int


@dataclass(frozen=True)
class Sheet:
    rows: Callable[[], Iterable[Row]]
    end: CellIndex  # no cell lies past its row or column
    merges: list[Merge]
    strays: list[CellIndex]


@dataclass(frozen=True)
class Workbook:
    """The sheets of a file. A format of named columns has one, whose name is blank."""

    names: list[str]
    hidden: set[int]
    load: Callable[[int], Sheet]
    day_zero: datetime.datetime | None = None  # where its dates are numbers
    labels: Sequence[int] = ()  # as in `Stored`


def table_end(rows: Mapping[int, int], columns: Mapping[int, int], name: str) -> CellIndex:
    """The table's last row and column, from the count of filled cells in each."""
    end = CellIndex(_last_near(rows, FAR_ROWS), _last_near(columns, FAR_COLUMNS))
    check_cells((end.row + 1) * (end.column + 1), name)
    return end


def _last_near(counts: Mapping[int, int], far: int) -> int:
    used, total = sorted(counts), sum(counts.values())
    last, beyond = max(used, default=0), 0
    for at in range(len(used) - 1, 0, -1):
        beyond += counts[used[at]]
        if beyond > min(MOST_STRAYS, total - beyond):
            break
        if used[at] - used[at - 1] > far:
            last = used[at - 1]
    return last


def sheet_of(rows: list[Row], merges: list[Merge], name: str) -> Sheet:
    """A sheet of rows that are all in memory."""
    in_row = {index: count for index, cells in rows if (count := len(cells) - cells.count(""))}
    last_row = _last_near(in_row, FAR_ROWS)
    near = [row for row in rows if row[0] <= last_row]
    end = table_end(in_row, Counter(at for _, cells in near for at in _filled(cells)), name)
    strays = [
        CellIndex(index, at)
        for index, cells in rows
        if index > end.row or len(cells) > end.column + 1
        for at in _filled(cells)
        if index > end.row or at > end.column
    ]
    return Sheet(lambda: ((i, cells[: end.column + 1]) for i, cells in near), end, merges, strays)


def _filled(cells: list[object]) -> list[int]:
    return [at for at, cell in enumerate(cells) if cell != ""]


def check_cells(count: int, name: str) -> None:
    if count > limits.MAX_SHEET_CELLS:
        raise UserError(
            say(
                "A sheet of {name} spans over the limit of {limit} cells. "
                "Delete any stray cells far from the table, or save it as CSV.",
                name=name,
                limit=limits.MAX_SHEET_CELLS,
            )
        )


def shows_percent(number_format: str) -> bool:
    """Whether a number format multiplies by 100. A % in quotes is a mere suffix."""
    return "%" in _LITERAL.sub("", number_format)


def shows_clock(number_format: str) -> bool:
    """Whether a number format has a time and no date, so that 1 is 24:00."""
    letters = {*_LITERAL.sub("", number_format).lower()}
    return not letters.isdisjoint("hs") and letters.isdisjoint("dy")


def part_name(path: str, folder: str = "") -> str:
    """The one spelling of a path in a workbook's zip."""
    return posixpath.normpath(posixpath.join(folder, path.replace("\\", "/"))).lstrip("/").lower()


def column_letters(column: int) -> str:
    before, letter = divmod(column, _LETTERS)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def transcribe(
    book: Workbook, sheet: Sheet, name: str, progress: Progress
) -> tuple[bytes, Stored, list[Message]]:
    """A sheet as text, with merged labels filled in, and notes on what is not as it looks."""
    transcript = Transcript(name, sheet.end.column + 1, book.day_zero)
    merged, formulas = _MergedLabels(sheet.merges), _UnsavedFormulas()
    step = _STEP_CELLS // (sheet.end.column + 1) + 1
    for count, (index, cells) in enumerate(sheet.rows()):
        if count % step == 0:
            progress(index / (sheet.end.row + 1))
        formulas.mark(index, cells)
        merged.fill(index, cells)
        transcript.add(cells, index + 1)
    headed = not book.names[0]
    content, stored = transcript.finish(labels=book.labels, merged=merged.columns, headed=headed)
    return content, stored, [*formulas.notes(), *merged.notes(), *_stray_notes(sheet.strays)]


class _MergedLabels:
    def __init__(self, merges: list[Merge]) -> None:
        self._starting: dict[int, list[Merge]] = defaultdict(list)
        for merge in merges:
            self._starting[merge.first.row].append(merge)
        self._open: list[tuple[Merge, object]] = []
        self._filled: dict[CellIndex, None] = {}

    @property
    def columns(self) -> list[int]:
        return sorted({place.column for place in self._filled})

    def fill(self, index: int, cells: list[object]) -> None:
        """Fill in the labels of a row with numbers. The others are titles, names or notes."""
        self._open = [each for each in self._open if each[0].last_row >= index]
        if self._open and any(cell != "" and not _is_name(cell) for cell in cells):
            for merge, label in self._open:
                cells += [""] * (merge.first.column + 1 - len(cells))
                cells[merge.first.column] = label
                self._filled[merge.first] = None
        for merge in self._starting.get(index, ()):
            if merge.first.column < len(cells) and cells[merge.first.column] != "":
                self._open.append((merge, cells[merge.first.column]))

    def notes(self) -> list[Message]:
        note = say_count(
            "The merged cell {cells} counts for each of its rows.",
            "The {count} merged cells count for each of their rows: {cells}.",
            len(self._filled),
            cells=_addresses(sorted(self._filled)),
        )
        return [_showing(note, sorted(self._filled))] if self._filled else []


class _UnsavedFormulas:
    def __init__(self) -> None:
        self._places: list[CellIndex] = []
        self._names: dict[int, str] = {}  # of the columns that have them
        self._above: list[object] = []  # the last row of names

    def mark(self, index: int, cells: list[object]) -> None:
        if UNSAVED not in cells:
            if not self._places and float not in map(type, cells) and any(cells):
                self._above = cells
            return
        for at in [at for at, cell in enumerate(cells) if cell is UNSAVED]:
            cells[at] = "#N/A"
            self._places.append(CellIndex(index, at))
            above = self._above[at] if at < len(self._above) else ""
            self._names.setdefault(at, f"“{above}”" if above else column_letters(at))

    def notes(self) -> list[Message]:
        note = say_count(
            "A formula in {columns} has no saved value, so it is missing: {cells}. "
            "Open the workbook in a spreadsheet program and save it again.",
            "{count} formulas in {columns} have no saved value, so they are missing: {cells}. "
            "Open the workbook in a spreadsheet program and save it again.",
            len(self._places),
            columns=tuple(self._names.values()),
            cells=_addresses(self._places),
        )
        if len(self._places) > 1:
            note = joined(note, say("Until then, another column may be taken as the target."))
        return [_showing(note, self._places)] if self._places else []


def _is_name(cell: object) -> bool:
    return isinstance(cell, str) and not cell.lstrip("-R$€ ")[:1].isdigit()


def _stray_notes(strays: list[CellIndex]) -> list[Message]:
    note = say_count(
        "Left out the cell {cells}, which lies far from the table.",
        "Left out {count} cells that lie far from the table: {cells}.",
        len(strays),
        cells=_addresses(strays),
    )
    return [note] if strays else []


def _showing(message: Message, places: list[CellIndex]) -> Message:
    lines = dict.fromkeys(place.row + 1 for place in places[:KEPT_LINES])
    return noted(message, None, None, lines)


def _addresses(places: list[CellIndex]) -> tuple[str, ...]:
    return tuple(f"{column_letters(column)}{row + 1}" for row, column in places[:KEPT_LINES])
