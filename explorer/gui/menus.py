"""The session's commands as Qt actions, and its menu entries as Qt menus."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QObject, QPoint, Qt, QTimer, SignalInstance
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget, QWidgetAction

from explorer.gui import theme
from explorer.gui.controls import ui
from explorer.gui.controls.fields import LONG_LIST, Choice
from explorer.session.commands import COMMANDS, Command, train_title
from explorer.session.editing.columns import MenuEntry
from explorer.session.session import Session

Entries = Sequence[Sequence[MenuEntry]]  # in groups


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
        action.setToolTip(ui.tooltip(ui.with_keys(tip, command.keys)))
        action.triggered.connect(lambda: self._perform(command))
        return action

    def _perform(self, command: Command) -> None:
        command.perform(self._session)
        self._session.touch()  # Qt has flipped the tick of a checkable action by itself


def pop_up(entries: Entries, parent: QWidget, at: QPoint) -> None:
    menu = QMenu(parent, toolTipsVisible=True)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _fill(menu, entries)
    menu.popup(at)


def menu_button(name: str, entries: Callable[[], Entries]) -> QToolButton:
    """Make the ⋯ that opens these entries."""
    return filled_button("dots-horizontal", name, lambda menu: _fill(menu, entries()))


def filled_button(icon: str, name: str, fill: Callable[[QMenu], None]) -> QToolButton:
    """Make a button whose menu is filled each time that it opens."""
    made = ui.icon_button(icon, name, lambda: None)
    menu = QMenu(made, toolTipsVisible=True)
    menu.aboutToShow.connect(lambda: _empty(menu))
    menu.aboutToShow.connect(lambda: fill(menu))
    # Its entries hold their study, which may take gigabytes. The one chosen has yet to act.
    menu.aboutToHide.connect(lambda: QTimer.singleShot(0, menu, lambda: _empty(menu)))
    drop_down(made, menu)
    return made


def drop_down(opener: QToolButton, menu: QMenu) -> None:
    opener.setMenu(menu)
    opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    # The pointer leaves while the menu has it, so the button would go on looking hovered.
    menu.aboutToHide.connect(lambda: opener.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))


def _empty(menu: QMenu) -> None:
    if not menu.isVisible():
        for inner in menu.findChildren(QMenu):
            inner.deleteLater()
        menu.clear()


def _fill(menu: QMenu, groups: Entries) -> None:
    for group in groups:
        menu.addSeparator()
        if len(group) > LONG_LIST:
            menu.addAction(_search(menu, group))
            continue
        for entry in group:
            if entry.entries:
                _fill(menu.addMenu(ui.literal(entry.title)), entry.entries)
                continue
            action = menu.addAction(ui.literal(entry.title))
            action.setCheckable(entry.ticked is not None)
            action.setChecked(bool(entry.ticked))
            action.setEnabled(entry.act is not None)
            if entry.tip:
                action.setToolTip(ui.tooltip(entry.tip))
            action.triggered.connect(lambda _ticked=False, act=entry.act: act())


def _search(menu: QMenu, entries: Sequence[MenuEntry]) -> QWidgetAction:
    def pick(at: int) -> None:
        while popup := QApplication.activePopupWidget():
            popup.close()
        if act := entries[at].act:
            act()

    titles = {at: f"{entry.title}{' ✓' * bool(entry.ticked)}" for at, entry in enumerate(entries)}
    choice, action = Choice(menu.title(), "", pick, titles).searchable(), QWidgetAction(menu)
    choice.setMinimumWidth(ui.digits(choice, 30))
    choice.setCurrentIndex(-1)
    menu.aboutToShow.connect(choice.setFocus)
    action.setDefaultWidget(choice)
    return action
