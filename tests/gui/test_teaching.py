import re

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QRect, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolBar

from explorer.gui import theme
from explorer.gui.descent.runs import Timeline
from explorer.gui.descent.theta_sliders import ThetaSliders
from explorer.gui.descent.workings import HomeworkPanel
from explorer.gui.plots.canvas import Canvas
from explorer.gui.shell.banners import VerdictBanner
from explorer.gui.shell.settings import PresenterBar, TrainingPanel
from explorer.gui.shell.teaching import HandoutCard, LessonCard
from explorer.gui.shell.welcome import INDEX, Manual
from explorer.gui.workspace import Workspace
from explorer.messages.course import set_course
from explorer.session.pages.lessons import take_lesson
from explorer.study.handout import Handout
from explorer.study.lessons import LESSONS
from tests.helpers import HOUSES_X, HOUSES_Y, design, plain_loop, series_named

BARE = Qt.KeyboardModifier.NoModifier


def boxes(user, *kinds):
    shown = [widget for kind in kinds for widget in user.shown(kind)]
    return [QRect(each.mapTo(user.window, QPoint()), each.size()) for each in shown]


def test_a_lesson_takes_nothing_from_the_plots_and_its_steps_move_nothing(at_houses):
    user = at_houses
    user.window.showNormal()
    user.window.resize(1280, 700)
    user.settle()
    plots = boxes(user, Workspace)
    learn = next(menu for menu in user.window.findChildren(QMenu) if menu.title() == "&Learn")
    assert [action.text()[:2] for action in learn.actions()[:7]] == [f"&{n}" for n in range(1, 8)]
    learn.actions()[1].trigger()
    user.settle()
    user.qtbot.wait(80)
    card = user.find(LessonCard)
    assert boxes(user, Workspace) == plots
    laid_out = boxes(user, Workspace, LessonCard, TrainingPanel)
    training = user.find(TrainingPanel)
    assert "1.651" not in training.limit.text()
    user.click(card.options[0])
    user.click(card.onward)
    assert "1.651" in training.limit.text()
    assert card.feedback.isVisible() and "No run yet" in card.feedback.text()
    assert boxes(user, Workspace, LessonCard, TrainingPanel) == laid_out
    user.command("train")
    assert card.feedback.text().startswith("✔")
    user.click(card.onward)
    assert card.judgement.text().startswith("You predicted it") and "J fell" in card.why.text()
    assert boxes(user, Workspace, LessonCard, TrainingPanel) == laid_out
    user.click(card.onward)
    learn.aboutToShow.emit()
    assert [action.text().endswith("✔") for action in learn.actions()[:3]] == [False, True, False]
    assert "largest α" in card.title.text() and not card.options[0].isChecked()
    learn.actions()[len(LESSONS) - 1].trigger()
    user.settle()
    for _step in card.stages.buttons:
        user.click(card.onward)
    assert not card.isVisible()


def test_instructions_are_typed_undone_and_refused_when_too_long(at_houses):
    user = at_houses
    user.command("handout")
    card = user.find(HandoutCard)
    assert user.window.focusWidget() is card.title
    user.type(card.title, "<b>Week 2")
    user.type(card.instructions, "Train")
    card.instructions.insertPlainText("x" * 10_000)
    assert "10,000" in user.notice and card.instructions.toPlainText() == "Train"
    to_write = card.instructions.height()
    user.click(card.done)
    assert card.instructions.height() < to_write / 3
    assert user.study.document.handout == Handout("<b>Week 2", "Train")
    assert card.heading.textFormat() is Qt.TextFormat.PlainText and card.instructions.isReadOnly()
    user.command("undo")
    assert not card.isVisible()


def test_presentation_mode_keeps_the_plots_and_the_keys(at_houses):
    user, size = at_houses, QApplication.font().pixelSize()
    user.qtbot.keyClick(user.window, Qt.Key.Key_F5)
    user.driver.tick()
    assert user.window.isFullScreen()  # it will outgrow the tests' small screen, which ends that
    user.until(lambda: not user.shown(QToolBar))
    user.settle()
    assert not user.window.menuBar().isVisible()
    assert (len(user.shown(Canvas)), len(user.shown(Timeline)), user.shown(TrainingPanel)) == (
        3,
        1,
        [],
    )
    assert QApplication.font().pixelSize() > size and theme.current().weight > 1.5
    user.press(Qt.Key.Key_R)
    assert user.run.outcome == "converged"
    (bar,) = user.shown(PresenterBar)
    user.type(bar.fields["alpha"].edit, "9")
    user.click(bar.normalize)
    user.pick(bar.fields["penalty"].choice, "ridge")
    user.type(bar.fields["lam"].edit, "2")
    user.press(Qt.Key.Key_R)
    assert (user.run.settings.scaling, user.run.bowl.lam) == ("none", 2)
    assert user.shown(VerdictBanner) and user.verdict.startswith("Diverged")
    take_lesson(user.session, LESSONS[0])
    user.settle()
    assert user.find(LessonCard).question.isVisible()
    user.press(Qt.Key.Key_Escape, BARE)
    user.until(lambda: user.shown(TrainingPanel))
    assert not user.window.isFullScreen() and user.shown(QToolBar)
    assert (QApplication.font().pixelSize(), theme.current().weight) == (size, 1)


