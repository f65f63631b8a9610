"""The main window. It lays out the parts, and builds them again when the look changes."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QLocale, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow

from explorer.gui.actions import Actions
from explorer.gui.appearance import apply_preferences
from explorer.gui.controls.widgets import GAP, column, holding
from explorer.gui.dialogs import modal
from explorer.gui.driver import Driver
from explorer.gui.keys import KeyGuard
from explorer.gui.menus import menu_bar
from explorer.gui.pages import Pages
from explorer.gui.panels.banners import NoticeBanner
from explorer.gui.panels.chosen_rows import ChosenRowsBar
from explorer.gui.panels.progress import JobProgress
from explorer.gui.preferences import Preferences
from explorer.gui.toolbar import Toolbar
from explorer.session.commands import COMMANDS, back_out
from explorer.session.files.opening import open_file
from explorer.session.files.swapping import offer_reload

TITLE = "Descent Explorer"
_USUAL_SIZE = QSize(1400, 860)
_FRAME = QSize(8, 40)  # what a title bar and borders add


class MainWindow(QMainWindow):
    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.driver, self.session = driver, driver.session
        self._closing_when_written = False
        self._windowed: QByteArray | None = None  # the geometry to remember, while presenting
        KeyGuard(self)
        self._escape = QShortcut("Esc", self, lambda: back_out(self.session))
        self.setAcceptDrops(True)
        self._build()
        if not self.restoreGeometry(Preferences().layout("layout/window")):
            room = self.screen().availableSize() - _FRAME
            self.resize(room.boundedTo(_USUAL_SIZE))
            if self.size() != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        driver.changed.connect(self._sync)
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    def restyle(self) -> None:
        # Not at once: the menu that asked for it is among the things replaced.
        QTimer.singleShot(0, self, self._rebuild)

    def _rebuild(self) -> None:
        self.removeToolBar(self._toolbar)
        self._toolbar.deleteLater()
        self.commands.deleteLater()
        self._build()

    def _build(self) -> None:
        presenting = self._windowed is not None
        apply_preferences(presenting)
        self.setLocale(QLocale())  # its widgets inherit this, and not the new default
        self.commands = Actions(self, self.driver)
        self.addActions(self.commands.group(COMMANDS))  # their keys work with the menus hidden
        bar = menu_bar(self, self.commands, self.session, self.restyle)
        self._progress = JobProgress(self.driver)
        bar.setCornerWidget(self._progress)
        self.setMenuBar(bar)
        self._toolbar = Toolbar(self.driver, self.commands)
        self.addToolBar(self._toolbar)
        if presenting:
            bar.hide()
            self._toolbar.hide()
        self._pages = Pages(self.driver, self.commands)
        self.setCentralWidget(page := holding(column(self._pages, margin=GAP)))
        ChosenRowsBar(self.driver, page)
        NoticeBanner(self.driver, page)
        page.show()  # Qt would leave the window blank for a frame
        self._pages.welcome.setFocus()
        self._sync()

    def _sync(self) -> None:
        study = self.session.study
        self.setWindowTitle(f"{study.document.table.source.name} – {TITLE}" if study else TITLE)
        if study:
            self._pages.show_study()
        if bool(study and study.view.presenting) != (self._windowed is not None):
            self._toggle_full_screen()
        if self._closing_when_written and not self.session.jobs.writing:
            self._closing_when_written = False
            if self.session.wrote_well:
                self.close()

    def _toggle_full_screen(self) -> None:
        self._windowed = self.saveGeometry() if self._windowed is None else None
        state, full = self.windowState(), Qt.WindowState.WindowFullScreen
        self.setWindowState(state & ~full if self._windowed is None else state | full)
        self.restyle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrow keys that no control wanted move along the timeline."""
        if event.key() == Qt.Key.Key_Left:
            self.commands["back"].trigger()
        elif event.key() == Qt.Key.Key_Right:
            self.commands["forward"].trigger()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            offer_reload(self.session)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        open_file(self.session, Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if unfinished := self.session.unfinished_writes():
            answer = modal.confirm_loss(str(unfinished), can_wait=bool(self.session.jobs.writing))
            self._closing_when_written = answer is modal.Answer.WAIT
            self.session.touch()
            if answer is not modal.Answer.DISCARD:
                return
        unkept = self.session.unkept_work()
        if unkept and modal.confirm_loss(str(unkept)) is not modal.Answer.DISCARD:
            return
        Preferences().set("layout/window", self._windowed or self.saveGeometry())
        Preferences().keep_view(self.session.next_view)
        self.driver.shut_down()
        event.accept()
