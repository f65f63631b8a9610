"""The table that a file gave. A column's heading opens the other ways to read it."""

from functools import partial
from typing import cast

from PySide6.QtCore import QItemSelectionModel, QPoint, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QWidget

from explorer.gui import theme
from explorer.gui.controls.grids import Index, Role
from explorer.gui.controls.layouts import column
from explorer.gui.controls.widgets import label
from explorer.gui.data.rows import RowsModel, RowsView
from explorer.gui.menus import pop_up
from explorer.messages import _
from explorer.session.core.view_state import Marks
from explorer.session.editing.columns import MenuEntry
from explorer.session.pages.reading import Reading, column_rereads

_OPENING_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter


class _ResultModel(RowsModel):
    marks = Marks()

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.BackgroundRole:
            name, line = self.table.names[index.column()], self.table.lines[index.row()]
            if line in self.marks.flagged and self.marks.column in (None, name):
                return QColor(theme.current()["warning_tint"])
        return super().data(index, role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        title = super().headerData(section, orientation, role)
        opens_menu = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return f"{title} ▾" if opens_menu else title


class _ResultView(RowsView):
    model_type = _ResultModel


class ResultRows(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.rows = _ResultView()
        self.rows.horizontalHeader().sectionClicked.connect(self.open_menu)
        self.rows.horizontalHeader().setCursor(Qt.CursorShape.PointingHandCursor)
        self.rows.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.rows.customContextMenuRequested.connect(lambda: self._open_current())
        self._refusal = label("", "refused", wrap=True)
        self._refusal.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._caption = label("", "caption", wrap=True)
        self._reading: Reading | None = None
        self._shown: object = None
        layout = column(self.rows, self._refusal, self._caption, margin=4, gap=3)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_reading(self, reading: Reading | None) -> None:
        self._reading, old = reading, self.rows.model()
        table, refusal = (reading.table, reading.refusal) if reading else (None, None)
        self.rows.show_table(table, table.masked if table else None)
        self.rows.setVisible(refusal is None or table is not None)
        self._refusal.setVisible(refusal is not None)
        self._refusal.setText(str(refusal or ""))
        self._caption.setVisible(table is not None)
        if reading is None or table is None:
            return
        if self.rows.model() is not old:
            self.rows.selectionModel().currentChanged.connect(self._pick)
        hint = _("Click a column's name, or press Enter on a cell, to read it another way.")
        self._caption.setText(
            hint if reading.whole else hint + " " + _("Only the first rows show.")
        )
        marks = reading.marks
        cast(_ResultModel, self.rows.model()).marks = marks
        if self._shown != (self.rows.model(), marks):
            flagged = reading.marked_column()
            self._go_to(reading.marked_row(), table.columns.index(flagged) if flagged else None)
            self._shown = self.rows.model(), marks

    def _go_to(self, row: int | None, at: int | None) -> None:
        current, flags = self.rows.currentIndex(), QItemSelectionModel.SelectionFlag
        if row is None:
            self.rows.clearSelection()
        elif row != current.row() or at is not None or not self.rows.selectedIndexes():
            index = self.rows.model().index(
                row, max(self.rows.columnAt(0), 0) if at is None else at
            )
            self.rows.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
            self.rows.scrollTo(index, self.rows.ScrollHint.PositionAtCenter)

    def _pick(self, index: Index) -> None:
        reading = self._reading
        if reading and reading.table and index.isValid():
            reading.pick_line(int(reading.table.lines[index.row()]))
            self._shown = self.rows.model(), reading.marks

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _OPENING_KEYS:
            self._open_current()
        else:
            super().keyPressEvent(event)

    def _open_current(self) -> None:
        self.open_menu(max(self.rows.currentIndex().column(), 0))

    def open_menu(self, at: int) -> None:
        reading, header = self._reading, self.rows.horizontalHeader()
        if reading is None or reading.table is None:
            return
        entries = [
            [
                MenuEntry(r.label, partial(reading.change, r.options or reading.options), r.chosen)
                for r in rivals
            ]
            for rivals in column_rereads(reading.table, reading.table.names[at])
        ]
        corner = QPoint(max(header.sectionViewportPosition(at), 0), header.height())
        pop_up(entries, self, header.mapToGlobal(corner))
