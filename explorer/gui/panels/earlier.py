"""The old coefficients beside the new, after a file was reloaded or swapped."""

from explorer.gui.controls.grids import GridView
from explorer.gui.controls.widgets import column, label, link, row
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import _, say, shortened
from explorer.session.core import edits
from explorer.study.explain.coefficients import TextTable
from explorer.study.explain.earlier import side_by_side


class EarlierPanel(View):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.table = GridView(_("Old and new coefficients"))
        self.caption = label(role="caption", wrap=True)
        tip = _("Stop comparing with the old file")
        self.close_link = link(_("close"), lambda: self.study.edit(edits.forget_earlier), tip)
        footer = row(self.caption, self.close_link)
        footer.setContentsMargins(6, 0, 6, 2)
        footer.setStretch(0, 1)
        self.setLayout(column(self.table, footer, gap=2))

    def inputs(self) -> tuple[object, ...]:
        return self.study.document.earlier, self.study.preparation.preview

    def refresh(self) -> None:
        earlier, run = self.study.document.earlier, self.study.preparation.preview
        if not (earlier and run):
            self.table.show_grid(TextTable(("",), ()))
            self.caption.clear()
            return
        self.table.show_grid(side_by_side(earlier, run))
        caption = say(
            "Exact answers in real units. Old: {old}, {old_rows} rows. "
            "New: {new}, {new_rows} rows.",
            old=shortened(earlier.file, 32),
            old_rows=earlier.rows,
            new=shortened(run.dataset.table.source.name, 32),
            new_rows=run.dataset.train.count,
        )
        self.caption.setText(str(caption))
