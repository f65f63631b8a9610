import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QWidget

from explorer.gui import keeping, theme
from explorer.gui.panels.banners import LessonBanner, NoticeBanner
from explorer.gui.panels.model import ModelPanel
from explorer.gui.panels.predict import PredictPanel
from explorer.gui.panels.run_list import RunsPanel
from explorer.gui.panels.saved_model import SavedModelDialog
from explorer.gui.panels.scalings import ScalingsDialog
from explorer.gui.panels.steps import StepsPanel
from explorer.gui.panels.table import TablePanel
from explorer.gui.panels.timeline import Timeline
from explorer.gui.panels.training import TrainingPanel
from explorer.gui.plots.cost import CostPlot
from explorer.gui.plots.fit import FitPlot
from explorer.gui.plots.marks import Line
from explorer.gui.plots.paths import PathsPlot
from explorer.gui.plots.surface import SurfacePlot
from explorer.gui.preferences import Preferences
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.lessons import LESSONS
from tests.conftest import ROOT
from tests.helpers import series_named

NO_KEY = Qt.KeyboardModifier.NoModifier


def click_plot(user, canvas, place):
    user.qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=canvas.pixel_of(place))
    user.settle()


def test_the_forecast_follows_the_slider_and_its_marks(at_houses):
    user, panel = at_houses, at_houses.find(TrainingPanel)
    before = series_named(user.find(CostPlot).canvas.chart, "forecast").y
    user.qtbot.keyClick(panel.slider, Qt.Key.Key_PageDown)
    user.settle()
    assert user.desk.setup.settings.alpha == pytest.approx(0.662 / 10**0.5, rel=0.01)
    assert series_named(user.find(CostPlot).canvas.chart, "forecast").y[1] > before[1]
    user.click(panel.limit)
    assert panel.forecast.text().startswith("Never converges")


def test_figures_catch_up_with_the_plots_as_soon_as_a_run_is_paused(at_houses, monkeypatch):
    user, runs = at_houses, at_houses.desk.runs
    monkeypatch.setattr("explorer.gui.runs._READINGS_A_SECOND", 0)
    user.desk.setup.set("alpha", 1e-5)
    user.desk.setup.set("epochs", 10_000_000)
    user.window.commands.train.trigger()
    user.until(lambda: runs.moment and runs.moment.epoch > 2000)
    user.window.commands.train.trigger()
    user.frame()
    assert f"{runs.moment.coefficients[1]:.6g}" in user.find(ModelPanel).equation.text()


def test_moves_too_small_to_see_add_up_until_they_are_drawn(at_houses):
    canvas, axis = at_houses.find(CostPlot).canvas, Axis("x", 0, 1)
    for height in np.linspace(0.4, 0.41, 1001):
        canvas.draw(Chart("", axis, axis, (Series([0, 1], [height, height], Mark.LINE, 1),)))
    (line,) = (item for item in canvas.items() if isinstance(item, Line) and item.isVisible())
    assert_allclose(line.yData, 0.41, rtol=0, atol=1e-4)


def test_every_visible_view_follows_the_timeline_and_hidden_ones_rest(at_houses):
    user = at_houses
    user.press("R")
    user.find(Timeline).slider.setValue(8)
    user.press(Qt.Key.Key_Left, NO_KEY)
    moment = user.desk.runs.moment
    assert moment.epoch == 7
    assert series_named(user.find(CostPlot).canvas.chart, "Run 1").x[-1] == 7
    assert f"{-moment.coefficients[0]:.6g}" in user.find(ModelPanel).equation.text()
    assert user.find(PathsPlot).canvas.chart is None
    user.look(panel="steps")
    assert "From epoch 7 to epoch 8" in user.find(StepsPanel).page.toPlainText()
    user.click(user.find(Timeline).replay)
    assert user.desk.runs.moment.epoch == 1877


