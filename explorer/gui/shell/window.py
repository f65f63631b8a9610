"""The main window, and the host through which the session reaches dialogs and the clipboard."""

import importlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from PySide6.QtCore import (
    QByteArray,
    QEvent,
    QLibraryInfo,
    QLocale,
    QObject,
    QSize,
    Qt,
    QTimer,
    QTranslator,
)
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QShortcut,
)
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QStackedWidget,
    QStatusBar,
    QWidget,
)

from explorer.exports.files.study_file import STUDY_SUFFIX
from explorer.gui import theme
from explorer.gui.controls import dialogs, ui
from explorer.gui.menus import Actions
from explorer.gui.preferences import Preferences
from explorer.gui.shell.banners import ChosenRowsBar, JobProgress, NoticeBanner
from explorer.gui.shell.bars import Toolbar, menu_bar
from explorer.gui.shell.welcome import Welcome
from explorer.gui.view import Driver
from explorer.messages.course import set_course
from explorer.messages.language import LANGUAGES, set_language, system_language
from explorer.session.commands import COMMANDS, back_out
from explorer.session.files.opening import offer_reload, open_file
from explorer.session.pages import homework
from explorer.session.session import Session
from explorer.study.charts.palette import Palette
from explorer.study.predict.trained import TrainedModel
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source

# On X11, Ctrl+E is also “end of line”. A field's own undo would fight the document's.
_GUARDED = "; ".join(COMMANDS[name].keys for name in ("export", "undo", "redo"))
_FIRST_PART_MS, _NEXT_PART_MS = 150, 5
TITLE = "Descent Explorer"
_USUAL_SIZE = QSize(1400, 860)
_FRAME = QSize(8, 40)  # what a title bar and borders add


class WindowHost:
    def __init__(self) -> None:
        self.session = Session(self, Preferences().view)
        self.driver = Driver(self.session)
        self.picture: Callable[[], bytes] = bytes  # the study's page puts its own here

    def wake(self) -> None:
        self.driver.wake()

    def ask_open(self, title: str, kind: str, patterns: str) -> Path | None:
        return dialogs.ask_open(title, kind, patterns)

    def ask_save(self, title: str, stem: str, kinds: Mapping[str, object]) -> Path | None:
        return dialogs.ask_save(title, stem, kinds)

    def ask_reading(
        self, source: Source, options: ReadOptions, apply: Callable[[ReadOptions], None]
    ) -> None:
        from explorer.gui.data.reading import ReadingDialog  # the launch need not wait for it
        from explorer.session.pages.reading import TrialReading

        trial = TrialReading(self.session, source, options)
        ReadingDialog(trial, self.driver.changed, apply).show()

    def ask_text(self, title: str, name: str, text: str, apply: Callable[[str], None]) -> None:
        dialogs.TextDialog(title, name, text, apply).show()

    def show_model(self, name: str, model: TrainedModel) -> None:
        from explorer.gui.model.predict import SavedModelDialog

        SavedModelDialog(self.session, name, model).show()

    def palette(self) -> Palette:
        return theme.current().plots

    def copy(self, text: str) -> None:
        QApplication.clipboard().setText(text)

    def pasted(self) -> str:
        return QApplication.clipboard().text()

    def remember(self, path: Path) -> None:
        Preferences().remember(path)


class KeyGuard(QObject):
    """Keeps text fields from taking the app's keys. A filter on the whole app would be slow."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._watch)

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        is_field = isinstance(new, QLineEdit | QPlainTextEdit | QAbstractSpinBox)
        if new and is_field and new.window() is self.parent():
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and QKeySequence(event.keyCombination()) in QKeySequence.listFromString(_GUARDED)
        )


class CentralStack(QStackedWidget):
    """The welcome page and the study's page, which is built in parts so as not to freeze."""

    def __init__(self, host: WindowHost) -> None:
        super().__init__()
        self.welcome = Welcome(host.session)
        self.addWidget(self.welcome)
        self._parts = self._build(host)
        QTimer.singleShot(_FIRST_PART_MS, self, self._build_a_part)

    def show_study(self) -> None:
        if self.currentWidget() is self.welcome:
            for _part in self._parts:
                pass
            self.setCurrentWidget(self._study)
            self._study.setFocus()

    def _build_a_part(self) -> None:
        if next(self._parts, None):
            QTimer.singleShot(_NEXT_PART_MS, self, self._build_a_part)

    def _build(self, host: WindowHost) -> Iterator[object]:
        yield importlib.import_module("pyqtgraph")
        from explorer.gui.shell.study_page import StudyPage

        self._study = StudyPage(host.driver)
        self.addWidget(self._study)
        host.picture = self._study.picture
        yield self._study
        yield from self._study.build()


