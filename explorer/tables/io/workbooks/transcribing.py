"""A sheet's rows as text, with merged labels filled in, and notes on what is not as it looks."""

import datetime
from collections import defaultdict
from dataclasses import replace

from explorer.messages import Message, joined, say, say_count
from explorer.progress import Progress
from explorer.tables.io.transcript import Transcribed, Transcript
from explorer.tables.io.workbooks.sheet import UNSAVED, Merge, Place, Sheet, column_letters
from explorer.tables.note import KEPT_LINES, noted

_STEP_CELLS = 20_000


def transcribe(
    sheet: Sheet, name: str, progress: Progress, *, from_1904: bool
) -> tuple[Transcribed, list[Message]]:
    day_zero = datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 31)
    transcript = Transcript(name, sheet.end.column + 1, day_zero)
    merged, formulas = _MergedLabels(sheet.merges), _UnsavedFormulas()
    step = _STEP_CELLS // (sheet.end.column + 1) + 1
    for count, (index, cells) in enumerate(sheet.rows()):
        if count % step == 0:
            progress(index / (sheet.end.row + 1))
        formulas.mark(index, cells)
        merged.fill(index, cells)
        transcript.add(cells, index + 1)
    whole = replace(transcript.finish(), merged=merged.columns)
    return whole, [*formulas.notes(), *merged.notes(), *_stray_notes(sheet.strays)]


class _MergedLabels:
    def __init__(self, merges: list[Merge]) -> None:
        self._starting: dict[int, list[Merge]] = defaultdict(list)
        for merge in merges:
            self._starting[merge.first.row].append(merge)
        self._open: list[tuple[Merge, object]] = []
        self._filled: dict[Place, None] = {}

    @property
    def columns(self) -> list[int]:
        return sorted({place.column for place in self._filled})

    def fill(self, index: int, cells: list[object]) -> None:
        """Only a row with numbers is filled: the others are titles, names or notes."""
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
        self._places: list[Place] = []
        self._names: dict[int, str] = {}  # of the columns that have them
        self._above: list[object] = []  # the last row of names

    def mark(self, index: int, cells: list[object]) -> None:
        if UNSAVED not in cells:
            if not self._places and float not in map(type, cells) and any(cells):
                self._above = cells
            return
        for at in [at for at, cell in enumerate(cells) if cell is UNSAVED]:
            cells[at] = "#N/A"
            self._places.append(Place(index, at))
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


def _stray_notes(strays: list[Place]) -> list[Message]:
    note = say_count(
        "Left out the cell {cells}, which lies far from the table.",
        "Left out {count} cells that lie far from the table: {cells}.",
        len(strays),
        cells=_addresses(strays),
    )
    return [note] if strays else []


def _showing(message: Message, places: list[Place]) -> Message:
    lines = dict.fromkeys(place.row + 1 for place in places[:KEPT_LINES])
    return noted(message, None, None, lines)


def _addresses(places: list[Place]) -> tuple[str, ...]:
    return tuple(place.address for place in places[:KEPT_LINES])
