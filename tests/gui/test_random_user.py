"""A seeded random user. MONKEY_ACTIONS and MONKEY_SEED make a longer or another walk."""

import gc
import os
import random
import re

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QListView,
    QMenu,
    QSpinBox,
    QTabBar,
    QTableView,
    QTreeWidget,
    QWidget,
)

from explorer.gui.dialogs import modal
from explorer.gui.panels.banners import VerdictBanner
from explorer.gui.panels.profiles import MOST_TILES
from explorer.gui.plots.canvas import Canvas
from explorer.messages.numbers import UNDEFINED
from explorer.session.opening import open_file
from explorer.session.plots import PLOTS
from explorer.study.data.dataset import Dataset
from explorer.study.run import Run
from tests.conftest import ROOT

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "300"))
SEED = int(os.environ.get("MONKEY_SEED", "0"))
TEXTS = ["0", "1", "3", "40", "0,5", "0.99", "1e-9", "1e200", "-1", "x", "2024-01-05"]
KEYS = [Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_PageUp]
PLOT_KEYS = [*KEYS, Qt.Key.Key_Plus, Qt.Key.Key_Minus, Qt.Key.Key_0, Qt.Key.Key_Return]
MODIFIERS = [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier]
CONTROLS = (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QSpinBox,
    QTabBar,
    QTreeWidget,
    QListView,
    QTableView,
    Canvas,
)


def poke(user, widget, dice):
    qtbot = user.qtbot
    if isinstance(widget, QAbstractButton):
        if menu := getattr(widget, "menu", lambda: None)():
            menu.aboutToShow.emit()
            dice.choice(menu.actions()).trigger()
        else:
            widget.click()
    elif isinstance(widget, QComboBox):
        qtbot.keyClick(widget, dice.choice([Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up]))
    elif isinstance(widget, QSpinBox):
        widget.stepBy(dice.choice([-3, -1, 1, 2]))
    elif isinstance(widget, QLineEdit):
        widget.selectAll()
        qtbot.keyClicks(widget, dice.choice(TEXTS))
    elif isinstance(widget, QAbstractSlider):
        qtbot.keyClick(widget, dice.choice(KEYS))
    elif isinstance(widget, QTabBar):
        widget.setCurrentIndex(dice.randrange(widget.count()))
    elif isinstance(widget, QTreeWidget):
        if widget.topLevelItemCount():
            widget.setCurrentItem(widget.topLevelItem(dice.randrange(widget.topLevelItemCount())))
            qtbot.keyClick(widget, Qt.Key.Key_Space)
    elif isinstance(widget, QListView):
        qtbot.keyClick(widget, dice.choice(KEYS))
    elif isinstance(widget, QTableView):
        qtbot.keyClick(widget, dice.choice([*KEYS, Qt.Key.Key_Down, Qt.Key.Key_Return]))
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            dice.choice(menu.actions()).trigger()
            menu.close()
    elif dice.random() < 0.4:
        qtbot.keyClick(widget, dice.choice(PLOT_KEYS), dice.choice(MODIFIERS))
    else:
        start, end = (QPointF(dice.random(), dice.random()) for _ in range(2))
        user.drag(widget, start, dice.choice([start, end]), settle=False)


def act(user, dice):
    window, roll = user.window, dice.random()
    if roll < 0.15:
        window.commands["train"].trigger()
    elif roll < 0.27:
        actions = window.commands.findChildren(QAction)
        dice.choice([action for action in actions if action.isEnabled()]).trigger()
    elif roll < 0.28:
        menus = window.menuBar().findChildren(QAction)
        dice.choice([a for a in menus if a.shortcut().isEmpty() and not a.menu()]).trigger()
    elif roll < 0.33:
        for dialog in window.findChildren(QDialog):
            dialog.close()
    else:
        usable = [w for w in window.findChildren(QWidget) if w.isVisible() and w.isEnabled()]
        poke(user, dice.choice([widget for widget in usable if isinstance(widget, CONTROLS)]), dice)


def check(user):
    assert not (user.session.notice and user.session.notice.details), user.session.notice.details
    study, moment = user.study, user.study.moment
    for canvas in user.shown(Canvas):
        for series in canvas.chart.series if canvas.chart else ():
            assert not np.isnan([series.x, series.y]).any(), canvas.chart.title
    # A number that is not finite is worded as a dash, which only an undefined R² may be.
    for label in user.shown(QLabel):
        assert not re.search(f"(?<!R²) = {UNDEFINED}|{UNDEFINED}·", label.text()), label.text()
    if moment:
        assert moment.run in study.document.runs
        if user.find(VerdictBanner).strip.property("role") == "good":
            assert study.matches(moment.run)


def alive():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return {id(thing): thing for thing in gc.get_objects() if type(thing) in (Run, Dataset)}


def in_use(user):
    return {id(user.study.preparation.dataset), id(user.study.preparation.preview)}


def test_a_random_user_breaks_nothing_and_leaks_nothing(
    at_houses, monkeypatch, cases, houses, private_home
):
    user, dice = at_houses, random.Random(SEED)
    files = [*sorted(cases.glob("c*.csv")), *sorted((ROOT / "data").glob("*.csv")), ROOT / "run.py"]

    def ask_save(title, stem, kinds):
        files.append(user.folder / f"out{dice.choice([*kinds])}")
        return files[-1]

    monkeypatch.setattr(modal, "ask_open", lambda *arguments: dice.choice(files))
    monkeypatch.setattr(modal, "ask_save", ask_save)
    earlier = {key: thing for key, thing in alive().items() if key not in in_use(user)}
    for turn in range(ACTIONS):
        if turn % 100 == 0:
            gc.collect()  # as the app's own collector does
        act(user, dice)
        user.qtbot.wait(dice.choice([1, 1, 20]))
        user.frame()
        check(user)

    for dialog in user.window.findChildren(QDialog):
        dialog.close()
    open_file(user.session, houses)
    user.settle()
    assert not (private_home / "errors.log").exists(), (private_home / "errors.log").read_text()
    # Only the new table's own dataset and preview remain: hidden views hold on to nothing.
    assert alive().keys() - earlier.keys() == in_use(user)
    assert len(user.window.findChildren(Canvas)) <= len(PLOTS) + MOST_TILES
