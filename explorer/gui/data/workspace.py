"""The layout of the Data workspace: the columns, the rows, a plot, and how they were read."""

from PySide6.QtWidgets import QWidget

from explorer.gui.controls.layouts import ACROSS, DOWN, Splitter
from explorer.gui.data.columns import ColumnCards
from explorer.gui.data.reading.page import FilePanel, NotesPanel
from explorer.gui.data.rows import RowsPanel
from explorer.gui.view import Driver
from explorer.gui.workspace import Page, PagedWorkspace, Workspace
from explorer.messages import _, say
from explorer.session.core.view_state import FILE, OVERVIEW


def _overview(workspace: Workspace) -> QWidget:
    columns = workspace.panel("columns", say("Columns"), ColumnCards)
    rows = workspace.panel("rows", say("Rows"), RowsPanel)
    notes = workspace.panel("notes", say("Notes"), NotesPanel)
    left = Splitter("data left", DOWN, {columns: 44, rows: 56})
    right = Splitter("data right", DOWN, {workspace.plot("against"): 55, notes: 45})
    return Splitter("data columns", ACROSS, {left: 60, right: 40})


PAGES = {
    OVERVIEW: Page(say("Overview"), _overview),
    FILE: Page(say("How it was read"), lambda workspace: FilePanel(workspace.driver)),
}


class DataWorkspace(PagedWorkspace):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, _("Pages of the data"), PAGES, "data_page")
