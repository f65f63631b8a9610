"""The file beside the table that it gave, under the options and above the notes."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from explorer.gui.controls.containers import ACROSS, DOWN, Splitter
from explorer.gui.controls.widgets import column
from explorer.gui.reading.file_lines import FileLines
from explorer.gui.reading.note_list import NoteList
from explorer.gui.reading.options import OptionsRow
from explorer.gui.reading.result import ResultRows
from explorer.messages import Message, say
from explorer.session.reading import Reading
from explorer.study.data.profile import every_note

Frame = Callable[[str, Message, QWidget], QWidget]  # puts a part in a card, by key and title


class ReadingPage(QWidget):
    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.options, self.lines, self.result = OptionsRow(), FileLines(), ResultRows()
        self.notes = NoteList(say("Nothing in this file needed a guess."), wide=True)
        lines = frame("file", say("The file"), self.lines)
        result = frame("result", say("The table read from it"), self.result)
        notes = frame("guesses", say("Notes on the whole file"), self.notes)
        beside = Splitter("file beside", ACROSS, {lines: 1, result: 1})
        layout = column(self.options, Splitter("file", DOWN, {beside: 68, notes: 32}), gap=6)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_reading(self, reading: Reading | None) -> None:
        for part in (self.options, self.lines, self.result):
            part.show_reading(reading)
        table = reading.table if reading else None
        self.notes.show_notes(reading, every_note(table) if table else ())
