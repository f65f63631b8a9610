"""The layout of the Data workspace: the columns, the rows, a plot, and how they were read."""

from PySide6.QtWidgets import QWidget

from explorer.gui.controls import ui
from explorer.gui.data.columns import ColumnCards
from explorer.gui.data.reading import FilePanel, NotesPanel
from explorer.gui.data.rows import RowsPanel
from explorer.gui.view import Driver
from explorer.gui.workspace import Page, PagedWorkspace, Workspace
from explorer.messages import _, say
from explorer.session.core.view_state import FILE, OVERVIEW


def _overview(workspace: Workspace) -> QWidget:
    columns = workspace.panel("columns", say("Columns"), ColumnCards)
    rows = workspace.panel("rows", say("Rows"), RowsPanel)
    notes = workspace.panel("notes", say("Notes"), NotesPanel)
    left = ui.Splitter("data left", ui.DOWN, {columns: 44, rows: 56})
    right = ui.Splitter("data right", ui.DOWN, {workspace.plot("against"): 55, notes: 45})
    return ui.Splitter("data columns", ui.ACROSS, {left: 60, right: 40})


PAGES = {
    OVERVIEW: Page(say("Overview"), _overview),
    FILE: Page(say("How it was read"), lambda workspace: FilePanel(workspace.driver)),
}


class DataWorkspace(PagedWorkspace):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver, _("Pages of the data"), PAGES, "data_page")
