"""Notes, each with the buttons that take the other reading and show its cells."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.gui.controls.layouts import STRETCH, column, holding, order_tabs, row, scrolling
from explorer.gui.controls.widgets import label, link, literal
from explorer.messages import Message, _, say_count
from explorer.session.pages.reading import Reading
from explorer.study.data.profile import describe_layout
from explorer.tables.note import Note

_MOST_NOTES = 60


class NoteList(QWidget):
    def __init__(self, nothing: Message, *, wide: bool = False) -> None:
        """Where it is `wide`, the buttons stand beside their note."""
        super().__init__()
        self._nothing, self._wide = nothing, wide
        self._shown: object = None
        self._area = scrolling(column())
        self._area.setAccessibleName(_("Notes"))
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that keys can scroll it
        self.setLayout(column(self._area))

    def show_notes(self, reading: Reading | None, notes: Sequence[Message] = ()) -> None:
        table = reading.table if reading else None
        offered = [
            reading.can_take(n) for n in notes[:_MOST_NOTES] if reading and isinstance(n, Note)
        ]
        if self._shown == (shown := (reading, table, tuple(notes), offered)):
            return
        self._shown, parts = shown, []
        if reading and table:
            parts = [_text(describe_layout(table), "muted")]
            listed = notes[:_MOST_NOTES] or [self._nothing]
            parts += [_entry(reading, note, self._wide) for note in listed]
        if (count := len(notes) - _MOST_NOTES) > 0:
            more = say_count("And {count} more note.", "And {count} more notes.", count)
            parts.append(_text(more, "muted"))
        place = self._area.verticalScrollBar().value()
        self._area.takeWidget().deleteLater()  # not at once: one of its buttons may be running
        self._area.setWidget(holding(column(*parts, STRETCH, margin=6, gap=7), "sheet"))
        self._area.verticalScrollBar().setValue(place)
        order_tabs(self.window())


def _entry(reading: Reading, note: Message, wide: bool) -> QWidget:
    buttons = []
    if isinstance(note, Note) and note.offer and reading.can_take(note):
        buttons.append(link(literal(note.offer.label), partial(reading.take, note), str(note)))
    if isinstance(note, Note) and note.lines:
        tip = _("Shows them in the file. Press again for the next one.")
        title = _("Show the cells") if note.column else _("Show the lines")
        buttons.append(link(title, partial(reading.reveal, note), tip))
    if wide:
        line = row(_text(note), *buttons)
        line.setStretch(0, 1)
        return holding(line)
    below = [row(*buttons, STRETCH)] if buttons else []
    return holding(column(_text(note), *below, gap=0))


def _text(message: Message, role: str = "") -> QWidget:
    text = label(message, role, wrap=True)
    text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return text
