"""The pages that choose a model, under real pointer and key events."""

from PySide6.QtCore import QPoint, Qt

from explorer.gui.model.choose import ModelsPanel, PenaltyControls
from explorer.gui.model.workspace import ModelWorkspace

LEFT = Qt.MouseButton.LeftButton


def test_the_slider_moves_every_plot_and_each_drag_is_one_undo(at_houses):
    user = at_houses
    user.look(workspace="model", page="penalty")
    controls = user.find(PenaltyControls)
    user.click(controls.kinds.buttons["ridge"])
    assert not user.card("constraint").isVisible()
    user.click(controls.more.box)
    slider, keys = controls.slider, ("coefficient paths", "validation curve", "constraint")

    def picture():
        return [user.card(key).canvas.grab().toImage() for key in (*keys, "exact fit")]

    before, lams = picture(), []
    for value in (60, 80):
        user.qtbot.mousePress(slider, LEFT, pos=QPoint(round(slider.x_of(value)), 10))
        user.frame()
        assert all(old != new for old, new in zip(before, picture(), strict=True))
        slider.setSliderPosition(value - 3)
        user.qtbot.mouseRelease(slider, LEFT)
        user.settle()
        lams.append(user.study.document.settings.lam)
    for _ in range(2):
        user.qtbot.keyClick(slider, Qt.Key.Key_Right)
        user.settle()
    assert slider.value() == 79 and user.study.document.settings.lam > lams[1] > lams[0]
    for lam in (lams[1], lams[0], "auto"):
        user.command("undo")
        assert user.study.document.settings.lam == lam


def test_a_click_on_a_model_restores_it(at_houses):
    user = at_houses
    user.study.set("epochs", 50)  # the table is of exact answers
    user.command("train")
    user.study.set("degree", 3)
    user.command("train")
    user.look(workspace="model", page="models")
    first, second = user.find(ModelsPanel).lines
    assert second.standing.text() == "now chosen"
    user.click(first.button)
    assert (user.study.document.selection.degree, user.run.number) == (1, 1)
    assert first.standing.text() == "now chosen"


def test_arrow_keys_turn_the_pages_of_choose(at_houses):
    user = at_houses
    user.look(workspace="model", page="models")
    first = user.find(ModelWorkspace).segments.buttons["models"]
    first.setFocus()
    user.qtbot.keyClick(first, Qt.Key.Key_Right)
    assert user.study.view.page == "penalty"
