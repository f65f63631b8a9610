"""What can be done with the selected rows. It floats over the page, and so moves nothing."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from explorer.gui.controls.widgets import button, icon_button, label, row, with_role
from explorer.gui.driver import Driver
from explorer.gui.view import View
from explorer.messages import _
from explorer.session.reshaping import (
    chosen_lines,
    chosen_rows,
    chosen_title,
    deselect,
    set_excluded,
)

_RISE = 4  # pixels


class ChosenRowsBar(View):
    def __init__(self, driver: Driver, page: QWidget) -> None:
        super().__init__(driver)
        self.title = label()
        tip = _("Leave these rows out of the fit (Ctrl+D)")
        self.exclude = button(_("Exclude"), lambda: set_excluded(self.study, True), tip, "primary")
        tip = _("Bring these rows back into the fit (Ctrl+Shift+D)")
        self.restore = button(_("Restore"), lambda: set_excluded(self.study, False), tip)
        close = icon_button("close", _("Select none"), lambda: deselect(self.study))
        for each in (self.exclude, self.restore, close):  # they vanish when clicked
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row(self.title, self.exclude, self.restore, close)
        layout.setContentsMargins(12, 5, 6, 5)
        with_role(self, "neutral").setLayout(layout)
        self._page = page
        self.setParent(page)
        page.installEventFilter(self)
        self.hide()

    def sync(self) -> None:
        self.setVisible(bool(self.session.study and chosen_rows(self.study)))
        super().sync()

    def inputs(self) -> tuple[object, ...]:
        return chosen_rows(self.study), self.study.document.selection, self._page.size()

    def refresh(self) -> None:
        self.title.setText(str(chosen_title(self.study)))
        self.exclude.setVisible(len(chosen_lines(self.study, excluded=False)) > 0)
        self.restore.setVisible(len(chosen_lines(self.study, excluded=True)) > 0)
        self.adjustSize()
        room = self._page.rect()
        self.move(room.center().x() - self.width() // 2, room.bottom() - self.height() - _RISE)
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.session.touch()
        return False
