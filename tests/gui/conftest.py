import gc
import threading

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from explorer.gui import dialogs
from explorer.gui.state import State
from explorer.gui.window import MainWindow


class User:
    """Acts on the real widgets, and answers the file dialogs."""

    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.answers = []
        self.start()

    def start(self):
        self.state = State()
        self.window = MainWindow(self.state)
        self.window.show()
        self.window.activateWindow()

    def quit(self):
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def desk(self):
        return self.state.desk

    @property
    def run(self):
        return self.desk.runs.moment.run

    @property
    def notice(self):
        return str(self.state.notice.message) if self.state.notice else ""

    def find(self, kind):
        return self.window.findChild(kind)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def settle(self):
        self.qtbot.wait(1)
        self.until(lambda: self.state.idle)

    def frame(self):
        self.state.tick()
        QApplication.processEvents()

    def open(self, path):
        self.answers.append(path)
        self.command("open")
        if self.desk:
            self.desk.runs.set_speed("instant")

    def command(self, name):
        getattr(self.window.commands, name).trigger()
        self.settle()

    def click(self, widget):
        assert widget.isVisible()
        widget.click()
        self.settle()

    def type(self, edit, text):
        edit.selectAll()
        self.qtbot.keyClicks(edit, text)
        self.settle()

    def pick(self, choice, value):
        choice.choose(value)
        choice.activated.emit(choice.currentIndex())
        self.settle()

    def press(self, key, modifier=Qt.KeyboardModifier.ControlModifier):
        self.qtbot.keyClick(self.window, key, modifier)
        self.settle()

    def look(self, **choices):
        self.state.look(**choices)
        self.settle()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    gc.disable()  # as in the app: a worker must never be the one to collect a widget
    QApplication.setStyle("Fusion")
    made = User(qtbot, tmp_path)
    for question in ("ask_open", "ask_save", "confirm_loss"):
        monkeypatch.setattr(dialogs, question, lambda *arguments: made.answers.pop(0))
    yield made
    made.quit()
    gc.collect()
    gc.enable()
    assert made.state.idle
    assert not [thread for thread in threading.enumerate() if thread.name == "descent-job"]
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def at_houses(user, houses):
    user.open(houses)
    return user
