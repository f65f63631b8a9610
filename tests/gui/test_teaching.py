from PIL import Image
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QApplication, QMenu, QToolBar

from explorer.gui import theme
from explorer.gui.descent.timeline import Timeline
from explorer.gui.plots.canvas import Canvas
from explorer.gui.shell.handout import HandoutCard
from explorer.gui.shell.lessons import LessonCard
from explorer.gui.shell.side_settings import TrainingPanel
from explorer.gui.workspace import Workspace
from explorer.study.handout import Handout
from explorer.study.lessons import LESSONS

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
    learn.actions()[0].trigger()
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
    assert "largest α" in card.title.text() and not card.options[0].isChecked()
    learn.actions()[len(LESSONS) - 1].trigger()
    user.settle()
    for _step in card.stages:
        user.click(card.onward)
    assert not card.isVisible()


def test_instructions_are_typed_undone_and_refused_when_too_long(at_houses):
    user = at_houses
    user.command("handout")
    card = user.find(HandoutCard)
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
