"""How a file is read: its options and notes, in Data or in a dialog for a file not yet open."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from explorer.gui.controls import ui
from explorer.gui.controls.dialogs import Buttons, SideDialog
from explorer.gui.controls.fields import Choice
from explorer.gui.data.file_tables import FileLines, ResultRows
from explorer.gui.menus import Entries, menu_button
from explorer.gui.view import Driver, PanelCard, View
from explorer.messages import Message, _, say, say_count
from explorer.session.editing.columns import MenuEntry
from explorer.session.pages.reading import Reading, TrialReading, reading_on_show
from explorer.study.data import profile
from explorer.study.data.profile import describe_layout, every_note
from explorer.tables.note import Note
from explorer.tables.options import ReadOptions

_ENCODINGS = (
    *("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp850", "mac-roman"),
    *("shift-jis", "gb18030", "big5", "euc-kr"),
)
_CHOICES: dict[str, tuple[object, Mapping[Any, object]]] = {
    "sheet": (say("Sheet"), {}),
    "encoding": (say("Encoding"), {name: name for name in _ENCODINGS}),
    "separator": (say("Separator"), profile.SEPARATORS),
    "decimal": (say("Decimal mark"), profile.DECIMALS),
    "date_order": (say("Dates"), profile.DATE_ORDERS),
}
_MARKERS = {
    "missing": (
        say("Also missing"),
        say("More values that mean “missing”, separated by semicolons, such as -999; s/d"),
        "-999; s/d",
    ),
    "zero": (
        say("Also zero"),
        say("Marks that mean 0, separated by semicolons, such as -"),
        "-; tr",
    ),
}
_SWITCHES = {
    "keep_totals": say("Keep rows that look like totals"),
    "exact_text": say("Keep apart spellings that differ in case or spaces"),
}
_MOST_NOTES = 60
Frame = Callable[[str, Message, QWidget], QWidget]  # puts a part in a card, by key and title


class OptionsRow(QWidget):
    """The choices that hold for the whole file."""

    def __init__(self) -> None:
        super().__init__()
        self._reading: Reading | None = None
        self.choices = {
            name: Choice(str(title), "", partial(self._set, name))
            for name, (title, _titles) in _CHOICES.items()
        }
        self.markers: dict[str, QLineEdit] = {}
        for name, (title, tip, example) in _MARKERS.items():
            edit = self.markers[name] = ui.described(QLineEdit(), str(title), str(tip))
            edit.setPlaceholderText(example)
            edit.setFixedWidth(ui.digits(self, 13))
            edit.editingFinished.connect(partial(self._set_markers, name))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        self._captions = {}
        for at, (name, control) in enumerate((self.choices | self.markers).items()):
            self._captions[name] = ui.label(control.accessibleName(), "caption")
            grid.addWidget(self._captions[name], 0, at)
            grid.addWidget(control, 1, at)
        more = menu_button(_("More reading options"), self._entries)
        grid.addWidget(more, 1, len(self._captions))

    def show_reading(self, reading: Reading | None) -> None:
        self._reading = reading
        if reading is None:
            return
        layout, excerpt = reading.table and reading.table.layout, reading.excerpt()
        for name, choice in self.choices.items():
            titles, value = dict(_CHOICES[name][1]), getattr(reading.options, name)
            if name == "sheet":
                known = layout or (excerpt and excerpt.contents)
                if not known and choice.count():
                    continue  # while another sheet is read, or where it is refused
                titles = {sheet: sheet for sheet in known.sheets} if known else {}
            found = getattr(layout, name, None) if value is None else None
            automatic = say("auto: {found}", found=titles.get(found, found)) if found else _("auto")
            own = {value: titles.get(value, value)} if value else {}
            choice.offer({None: automatic} | titles | own)
            choice.choose(value)
        if excerpt or reading.refusal:
            contents = excerpt and excerpt.contents
            self._offer("sheet", bool(reading.options.sheet or (contents and contents.sheets)))
            self._offer("encoding", not contents or contents.encoding is not None)
            self._offer("separator", not contents or contents.separator is None)
        for name, edit in self.markers.items():
            if not edit.isModified():
                edit.setText("; ".join(getattr(reading.options, name)))

    def _offer(self, name: str, applies: bool) -> None:
        self._captions[name].setVisible(applies)
        self.choices[name].setVisible(applies)

    def _set(self, name: str, value: object) -> None:
        if self._reading:
            self._reading.set(name, value)

    def _set_markers(self, name: str) -> None:
        edit = self.markers[name]
        if edit.isModified():
            edit.setModified(False)
            self._set(name, tuple(filter(None, map(str.strip, edit.text().split(";")))))

    def _entries(self) -> Entries:
        if (reading := self._reading) is None:
            return []
        now = {name: getattr(reading.options, name) for name in _SWITCHES}
        switches = [
            MenuEntry(_SWITCHES[n], partial(reading.set, n, not on), on) for n, on in now.items()
        ]
        forget = MenuEntry(_("Forget my choices, and guess again"), reading.forget_choices)
        return switches, [forget]


class NoteList(QWidget):
    """Notes with their buttons, which stand beside them if it is `wide`, and else below."""

    def __init__(self, nothing: Message, *, wide: bool = False) -> None:
        super().__init__()
        self._nothing, self._wide = nothing, wide
        self._shown: object = None
        self._area = ui.scrolling(ui.column())
        self._area.setAccessibleName(_("Notes"))
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that keys can scroll it
        self.setLayout(ui.column(self._area))

    def show_notes(self, reading: Reading | None, notes: Sequence[Message] = ()) -> None:
        table = reading.table if reading else None
        offered = [
            reading.can_take(n) for n in notes[:_MOST_NOTES] if reading and isinstance(n, Note)
        ]
        if self._shown == (shown := (reading, table, tuple(notes), offered)):
            return
        self._shown, parts = shown, list[QWidget]()
        if reading and table:
            parts.append(ui.paragraph(describe_layout(table), "muted"))
            listed = notes[:_MOST_NOTES] or [self._nothing]
            parts += [_entry(reading, note, self._wide) for note in listed]
        if (count := len(notes) - _MOST_NOTES) > 0:
            more = say_count("And {count} more note.", "And {count} more notes.", count)
            parts.append(ui.paragraph(more, "muted"))
        place = self._area.verticalScrollBar().value()
        self._area.takeWidget().deleteLater()  # not at once: one of its buttons may be running
        self._area.setWidget(ui.holding(ui.column(*parts, ui.STRETCH, margin=6, gap=7), "sheet"))
        self._area.verticalScrollBar().setValue(place)
        ui.order_tabs(self.window())


def _entry(reading: Reading, note: Message, wide: bool) -> QWidget:
    buttons = []
    if isinstance(note, Note) and note.offer and reading.can_take(note):
        take = partial(reading.take, note)
        buttons.append(ui.link(ui.literal(note.offer.label), take, str(note)))
    if isinstance(note, Note) and note.lines:
        tip = _("Shows them in the file. Press again for the next one.")
        title = _("Show the cells") if note.column else _("Show the lines")
        buttons.append(ui.link(title, partial(reading.reveal, note), tip))
    if wide:
        return ui.holding(ui.row(text := ui.paragraph(note), *buttons, grow=text))
    below = [ui.row(*buttons, ui.STRETCH)] if buttons else []
    return ui.holding(ui.column(ui.paragraph(note), *below, gap=0))


class ReadingPage(QWidget):
    def __init__(self, frame: Frame) -> None:
        super().__init__()
        self.options, self.lines, self.result = OptionsRow(), FileLines(), ResultRows()
        self.notes = NoteList(say("Nothing in this file needed a guess."), wide=True)
        lines = frame("file", say("The file"), self.lines)
        result = frame("result", say("The table read from it"), self.result)
        notes = frame("guesses", say("Notes on the whole file"), self.notes)
        beside = ui.Splitter("file beside", ui.ACROSS, {lines: 1, result: 1})
        parts = ui.Splitter("file", ui.DOWN, {beside: 68, notes: 32})
        self.setLayout(ui.column(self.options, parts, gap=6, grow=parts))

    def show_reading(self, reading: Reading | None) -> None:
        for part in (self.options, self.lines, self.result):
            part.show_reading(reading)
        table = reading.table if reading else None
        self.notes.show_notes(reading, every_note(table) if table else ())


class NotesPanel(View):
    """Every judgement that could change a number of the fit."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.notes = NoteList(say("There is nothing to note about these rows and columns."))
        self.setLayout(ui.column(self.notes))

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.table, self.study.notes

    def refresh(self) -> None:
        self.notes.show_notes(reading_on_show(self.session), self.study.notes)

    def release(self) -> None:
        self.notes.show_notes(None)


class FilePanel(View):
    may_defer = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.page = ReadingPage(lambda key, title, part: PanelCard(driver, key, title, part))
        self.setLayout(ui.column(self.page))

    def inputs(self) -> tuple[object, ...]:
        reading = reading_on_show(self.session)
        # A notice may be the refusal of a choice, which its control must then take back.
        shown = reading.table, reading.excerpt(), reading.refusal, reading.marks
        return *shown, self.study.document.selection, self.session.notice

    def refresh(self) -> None:
        self.page.show_reading(reading_on_show(self.session))

    def release(self) -> None:
        self.page.show_reading(None)


def _framed(key: str, title: Message, part: QWidget) -> QWidget:
    return ui.card(ui.holding(ui.column(ui.row(ui.label(title, "title"), margin=4), part, gap=0)))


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
        self.setLayout(ui.column(self.page, self.buttons, margin=12))
        self.size_in_lines(66, 40)
        self._refresh()

    def _refresh(self) -> None:
        self.page.show_reading(self._reading)
        self.ok.setEnabled(self._reading.refusal is None)
