"""θ and points placed by hand, with no Qt."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.messages import UserError
from explorer.model.scaling import SCALINGS
from explorer.session.editing import by_hand
from explorer.session.editing.columns import rename_column
from explorer.session.files.opening import open_source
from explorer.session.pages import PLOTS
from explorer.session.pages.verdict import apply_fix
from explorer.session.plots.fit import FitPlot
from explorer.session.plots.surface import SurfacePlot
from explorer.study.charts.chart import Mark, Spot
from explorer.study.data.profile import glance
from explorer.study.run import Moment
from explorer.tables.options import ReadOptions

AREA, PRICE = np.array([[2104, 1600, 2400, 1416, 3000], [400, 330, 369, 232, 540]], dtype=float)
FIT, SURFACE, ASPECT = FitPlot(), SurfacePlot(), 1.5


@pytest.fixture
def at_area(at_houses):
    at_houses.set(features=("area",))
    return at_houses


def spot(script, handle, index, plot=FIT):
    chart = plot.shown(script.study, ASPECT)
    series = next(each for each in chart.series if each.handle == handle)
    return Spot(chart, *chart.places(series)[:, index], series, index)


def carry(script, start, *places, plot=FIT):
    move = plot.take_hold(script.study, start)
    for place in places:
        move(end := Spot(start.chart, *place))
        script.session.tick()
    return end


def drag(script, start, *places, plot=FIT):
    end = carry(script, start, *places, plot=plot)
    plot.let_go(script.study)
    script.settle()
    return end


def exact_line(script):
    run = script.study.drawn.run
    return run.bowl.scaling.unscale(run.optimum)


def values(script, *names):
    return [script.document.table.column(name).values for name in names]


@pytest.mark.parametrize("scaling", SCALINGS)
def test_the_line_passes_through_both_handles(at_area, scaling):
    at_area.set(scaling=scaling)
    left, right = spot(at_area, "line", 0), spot(at_area, "line", 1)
    x, y_right = right.series.x, right.series.y[1]
    end = drag(at_area, left, (left.across, 0.6))
    assert_allclose(np.polyval(at_area.study.hand.coefficients[::-1], x), [end.y, y_right])


def test_a_drag_is_one_step_of_undo(at_area):
    before, left = at_area.document, spot(at_area, "line", 0)
    drag(at_area, left, (0.15, 0.2), (0.15, 0.4), (0.15, 0.6))
    assert at_area.document != before
    at_area.do("undo")
    assert at_area.document == before


def test_the_best_j_stands_against_the_lowest_and_descent_starts_from_the_hand(at_area):
    costs = []
    for up in 0.1, 0.7, 3.0:
        drag(at_area, spot(at_area, "line", 1), (0.85, up))
        intercept, slope = at_area.study.hand.coefficients
        costs.append(np.mean((PRICE - intercept - slope * AREA) ** 2) / 2)
    assert at_area.study.best_by_hand == pytest.approx(min(costs)) != costs[-1]
    assert f"{min(costs):,.6g}" in at_area.verdict
    theta = at_area.study.hand.theta
    apply_fix(at_area.study)
    at_area.settle()
    assert_allclose(Moment(at_area.run, 0).theta, theta)
    assert_allclose(at_area.study.moment.coefficients, np.polyfit(AREA, PRICE, 1)[::-1], rtol=1e-6)


def test_the_point_on_the_surface_is_theta(at_area):
    end = drag(at_area, spot(at_area, "theta", 0, SURFACE), (0.3, 0.7), plot=SURFACE)
    assert_allclose(at_area.study.hand.theta, [end.x, end.y])


def test_squares_are_square_on_the_screen(at_area):
    at_area.do("train")
    at_area.study.look(squares=True)
    chart = FIT.shown(at_area.study, ASPECT)
    across, up = chart.places(next(s for s in chart.series if s.mark is Mark.BOXES))
    assert np.abs(np.diff(up)[::2]).min() > 0
    assert_allclose(np.abs(np.diff(across)[::2]) * ASPECT, np.abs(np.diff(up)[::2]))


@pytest.mark.parametrize(
    "shape", [{}, {"degree": 2}, {"transform": (("area", "log"), ("price", "sqrt"))}]
)
def test_the_optimum_during_a_drag_is_that_of_the_dropped_point(at_area, shape):
    at_area.set(**shape)
    at_area.do("points")
    before = exact_line(at_area)
    carry(at_area, spot(at_area, "point", 2), (0.4, 0.5), (0.5, 0.9))
    during = exact_line(at_area)
    FIT.let_go(at_area.study)
    at_area.settle()
    assert_allclose(during, exact_line(at_area), rtol=1e-7)
    assert not np.allclose(during, before, rtol=0.01)


def test_each_run_keeps_its_points_in_a_study_and_exports_name_them(at_area, houses, tmp_path):
    content = houses.read_bytes()
    at_area.do("train")
    at_area.do("points")
    drag(at_area, start := spot(at_area, "point", 2), (0.5, 0.9))
    area, price = values(at_area, "area", "price")
    at_area.do("train")
    told = f"1 row was changed by hand, and differs from the file: line {start.row + 2}."
    for name in "model.json", "report.html":
        at_area.do("export", tmp_path / name)
    assert told in json.loads((tmp_path / "model.json").read_text())["notes"]
    assert told in (tmp_path / "report.html").read_text()
    at_area.do("copy_command")
    assert "lacks the changes made by hand" in at_area.notice

    at_area.do("save", tmp_path / "kept.descent")
    at_area.open(tmp_path / "kept.descent")
    first, second = (run.end().coefficients[::-1] for run in at_area.document.runs)
    assert_allclose(first, np.polyfit(AREA, PRICE, 1), rtol=1e-6)
    assert_allclose(second, np.polyfit(area, price, 1), rtol=1e-6)
    assert houses.read_bytes() == content


def test_a_renamed_column_keeps_its_runs(at_area):
    at_area.do("train")
    theta = at_area.study.moment.theta
    rename_column(at_area.session, "area", "price")
    assert "already named" in at_area.notice
    rename_column(at_area.session, "area", "size")
    at_area.settle()
    assert at_area.run.dataset.features == ("size",)
    assert at_area.study.matches(at_area.run)
    assert_allclose(at_area.study.moment.theta, theta)
    at_area.do("undo")
    assert at_area.run.dataset.features == ("area",)


def test_a_new_reading_that_resets_the_choices_keeps_the_new_names(at_area):
    rename_column(at_area.session, "price", "cost")
    at_area.settle()
    at_area.set(features=())
    open_source(at_area.session, at_area.document.table.source, ReadOptions(decimal="."))
    at_area.settle()
    assert at_area.document.selection.columns == ("area", "bedrooms", "cost")


def test_a_hand_that_took_hold_before_a_renaming_cannot_bring_the_old_name_back(at_area):
    held = at_area.study.drawn
    rename_column(at_area.session, "price", "cost")
    at_area.settle()
    with pytest.raises(UserError, match="no column “price”"):
        by_hand.place(at_area.study, held, held.theta)
    assert at_area.document.selection.target == "cost"


def test_points_drawn_on_a_blank_sheet_are_fitted_and_saved_as_a_table(script, tmp_path):
    script.do("blank")
    assert "Click on the fit" in script.verdict
    for place in (0.2, 0.2), (0.5, 0.7), (0.8, 0.6):
        FIT.click_spot(script.study, Spot(FIT.shown(script.study, ASPECT), *place))
        script.settle()
    x, y = values(script, "x", "y")
    assert x[1] == pytest.approx(5)
    script.do("train")
    assert_allclose(script.study.moment.coefficients[::-1], np.polyfit(x, y, 1), rtol=1e-6)
    script.do("export_table", tmp_path / "drawn.csv")
    assert_allclose(np.loadtxt(tmp_path / "drawn.csv", delimiter=",", skiprows=1).T, [x, y])


def test_the_columns_of_a_blank_sheet_have_cards(script):
    script.do("blank")
    table = script.document.table
    assert glance(table, table.names[1], table.names[0]).relation == ""


def test_a_click_on_a_plot_drawn_before_its_points_were_editable_adds_none(at_houses):
    script, plot = at_houses, PLOTS["fit"]
    chart = plot.shown(script.study, 1.0)
    script.do("points")
    plot.click_spot(script.study, Spot(chart, 0.5, 0.5))
    assert script.document.table.row_count == 5
