"""A side window that leaves the main one usable, and is freed when it closes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QMainWindow

Buttons = QDialogButtonBox.StandardButton


class SideDialog(QDialog):
    def __init__(self, title: str, buttons: Buttons = Buttons.Close) -> None:
        windows = (w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
        super().__init__(next((window for window in windows if window.isVisible()), None))
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(buttons)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def size_in_lines(self, width: int, height: int) -> None:
        line, room = self.fontMetrics().height(), self.screen().availableSize()
        self.resize(min(width * line, room.width() - 40), min(height * line, room.height() - 60))
