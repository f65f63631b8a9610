import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from explorer.gui.descent.runs import RunChips
from explorer.study.charts.bowl import TILT, TURN
from explorer.study.charts.chart import Mark
from explorer.study.charts.palette import LIGHT

SHIFT = Qt.KeyboardModifier.ShiftModifier


def test_the_bowl_turns_with_the_pointer_and_the_keys(at_houses):
    user = at_houses
    user.look(third="bowl")
    canvas = user.card("bowl").canvas
    before = canvas.grab().toImage()
    user.drag(canvas, QPointF(0.25, 0.7), QPointF(0.75, 0.5))
    view = user.study.view
    assert (view.turn, view.tilt) == pytest.approx((TURN + 100, TILT + 18), abs=1)
    assert (canvas.grab().toImage() != before, user.study.document.runs) == (True, ())
    user.qtbot.keyClick(canvas, Qt.Key.Key_Left, SHIFT)
    assert user.study.view.turn == pytest.approx(view.turn - 20)
    user.qtbot.keyClick(canvas, "0")
    assert (user.study.view.turn, user.study.view.tilt) == (TURN, TILT)


def test_the_map_is_painted_and_a_click_runs_that_pair(at_houses):
    user = at_houses
    user.look(third="map")
    canvas = user.card("map").canvas
    chart = canvas.chart
    cells = next(series for series in chart.series if series.mark is Mark.TILES)
    place = QPointF(chart.x.place(1.0), chart.y.place(0.4))
    middles = np.c_[cells.x, cells.y].reshape(-1, 4, 2).mean(axis=1)
    shade = LIGHT.shaded(cells.shades)[np.hypot(*(middles - [1.0, 0.4]).T).argmin()]
    picture = canvas.grab().toImage()
    painted = QColor(picture.pixel(canvas.pixel_of(place) * picture.devicePixelRatio()))
    assert painted.getRgbF()[:3] == pytest.approx(shade, abs=0.03)
    user.drag(canvas, place, place)
    rule = user.run.plan.rule
    assert (rule.alpha, rule.momentum) == pytest.approx((1.0, 0.4), abs=0.02)
    assert user.run.outcome == "converged"


def test_the_offer_under_a_narrow_valley_turns_to_its_floor(at_houses):
    card = at_houses.card("surface")
    (legend,) = (each for each in card.findChildren(QLabel) if "valley floor</a>" in each.text())
    tall = card.canvas.chart.y.high - card.canvas.chart.y.low
    legend.linkActivated.emit("offer")
    at_houses.settle()
    assert card.canvas.chart.y.high - card.canvas.chart.y.low < tall / 10


def test_the_chips_of_a_race_differ_in_outline_alone(at_houses):
    at_houses.command("race")
    chips = at_houses.find(RunChips).list
    pictures = [chips.item(index).icon().pixmap(20).toImage() for index in range(chips.count())]
    outlines = {bytes(picture.createAlphaMask().constBits()) for picture in pictures}
    assert len(outlines) == chips.count() > 5
