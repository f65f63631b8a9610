"""A seeded random user. MONKEY_ACTIONS and MONKEY_SEED make a longer or another walk."""

import gc
import os
import random
import re
import sys
import traceback
from collections import Counter
from itertools import cycle

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QDialog, QWidgetItem
from shiboken6 import getAllValidWrappers

from explorer.gui.controls import dialogs
from explorer.gui.model.workspace import PAGES
from explorer.gui.plots.canvas import Canvas
from explorer.gui.plots.pointer import Pointer
from explorer.gui.shell.banners import VerdictBanner
from explorer.model.losses import LOSSES
from explorer.session.commands import COMMANDS
from explorer.session.core.view_state import ViewState
from explorer.session.files.opening import open_file
from explorer.session.pages.question import set_target
from explorer.session.playback import Playing
from explorer.study.data.dataset import Dataset
from explorer.study.run import Run
from tests.conftest import ROOT
from tests.gui.random_user.eyes import words_on_show
from tests.gui.random_user.hands import Hands
from tests.gui.random_user.memory import Memory
from tests.gui.random_user.tables import write_tables
from tests.spelling import not_a_number

ACTIONS = int(os.environ.get("MONKEY_ACTIONS", "250"))
SEED = int(os.environ.get("MONKEY_SEED", "0"))
MOST_OBJECTS = 6_000  # of Qt's, with every page built


def check_screen(user):
    for canvas in user.shown(Canvas):
        for series in canvas.chart.series if canvas.chart else ():
            assert not np.isnan([series.x, series.y]).any(), canvas.chart.title
    for widget, text in words_on_show(user):
        assert not not_a_number(text), f"{type(widget).__name__}: {text}"
    study, moment = user.study, user.study.moment
    if study.view.asking:
        assert not isinstance(study.playback.phase, Playing), "training on a target nobody chose"
    if moment:
        assert moment.run in study.document.runs
        for banner in user.shown(VerdictBanner):
            if banner.strip.property("role") == "good" and not study.throttled:
                assert study.matches(moment.run), user.verdict


def reporting(handle):
    """As the event loop does. An error on its way back through QTest can crash PySide."""

    def reported(*arguments):
        try:
            handle(*arguments)
        except Exception:
            sys.excepthook(*sys.exc_info())

    return reported


def collect():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


def train_on(user, path, choices, dice):
    open_file(user.session, path)
    user.until(lambda: user.study.document.table.source.path == path)
    set_target(user.study, "y")
    for name, value in choices.items():
        user.study.set(name, value)
    user.look(speed="instant", workspace=dice.choice(["descent", "model", "model"]))
    user.look(page=dice.choice([*PAGES]))
    user.command("train")


def at_rest(user, houses):
    """The widgets, and the runs and datasets, that are alive with a table newly opened."""
    for window in (QApplication.activePopupWidget(), *user.window.findChildren(QDialog)):
        if window:
            window.close()
    open_file(user.session, houses)
    user.settle()
    collect()
    prepared = user.study.preparation
    held = {id(thing): thing for thing in gc.get_objects() if type(thing) in (Run, Dataset)}
    del held[id(prepared.dataset)], held[id(prepared.preview)]
    user.look(**vars(ViewState(speed="instant")))
    user.window.restyle()
    user.settle()
    collect()
    return Counter(type(widget).__name__ for widget in QApplication.allWidgets()), held


def test_every_command_is_in_a_menu_where_the_random_user_finds_it(at_houses):
    def actions(menu):
        return {each for a in menu.actions() for each in (actions(a.menu()) if a.menu() else [a])}

    window = at_houses.window
    offered = actions(window.menuBar())
    assert [name for name in COMMANDS if window.commands[name] not in offered] == ["table"]  # a key


def test_a_random_user_breaks_nothing_loses_nothing_and_leaks_nothing(
    at_houses, monkeypatch, cases, houses, private_home
):
    user, dice, log = at_houses, random.Random(SEED), private_home / "errors.log"
    files = [*sorted(cases.glob("*.csv")), *sorted((ROOT / "data").glob("*.csv")), ROOT / "run.py"]
    files += [ROOT / "tests" / "fixtures" / "released" / "sales.csv"] * 4  # dates, text and gaps
    files += [ROOT / "data" / "penguins.csv"] * 4  # it opens on the question
    tables = [*write_tables(user.folder)]
    files += [path for path, _choices in tables]
    visits, losses = cycle(tables[SEED % len(tables) :] + tables[: SEED % len(tables)]), set()

    def ask_save(title, stem, kinds):
        path = user.folder / f"out{len(files)}{dice.choice([*kinds])}"
        # A picture read as text is noise, in which any spelling of NaN may turn up.
        files.append(houses if path.suffix in {".png", ".gif"} else path)
        return path

    monkeypatch.setattr(dialogs, "ask_open", lambda *arguments: dice.choice(files))
    monkeypatch.setattr(dialogs, "ask_save", ask_save)
    # Long enough for a run in play to stop, and so be kept to its last epoch.
    monkeypatch.setattr("explorer.session.core.autosave.QUIET_SECONDS", 0.2)
    monkeypatch.setattr(Pointer, "_handle", reporting(Pointer._handle))
    user.answers += [
        dialogs.CloseChoice.DISCARD
    ] * 2  # a walk that fails may leave a file half written
    user.command("train")  # so that the welcome page offers a kept study from the start
    widgets, held = at_rest(user, houses)
    hands, memory, faults = Hands(user, dice), Memory(user), set()
    for turn in range(ACTIONS):
        with user.qtbot.captureExceptions() as raised:
            try:
                if (
                    turn and turn % min(ACTIONS // 7 + 1, 80) == 0
                ):  # chance alone seldom meets a loss
                    train_on(user, *next(visits), dice)
                    losses.add(user.run.dataset.design.loss.name)
                else:
                    hands.act()
                user.qtbot.wait(dice.choice([1, 1, 20]))
                user.frame()
                memory.check()
                check_screen(user)
            except Exception:
                raised.append(sys.exc_info())
        found = ["".join(traceback.format_exception(*each)) for each in raised]
        if log.exists():
            found.append(log.read_text())
            log.unlink()
        for fault in found:  # the walk goes on, and tells each kind once
            if (kind := re.sub(r"\d", "", fault)[:1500]) not in faults:
                faults.add(kind)
                print(f"FAULT at step {turn}, after {' | '.join(hands.log[-20:])}\n{fault}")
        if turn % 100 == 0:
            collect()  # as the app's own collector does
            objects = len(user.window.findChildren(QObject))
            print(f"{turn}: {objects} objects, {psutil.Process().memory_info().rss >> 20} MB")
            assert objects < MOST_OBJECTS
            # Qt frees these without telling Python, which then crashes on the next to lie there.
            assert not [each for each in getAllValidWrappers() if isinstance(each, QWidgetItem)]

    print(f"Tried {len(hands.tried)} things: {sorted(hands.tried)}")
    assert len(faults) == 0
    assert losses == {*LOSSES} or ACTIONS < 250
    del memory
    widgets_after, held_after = at_rest(user, houses)
    assert not log.exists(), log.read_text()
    assert held_after.keys() <= held.keys()  # hidden views hold on to nothing
    assert dict(widgets_after - widgets) == {}
