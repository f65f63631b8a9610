"""Shaping through the widgets. What each change means is tested below the window."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from explorer.gui.data.rows import FilterBar
from explorer.gui.model.checks import CheckCard
from explorer.gui.model.effects import EarlierPanel
from explorer.gui.shell.banners import ChosenRowsBar
from explorer.gui.shell.side_columns import ColumnsPanel

SHIFT = Qt.KeyboardModifier.ShiftModifier


def from_the_menu_of_area(user, title):
    features = user.find(ColumnsPanel).features
    features.setCurrentItem(features.topLevelItem(0))
    user.qtbot.keyClick(features, Qt.Key.Key_Return)
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == title)
    menu.close()
    action.trigger()
    user.settle()


def test_a_column_is_logged_and_renamed_from_its_menu(at_houses):
    user = at_houses
    from_the_menu_of_area(user, "Logarithm")
    from_the_menu_of_area(user, "Rename…")
    field = QApplication.activePopupWidget().findChild(QLineEdit)
    user.type(field, "size")
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    user.settle()
    assert user.study.drawn.run.dataset.terms[0].name == "log(size)"


def test_points_in_a_box_are_excluded_and_restored(at_houses):
    user = at_houses
    user.command("train")
    every = user.run.dataset.train.count
    box = user.card("fit").canvas, QPointF(0.7, 0.001), QPointF(0.999, 0.999)
    user.drag(*box, modifier=SHIFT)
    chosen = user.study.view.selected_rows
    user.click(user.find(ChosenRowsBar).exclude)
    assert user.study.drawn.run.dataset.train.count == every - len(chosen) < every
    user.command("train")
    user.drag(*box, modifier=SHIFT)
    user.command("restore_rows")
    assert user.study.drawn.run.dataset.train.count == every


def test_a_typed_filter_is_taken_and_its_link_removes_it(at_houses):
    user = at_houses
    user.look(workspace="data")
    bar = user.find(FilterBar)
    user.type(bar.value.lineEdit(), "300")
    user.click(bar.add)
    assert user.study.document.selection.where == (("price", ">=", "300"),)
    bar.active.linkActivated.emit("0")
    assert user.study.document.selection.where == ()


def test_a_reload_shows_the_old_coefficients_until_they_are_closed(at_houses):
    user = at_houses
    user.command("reload")
    (panel,) = user.shown(EarlierPanel)
    assert panel.table.model().grid.columns["change"] == ("0", "0", "0")
    user.click(panel.close_link)
    assert not panel.isVisible()


def test_the_checks_lead_to_the_interaction_of_tv_and_radio(user, reference):
    user.open(reference / "published" / "Advertising.csv")
    user.command("train")
    user.look(workspace="model", page="checks")
    user.click(user.find(CheckCard).rows[1].button)
    assert user.run.dataset.selection.interact == (("TV", "radio"),)
    assert user.run.dataset.problem.fit.rmse == pytest.approx(0.9336, abs=1e-4)
