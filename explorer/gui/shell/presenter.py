"""The bar of presentation mode, which stands in for the menus, the toolbar and the side panel."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QWidget

from explorer.gui.controls.layouts import STRETCH, column, holding, row
from explorer.gui.controls.widgets import (
    action_button,
    check_box,
    label,
    link,
    narrowable,
    with_role,
)
from explorer.gui.menus import filled_button
from explorer.gui.shell.menus import samples_menu
from explorer.gui.shell.side_settings import SettingsView
from explorer.gui.view import Driver
from explorer.messages import _
from explorer.model.scaling import RAW
from explorer.session.editing import settings

_DIGITS = {"alpha": 18, "epochs": 16, "degree": 6, "penalty": 17, "lam": 15}  # each field's width
_OF_LESSONS = {"optimizer": 17, "method": 17, "loss": 22}


class PresenterBar(SettingsView):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver)
        self.shown_when = lambda study: study.view.presenting
        self.hide()
        self.title, actions = narrowable(label(role="title")), driver.commands
        beside = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        train, step = (action_button(actions[name], beside) for name in ("train", "step"))
        with_role(train, "primary")
        train.setMinimumWidth(self.fontMetrics().horizontalAdvance(_("Resume")) + 70)
        leave = link(_("Leave (Esc)"), actions["present"].trigger, actions["present"].text())
        self.menus = filled_button("menu", _("Menus"), self._fill)
        self._scaling = "minmax"  # the last that was in use
        tip = _("Bring the features to a like scale, so that one α suits them all.")
        self.normalize = check_box(
            _("Normalize"), tip, lambda on: self.study.set("scaling", self._scaling if on else RAW)
        )
        titles = {"alpha": "α", "epochs": _("Epochs"), "degree": _("Degree"), "lam": "λ"}
        self._parts: dict[str, QWidget] = {}
        for name, digits in (_DIGITS | _OF_LESSONS).items():
            field = self.field(name)
            field.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * digits))
            self._parts[name] = holding(row(label(titles.get(name, "")), field, gap=4))
            self._parts[name].setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        alpha, epochs, *rest = self._parts.values()
        top = row(self.menus, self.title, train, step, leave, grow=self.title)
        fields = row(alpha, epochs, self.normalize, *rest, STRETCH, margin=(6, 0, 0, 0), gap=14)
        narrowable(self).setLayout(column(top, fields, gap=2))

    def inputs(self) -> tuple[object, ...]:
        return self.study.name, self.study.view.lesson, *super().inputs()

    def refresh(self) -> None:
        super().refresh()
        attempt, scaling = self.study.view.lesson, self.study.document.settings.scaling
        self.title.setText(str(attempt.lesson.title if attempt else self.study.name))
        self._scaling = self._scaling if scaling == RAW else scaling
        self.normalize.setChecked(scaling != RAW)
        wanted = *_DIGITS, *(attempt.lesson.controls if attempt else ())
        for name, part in self._parts.items():
            part.setVisible(name in wanted and settings.setting_value(self.study, name).applies)

    def _fill(self, menu: QMenu) -> None:
        if isinstance(window := self.window(), QMainWindow):
            menu.addActions(window.menuBar().actions())
        menu.addMenu(samples_menu(menu, self.session))
