"""How the file was read, and every judgement that could change a number."""

from html import escape

from explorer.gui.actions import Actions
from explorer.gui.controls.grids import Page, muted
from explorer.gui.controls.widgets import STRETCH, button, column, row
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import _
from explorer.study.data.profile import describe_layout


class NotesPanel(View):
    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__(driver)
        self.page = Page(_("Notes"))
        reading = actions["reading"]
        options = button(reading.text(), reading.trigger)
        self.setLayout(column(self.page, row(STRETCH, options, margin=3), gap=0))

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.table, self.study.notes

    def refresh(self) -> None:
        items = "".join(
            f'<li style="margin-bottom: 5px">{escape(str(n))}</li>' for n in self.study.notes
        )
        layout = f"<p>{muted(describe_layout(self.study.document.table))}</p>"
        nothing = escape(_("There is nothing to note about these rows and columns."))
        notes = f'<ul style="margin-left: -22px">{items}</ul>' if items else nothing
        self.page.show_html(layout + notes)
