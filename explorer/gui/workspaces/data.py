"""What is in my table? A card for each column, the rows, how they were read, and a plot."""

from explorer.gui.actions import Actions
from explorer.gui.controls.containers import ACROSS, DOWN, Splitter
from explorer.gui.controls.widgets import row
from explorer.gui.driver import Driver
from explorer.gui.panels.card import PanelCard
from explorer.gui.panels.column_cards import ColumnCards
from explorer.gui.panels.notes import NotesPanel
from explorer.gui.panels.rows import RowsPanel
from explorer.gui.workspaces.workspace import Workspace
from explorer.messages import say


class DataWorkspace(Workspace):
    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__(driver, actions)
        columns = PanelCard(driver, "columns", say("Columns"), ColumnCards(driver))
        rows = PanelCard(driver, "rows", say("Rows"), RowsPanel(driver))
        notes = PanelCard(driver, "notes", say("Notes"), NotesPanel(driver, actions))
        left = Splitter("data left", DOWN, {columns: 42, rows: 58})
        right = Splitter("data right", DOWN, {self.plot("against"): 55, notes: 45})
        self.setLayout(row(Splitter("data columns", ACROSS, {left: 60, right: 40})))
