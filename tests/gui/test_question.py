"""The question that a table opens on, and the side panel's reasons."""

import gc
import json
import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QToolButton

from explorer.gui.shell.side_columns import ColumnsPanel
from explorer.gui.shell.study_page import Question
from tests.conftest import ROOT

PENGUINS = ROOT / "data" / "penguins.csv"


def press(user, key):
    user.qtbot.keyClick(QApplication.focusWidget(), key)
    user.settle()


def test_open_enter_train_and_export_give_the_likeliest_target(user):
    user.open(PENGUINS)
    assert user.shown(Question) and not user.shown(ColumnsPanel)
    press(user, Qt.Key.Key_Return)
    assert user.shown(ColumnsPanel) and not user.shown(Question)
    user.command("train")
    user.answers.append(path := user.folder / "model.json")
    user.command("export")
    model = json.loads(path.read_text("utf-8"))
    assert model["target"] == "body_mass_g" and "species" in model["features"]


@pytest.mark.parametrize("by_key", [False, True])
def test_another_card_answers_too_and_the_next_table_asks_afresh(user, by_key):
    for _table in range(2):
        user.open(PENGUINS)
        cards = user.find(Question).cards
        second = cards.model().index(1, 0)
        name = second.data()
        if by_key:
            press(user, Qt.Key.Key_Right)
            press(user, Qt.Key.Key_Enter)
        else:
            at = cards.visualRect(second).center()
            user.qtbot.mouseClick(cards.viewport(), Qt.MouseButton.LeftButton, pos=at)
            user.settle()
        assert user.study.document.selection.target == name != "body_mass_g"
        assert not user.shown(Question)


def test_the_side_panel_gives_each_reason_and_all_skips_ids_and_giveaways(user):
    rows = (
        f"{n},{n * n % 17},{n % 7 if n % 3 else ''},{n**3 % 41 * 2},{n**3 % 41}\n"
        for n in range(40)
    )
    (path := user.folder / "t.csv").write_text("id,a,b,twice,y\n" + "".join(rows))
    user.open(path)
    panel = user.find(ColumnsPanel)
    items = [panel.features.topLevelItem(at) for at in range(4)]
    assert [item.text(1) for item in items] == ["id", "0 – 16", "many gaps", "giveaway"]
    assert "the target in another form" in items[3].toolTip(1)
    user.click(next(each for each in panel.findChildren(QToolButton) if each.text() == "all"))
    assert user.study.document.selection.features == ("a", "b")
    items[3].setCheckState(0, Qt.CheckState.Checked)
    user.settle()
    assert [item.text(1) for item in items[2:]] == ["0 – 6", "giveaway"]
    assert user.verdict.startswith("“twice” gives the target away.")


def test_an_export_that_was_never_confirmed_does_not_keep_its_table(at_houses):
    user = at_houses
    user.command("train")
    user.study.set("features", ("area",))
    user.command("export")
    assert "other choices" in user.notice
    table = weakref.ref(user.study.document.table)
    user.open(PENGUINS)
    press(user, Qt.Key.Key_Return)
    gc.collect()
    assert table() is None
