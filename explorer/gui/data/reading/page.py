"""The file beside the table that it gave, under the options and above the notes."""

from collections.abc import Callable

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from explorer.gui.controls.dialogs import Buttons, SideDialog
from explorer.gui.controls.layouts import ACROSS, DOWN, Splitter, card, column, holding, row
from explorer.gui.controls.widgets import label
from explorer.gui.data.reading.file_lines import FileLines
from explorer.gui.data.reading.notes import NoteList
from explorer.gui.data.reading.options import OptionsRow
from explorer.gui.data.reading.result import ResultRows
from explorer.gui.view import Driver, PanelCard, View
from explorer.messages import Message, say
from explorer.session.pages.reading import OpenReading, Reading, TrialReading
from explorer.study.data.profile import every_note
from explorer.tables.options import ReadOptions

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


class _ReadingView(View):
    _reading: OpenReading | None = None

    @property
    def reading(self) -> OpenReading:
        if self._reading is None or self._reading.source is not self.study.document.table.source:
            self.release()
            self._reading = OpenReading(self.session, self.study)
        return self._reading

    def release(self) -> None:
        if self._reading:
            self._reading.close()
        self._reading = None


class NotesPanel(_ReadingView):
    """Every judgement that could change a number of the fit."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.notes = NoteList(say("There is nothing to note about these rows and columns."))
        self.setLayout(column(self.notes))

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.table, self.study.notes

    def refresh(self) -> None:
        self.notes.show_notes(self.reading, self.study.notes)

    def release(self) -> None:
        super().release()
        self.notes.show_notes(None)


class FilePanel(_ReadingView):
    may_defer = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.page = ReadingPage(lambda key, title, part: PanelCard(driver, key, title, part))
        self.setLayout(column(self.page))

    def inputs(self) -> tuple[object, ...]:
        reading = self.reading
        # A notice may be the refusal of a choice, which its control must then take back.
        shown = reading.table, reading.excerpt(), reading.refusal, reading.marks
        return *shown, self.study.document.selection, self.session.notice

    def refresh(self) -> None:
        self.page.show_reading(self.reading)

    def release(self) -> None:
        super().release()
        self.page.show_reading(None)


def _framed(key: str, title: Message, part: QWidget) -> QWidget:
    return card(holding(column(row(label(title, "title"), margin=4), part, gap=0)))


class ReadingDialog(SideDialog):
    def __init__(
        self, reading: TrialReading, changed: SignalInstance, apply: Callable[[ReadOptions], None]
    ) -> None:
        title = say("Reading options: {name}", name=reading.source.name)
        super().__init__(str(title), Buttons.Ok | Buttons.Cancel)
        self._reading, self.page = reading, ReadingPage(_framed)
        self.ok = self.buttons.button(Buttons.Ok)
        self.accepted.connect(lambda: apply(reading.options))
        self.destroyed.connect(lambda: reading.close())
        changed.connect(self._refresh)
        self.setLayout(column(self.page, self.buttons, margin=12))
        self.size_in_lines(66, 40)
        self._refresh()

    def _refresh(self) -> None:
        self.page.show_reading(self._reading)
        self.ok.setEnabled(self._reading.refusal is None)
