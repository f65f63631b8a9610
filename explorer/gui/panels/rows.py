"""The open table's rows, and the filters on them."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QShortcut

from explorer.gui.controls.rows import RowsView
from explorer.gui.controls.widgets import column, label
from explorer.gui.driver import Driver
from explorer.gui.panels.column_menu import show_column_menu
from explorer.gui.panels.filters import FilterBar
from explorer.gui.panels.renaming import ask_name
from explorer.gui.view import View
from explorer.messages import _
from explorer.session.reshaping import chosen_rows, select_rows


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
