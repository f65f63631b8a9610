"""The only modal dialogs: choosing a file, and confirming a loss."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QMessageBox,
)

from explorer.gui.controls import ui
from explorer.gui.preferences import Preferences
from explorer.messages import _


class CloseChoice(Enum):
    CANCEL = auto()
    DISCARD = auto()
    WAIT = auto()


def ask_open(title: str, kind: str, patterns: str, folder: Path | None = None) -> Path | None:
    anything = _("All files")
    dialog = _file_dialog(title, [f"{kind} ({patterns})", f"{anything} (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    if folder:
        dialog.setDirectory(str(folder))
    return _chosen(dialog, remember=folder is None)


def ask_save(title: str, stem: str, kinds: Mapping[str, object]) -> Path | None:
    """Ask where to save a file. `kinds` has a title for each suffix, the default first."""
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = _file_dialog(title, [*suffixes])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(suffixes[name]))
    dialog.selectFile(stem + next(iter(kinds)))
    return _chosen(dialog)


def _file_dialog(title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(QApplication.activeWindow(), title, str(Preferences().folder))
    dialog.setNameFilters(filters)
    # Qt's own catalogue lacks these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of type:"))
    return dialog


def _chosen(dialog: QFileDialog, remember: bool = True) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path and remember:
        Preferences().set("folder", str(path.parent))
    return path


def confirm_loss(text: str, can_wait: bool = False) -> CloseChoice:
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Warning, "Descent Explorer", text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setStandardButtons(buttons.Discard | buttons.Cancel)
    box.setDefaultButton(buttons.Cancel)
    wait = None
    if can_wait:
        wait = box.addButton(_("Close when it is written"), QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(wait)
    if box.exec() == buttons.Discard:
        return CloseChoice.DISCARD
    return CloseChoice.WAIT if wait and box.clickedButton() is wait else CloseChoice.CANCEL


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


class TextDialog(SideDialog):
    def __init__(self, title: str, name: str, text: str, apply: Callable[[str], None]) -> None:
        super().__init__(title, Buttons.Ok | Buttons.Cancel)
        self.edit = ui.described(QLineEdit(text), name)
        self.edit.selectAll()
        self.accepted.connect(lambda: apply(self.edit.text()))
        self.setLayout(ui.column(ui.label(name), self.edit, self.buttons, margin=12))
