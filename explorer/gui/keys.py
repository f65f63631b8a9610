"""Keeps some of our shortcuts from the text fields that would claim them."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QWidget

from explorer.session.commands import COMMANDS

# On X11, Ctrl+E is also “end of line”. A field's own undo would fight the document's.
_GUARDED = [COMMANDS[name].keys for name in ("export", "undo", "redo")]


class KeyGuard(QObject):
    """It watches only the field with the focus: a filter on the whole app would slow each frame."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._watch)

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if (
            isinstance(new, QLineEdit | QPlainTextEdit | QAbstractSpinBox)
            and new.window() is self.parent()
        ):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and QKeySequence(event.keyCombination()) in map(QKeySequence, _GUARDED)
        )
