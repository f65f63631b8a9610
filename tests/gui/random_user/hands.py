"""What the random user does. It finds its controls on the screen, as a person would."""

import re
from collections import Counter

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QShortcut, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollBar,
    QSplitterHandle,
    QTabBar,
    QWidget,
    QWidgetAction,
)
from shiboken6 import isValid

from explorer.gui.data.columns import FormulaBar
from explorer.gui.descent.workings import HomeworkPanel
from explorer.gui.plots.canvas import Canvas
from explorer.gui.shell.study_page import Question

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier
NUMBERS = ["0", "1", "2", "3", "40", "0,5", "0.99"]
ODD_TEXTS = ["", "1e-9", "1e200", "1e999", "-1", "x", "<b>&", "2024-01-05"]
CELLS = ["", "words", "x\ty\n1\t2\n", "x\ty\n1,5\t2\n2,5\t5\n4\t-6\n", "k\ty\na\t1\nb\t3\na\t2\n"]
FORMULAS = [
    "w = x^2",
    "w = log(x) / 0",
    "y = x > 3",
    "w = [area] * 2",
    "w = if(x",
    "w = y + 1",
    "=",
]
TRACES = ["9\n5\n3", "epoch,J\n0,1e999\n1,x", "Iteration 0: Cost 6.74\nIteration 50: Cost 5.66"]
KEYS = [
    Key[f"Key_{name}"]
    for name in re.findall(
        r"\w+", "Left Right Up Down Home End PageUp PageDown Plus Minus 0 Return Space Delete F2"
    )
]
MODIFIERS = [Modifier.NoModifier] * 3 + [Modifier.ShiftModifier]
_TRIED_BY_MOUSE = QAbstractButton, QAbstractSlider, QAbstractItemView, QSplitterHandle, QTabBar


def entries(menu):
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()
    usable = [a for a in menu.actions() if a.isEnabled() and a.isVisible() and not a.isSeparator()]
    return [action for action in usable if action.shortcut() != "Ctrl+Q"]


def is_control(widget):
    if not (widget.isVisible() and widget.isEnabled()) or isinstance(widget, QScrollBar):
        return False
    if isinstance(widget, QLabel):
        return "href=" in widget.text()
    return isinstance(widget, _TRIED_BY_MOUSE) or widget.focusPolicy() & Qt.FocusPolicy.TabFocus


def name_of(thing):
    """Without numbers, which would make each run's button a new one."""
    words = getattr(thing, "accessibleName", str)()
    if not words and not isinstance(thing, QLineEdit | QLabel | QAbstractSpinBox):
        words = getattr(thing, "text", str)()
    return re.sub(r"[\d.,]+", "#", f"{type(thing).__name__} {words}")


