"""The choices that hold for the whole file, in one row."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from explorer.gui.controls.choices import Choice
from explorer.gui.controls.widgets import described, label
from explorer.gui.menus import Entries, menu_button
from explorer.messages import _, say
from explorer.session.editing.columns import MenuEntry
from explorer.session.pages.reading import Reading
from explorer.study.data import profile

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


class OptionsRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._reading: Reading | None = None
        self.choices = {
            name: Choice(str(title), "", partial(self._set, name))
            for name, (title, _titles) in _CHOICES.items()
        }
        self.markers: dict[str, QLineEdit] = {}
        for name, (title, tip, example) in _MARKERS.items():
            edit = self.markers[name] = described(QLineEdit(), str(title), str(tip))
            edit.setPlaceholderText(example)
            edit.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 13)
            edit.editingFinished.connect(partial(self._set_markers, name))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        self._captions = {}
        for at, (name, control) in enumerate((self.choices | self.markers).items()):
            self._captions[name] = label(control.accessibleName(), "caption")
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
            choice.offer(
                {None: automatic} | titles | ({value: titles.get(value, value)} if value else {})
            )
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
        return switches, [
            MenuEntry(_("Forget my choices, and guess again"), reading.forget_choices)
        ]
