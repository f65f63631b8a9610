"""Menus made from entries: at a place on the screen, or under a button."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget, QWidgetAction

from explorer.gui.controls.choices import LONG_LIST, Choice
from explorer.gui.controls.widgets import icon_button, literal, tooltip
from explorer.session.editing.columns import MenuEntry

Entries = Sequence[Sequence[MenuEntry]]  # in groups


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
    made = icon_button(icon, name, lambda: None)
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
                _fill(menu.addMenu(literal(entry.title)), entry.entries)
                continue
            action = menu.addAction(literal(entry.title))
            action.setCheckable(entry.ticked is not None)
            action.setChecked(bool(entry.ticked))
            action.setEnabled(entry.act is not None)
            if entry.tip:
                action.setToolTip(tooltip(entry.tip))
            action.triggered.connect(lambda _ticked=False, act=entry.act: act())


def _search(menu: QMenu, entries: Sequence[MenuEntry]) -> QWidgetAction:
    def pick(at: int) -> None:
        while popup := QApplication.activePopupWidget():
            popup.close()
        if act := entries[at].act:
            act()

    titles = {at: f"{entry.title}{' ✓' * bool(entry.ticked)}" for at, entry in enumerate(entries)}
    choice, action = Choice(menu.title(), "", pick, titles).searchable(), QWidgetAction(menu)
    choice.setMinimumWidth(choice.fontMetrics().horizontalAdvance("0") * 30)
    choice.setCurrentIndex(-1)
    menu.aboutToShow.connect(choice.setFocus)
    action.setDefaultWidget(choice)
    return action
