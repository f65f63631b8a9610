"""The data view: each column at a glance, above the rows."""

from functools import cache

from PySide6.QtCore import QAbstractTableModel, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QSplitter, QTableView

from explorer.gui import theme
from explorer.gui.grids import LEFT, ROOT, Index, Role, plain_table
from explorer.gui.panels.rows import RowsView
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import GAP, button, column, label, row, tooltip, with_role
from explorer.messages import _, format_count, format_number, say, shortened
from explorer.study.data import profile
from explorer.tables.table import Column, Table

_HISTOGRAM = 4
_SPARK = 112, 16


class ColumnsModel(QAbstractTableModel):
    """A column is profiled when it first scrolls into view."""

    def __init__(self, parent: QTableView, table: Table, target: Column) -> None:
        super().__init__(parent)
        self.key = table, target
        self._columns = table.columns
        self._header = (
            *(_("column"), _("type"), _("missing"), _("range"), _("histogram")),
            str(say("correlation with {target}", target=shortened(target.name, 20))),
        )
        ratio = parent.devicePixelRatio()
        self._cells = cache(lambda index: _cells(table.columns[index], target))
        self._spark = cache(lambda index: _spark(table.columns[index], ratio))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._header)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if index.column() == _HISTOGRAM:
            return self._spark(index.row()) if role == Role.DecorationRole else None
        if role == Role.DisplayRole:
            return self._cells(index.row())[index.column()]
        return tooltip(self.data(index)) if role == Role.ToolTipRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return LEFT
        return self._header[section] if role == Role.DisplayRole else None


def _cells(each: Column, target: Column) -> tuple[str, ...]:
    facts = str(profile.KINDS[each.kind]), format_count(each.missing), profile.span(each)
    return each.name, *facts, "", format_number(profile.correlation(each, target), 2)


def _spark(each: Column, ratio: float) -> QPixmap:
    width, height = _SPARK
    picture = QPixmap(round(width * ratio), round(height * ratio))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    counts = profile.histogram(each).tolist()
    step, colour = width / len(counts), QColor(theme.current()["neutral"])
    with QPainter(picture) as painter:
        for index, count in enumerate(counts):
            tall = max(1.0, height * count / max(counts)) if count else 0
            painter.fillRect(QRectF(index * step, height - tall, step - 1, tall), colour)
    return picture


class TablePanel(View):
    def __init__(self, state: State, reading: QAction) -> None:
        super().__init__(state)
        self._layout = label(role="muted", wrap=True)
        heading = row(
            self._layout,
            button(reading.text(), reading.trigger),
            button(_("Back to the plots"), lambda: state.look(table_on_show=False)),
        )
        heading.setStretch(0, 1)
        self.columns = with_role(QTableView(showGrid=False), "boxed")
        plain_table(self.columns, _("Columns"))
        self.columns.verticalHeader().hide()
        self._model: ColumnsModel | None = None
        self.rows = RowsView()
        splitter = QSplitter(Qt.Orientation.Vertical, handleWidth=GAP)
        splitter.addWidget(self.columns)
        splitter.addWidget(self.rows)
        splitter.setSizes([4000, 6000])
        self._caption = label(role="caption", wrap=True)
        layout = column(heading, splitter, self._caption, margin=6, gap=6)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def inputs(self) -> tuple[object, ...]:
        return self.desk.setup.selection.target, self.desk.setup.dataset, self.desk.marked_row

    def release(self) -> None:
        self.rows.show_table(None)
        self.columns.setModel(None)
        if self._model:
            self._model.deleteLater()
        self._model = None

    def refresh(self) -> None:
        setup = self.desk.setup
        table, target = setup.table, setup.table.column(setup.selection.target)
        self._layout.setText(str(profile.describe_layout(table)))
        if not self._model or self._model.key != (table, target):
            old, self._model = self._model, ColumnsModel(self.columns, table, target)
            self.columns.setModel(self._model)
            if old:
                old.deleteLater()
            digit = self.fontMetrics().horizontalAdvance("0")
            for index, digits in enumerate((0, 10, 12, 25, 18, 28)):
                self.columns.setColumnWidth(index, digits * digit)
            self.columns.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.rows.show_table(table, setup.dataset.left_out if setup.dataset else None)
        if self.desk.marked_row is not None:
            self.rows.selectRow(self.desk.marked_row)
            self.rows.scrollTo(self.rows.currentIndex(), QTableView.ScrollHint.PositionAtCenter)
        caption = _("Rows are numbered by their line in the file. Those struck out are left out.")
        if table.row_count > profile.PROFILED_ROWS:
            caption += " " + _("Histograms and correlations are from an even sample of the rows.")
        self._caption.setText(caption)
