"""Starts and ends the application."""

import gc
import operator
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from explorer.gui import theme
from explorer.gui.shell.window import TITLE, MainWindow, WindowHost
from explorer.messages import _
from explorer.session.files.opening import open_file

_SWITCH_SECONDS = 0.001  # how long a busy worker may keep the window waiting, each time
_COLLECT_MS = 1000
_DISPLAYS = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"


def launch(path: Path | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAYS)):
        advice = _("There is no display for the window. See --help for the commands.")
        print(advice, file=sys.stderr)
        return 2
    app = create_application()
    window = open_window()
    signal.signal(signal.SIGINT, lambda number, frame: window.close())
    if path:
        open_file(window.session, path)
    try:
        return app.exec()
    finally:
        window.driver.shut_down()


def create_application() -> QApplication:
    app = QApplication(sys.argv[:1])
    app.setStyle("Fusion")
    app.setApplicationName(TITLE)
    app.setWindowIcon(theme.app_icon())
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # the modules loaded so far need never be searched for garbage
    # A widget that is collected on a worker's thread crashes Qt, so only this thread collects.
    gc.disable()
    collector = QTimer(app, interval=_COLLECT_MS)
    collector.timeout.connect(_collect_garbage)
    collector.start()
    return app


def _collect_garbage() -> None:
    """Collect each generation that is due, from the youngest on, as Python would."""
    for generation, due in enumerate(map(operator.gt, gc.get_count(), gc.get_threshold())):
        if not due:
            break
        gc.collect(generation)


def open_window() -> MainWindow:
    host = WindowHost()
    sys.excepthook = lambda kind, error, trace: host.session.fail(error)
    window = MainWindow(host)
    window.show()
    return window
