"""Reading options for a file that is not open, with the table that they would give."""

from collections.abc import Callable

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from explorer.gui.controls.widgets import card, column, holding, label, row
from explorer.gui.dialogs.side_dialog import Buttons, SideDialog
from explorer.gui.reading.page import ReadingPage
from explorer.messages import Message, say
from explorer.session.reading import TrialReading
from explorer.tables.options import ReadOptions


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
