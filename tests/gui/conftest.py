import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from explorer.gui.controls import dialogs
from explorer.gui.shell.banners import VerdictBanner
from explorer.gui.shell.window import MainWindow, WindowHost
from explorer.gui.view import Card


class User:
    """Acts on the real widgets, and answers the file dialogs."""

    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.answers = []
        self.start()

    def start(self):
        self.window = MainWindow(WindowHost())
        self.driver, self.session = self.window.driver, self.window.session
        self.window.show()
        self.window.activateWindow()

    def quit(self):
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def study(self):
        return self.session.study

    @property
    def verdict(self):
        return self.find(VerdictBanner).strip.accessibleName()

    @property
    def run(self):
        return self.study.moment.run

    @property
    def notice(self):
        return str(self.session.notice.message) if self.session.notice else ""

    def find(self, kind):
        return self.window.findChild(kind)

    def shown(self, kind):
        return [widget for widget in self.window.findChildren(kind) if widget.isVisible()]

    def card(self, key):
        return next(card for card in self.window.findChildren(Card) if card.key == key)

    def drag(self, canvas, start, end, settle=True, modifier=Qt.KeyboardModifier.NoModifier):
        """With the real pointer events, between two places of a plot."""
        left, viewport = Qt.MouseButton.LeftButton, canvas.viewport()
        self.qtbot.mousePress(viewport, left, modifier, canvas.pixel_of(start))
        for share in (0.5, 1):
            at = QPointF(canvas.pixel_of(start + (end - start) * share))
            move = QMouseEvent(
                QEvent.Type.MouseMove, at, at, Qt.MouseButton.NoButton, left, modifier
            )
            QApplication.sendEvent(viewport, move)
            self.frame()
        self.qtbot.mouseRelease(viewport, left, modifier, canvas.pixel_of(end))
        if settle:
            self.settle()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def settle(self):
        self.qtbot.wait(1)
        self.until(lambda: self.driver.idle)

    def frame(self):
        self.driver.tick()
        QApplication.processEvents()

    def open(self, path):
        self.answers.append(path)
        self.command("open")
        if self.study:
            self.look(speed="instant")

    def command(self, name):
        self.window.commands[name].trigger()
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
        self.study.look(**choices)
        self.settle()


@pytest.fixture
def user(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.session.core.autosave.QUIET_SECONDS", 0)
    monkeypatch.setattr("explorer.session.session._RELEASE_SECONDS", 0)
    gc.disable()  # as in the app: a worker must never be the one to collect a widget
    QApplication.setStyle("Fusion")
    made = User(qtbot, tmp_path)
    for question in ("ask_open", "ask_save", "confirm_loss"):
        monkeypatch.setattr(dialogs, question, lambda *arguments, **options: made.answers.pop(0))
    yield made
    made.quit()
    gc.collect()
    gc.enable()
    assert made.driver.idle
    assert not [thread for thread in threading.enumerate() if thread.name == "descent-job"]
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def at_houses(user, houses):
    user.open(houses)
    return user
