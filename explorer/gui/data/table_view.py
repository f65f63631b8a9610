"""A table's rows on screen. Cells are worded only as they scroll into view."""

from collections.abc import Callable
from functools import partial
from itertools import chain, groupby

from PySide6.QtCore import QAbstractTableModel, QItemSelection, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QHeaderView, QTableView

from explorer.arrays import Flags
from explorer.gui import theme
from explorer.gui.controls.grids import LEFT, RIGHT, ROOT, Index, Role, plain_table
from explorer.gui.controls.widgets import tooltip, with_role
from explorer.messages import _, at_most, distinct_names, format_number
from explorer.study.data.changes import changes_of
from explorer.study.data.profile import KINDS, cell
from explorer.study.data.selection import Selection
from explorer.study.explain.shape import badge
from explorer.tables.options import Kind
from explorer.tables.table import Table

_MEASURED_ROWS, _MEASURED_COLUMNS = 20, 100
_WIDEST_CELL, _LONGEST_TEXT = 11, 24


class RowsModel(QAbstractTableModel):
    def __init__(self, parent: QTableView, table: Table) -> None:
        super().__init__(parent)
        self.table = table
        self.titles = distinct_names(table.names, at_most(24))
        self.left_out: Flags | None = None
        self.excluded: frozenset[int] = frozenset()  # lines
        self.badges: Callable[[str], str] = lambda name: ""
        self._struck = QFont(parent.font())
        self._struck.setStrikeOut(True)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.table.row_count

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        column = self.table.columns[index.column()]
        if role == Role.DisplayRole:
            total = self.table.suspects.get(self.table.lines[index.row()])
            return cell(column, index.row()) or (total[index.column()] if total else "")
        if role == Role.TextAlignmentRole:
            return LEFT if column.kind is Kind.TEXT else RIGHT
        if self._by_hand(index.row(), index.column()):
            marks = {
                Role.BackgroundRole: QColor(theme.current()["selection"]),
                Role.ToolTipRole: tooltip(_("Changed by hand. The file is as it was.")),
            }
            return marks.get(Role(role))
        if self.left_out is None or not self.left_out[index.row()]:
            return None
        if role == Role.ForegroundRole:
            return QColor(theme.current()["muted"])
        if role == Role.BackgroundRole:
            return QColor(theme.current()["hover"])
        if role == Role.ToolTipRole:
            if self.table.lines[index.row()] in self.excluded:
                return tooltip(_("This row is excluded. Select it to restore it."))
            return tooltip(_("This row is left out of the fit."))
        return self._struck if role == Role.FontRole else None

    def _by_hand(self, row: int, column: int) -> bool:
        return column in changes_of(self.table).cells.get(self.table.lines[row], ())

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical:
            line = self.table.lines[section]
            mark = "✎ " * (line in changes_of(self.table).cells)
            return f"{mark}{line}" if role == Role.DisplayRole else None
        column = self.table.columns[section]
        if role == Role.DisplayRole:
            return f"{self.titles[section]}\n{self.badges(column.name) or KINDS[column.kind]}"
        return tooltip(column.name) if role == Role.ToolTipRole else None


class RowsView(QTableView):
    rows_selected = Signal()

    model_type = RowsModel

    def __init__(self) -> None:
        super().__init__()
        plain_table(with_role(self, "boxed"), _("Rows"))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._model: RowsModel | None = None

    def show_shaping(self, selection: Selection) -> None:
        if self._model:
            self._model.excluded = frozenset(selection.exclude_lines)
            self._model.badges = partial(badge, selection)
            self.horizontalHeader().viewport().update()

    @property
    def selected_spans(self) -> list[range]:
        selection = self.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        return [range(part.top(), part.bottom() + 1) for part in parts]

    def select_rows(self, rows: frozenset[int]) -> None:
        """Select these rows and scroll to the first, unless they are selected already."""
        spans = self.selected_spans
        if not self._model or (sum(map(len, spans)) <= 2 * len(rows) and rows == {*chain(*spans)}):
            return
        model, selection, ordered = self._model, QItemSelection(), sorted(rows)
        for _offset, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
            together = [row for _at, row in run]
            last = model.index(together[-1], model.columnCount() - 1)
            selection.select(model.index(together[0], 0), last)
        chooser = self.selectionModel()
        chooser.select(selection, chooser.SelectionFlag.ClearAndSelect)
        if rows:
            first = model.index(ordered[0], max(0, self.columnAt(0)))
            chooser.setCurrentIndex(first, chooser.SelectionFlag.NoUpdate)
            self.scrollTo(first, self.ScrollHint.PositionAtCenter)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.rows_selected.emit()

    def show_table(self, table: Table | None, left_out: Flags | None = None) -> None:
        if table is not (self._model and self._model.table):
            old, self._model = self._model, self.model_type(self, table) if table else None
            self.setModel(self._model)
            if old:
                old.deleteLater()
            if self._model:
                self._fit_columns(self._model)
        if self._model:
            self._model.left_out = left_out
            self.viewport().update()

    def _fit_columns(self, model: RowsModel) -> None:
        """Size each column to its name, its extremes and a sample of its cells."""
        metrics, table = self.fontMetrics(), model.table
        rows = range(0, table.row_count, table.row_count // _MEASURED_ROWS + 1)
        usual = metrics.horizontalAdvance("0" * _WIDEST_CELL) + 18
        self.horizontalHeader().setDefaultSectionSize(usual)
        for index, (title, column) in enumerate(zip(model.titles, table.columns, strict=True)):
            if index >= _MEASURED_COLUMNS and len(title) < _WIDEST_CELL * 0.7:
                continue
            texts = [title, "0" * _WIDEST_CELL]
            if index < _MEASURED_COLUMNS:
                edges = (format_number(edge, 15) for edge in (column.low, column.high))
                cells = (*edges, *(cell(column, row) for row in rows))
                texts[1:] = [f"{KINDS[column.kind]} ▾", *(text[:_LONGEST_TEXT] for text in cells)]
            self.setColumnWidth(index, max(map(metrics.horizontalAdvance, texts)) + 18)