def test_a_click_on_the_timeline_goes_to_that_epoch(at_houses):
    user = at_houses
    user.window.showNormal()
    user.window.resize(1280, 700)
    user.command("train")
    slider = user.find(Timeline).slider
    at = QPoint(slider.width() // 4, slider.height() // 2)
    user.qtbot.mouseClick(slider, Qt.MouseButton.LeftButton, pos=at)
    user.settle()
    assert abs(user.study.moment.epoch / user.run.history.epoch - 0.25) < 0.03


def test_each_workspace_is_a_picture_of_twice_its_size(at_houses):
    user, pictures = at_houses, set()
    user.window.resize(1280, 700)  # a narrower one would still be growing when it is pictured
    user.command("train")
    for name in ("data", "descent", "model"):
        user.command(name)
        user.answers.append(path := user.folder / f"{name}.png")
        user.command("export_picture")
        with Image.open(path) as picture:
            assert picture.size == (user.shown(Workspace)[0].size() * 2).toTuple()
            assert len(picture.getcolors(10**6)) > 100
            pictures.add(picture.tobytes())
    assert len(pictures) == 3


def test_theta_is_typed_to_read_j_and_the_gradient(at_houses):
    user = at_houses
    user.command("sliders")
    rows = user.find(ThetaSliders)._rows
    for (_name, _slider, value, _slope), text in zip(rows, ("100", "-2,5", "50"), strict=False):
        user.type(value, text)
    e = design(HOUSES_X) @ [100, -2.5, 50] - HOUSES_Y
    assert user.study.drawn.cost == pytest.approx(e @ e / 10)
    assert rows[0][3].text() == f"−{-e.mean():.6g}"


def test_the_course_is_remembered_for_the_next_table(at_houses, houses):
    user = at_houses
    next(a for a in user.window.findChildren(QAction) if "Coursera" in a.text()).trigger()
    user.settle()
    assert user.study.document.settings.start == "zeros"
    user.quit()
    set_course("")
    user.start()
    user.open(houses)
    user.command("train")
    assert not user.run.plan.start.theta.any() and "iterations" in user.verdict


def test_printed_numbers_are_typed_or_dropped_and_checked(at_houses):
    user = at_houses
    user.study.set("alpha", 0.1)
    user.command("homework")
    panel = user.find(HomeworkPanel)
    costs = plain_loop(design(HOUSES_X), HOUSES_Y, [0] * 3, 0.1, 5)[1]
    assert user.window.focusWidget() is panel.box
    user.type(panel.box, " ".join(f"{J:.2f}" for J in costs))
    assert user.verdict.startswith("Your numbers agree")
    (log := user.folder / "log.txt").write_text("\n".join(f"{2 * J:.2f}" for J in costs))
    (data := QMimeData()).setUrls([QUrl.fromLocalFile(log)])
    copy, left = Qt.DropAction.CopyAction, Qt.MouseButton.LeftButton
    user.window.dropEvent(QDropEvent(QPoint(), copy, data, left, BARE))
    user.settle()
    assert "twice too large" in user.verdict and "(y − z)² / 2" in panel.formulas.text()
    chart = user.card("homework plot").canvas.chart
    assert series_named(chart, "ours").y == pytest.approx(costs)
    assert series_named(chart, "departs at epoch 0").x == [0, 0]


def test_help_opens_the_manual_and_follows_its_links(user):
    user.press(Qt.Key.Key_F1, BARE)
    manual = user.find(Manual)
    index = manual.page.toPlainText()
    first = re.search(r"\]\((\w[^)]*)", INDEX.read_text("utf-8"))[1]
    manual.follow(QUrl("no-such-page.md"))
    assert len(index) > 100 and manual.page.toPlainText() == index
    manual.follow(QUrl(first))
    assert manual.page.source().fileName() == first.partition("#")[0]
    manual.close()
