"""The settings that wait behind “More”: each one declared so."""

from PySide6.QtCore import Qt, QTimer, Signal

from explorer.gui import theme
from explorer.gui.controls.widgets import column, form, holding, link, with_role
from explorer.gui.driver import Driver
from explorer.gui.side.settings_view import SettingsView
from explorer.messages import _
from explorer.session.setting_values import DECLARED


class MorePanel(SettingsView):
    opened = Signal()

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        tip = _("Hold-out, polynomial degree, stochastic descent, momentum and the start")
        self.fold = with_role(link(_("More"), self._toggle, tip), "fold")
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        waiting = [setting for setting in DECLARED.values() if setting.more]
        self._form = form(*((str(each.title), self.field(each.name)) for each in waiting))
        self._content = holding(self._form)
        self.setLayout(column(self.fold, self._content, gap=4))
        self._content.hide()
        self._open: bool | None = None

    def inputs(self) -> tuple[object, ...]:
        return (True, *super().inputs()) if self.study.view.more else ()

    def refresh(self) -> None:
        more = self.study.view.more
        if more:
            super().refresh()
            for field in self.fields.values():  # one that does not apply takes no room
                self._form.setRowVisible(field, field.isEnabled())
        if more != self._open:
            self._open = more
            self._content.setVisible(more)
            self.fold.setIcon(theme.icon("chevron-down" if more else "chevron-right"))
            if more:
                QTimer.singleShot(50, self, self.opened.emit)  # once the layout has made room

    def _toggle(self) -> None:
        self.study.look(more=not self.study.view.more)
