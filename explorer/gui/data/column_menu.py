"""A column's ⋯ menu, wherever the column is shown."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QLineEdit, QMenu, QWidget

from explorer.gui.controls.grids import Index
from explorer.gui.controls.layouts import column
from explorer.gui.controls.widgets import described, label, literal, tooltip, with_role
from explorer.messages import _, say, shortened
from explorer.session.editing.columns import MenuEntry, column_menu, rename_column
from explorer.session.session import Session
from explorer.study.data.changes import MAX_NAME_LETTERS

_MENU_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Menu


def fill_column_menu(menu: QMenu, session: Session, name: str, near: QWidget) -> None:
    if session.study:
        heading = menu.addAction(literal(shortened(name, 40)))
        heading.setEnabled(False)
        menu.addSeparator()
        *groups, last = column_menu(session.study, name)
        at = near.mapFromGlobal(QCursor.pos()) if near.underMouse() else None
        rename = MenuEntry(say("Rename…"), partial(ask_name, session, name, near, at))
        _fill(menu, [*groups, [*last, rename]])


def show_column_menu(session: Session, name: str, parent: QWidget, at: QPoint) -> None:
    """Pop up a column's menu, at a place on the screen."""
    menu = QMenu(parent, toolTipsVisible=True)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill_column_menu(menu, session, name, parent)
    menu.popup(at)


class ItemMenus(QObject):
    """Asks for an item's menu on a click of its ⋯, a right click, the Menu key or Enter."""

    def __init__(
        self,
        view: QAbstractItemView,
        show: Callable[[Index, QPoint], None],
        on_dots: Callable[[Index, QPoint], bool],
    ) -> None:
        super().__init__(view)
        self._view, self._show, self._on_dots = view, show, on_dots
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(lambda at: self._open(view.indexAt(at), at))
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in _MENU_KEYS:
                index = self._view.currentIndex()
                self._open(index, self._view.visualRect(index).center())
                return True
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonRelease:
            at = event.position().toPoint()
            index = self._view.indexAt(at)
            if event.button() == Qt.MouseButton.LeftButton and self._on_dots(index, at):
                self._open(index, at)
        return False

    def _open(self, index: Index, at: QPoint) -> None:
        if index.isValid():
            self._show(index, self._view.viewport().mapToGlobal(at))


def _fill(menu: QMenu, groups: Sequence[Sequence[MenuEntry]]) -> None:
    for group in groups:
        menu.addSeparator()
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


def ask_name(session: Session, name: str, near: QWidget, at: QPoint | None = None) -> None:
    popup = with_role(QFrame(near, Qt.WindowType.Popup), "card")
    popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    field = described(QLineEdit(name, maxLength=MAX_NAME_LETTERS), _("New name"))
    field.setMinimumWidth(field.fontMetrics().horizontalAdvance("0") * 30)
    field.selectAll()
    field.returnPressed.connect(lambda: rename_column(session, name, field.text()))
    field.returnPressed.connect(popup.close)
    title = label(say("Rename “{name}”", name=shortened(name, 28)), "title")
    hint = label(_("Enter renames it. The file stays as it is."), "caption")
    popup.setLayout(column(title, field, hint, margin=8, gap=4))
    popup.move(near.mapToGlobal(at or near.rect().topLeft()))
    popup.show()
    field.setFocus()
