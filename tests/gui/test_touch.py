"""Real pointer and key events, and the numbers that they lead to."""

from itertools import groupby

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from explorer.gui.data.rows import RowsPanel
from explorer.gui.descent.theta_sliders import ThetaSliders
from explorer.gui.model.effects import EquationLine
from explorer.gui.shell.banners import VerdictBanner

AREA, PRICE = np.array([[2104, 1600, 2400, 1416, 3000], [400, 330, 369, 232, 540]], dtype=float)
Key = Qt.Key


@pytest.fixture
def at_area(at_houses):
    at_houses.study.set("features", ("area",))
    at_houses.command("train")
    return at_houses


def places(canvas, handle):
    series = next(each for each in canvas.chart.series if each.handle == handle)
    return series, [QPointF(*place) for place in canvas.chart.places(series).T]


def keys(user, widget, *presses):
    for key, repeats in groupby(presses):
        for _repeat in repeats:  # a key that is held down waits for no more than a frame
            user.qtbot.keyClick(widget, key)
            user.frame()
        user.settle()


def cost(intercept, slope):
    return np.mean((PRICE - intercept - slope * AREA) ** 2) / 2


def test_a_handle_moves_the_line_j_the_equation_and_the_point_on_the_surface(at_area):
    user, canvas = at_area, at_area.card("fit").canvas
    (ends, (left, _right)), axis = places(canvas, "line"), canvas.chart.y
    user.drag(canvas, left, QPointF(left.x(), 0.6))
    line = np.polyfit(ends.x, [axis.value_at(0.6), ends.y[1]], 1)[::-1]
    hand = user.study.hand
    assert_allclose(hand.coefficients, line, rtol=0.02)
    assert f"J = {cost(*hand.coefficients):.6g}" in user.find(VerdictBanner).figures.text()
    assert f"{hand.coefficients[1]:.6g}·area" in user.find(EquationLine).text.plain
    point, _places = places(user.card("surface").canvas, "theta")
    assert_allclose([*point.x, *point.y], hand.theta)


def test_the_point_on_the_surface_follows_the_pointer_and_the_keys(at_area):
    user, canvas = at_area, at_area.card("surface").canvas
    chart, to = canvas.chart, QPointF(0.3, 0.7)
    user.drag(canvas, places(canvas, "theta")[1][0], to)
    theta = user.study.hand.theta
    assert_allclose([chart.x.place(theta[0]), chart.y.place(theta[1])], [0.3, 0.7], atol=0.01)
    chart = canvas.chart
    keys(user, canvas, Key.Key_PageDown, Key.Key_Space, Key.Key_Right, Key.Key_Space)
    step = 6 * (chart.x.high - chart.x.low) / canvas.frame_size[0]
    assert_allclose(user.study.hand.theta, theta + np.array([step, 0]))


def test_the_cross_stays_on_a_handle_that_is_put_down_while_the_axes_refit(at_area):
    user, canvas = at_area, at_area.card("fit").canvas
    user.study.set("start", (0.0, 0.0))
    user.command("delete_run")
    keys(user, canvas, Key.Key_PageDown, Key.Key_Space, *[Key.Key_Up] * 40, Key.Key_Space)
    before = user.study.hand.theta
    keys(user, canvas, Key.Key_Space, Key.Key_Up, Key.Key_Space)
    assert user.study.hand.theta[0] > before[0]


def test_points_are_dragged_added_and_deleted_by_pointer_and_by_keys(at_area):
    user, canvas = at_area, at_area.card("fit").canvas
    user.look(editing_points=True)
    (series, at), chart = places(canvas, "point"), canvas.chart
    user.drag(canvas, at[series.rows.tolist().index(2)], QPointF(0.5, 0.9))
    area, price = (user.study.document.table.column(name).values for name in ("area", "price"))
    assert_allclose([area[2], price[2]], [chart.x.value_at(0.5), chart.y.value_at(0.9)], rtol=0.01)
    run = user.study.drawn.run
    assert_allclose(run.bowl.scaling.unscale(run.optimum), np.polyfit(area, price, 1)[::-1])
    user.drag(canvas, QPointF(0.9, 0.3), QPointF(0.9, 0.3))
    assert user.study.document.table.lines.tolist() == [2, 3, 4, 5, 6, 7]
    keys(user, canvas, Key.Key_PageUp, Key.Key_Space, Key.Key_Down, Key.Key_Space)
    assert user.study.document.table.column("price").values[4] < 540  # the rightmost point
    keys(user, canvas, Key.Key_Delete)
    assert user.study.document.table.lines.tolist() == [2, 3, 4, 5, 7]


def test_a_slider_sets_its_theta_alone(at_houses):
    user = at_houses
    user.look(sliders=True)
    before, slider = user.study.drawn.theta, user.find(ThetaSliders).sliders[1]
    keys(user, slider, Key.Key_End)
    assert_allclose(user.study.hand.theta, [before[0], 500, before[2]])


def test_f2_renames_the_column_in_the_rows(at_area):
    user = at_area
    user.command("data")
    rows = user.find(RowsPanel).rows
    rows.setFocus()
    keys(user, rows, Key.Key_F2)
    field = QApplication.activePopupWidget().findChild(QLineEdit)
    user.type(field, "size")
    keys(user, field, Key.Key_Return)
    assert user.run.dataset.features == ("size",)
