"""The open table's rows, and the filters on them."""

from html import escape

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QComboBox

from explorer.gui import theme
from explorer.gui.controls.choices import Choice
from explorer.gui.controls.layouts import column, row
from explorer.gui.controls.widgets import button, described, label
from explorer.gui.data.column_menu import ask_name, show_column_menu
from explorer.gui.data.table_view import RowsView
from explorer.gui.view import Driver, View
from explorer.messages import _, say_count, shortened
from explorer.session.editing.rows import add_filter, chosen_rows, restore_all, select_rows
from explorer.study.data import shaping
from explorer.study.data.filters import FOR_TEXT, SIGNS, worded
from explorer.study.data.profile import span
from explorer.study.data.selection import MAX_LEVELS
from explorer.tables.options import Kind
from explorer.tables.table import Column


class RowsPanel(View):
    waits = True

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.rows = RowsView()
        self.rows.setSelectionMode(RowsView.SelectionMode.ExtendedSelection)
        self.rows.rows_selected.connect(lambda: select_rows(self.session, self.rows.selected_spans))
        header = self.rows.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(lambda at: self._menu(header.logicalIndexAt(at)))
        caption = _(
            "Rows go by their line in the file. Grey ones are left out; select any to exclude."
        )
        parts = FilterBar(driver), self.rows, label(caption, "caption", wrap=True)
        self.setLayout(column(*parts, margin=4, gap=3))
        header.sectionDoubleClicked.connect(self._rename)
        QShortcut("F2", self.rows, self._rename, context=Qt.ShortcutContext.WidgetShortcut)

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


_EXCLUDED = "excluded"


class FilterBar(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self._shown: Column | None = None
        self._asked: str | None = None
        self.column = Choice(
            _("Column to filter by"), "", lambda name: self.study.look(filter_column=name)
        )
        self.comparison = Choice(_("Comparison"), "", lambda sign: None, SIGNS).snug()
        self.value = described(QComboBox(editable=True), _("Value"))
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.value.setSizeAdjustPolicy(self.column.sizeAdjustPolicy())
        self.value.setSizePolicy(self.column.sizePolicy())
        if field := self.value.lineEdit():
            field.returnPressed.connect(self._add)
        self.add = button(_("Filter"), self._add, _("Keep only the rows that pass this test"))
        self.active = label(wrap=True, rich=True)
        self.active.setAccessibleName(_("Filters in force"))
        self.active.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.active.linkActivated.connect(self._remove)
        fields = self.column, self.comparison, self.value, self.add
        self.setLayout(column(row(label(_("Keep rows with")), *fields, gap=4), self.active, gap=3))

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
        self.value.addItems(chosen.levels[: 10 * MAX_LEVELS])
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
        self.active.setText("&nbsp;&nbsp;&nbsp; ".join(links))
        self.active.setVisible(bool(links))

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
