"""The toolbar: open, train, export, and the progress of long work."""

import time

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QToolBar, QToolButton

from explorer.gui import theme
from explorer.gui.choices import Choice
from explorer.gui.commands import Commands
from explorer.gui.menus import samples_menu
from explorer.gui.opening import Opener
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import STRETCH, holding, icon_button, label, row, with_role
from explorer.messages import _
from explorer.study.pace import SPEEDS

_QUIET_SECONDS = 0.3  # quicker work would only flash the bar


class JobProgress(View):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._name, self._bar = label(role="muted"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName(_("Progress"))
        self._bar.setMaximumWidth(160)
        cancel = icon_button("close-circle-outline", _("Cancel (Esc)"), self._cancel)
        cancel.setShortcut("Esc")
        self._content = holding(row(self._name, self._bar, cancel))
        self.setLayout(row(STRETCH, self._content, STRETCH))

    def inputs(self) -> tuple[object, ...]:
        job = self.state.jobs.watched
        late = job and time.monotonic() - job.started > _QUIET_SECONDS
        return (job.label, round(100 * job.share)) if job and late else ()

    def refresh(self) -> None:
        job = self.state.jobs.watched
        self._content.setVisible(bool(self.inputs()))
        if job:
            self._name.setText(f"{job.label}…")
            self._bar.setValue(round(100 * job.share))

    def _cancel(self) -> None:
        if job := self.state.jobs.watched:
            job.cancel()


class Toolbar(QToolBar):
    def __init__(self, state: State, commands: Commands, opener: Opener) -> None:
        super().__init__(_("Toolbar"))
        self._state, self._commands = state, commands
        self.setMovable(False)
        self.setIconSize(QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._add(commands.open)
        samples = QAction(theme.icon("flask-outline"), _("Samples"), self)
        chooser = self._add(samples)
        chooser.setMenu(samples_menu(self, opener))
        chooser.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._add(commands.table)
        self.addSeparator()
        train = with_role(self._add(commands.train), "primary")
        widest = max(map(self.fontMetrics().horizontalAdvance, (_("Pause"), _("Resume"))))
        train.setMinimumWidth(widest + 58)
        self._add(commands.step)
        self._add(commands.step_update)
        self._update = self.actions()[-1]
        self._add(commands.stop)
        tip = _("How fast a run plays. The result is the same at any speed.")
        titles = {name: title for name, (title, _seconds) in SPEEDS.items()}
        self._speed = Choice(_("Speed"), tip, self._set_speed, titles).snug()
        self._speed.choose("normal")
        self.addWidget(holding(row(label(_("Speed"), "muted"), self._speed, margin=2)))
        progress = holding(row(JobProgress(state)))
        progress.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(progress)
        self._add(commands.export)
        state.changed.connect(self._sync)
        self._sync()

    def _add(self, action: QAction) -> QToolButton:
        made = QToolButton()
        made.setDefaultAction(action)
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addWidget(made)
        return made

    def _sync(self) -> None:
        desk = self._state.desk
        self._update.setVisible(self._commands.step_update.isEnabled())
        self._speed.setEnabled(desk is not None)
        if desk:
            self._speed.choose(desk.runs.speed)

    def _set_speed(self, speed: str) -> None:
        if self._state.desk:
            self._state.desk.runs.set_speed(speed)
