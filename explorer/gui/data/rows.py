"""A table's rows on screen, and their filters. Cells are worded as they scroll into view."""

from collections.abc import Callable
from functools import partial
from html import escape
from itertools import chain, groupby

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QComboBox, QTableView

from explorer.arrays import Flags
from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.fields import Choice
from explorer.gui.controls.grids import (
    DISPLAY,
    LEFT,
    RIGHT,
    ROOT,
    Index,
    Role,
    RowTable,
    replace_model,
)
from explorer.gui.data.columns import ask_name, show_column_menu
from explorer.gui.view import Driver, View
from explorer.messages import _, at_most, distinct_names, format_number, say_count, shortened
from explorer.session.editing.rows import add_filter, chosen_rows, restore_all, select_rows
from explorer.study.data import shaping
from explorer.study.data.changes import changes_of
from explorer.study.data.filters import FOR_TEXT, SIGNS, worded
from explorer.study.data.profile import KINDS, cell, span
from explorer.study.data.selection import MAX_LEVELS, Selection
from explorer.study.explain.shape import badge
from explorer.tables.options import Kind
from explorer.tables.table import Column, Table

_MEASURED_ROWS, _MEASURED_COLUMNS = 20, 100
_WIDEST_CELL, _LONGEST_TEXT = 11, 24
_EXCLUDED = "excluded"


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

    def data(self, index: Index, role: int = DISPLAY) -> object:
        column = self.table.columns[index.column()]
        if role == DISPLAY:
            total = self.table.suspects.get(self.table.lines[index.row()])
            return cell(column, index.row()) or (total[index.column()] if total else "")
        if role == Role.TextAlignmentRole:
            return LEFT if column.kind is Kind.TEXT else RIGHT
        if self._by_hand(index.row(), index.column()):
            marks = {
                Role.BackgroundRole: QColor(theme.current()["selection"]),
                Role.ToolTipRole: ui.tooltip(_("Changed by hand. The file is as it was.")),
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
                return ui.tooltip(_("This row is excluded. Select it to restore it."))
            return ui.tooltip(_("This row is left out of the fit."))
        return self._struck if role == Role.FontRole else None

    def _by_hand(self, row: int, column: int) -> bool:
        return column in changes_of(self.table).cells.get(self.table.lines[row], ())

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if orientation == Qt.Orientation.Vertical:
            line = self.table.lines[section]
            mark = "✎ " * (line in changes_of(self.table).cells)
            return f"{mark}{line}" if role == DISPLAY else None
        column = self.table.columns[section]
        if role == DISPLAY:
            return f"{self.titles[section]}\n{self.badges(column.name) or KINDS[column.kind]}"
        return ui.tooltip(column.name) if role == Role.ToolTipRole else None


class RowsView(RowTable):
    rows_selected = Signal()

    def __init__(self, model_type: type[RowsModel] = RowsModel) -> None:
        super().__init__(_("Rows"))
        self._model_type = model_type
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
            self._model = self._model_type(self, table) if table else None
            replace_model(self, self._model)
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
        for index, (title, each) in enumerate(zip(model.titles, table.columns, strict=True)):
            if index >= _MEASURED_COLUMNS and len(title) < _WIDEST_CELL * 0.7:
                continue
            texts = [title, "0" * _WIDEST_CELL]
            if index < _MEASURED_COLUMNS:
                edges = (format_number(edge, 15) for edge in (each.low, each.high))
                cells = (*edges, *(cell(each, row) for row in rows))
                texts[1:] = [f"{KINDS[each.kind]} ▾", *(text[:_LONGEST_TEXT] for text in cells)]
            self.setColumnWidth(index, max(map(metrics.horizontalAdvance, texts)) + 18)


class RowsPanel(View):
    may_defer = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.rows = RowsView()
        self.rows.setSelectionMode(RowsView.SelectionMode.ExtendedSelection)
        self.rows.rows_selected.connect(lambda: select_rows(self.session, self.rows.selected_spans))
        header = self.rows.horizontalHeader()
        ui.on_right_click(header, lambda at: self._menu(header.logicalIndexAt(at)))
        caption = _(
            "Rows go by their line in the file. Grey ones are left out; select any to exclude."
        )
        parts = FilterBar(driver), self.rows, ui.label(caption, "caption", wrap=True)
        self.setLayout(ui.column(*parts, margin=4, gap=3))
        header.sectionDoubleClicked.connect(self._rename)
        ui.on_keys(self.rows, self._rename, "F2")

    def _rename(self, place: int | None = None) -> None:
        header = self.rows.horizontalHeader()
        place = max(0, self.rows.currentIndex().column()) if place is None else place
        at = QPoint(header.sectionViewportPosition(place), 0)
        ask_name(self.session, self.study.document.table.names[place], header, at)

    def inputs(self) -> tuple[object, ...]:
        study, document = self.study, self.study.document
        chosen = study.view.marked_row, study.view.selected_rows, self.session.notice
        return document.table, document.selection, study.preparation.dataset, *chosen

    def release(self) -> None:
        with QSignalBlocker(self.rows):
            self.rows.show_table(None)

    def refresh(self) -> None:
        document, dataset = self.study.document, self.study.preparation.dataset
        with QSignalBlocker(self.rows):
            self.rows.show_table(document.table, dataset.left_out if dataset else None)
            self.rows.show_shaping(document.selection)
            self.rows.select_rows(chosen_rows(self.study))

    def _menu(self, section: int) -> None:
        header = self.rows.horizontalHeader()
        if section >= 0:
            below = QPoint(header.sectionViewportPosition(section), header.height())
            name = self.study.document.table.names[section]
            show_column_menu(self.session, name, self, header.mapToGlobal(below))


class FilterBar(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._shown: Column | None = None
        self._asked: str | None = None
        title = _("Column to filter by")
        self.column = Choice(title, "", lambda name: self.study.look(filter_column=name))
        self.comparison = Choice(_("Comparison"), "", lambda sign: None, SIGNS).snug()
        self.value = ui.described(QComboBox(editable=True), _("Value"))
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.value.setSizeAdjustPolicy(self.column.sizeAdjustPolicy())
        self.value.setSizePolicy(self.column.sizePolicy())
        if field := self.value.lineEdit():
            field.returnPressed.connect(self._add)
        self.add = ui.button(_("Filter"), self._add, _("Keep only the rows that pass this test"))
        self.active = ui.label(wrap=True, rich=True)
        self.active.setAccessibleName(_("Filters in force"))
        self.active.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.active.linkActivated.connect(self._remove)
        fields = self.column, self.comparison, self.value, self.add
        test = ui.row(ui.label(_("Keep rows with")), *fields, gap=4)
        self.setLayout(ui.column(test, self.active, gap=3))

    def inputs(self) -> tuple[object, ...]:
        document = self.study.document
        return document.table, document.selection, self.study.view.filter_column

    def release(self) -> None:
        self._shown = None

    def refresh(self) -> None:
        table, asked = self.study.document.table, self.study.view.filter_column
        usable = {c.name: c.name for c in table.columns if c.kind is not Kind.EMPTY}
        self.column.offer(usable)
        self.column.choose(asked if asked in usable else self.study.document.selection.target)
        if (chosen := table.column(self.column.value)) is not self._shown:
            self._show_column(chosen)
        if asked != self._asked and asked and not self.column.hasFocus():
            self.value.setFocus()
        self._asked = asked
        self._show_active()

    def _show_column(self, chosen: Column) -> None:
        self._shown, text = chosen, chosen.kind is Kind.TEXT
        self.comparison.offer({k: v for k, v in SIGNS.items() if not text or k in FOR_TEXT})
        self.comparison.choose("=" if text else ">=")
        self.value.clear()
        self.value.addItems(chosen.levels[:MAX_LEVELS])
        if field := self.value.lineEdit():
            field.setPlaceholderText(span(chosen))

    def _show_active(self) -> None:
        selection = self.study.document.selection
        titles = {str(at): shortened(worded(test), 50) for at, test in enumerate(selection.where)}
        if count := len(selection.exclude_lines):
            excluded = say_count("{count} row excluded", "{count} rows excluded", count)
            titles[_EXCLUDED] = str(excluded)
        style = f"color: {theme.current()['accent']}; text-decoration: none"
        links = [
            f'<a href="{key}" style="{style}">{escape(title).replace(" ", "&nbsp;")}&nbsp;✕</a>'
            for key, title in titles.items()
        ]
        ui.show_text(self.active, "&nbsp;&nbsp;&nbsp; ".join(links))

    def _add(self) -> None:
        test = self.column.value, self.comparison.value, self.value.currentText().strip()
        if add_filter(self.session, test):
            self.value.clearEditText()

    def _remove(self, key: str) -> None:
        tests = self.study.document.selection.where
        if key == _EXCLUDED:
            restore_all(self.study)
        elif int(key) < len(tests):
            self.study.reshape(shaping.filtered, tests[int(key)], False)