class Hands:
    """Whatever has been tried least is the likeliest next, so a new page is soon gone over."""

    def __init__(self, user, dice):
        self.user, self.dice = user, dice
        self.tried, self.log = Counter(), []

    def act(self):
        window, roll = self.user.window, self.dice.random()
        if popup := QApplication.activePopupWidget():
            self._answer(popup)
        elif roll < 0.4 and (asked := self.user.shown(Question)):
            self._choose_a_card(asked[0].cards)
        elif roll < 0.08:
            self.log.append("train")
            window.commands["train"].trigger()
        elif roll < 0.16:
            QApplication.clipboard().setText(self.dice.choice(CELLS))
            self._choose_from(window.menuBar())
        elif roll < 0.24:
            self._press_a_shortcut()
        elif roll < 0.245:
            window.resize(self.dice.randrange(900, 1500), self.dice.randrange(600, 900))
        elif roll < 0.33 and (dialogs := self.user.shown(QDialog)):
            dialogs[0].close()
        else:
            self._use(self._pick([*filter(is_control, window.findChildren(QWidget))]))

    def _pick(self, things, name=name_of):
        names = [*map(name, things)]
        alike = Counter(names)
        weights = [(1 + self.tried[each]) ** -0.7 / alike[each] for each in names]
        (at,) = self.dice.choices(range(len(things)), weights)
        self.tried[names[at]] += 1
        self.log.append(names[at])
        return things[at]

    def _answer(self, popup):
        if isinstance(popup, QMenu):
            popup.hide()
            self._choose_from(popup)
        for field in popup.findChildren(QLineEdit)[:1]:
            self._type(field)
        popup.close()

    def _choose_a_card(self, cards):
        if model := cards.model():
            card = model.index(self._pick(range(model.rowCount()), lambda at: "target card"), 0)
            at = cards.visualRect(card).center()
            QTest.mouseClick(cards.viewport(), Button.LeftButton, Modifier.NoModifier, at)

    def _choose_from(self, menu):
        if offered := entries(menu):
            action = self._pick(offered)
            if isinstance(action, QWidgetAction):  # a long list, which is searched
                self._use(action.defaultWidget())
            else:
                self._choose_from(action.menu()) if action.menu() else action.trigger()
        if isinstance(menu, QMenu) and isValid(menu):
            menu.aboutToHide.emit()

    def _press_a_shortcut(self):
        window = self.user.window
        keys = [action.shortcut() for action in entries(window)]
        keys += [shortcut.key() for shortcut in window.findChildren(QShortcut)]
        chosen = self._pick([key for key in keys if not key.isEmpty()], lambda key: key.toString())
        QTest.keySequence(QApplication.focusWidget() or window, chosen)

    def _use(self, widget):
        dice = self.dice
        if widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            widget.setFocus()
        if isinstance(widget, QAbstractButton):
            menu = getattr(widget, "menu", lambda: None)()
            self._choose_from(menu) if menu else widget.click()
        elif isinstance(widget, QComboBox) and widget.isEditable() and dice.random() < 0.5:
            self._type(widget.lineEdit())
        elif isinstance(widget, QComboBox):
            if widget.count():
                at = self._pick(range(widget.count()), lambda at: f"option {widget.itemText(at)}")
                widget.setCurrentIndex(at)
                widget.activated.emit(at)
        elif isinstance(widget, QTabBar):
            tabs = [*filter(widget.isTabVisible, range(widget.count()))]
            widget.setCurrentIndex(self._pick(tabs, lambda at: f"tab {widget.tabText(at)}"))
        elif isinstance(widget, QLabel):
            widget.linkActivated.emit(dice.choice(re.findall('href="(.*?)"', widget.text())))
        elif isinstance(widget, QLineEdit | QPlainTextEdit):
            self._type(widget)
        else:
            for _ in range(dice.randint(1, 3)):
                self._press_a_key(widget) if dice.random() < 0.4 else self._point_at(widget)
                if QApplication.activePopupWidget():
                    break

    def _type(self, field):
        apt = {FormulaBar: FORMULAS, HomeworkPanel: TRACES}.get(type(field.parent()), NUMBERS)
        self.log.append(text := self.dice.choice(apt * 3 + ODD_TEXTS))
        field.selectAll()
        if "\n" in text:
            field.insertPlainText(text)
        else:
            QTest.keyClicks(field, text) if text else QTest.keyClick(field, Key.Key_Backspace)
        if self.dice.random() < 0.6:
            QTest.keyClick(field, Key.Key_Return)

    def _press_a_key(self, widget):
        key, modifier = self.dice.choice(KEYS), self.dice.choice(MODIFIERS)
        self.log.append(f"{key.name} {modifier.name}")
        QTest.keyClick(widget, key, modifier)

    def _point_at(self, widget):
        dice, modifier = self.dice, self.dice.choice(MODIFIERS)
        surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        at = self._on_a_point(widget) or self._within(surface)
        gesture = dice.choice(["drag", "drag", "click", "click", "twice", "right", "wheel", "over"])
        self.log.append(f"{gesture} {at.toTuple()} {modifier.name}")
        if gesture == "drag":
            QTest.mousePress(surface, Button.LeftButton, modifier, at)
            for _ in range(2):
                _move(surface, at := self._within(surface, 0.1), Button.LeftButton, modifier)
                self.user.driver.tick()
            QTest.mouseRelease(surface, Button.LeftButton, modifier, at)
        elif gesture == "over":
            _move(surface, at, Button.NoButton, modifier)
        elif gesture == "wheel":
            turn, phase = QPoint(0, dice.choice([-1200, -120, 120, 1200])), Qt.ScrollPhase(0)
            wheel = QWheelEvent(at, at, QPoint(), turn, Button.NoButton, modifier, phase, False)
            QApplication.sendEvent(surface, wheel)
        elif gesture == "right":
            QTest.mouseClick(surface, Button.RightButton, modifier, at)
            ask = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, surface.mapToGlobal(at))
            leave = QTimer(interval=1)  # a spin box's own menu holds the call until it closes
            leave.timeout.connect(lambda: QApplication.activePopupWidget().close())
            leave.start()
            QApplication.sendEvent(surface, ask)
            leave.stop()
        else:
            QTest.mouseClick(surface, Button.LeftButton, modifier, at)
            if gesture == "twice":
                QTest.mouseDClick(surface, Button.LeftButton, modifier, at)

    def _within(self, surface, beyond=0.0):
        across, up = (self.dice.uniform(-beyond, 1 + beyond) for _ in range(2))
        return QPoint(int(across * surface.width()) or 1, int(up * surface.height()) or 1)

    def _on_a_point(self, widget):
        """Chance alone would seldom hit a handle."""
        chart = widget.chart if isinstance(widget, Canvas) else None
        marks = [s for s in chart.series if (s.handle or s.tip) and np.size(s.x)] if chart else []
        if not marks or self.dice.random() < 0.4:
            return None
        series = self.dice.choice(marks)
        at = self.dice.randrange(np.size(series.x))
        return widget.pixel_of(QPointF(chart.x.place(series.x)[at], chart.y.place(series.y)[at]))


def _move(surface, at, buttons, modifier):
    on_screen = surface.mapToGlobal(at)
    move = QMouseEvent(QEvent.Type.MouseMove, at, on_screen, Button.NoButton, buttons, modifier)
    QApplication.sendEvent(surface, move)
