"""The session's commands, as Qt actions."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, SignalInstance
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from explorer.gui import theme
from explorer.gui.controls.widgets import tooltip, with_keys
from explorer.session.commands import COMMANDS, Command, train_title
from explorer.session.session import Session


class Actions(QObject):
    def __init__(self, parent: QObject, session: Session, changed: SignalInstance) -> None:
        super().__init__(parent)
        self._session = session
        self._actions = {name: self._action(command) for name, command in COMMANDS.items()}
        self["train"].setText("")
        self["train"].setIconVisibleInMenu(False)
        changed.connect(self.sync)
        self.sync()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def group(self, names: Iterable[str]) -> list[QAction]:
        return [self[name] for name in names]

    def fill(self, menu: QMenu, *groups: Iterable[str]) -> None:
        """Add groups of commands to a menu, with a line between them."""
        for place, names in enumerate(groups):
            if place:
                menu.addSeparator()
            menu.addActions(self.group(names))

    def sync(self) -> None:
        study = self._session.study
        if study and study.throttled:
            return
        for name, action in self._actions.items():
            action.setEnabled(COMMANDS[name].enabled(self._session))
            if ticked := COMMANDS[name].ticked:
                action.setChecked(bool(study and ticked(study)))
        if (text := str(train_title(study))) != self["train"].text():
            playing = study and study.playback.playing
            self["train"].setText(text)
            self["train"].setIcon(theme.icon("pause" if playing else "play", "on_accent"))

    def _action(self, command: Command) -> QAction:
        action = QAction(str(command.title), self)
        action.setShortcuts(QKeySequence.listFromString(command.keys))
        action.setMenuRole(QAction.MenuRole.NoRole)  # or macOS takes “Opções…” for Preferences
        action.setCheckable(command.ticked is not None)
        if command.icon:
            action.setIcon(theme.icon(command.icon))
        tip = str(command.tip or command.title).removesuffix("…")
        action.setToolTip(tooltip(with_keys(tip, command.keys)))
        action.triggered.connect(lambda: self._perform(command))
        return action

    def _perform(self, command: Command) -> None:
        command.perform(self._session)
        self._session.touch()  # Qt has flipped the tick of a checkable action by itself
