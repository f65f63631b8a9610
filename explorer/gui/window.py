"""The main window. It lays out the parts, and builds them again when the look changes."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from explorer.gui import dialogs
from explorer.gui.appearance import apply_preferences
from explorer.gui.commands import Commands
from explorer.gui.keeping import Keeper
from explorer.gui.keys import KeyGuard
from explorer.gui.menus import menu_bar
from explorer.gui.opening import Opener
from explorer.gui.panels.banners import NoticeBanner
from explorer.gui.panels.welcome import Welcome
from explorer.gui.preferences import Preferences
from explorer.gui.state import State
from explorer.gui.toolbar import Toolbar
from explorer.gui.widgets import GAP, column, holding
from explorer.gui.workspace import Workspace
from explorer.messages import UserError, say

TITLE = "Descent Explorer"
_USUAL_SIZE = QSize(1400, 860)
_FRAME = QSize(8, 40)  # what a title bar and borders add


class MainWindow(QMainWindow):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._keeper = Keeper(state)
        self.opener = Opener(state, self._keeper)
        KeyGuard(self)
        self.setAcceptDrops(True)
        self._build()
        if not self.restoreGeometry(Preferences().layout("layout/window")):
            room = self.screen().availableSize() - _FRAME
            self.resize(room.boundedTo(_USUAL_SIZE))
            if self.size() != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        state.changed.connect(self._sync)
        QApplication.styleHints().colorSchemeChanged.connect(self.restyle)

    def restyle(self) -> None:
        # Not at once: the menu that asked for it is among the things replaced.
        QTimer.singleShot(0, self, self._rebuild)

    def _rebuild(self) -> None:
        self._remember_layout()
        self.removeToolBar(self._toolbar)
        self._toolbar.deleteLater()
        self.commands.deleteLater()
        self._build()

    def _build(self) -> None:
        apply_preferences()
        self.commands = Commands(self, self.state, self.opener)
        self.setMenuBar(menu_bar(self, self.commands, self.opener, self.restyle))
        self._toolbar = Toolbar(self.state, self.commands, self.opener)
        self.addToolBar(self._toolbar)
        self._workspace, welcome = (
            Workspace(self.state, self.commands),
            Welcome(self.opener),
        )
        self._pages = QStackedWidget()
        layout = column(NoticeBanner(self.state), self._pages, margin=GAP)
        layout.setStretch(1, 1)
        self.setCentralWidget(holding(layout))
        self._pages.addWidget(welcome)
        self._pages.addWidget(self._workspace)
        welcome.setFocus()
        self._sync()

    def _sync(self) -> None:
        desk = self.state.desk
        self.setWindowTitle(f"{desk.setup.table.source.name} – {TITLE}" if desk else TITLE)
        if desk and self._pages.currentWidget() is not self._workspace:
            self._workspace.finish_building()
            self._pages.setCurrentWidget(self._workspace)
            self._workspace.setFocus()

    def _remember_layout(self) -> None:
        Preferences().set("layout/window", self.saveGeometry())
        if self._pages.currentWidget() is self._workspace:
            self._workspace.remember_layout()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrow keys that no control wanted move along the timeline."""
        if event.key() == Qt.Key.Key_Left:
            self.commands.back.trigger()
        elif event.key() == Qt.Key.Key_Right:
            self.commands.forward.trigger()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.opener.open(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        try:
            self._keeper.keep_now()
        except UserError as error:
            loss = say("{cause} Closing now discards the runs.", cause=error.message)
            if not dialogs.confirm_loss(str(loss)):
                event.ignore()
                return
        self._remember_layout()
        self.state.shut_down()
