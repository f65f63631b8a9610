"""Every judgement about the rows and columns that could change a number."""

from html import escape

from PySide6.QtGui import QAction

from explorer.gui.grids import Page, muted
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import STRETCH, button, column, row
from explorer.messages import _


class NotesPanel(View):
    def __init__(self, state: State, reading: QAction) -> None:
        super().__init__(state)
        self.page = Page(_("Notes"))
        options = button(reading.text(), reading.trigger)
        self.setLayout(column(self.page, row(STRETCH, options, margin=3), gap=0))

    def inputs(self) -> tuple[object, ...]:
        return (self.desk.notes,)

    def refresh(self) -> None:
        items = "".join(
            f'<li style="margin-bottom: 5px">{escape(str(n))}</li>' for n in self.desk.notes
        )
        nothing = muted(_("There is nothing to note about these rows and columns."))
        self.page.show_html(f'<ul style="margin-left: -22px">{items}</ul>' if items else nothing)
