"""The Data workspace's views of how the open table was read."""

from explorer.gui.card import PanelCard
from explorer.gui.controls.widgets import column
from explorer.gui.driver import Driver
from explorer.gui.reading.note_list import NoteList
from explorer.gui.reading.page import ReadingPage
from explorer.gui.view import View
from explorer.messages import say
from explorer.session.reading import OpenReading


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
    waits = True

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
