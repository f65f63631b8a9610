import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from explorer.gui.data.columns import FormulaBar
from explorer.gui.model.predict import CaseForm
from explorer.study.data.shaping import with_calendar
from tests.helpers import series_named


def test_a_formula_is_completed_previewed_and_kept_and_an_error_is_pointed_at(at_houses):
    user = at_houses
    user.look(workspace="data")
    bar = user.find(FormulaBar)
    user.type(bar.field, "room = area / (bedroms + 1)")
    user.qtbot.keyClick(bar.field, Qt.Key.Key_Return)
    assert bar.field.cursorPosition() == len("room = area / (")
    assert "Did you mean bedrooms?" in bar.result.text()
    user.type(bar.field, "room = area / bed")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        user.qtbot.keyClick(bar.completer.popup(), key)
    user.settle()
    assert bar.result.text().startswith("First rows: 701.333, 533.333, 800")
    user.qtbot.keyClick(bar.field, Qt.Key.Key_Return)
    user.settle()
    assert (user.study.document.selection.features[-1], bar.field.text()) == ("room", "")


def test_a_series_shows_and_exports_its_next_steps(user):
    dates = pd.date_range("2020-01-01", periods=54, freq="MS")
    y = dates.to_julian_date() - 2458000 + 90.0 * (dates.month == 3)
    pd.DataFrame({"day": dates, "y": y})[:48].to_csv(path := user.folder / "t.csv", index=False)
    user.open(path)
    user.study.reshape(with_calendar, "day", "month")
    user.settle()
    user.command("train")
    user.look(workspace="model", page="predict")
    form = user.find(CaseForm)
    assert (form.steps.value(), user.card("profiles").isVisible()) == (12, False)
    form.steps.setValue(6)
    user.settle()
    assert_allclose(series_named(user.card("forecast").canvas.chart, "next dates").y, y[48:], 1e-6)
    user.answers.append(path := user.folder / "next.csv")
    user.click(next(b for b in user.shown(QPushButton) if "forecast" in b.text()))
    written = pd.read_csv(path, parse_dates=["day"])
    assert np.array_equal(written.day, dates[48:])
    assert_allclose(written["predicted y"], y[48:], 1e-6)
