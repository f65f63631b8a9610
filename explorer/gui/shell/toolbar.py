"""The toolbar."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from explorer.gui import theme
from explorer.gui.controls.choices import Choice
from explorer.gui.controls.layouts import tray
from explorer.gui.controls.widgets import (
    action_button,
    with_role,
)
from explorer.gui.menus import drop_down
from explorer.gui.shell.menus import samples_menu
from explorer.gui.view import Driver
from explorer.messages import _
from explorer.session.commands import WORKSPACES
from explorer.study.pace import SPEEDS

_Style = Qt.ToolButtonStyle


class Toolbar(QToolBar):
    def __init__(self, driver: Driver) -> None:
        super().__init__(_("Toolbar"))
        self._session, actions = driver.session, driver.commands
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._add(actions["open"])
        samples = self._add(QAction(theme.icon("flask-outline"), _("Samples"), self))
        drop_down(samples, samples_menu(self, driver.session))
        self._add(actions["undo"], _Style.ToolButtonIconOnly)
        self._add(actions["redo"], _Style.ToolButtonIconOnly)
        self._add_space()
        tabs = [action_button(tab, _Style.ToolButtonTextOnly) for tab in actions.group(WORKSPACES)]
        self.addWidget(tray(*(with_role(tab, "segment") for tab in tabs)))
        self._add_space()
        train = with_role(self._add(actions["train"]), "primary")
        widest = max(map(self.fontMetrics().horizontalAdvance, (_("Pause"), _("Resume"))))
        train.setMinimumWidth(widest + 58)
        self._add(actions["step"])
        self._add(actions["step_update"], _Style.ToolButtonIconOnly)
        self._add(actions["stop"], _Style.ToolButtonIconOnly)
        tip = _("How fast a run plays. The result is the same at any speed.")
        titles = {name: title for name, (title, _seconds) in SPEEDS.items()}
        self.speed = Choice(_("Speed"), tip, self._set_speed, titles).snug()
        for index in range(self.speed.count()):
            self.speed.setItemIcon(index, theme.icon("speedometer", "muted"))
        self.speed.choose("normal")
        self.addWidget(self.speed)
        self.addSeparator()
        self._add(actions["export"])
        driver.changed.connect(self._sync)
        self._sync()

    def _add(self, action: QAction, style: _Style = _Style.ToolButtonTextBesideIcon) -> QToolButton:
        self.addWidget(made := action_button(action, style))
        return made

    def _add_space(self) -> None:
        self.addWidget(space := QWidget())
        space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def _sync(self) -> None:
        study = self._session.study
        self.speed.setEnabled(study is not None)
        if study:
            self.speed.choose(study.view.speed)

    def _set_speed(self, speed: str) -> None:
        if self._session.study:
            self._session.study.look(speed=speed)
