import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from explorer.gui.data.rows import RowsPanel
from explorer.gui.descent.runs import Timeline
from explorer.gui.descent.workings import StepsPanel
from explorer.gui.model.effects import EquationLine
from explorer.gui.plots.marks import Line
from explorer.gui.shell.settings import TrainingPanel
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series
from tests.helpers import own_curve, series_named

NO_KEY = Qt.KeyboardModifier.NoModifier


def test_the_forecast_follows_the_slider_and_its_marks(at_houses):
    user, panel, canvas = at_houses, at_houses.find(TrainingPanel), at_houses.card("cost").canvas
    before = series_named(canvas.chart, "forecast").y
    user.qtbot.keyClick(panel.slider, Qt.Key.Key_PageDown)
    user.settle()
    assert user.study.document.settings.alpha == pytest.approx(0.662 / 10**0.5, rel=0.01)
    assert series_named(canvas.chart, "forecast").y[1] > before[1]
    user.click(panel.limit)
    assert panel.forecast.plain.startswith("Never converges")


def test_moves_too_small_to_see_add_up_until_they_are_drawn(at_houses):
    canvas, axis = at_houses.card("cost").canvas, Axis("x", 0, 1)
    for height in np.linspace(0.4, 0.41, 1001):
        canvas.draw(Chart("", axis, axis, (Series([0, 1], [height, height], Mark.LINE, 1),)))
    (line,) = (item for item in canvas.items() if isinstance(item, Line) and item.isVisible())
    assert_allclose(line.yData, 0.41, rtol=0, atol=1e-4)


def test_a_plot_that_was_blank_makes_room_for_its_ticks(at_houses):
    card = at_houses.card("cost")
    canvas, axis = card.canvas, Axis("another title", 0, 1000)
    card.release()
    assert not canvas.getPlotItem().isVisible()
    canvas.draw(Chart("", axis, axis, ()))
    line = canvas.fontMetrics().height()
    assert canvas.getAxis("left").minimumWidth() > 2 * line
    assert canvas.getAxis("bottom").minimumHeight() > 1.5 * line


def test_every_visible_view_follows_the_timeline_and_hidden_ones_rest(at_houses):
    user, surface = at_houses, at_houses.card("surface").canvas
    user.press("R")
    user.look(third="steps")
    hidden = surface.chart
    user.find(Timeline).slider.setValue(8)
    user.press(Qt.Key.Key_Left, NO_KEY)
    moment = user.study.moment
    assert (moment.epoch, surface.chart) == (7, hidden)
    assert own_curve(user.card("cost").canvas.chart).x[-1] == 7
    assert f"{-moment.coefficients[0]:.6g}" in user.find(EquationLine).text.plain
    assert user.find(Timeline).cost.text() == f"J = {moment.cost:.6g}"
    assert "From epoch 7 to epoch 8" in user.find(StepsPanel).page.toPlainText()


def test_a_click_starts_a_run_on_the_surface_and_finds_a_row_on_the_fit(at_houses):
    user, canvas = at_houses, at_houses.card("surface").canvas
    place = QPointF(0.2, 0.8)
    cost = float(canvas.tip_at(place).removeprefix("J = ").replace(",", ""))
    user.drag(canvas, place, place)
    assert user.run.history.costs[0] == pytest.approx(cost, rel=0.05)
    user.look(effect_of=None)
    canvas = user.card("fit").canvas
    place = QPointF(canvas.chart.x.place(540.0), canvas.chart.y.place(534.84))
    assert canvas.tip_at(place).startswith("Line 6: actual 540")
    user.drag(canvas, place, place)
    assert user.find(RowsPanel).rows.currentIndex().row() == 4


def test_the_wheel_zooms_a_drag_pans_and_a_button_resets(at_houses):
    user, card = at_houses, at_houses.card("surface")
    canvas, whole = card.canvas, card.canvas.chart.x
    at = QPointF(canvas.pixel_of(QPointF(0.25, 0.5)))
    turn = QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, NO_KEY, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(canvas.viewport(), QWheelEvent(at, at, *turn, False))
    user.settle()
    close = canvas.chart.x
    span = close.high - close.low
    assert span == pytest.approx((whole.high - whole.low) / 1.25**2)
    assert close.value_at(0.25) == pytest.approx(whole.value_at(0.25), abs=span / 100)
    user.drag(canvas, QPointF(0.7, 0.9), QPointF(0.2, 0.9))
    assert canvas.chart.x.low == pytest.approx(close.value_at(0.5), abs=span / 100)
    assert user.study.document.runs == ()  # a drag is no click
    user.click(card.reset)
    assert (canvas.chart.x, card.reset.isVisible()) == (whole, False)


def test_keys_zoom_pan_and_reset(at_houses):
    user, canvas = at_houses, at_houses.card("cost").canvas
    whole = canvas.chart.x
    for key, modifier in ("+", NO_KEY), (Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier):
        user.qtbot.keyClick(canvas, key, modifier)
    user.settle()
    assert canvas.chart.x == whole.zoomed(1.25, 0.5).shifted(0.1)
    user.qtbot.keyClick(canvas, "0")
    user.settle()
    assert canvas.chart.x == whole


def test_a_box_selects_rows_by_pointer_or_by_keys_and_rings_them(at_houses):
    user, canvas, shift = at_houses, at_houses.card("fit").canvas, Qt.KeyboardModifier.ShiftModifier
    user.press("R")
    left = QPointF(float(canvas.chart.x.place(380.0)), 0.01)
    user.drag(canvas, left, QPointF(0.999, 0.999), modifier=shift)
    assert user.study.view.selected_rows == {0, 4}  # the prices 400 and 540
    assert [len(each.x) for each in canvas.chart.series if each.mark is Mark.RING] == [2]
    user.qtbot.keyClick(canvas, Qt.Key.Key_PageDown)
    user.qtbot.keyClick(canvas, Qt.Key.Key_Return, shift)
    assert user.study.view.selected_rows == {0, 3, 4}  # and the lowest, 232
