"""The only modal dialogs: choosing a file, and confirming a loss."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from explorer.gui.preferences import Preferences
from explorer.messages import _

TABLES = "*.csv *.tsv *.txt *.data *.dat *.xlsx *.xls *.ods"


def ask_open(title: str, kind: str, patterns: str) -> Path | None:
    anything = _("All files")
    filters = f"{kind} ({patterns});;{anything} (*)"
    folder = str(Preferences().folder)
    name, _filter = QFileDialog.getOpenFileName(QApplication.activeWindow(), title, folder, filters)
    return Path(name) if name else None


def ask_save(title: str, stem: str, kinds: Mapping[str, object]) -> Path | None:
    """`kinds` has a title for each suffix, the default first."""
    preferences = Preferences()
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = QFileDialog(QApplication.activeWindow(), title, str(preferences.folder))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters([*suffixes])
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(suffixes[name]))
    dialog.selectFile(stem + next(iter(kinds)))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        preferences.set("folder", str(path.parent))
    return path


def confirm_loss(text: str) -> bool:
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Warning, "Descent Explorer", text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setStandardButtons(buttons.Discard | buttons.Cancel)
    box.setDefaultButton(buttons.Cancel)
    return box.exec() == buttons.Discard