class MainWindow(QMainWindow):
    def __init__(self, host: WindowHost) -> None:
        super().__init__()
        self.host, self.driver, self.session = host, host.driver, host.session
        self._closing_when_written = False
        self._windowed: QByteArray | None = None  # the geometry to remember, while presenting
        KeyGuard(self)
        QShortcut("Esc", self, lambda: back_out(self.session))
        self.setAcceptDrops(True)
        self._build()
        if not self.restoreGeometry(Preferences().layout("layout/window")):
            room = self.screen().availableSize() - _FRAME
            self.resize(room.boundedTo(_USUAL_SIZE))
            if self.size() != _USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.driver.changed.connect(self._sync)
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
        self.commands = self.driver.commands = Actions(self, self.session, self.driver.changed)
        self.addActions(self.commands.group(COMMANDS))  # their keys work with the menus hidden
        bar = menu_bar(self, self.driver, self.restyle)
        self._progress = JobProgress(self.driver)
        self.setMenuBar(bar)
        if bar.isNativeMenuBar():  # as on macOS, where it has no corner
            self.setStatusBar(QStatusBar())
            self.statusBar().addPermanentWidget(self._progress)
        else:
            bar.setCornerWidget(self._progress)
        self._toolbar = Toolbar(self.driver)
        self.addToolBar(self._toolbar)
        if presenting:
            bar.hide()
            self._toolbar.hide()
        self._pages = CentralStack(self.host)
        self.setCentralWidget(page := ui.holding(ui.column(self._pages, margin=ui.GAP)))
        ChosenRowsBar(self.driver, page)
        NoticeBanner(self.driver, page)
        page.show()  # Qt would leave the window blank for a frame
        self._pages.welcome.setFocus()
        self._sync()

    def _sync(self) -> None:
        study = self.session.study
        self.setWindowTitle(f"{study.name} – {TITLE}" if study else TITLE)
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
        study, path = self.session.study, Path(files[0])
        printed = study and homework.is_checking(study) and path.suffix != STUDY_SUFFIX
        (homework.take_file if printed else open_file)(self.session, path)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if unfinished := self.session.unfinished_writes():
            answer = dialogs.confirm_loss(str(unfinished), can_wait=bool(self.session.jobs.writing))
            self._closing_when_written = answer is dialogs.CloseChoice.WAIT
            self.session.touch()
            if answer is not dialogs.CloseChoice.DISCARD:
                return
        unkept = self.session.unkept_work()
        if unkept and dialogs.confirm_loss(str(unkept)) is not dialogs.CloseChoice.DISCARD:
            return
        Preferences().set("layout/window", self._windowed or self.saveGeometry())
        Preferences().keep_view(self.session.next_view)
        self.driver.shut_down()
        event.accept()


def apply_preferences(presenting: bool = False) -> None:
    app, preferences = QApplication.instance(), Preferences()
    if not isinstance(app, QApplication):
        raise RuntimeError("There is no application yet")
    code = preferences.text("language")
    code = code if code in LANGUAGES else system_language()
    set_language(code)
    set_course(preferences.text("course"))
    QLocale.setDefault(QLocale(code))
    translator = app.findChild(QTranslator) or QTranslator(app)  # for Qt's own dialogs
    app.removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if translator.load(f"qtbase_{code}", folder):
        app.installTranslator(translator)
    theme.apply(app, preferences.text("theme"), preferences.text("text") == "large", presenting)