def test_a_click_on_the_surface_starts_a_run_there(at_houses):
    user, canvas = at_houses, at_houses.find(SurfacePlot).canvas
    place = QPointF(0.2, 0.8)
    cost = float(canvas.tip_at(place).removeprefix("J = "))
    click_plot(user, canvas, place)
    assert user.run.history.costs[0] == pytest.approx(cost, rel=0.05)
    assert user.run.outcome == "converged"


def test_a_click_on_a_point_shows_its_row(at_houses):
    user, canvas = at_houses, at_houses.find(FitPlot).canvas
    user.press("R")
    place = QPointF(canvas.chart.x.place(540.0), canvas.chart.y.place(534.84))
    assert canvas.tip_at(place).startswith("Line 6: actual 540")
    click_plot(user, canvas, place)
    assert user.find(TablePanel).rows.currentIndex().row() == 4


def test_runs_are_swept_renamed_hidden_restored_and_deleted(at_houses):
    user = at_houses
    user.command("sweep")
    panel, runs = user.find(RunsPanel), [*user.desk.runs.all]
    assert panel.tree.topLevelItemCount() == 5
    panel.tree.topLevelItem(1).setText(0, "crawl")
    panel.tree.topLevelItem(2).setCheckState(0, Qt.CheckState.Unchecked)
    user.settle()
    labels = {series.label for series in user.find(CostPlot).canvas.chart.series}
    assert ("crawl" in labels, any(label.startswith("3:") for label in labels)) == (True, False)
    assert "4: α 1.26" in labels
    panel.tree.setCurrentItem(panel.tree.topLevelItem(0))
    panel.restore()
    assert user.desk.setup.settings == runs[0].settings
    panel.delete()
    user.settle()
    assert (user.desk.runs.all, user.run) == (runs[1:], runs[-1])


def test_scalings_and_methods_are_compared_in_one_click(at_houses):
    user = at_houses
    user.command("scalings")
    titles = [canvas.chart.title for canvas in user.find(ScalingsDialog).canvases]
    assert titles == ["not normalized", "min-max", "z-score"]
    user.command("methods")
    assert [run.settings.method for run in user.desk.runs.all][1:] == ["batch", "minibatch", "sgd"]


def test_one_update_walks_through_an_epoch(at_houses):
    user = at_houses
    user.desk.setup.set("method", "sgd")
    user.frame()
    for expected in [(0, 0), (0, 1), (0, 2), (0, 3), (0, 4), (1, 0), (1, 1)]:
        user.window.commands.step_update.trigger()
        user.until(lambda at=expected: (m := user.desk.runs.moment) and (m.epoch, m.update) == at)


def test_a_lesson_opens_its_sample_and_plays_its_runs(at_houses):
    at_houses.window.opener.open_sample(LESSONS[1].sample, LESSONS[1])
    at_houses.settle()
    assert [run.plan.rule.alpha for run in at_houses.desk.runs.all] == [1.7, 0.02, 1.2]
    assert "zigzags" in at_houses.find(LessonBanner).strip.text.text()


def test_a_typed_case_is_predicted_marked_and_warned_of(at_houses):
    user = at_houses
    user.press("R")
    user.look(panel="predict")
    form = user.find(PredictPanel).form
    user.type(form.editors[0], "4000")
    expected = -70.4346 + 0.06384338 * 4000 + 103.43605 * 3
    assert float(form.answer.text()) == pytest.approx(expected, rel=1e-6)
    assert "outside the training range" in form.warning.text()
    assert form.interval.text().startswith("95% prediction interval")
    assert_allclose(
        series_named(user.find(FitPlot).canvas.chart, "new case").y, expected, rtol=1e-6
    )
    user.type(form.editors[0], "1,500")
    assert (form.answer.text(), "needs a number" in form.warning.text()) == ("", True)


