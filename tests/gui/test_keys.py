"""The keys that the manual promises."""

import threading

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from explorer.gui.descent.runs import RunsPanel
from explorer.gui.plots.canvas import Canvas
from explorer.gui.shell.settings import TrainingPanel
from explorer.messages import say

Key, PLAIN, ALT = Qt.Key, Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.AltModifier


def test_the_keys_for_files(user, houses):
    user.answers += [houses, user.folder / "model.json", user.folder / "class.descent"]
    user.until(user.window.isActiveWindow)
    user.press("O")
    user.look(speed="instant")
    for key in "RES":
        user.press(key)
    assert {path.name for path in user.folder.iterdir()} == {"model.json", "class.descent"}
    for workspace in ("data", "descent"):
        user.press("T")
        assert user.study.view.workspace == workspace
    QApplication.clipboard().setText("x\ty\n1\t2\n2\t5\n")
    user.press("V")
    assert user.study.document.table.row_count == 2
    user.press("Q")
    assert not user.window.isVisible()


def test_the_keys_for_a_run(at_houses):
    user = at_houses
    user.study.set("method", "sgd")
    user.settle()

    def reaches(key, modifier, place, widget=user.window):
        user.qtbot.keyClick(widget, key, modifier)
        user.until(lambda: (at := user.study.moment) and (at.epoch, at.update) == place)
        user.frame()

    reaches(Key.Key_F10, PLAIN, (0, 0))  # before the first of many updates
    reaches(Key.Key_F10, PLAIN, (1, 0))
    reaches(Key.Key_F10, PLAIN, (2, 0))
    reaches(Key.Key_F9, PLAIN, (2, 1))
    reaches(Key.Key_F11, PLAIN, (2, 2))
    user.press(".")
    assert user.run.outcome == "stopped"
    user.look(epoch=1, update=0)
    reaches(Key.Key_Left, PLAIN, (0, 0))
    reaches(Key.Key_Right, PLAIN, (1, 0))
    field = user.shown(QLineEdit)[0]
    field.setFocus()
    reaches(Key.Key_Left, ALT, (0, 0), field)
    reaches(Key.Key_Right, ALT, (1, 0), field)


def test_ctrl_y_redoes_even_in_a_field(at_houses):
    user, field = at_houses, at_houses.find(TrainingPanel).fields["alpha"].edit
    user.study.set("degree", 2)
    user.settle()
    user.press("Z")
    field.setFocus()
    user.qtbot.keyClick(field, "Y", Qt.KeyboardModifier.ControlModifier)
    assert user.study.document.selection.degree == 2


def test_esc_cancels_long_work(at_houses):
    release = threading.Event()
    job = at_houses.session.jobs.start(say("Reading"), lambda progress: release.wait(30))
    at_houses.qtbot.keyClick(at_houses.window, Key.Key_Escape)
    release.set()
    assert job.cancelled


def test_arrows_and_enter_click_on_the_surface_and_del_deletes_that_run(at_houses):
    user = at_houses
    canvas = user.card("surface").findChild(Canvas)
    canvas.setFocus()
    for key in (Key.Key_Left, Key.Key_Up, Key.Key_Return):
        user.qtbot.keyClick(canvas, key)
    user.settle()
    assert len(user.run.settings.start) == 3
    user.command("runs")
    tree = user.find(RunsPanel).tree
    tree.setFocus()
    user.qtbot.keyClick(tree, Key.Key_Delete)
    assert user.study.document.runs == ()


def test_backspace_deletes_a_run_only_from_the_list_of_runs(at_houses):
    user = at_houses
    user.command("train")
    user.look(third="runs")
    for widget, left in (user.card("cost").enlarge, 1), (user.find(RunsPanel).tree, 0):
        widget.setFocus()
        user.qtbot.keyClick(widget, Qt.Key.Key_Backspace)
        user.settle()
        assert len(user.study.document.runs) == left