def test_a_model_file_predicts_a_file_without_its_training_data(user):
    user.open(ROOT / "tests" / "fixtures" / "model-v1.json")
    user.answers += [ROOT / "data" / "penguins.csv", user.folder / "out.csv"]
    buttons = user.find(SavedModelDialog).findChildren(QAbstractButton)
    user.click(next(button for button in buttons if button.text() == "Predict a file…"))
    rows = [*csv.DictReader((user.folder / "out.csv").read_text("utf-8").splitlines())]
    pairs = [
        (r["body_mass_g"], r["predicted body_mass_g"]) for r in rows if r["body_mass_g"] != "NA"
    ]
    assert (len(rows), user.desk) == (344, None)
    assert np.corrcoef(np.array(pairs, dtype=float).T)[0, 1] > 0.88
    assert "2 rows have no prediction" in user.notice


def test_closing_mid_run_keeps_the_study_for_the_next_start(at_houses):
    user = at_houses
    user.window.commands.step.trigger()
    user.until(lambda: user.desk.runs.moment and user.desk.runs.moment.epoch == 1)
    user.quit()
    user.start()
    buttons = user.window.findChildren(QAbstractButton)
    user.click(next(button for button in buttons if button.text() == "Continue the last study"))
    assert (user.run.history.epoch, user.run.outcome) == (1, "stopped")


def test_the_last_few_studies_outlive_opening_others(at_houses, cases, monkeypatch):
    monkeypatch.setattr(keeping, "MOST_KEPT", 2)
    for name in ("bom.csv", "cp1252.csv", "title_row.csv"):
        at_houses.press("R")
        at_houses.open(cases / name)
    titles = [keeping.kept_title(path).split()[0] for path in keeping.kept_studies()]
    assert titles == ["cp1252.csv", "bom.csv"]


def test_an_edit_ends_a_sweep_instead_of_being_undone(at_houses):
    user = at_houses
    user.desk.runs.set_speed("normal")
    user.window.commands.sweep.trigger()
    user.until(lambda: user.desk.runs.player)
    user.desk.setup.select(features=("area",))
    user.settle()
    assert (user.desk.setup.selection.features, len(user.desk.runs.all)) == (("area",), 1)


def test_closing_asks_first_where_the_study_cannot_be_kept(at_houses, monkeypatch, houses):
    user = at_houses
    monkeypatch.setattr(keeping, "kept_folder", lambda: houses / "studies")
    user.press("R")
    user.answers += [False, True]
    assert not user.window.close()


def test_moved_data_can_be_found(user, houses, monkeypatch):
    monkeypatch.setattr("explorer.tables.source.HELD_BYTES", 10)
    data = user.folder / "big.csv"
    data.write_bytes(houses.read_bytes())
    user.open(data)
    user.answers.append(user.folder / "s.descent")
    user.press("S")
    data.unlink()
    user.open(user.folder / "s.descent")
    assert "no longer at" in user.notice
    user.answers.append(houses)
    user.click(user.find(NoticeBanner).strip.button)
    assert user.desk.setup.table.source.path == houses


def test_language_and_theme_change_with_the_study_open(at_houses):
    user = at_houses
    user.press("R")
    Preferences().set("language", "pt_BR")
    Preferences().set("theme", "dark")
    user.window.restyle()
    user.qtbot.wait(50)
    assert user.window.commands.train.text() == "Treinar"
    assert "−70,4346" in user.find(ModelPanel).equation.text()
    assert (
        user.find(CostPlot).canvas.backgroundBrush().color().name()
        == theme.current()["card"]
        == "#22252a"
    )


def test_tab_reaches_every_control_in_reading_order_and_each_has_a_name(at_houses):
    user = at_houses
    user.press("R")
    user.look(more=True)
    names = []
    for _ in range(120):
        QWidget.focusNextChild(user.window)
        focused = user.window.focusWidget()
        names.append(focused.accessibleName() or getattr(focused, "text", focused.objectName)())
    assert all(names)
    route = ["Target", "Features", "Normalize", "Learning rate α", "Epochs", "Method", "Seed"]
    route += ["Cost J per epoch", "Fit", "Cost surface", "Table of θ", "Timeline"]
    names = names[names.index("Target") :]
    assert sorted(route, key=names.index) == route
