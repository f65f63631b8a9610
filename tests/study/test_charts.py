import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal

from explorer.messages.numbers import UNDEFINED
from explorer.model.scaling import SCALINGS
from explorer.model.settings import Settings
from explorer.study.charts import diagnostics
from explorer.study.charts.axis import Scale
from explorer.study.charts.bias_variance import error_curves
from explorer.study.charts.chart import Mark
from explorer.study.charts.cost import cost_chart, epoch_axis
from explorer.study.charts.fit import fit_chart
from explorer.study.charts.plane import natural_pair, plane_of
from explorer.study.charts.surface import scaling_chart, surface_chart
from explorer.study.charts.theta import paths_chart
from explorer.study.explain.steps import steps
from explorer.study.run import Moment, Run
from tests.helpers import (
    HOUSES_X,
    HOUSES_Y,
    csv_text,
    dataset_of,
    design,
    finished,
    houses_dataset,
    noisy_line,
    own_curve,
    penguins_dataset,
    plain_loop,
    series_named,
    table_of,
)

A = design(HOUSES_X)
THETAS, COSTS = plain_loop(A, HOUSES_Y, np.zeros(3), 0.1, 100)
OPTIMUM = np.linalg.lstsq(A, HOUSES_Y)[0]


def cost(theta, X=A):
    return ((HOUSES_Y - X @ theta) ** 2).mean() / 2


@pytest.fixture
def moment():
    return Moment(finished(houses_dataset(), alpha=0.1, epochs=100, start="zeros"), 40)


def test_the_cost_chart_draws_the_run_the_lowest_cost_and_the_forecast(moment):
    upcoming = Run(moment.run.dataset, Settings(alpha=0.5, epochs=80, start="zeros"))
    chart = cost_chart(moment, [moment.run], upcoming)
    assert_allclose(own_curve(chart).y, COSTS[:41])
    assert_allclose(series_named(chart, "J* = 144.414").y, cost(OPTIMUM))
    assert_allclose(series_named(chart, "forecast").y, plain_loop(A, HOUSES_Y, [0] * 3, 0.5, 80)[1])
    assert own_curve(chart).tip(3) == f"1: α 0.1, epoch 3: J = {COSTS[3]:,.6g}"


def test_the_cost_chart_is_linear_and_shows_the_elbow_unless_nothing_would_show():
    def chart(**settings):
        return cost_chart(finished(houses_dataset(), start="zeros", **settings).end())

    gentle, plunging = chart(alpha=0.01, epochs=400), chart()
    assert gentle.y.high > COSTS[0] and not gentle.caption
    curve = own_curve(plunging).y
    assert curve[1] < plunging.y.high < curve[0] / 5 and "above the frame" in plunging.caption
    assert Scale.LOG not in (gentle.y.scale, plunging.y.scale)
    assert chart(alpha=2.0).y.scale is chart(epochs=100_000).y.scale is Scale.LOG


@pytest.mark.parametrize("epochs", [3000, 8000])
def test_a_run_with_no_forecast_keeps_its_axes_when_it_ends(epochs):
    settings = {"optimizer": "adam", "alpha": 100.0, "epochs": epochs, "start": "zeros"}
    runs = Run(houses_dataset(), Settings(**settings)), finished(houses_dataset(), **settings)
    before, after = (cost_chart(run.end()) for run in runs)
    assert (before.x.scale, before.y.scale) == (after.x.scale, after.y.scale)


def test_only_comparable_runs_are_overlaid():
    runs = [
        finished(penguins_dataset("flipper_length_mm"), 1, epochs=5),
        finished(penguins_dataset("bill_depth_mm"), 2, epochs=5),  # the same rows
        finished(penguins_dataset("sex"), 3, epochs=5),  # fewer rows
        finished(penguins_dataset("flipper_length_mm", holdout=0.2), 4, epochs=5),
        finished(penguins_dataset("flipper_length_mm"), 5, epochs=5),
    ]
    runs[4] = runs[4].labelled("", hidden=True)
    runs.append(finished(dataset_of(runs[0].dataset.table, "flipper_length_mm"), 6, epochs=5))
    chart = cost_chart(runs[0].end(), runs)
    assert {s.label[0] for s in chart.series if ": " in s.label} == {"1", "2"}
    assert "not drawn" in chart.caption


@pytest.mark.parametrize("pair", [(0, 1), (2, 1), None])
def test_level_sets_have_one_cost_each_and_hover_reads_it(moment, pair):
    plane = plane_of(moment.run, pair)
    chart = surface_chart(moment, plane)
    for ring in (series for series in chart.series if series.mark is Mark.AREA):
        levels = [cost(plane.theta_at(x, y)) for x, y in zip(ring.x, ring.y, strict=True)]
        assert_allclose(levels, levels[0], rtol=1e-8)
    assert chart.readout(ring.x[0], ring.y[0]) == f"J = {levels[0]:.6g}"
    assert "Projected path" in chart.caption


def test_the_surface_shows_the_path_and_holds_the_rest_at_the_optimum(moment):
    plane = plane_of(moment.run, (2, 1))
    path = own_curve(surface_chart(moment, plane))
    assert_allclose(np.column_stack([path.x, path.y]), THETAS[:41, [2, 1]], atol=1e-9)
    assert_allclose(plane.theta_at(7, 9), [OPTIMUM[0], 9, 7])
    vectors = np.linalg.eigh(A.T @ A)[1][:, [0, -1]]
    assert_allclose(np.abs(plane_of(moment.run, None).basis), np.abs(vectors))


def test_the_surface_shows_the_jitter_of_single_rows():
    run = finished(
        houses_dataset(), method="sgd", shuffle=False, alpha=0.1, epochs=1, start="zeros"
    )
    expected = [np.zeros(3)]
    for x, y in zip(A, HOUSES_Y, strict=True):
        expected.append(expected[-1] + 0.1 * (y - x @ expected[-1]) * x)
    jitter = series_named(surface_chart(run.end(), plane_of(run, (0, 1))), "single updates")
    assert_allclose(jitter.x[:6], np.array(expected)[:, 0], atol=1e-9)


def test_the_scalings_stand_side_by_side_with_their_condition_numbers():
    raw, minmax, _ = [
        scaling_chart(houses_dataset(), name, "minmax", 1.0)
        for name in ("none", "minmax", "zscore")
    ]
    assert f"{np.linalg.cond(A) ** 2:.3g}" in minmax.caption
    assert f"{np.linalg.cond(design(HOUSES_X, 'none')) ** 2:.3g}".replace("+0", "") in raw.caption
    assert "1.2e9" in raw.caption
    for chart in (raw, minmax):  # true to shape, and only the normalized path arrives
        assert chart.x.high - chart.x.low == pytest.approx(chart.y.high - chart.y.low)
        end, optimum = (chart.places(each) for each in chart.series[-2:])
        assert (np.abs(end - optimum).max() < 0.01) == (chart is minmax)


def test_theta_paths_run_towards_their_exact_values(moment):
    chart = paths_chart(moment)
    assert_allclose(series_named(chart, "θ₁ area").y, THETAS[:41, 1], atol=1e-9)
    assert_allclose([s.y[0] for s in chart.series if s.mark is Mark.DOTTED], OPTIMUM)


def test_fit_views_and_error_lines(moment):
    fitted, chart = A @ THETAS[40], fit_chart(moment, errors=True)
    points = series_named(chart, "training rows")
    assert_allclose([points.x, points.y], [HOUSES_Y[points.rows], fitted[points.rows]])
    errors = (HOUSES_Y - fitted)[points.rows]
    assert_allclose(np.diff(series_named(chart, "errors").y)[::2], errors)
    assert points.tip(0).startswith(f"Line {points.rows[0] + 2}:")
    effect = fit_chart(moment, "area", errors=True)
    assert_allclose(np.diff(series_named(effect, "errors").y)[::2], -errors)
    ends = [[1, x, A[:, 2].mean()] @ THETAS[40] for x in (0, 1)]
    assert_allclose(series_named(effect, "model").y, ends)


def test_a_polynomial_is_drawn_as_its_curve():
    X, y = noisy_line(30, 1)
    run = finished(dataset_of(table_of(csv_text(X, y)), degree=3), epochs=1)
    curve = series_named(fit_chart(run.end()), "exact fit")
    assert_allclose(curve.y, np.polyval(np.polyfit(X[:, 0], y, 3), curve.x), atol=1e-8)


def test_residual_views(moment):
    errors = HOUSES_Y - A @ THETAS[40]
    points = series_named(diagnostics.against_fitted(moment), "training rows")
    assert_allclose(points.y, errors[points.rows])
    dots, oracle = diagnostics.quantiles(moment).series[0], sm.ProbPlot(errors)
    assert_allclose(
        [dots.x, dots.y], [oracle.theoretical_quantiles, oracle.sample_quantiles], atol=1e-9
    )
    bars = diagnostics.histogram(moment).series[0]
    assert_array_equal(bars.y[1:-1:2], np.histogram(errors, bars.x[::2])[0])


def test_an_excluded_row_has_one_residual_in_every_plot():
    X, y = noisy_line(30, 3)
    X[:, 2] = np.arange(1, 31)
    table = table_of(csv_text(X, y))
    dataset = dataset_of(table, "y", ("x1", "x2"), weights="x3", exclude_lines=(6,))
    moment = finished(dataset).end()
    plain = series_named(diagnostics.against_fitted(moment), "excluded")
    grouped = series_named(diagnostics.errors_by_group(moment, ("x1", "x2")), "excluded")
    weighted = (y[4] - moment.fitted(X[4:5, :2])) * np.sqrt(5 / np.delete(X[:, 2], 4).mean())
    assert_allclose([plain.y, grouped.y], [weighted, weighted])


def test_steps_show_each_figure_of_an_update(moment):
    e = HOUSES_Y - A @ THETAS[40]
    scaling, matrix, errors, squares, costs, pull, slopes, update = steps(moment)

    def numbers(grid):
        return [[float(cell.replace("−", "-")) for cell in row[1:]] for row in grid.rows]

    assert scaling.working.startswith("area: (2104 − 1416) / 1584 = 0.434343")
    assert_allclose(numbers(matrix.grid), A, rtol=1e-5)
    assert_allclose(numbers(errors.grid), np.c_[HOUSES_Y, HOUSES_Y - e, e, e**2], rtol=1e-5)
    assert squares.working.endswith(f"= {e @ e:.6g}")
    assert costs.working == f"{e @ e:.6g} / (2 × 5) = {COSTS[40]:.6g}"
    assert slopes.working.endswith(f"∂J/∂θ₂ = {-A[:, 2] @ e / 5:.6g}".replace("-", "−"))
    assert pull.working.endswith(f"= {A[:, 2] @ e:.6g}")
    assert_allclose(np.array(numbers(update.grid))[:, [0, 2]], THETAS[40:42].T, rtol=1e-5)


def test_steps_of_a_mini_batch_lead_to_the_next_update():
    run = finished(
        penguins_dataset("flipper_length_mm"), method="minibatch", momentum=0.5, epochs=3
    )
    moment = Moment(run, 2, 4)
    new = [float(row[-1]) for row in steps(moment)[-1].grid.rows]
    assert_allclose(new, moment.next_update().theta, rtol=1e-5)


AWKWARD = {
    "one feature": (noisy_line(9, 1), {}),
    "100 features": (noisy_line(150, 100), {}),
    "diverged": (noisy_line(), {"alpha": 9.0}),
    "overflowed": (noisy_line(), {"alpha": 1e200}),
    "noisy overflow": (noisy_line(900), {"alpha": 1e9, "method": "sgd"}),
    "thin valley": ((HOUSES_X, HOUSES_Y), {"scaling": "none"}),
    "collinear": ((HOUSES_X[:, [0, 0]], HOUSES_Y), {}),
    "constant feature": ((np.ones((5, 1)), HOUSES_Y), {}),
    "zero target": ((HOUSES_X, np.zeros(5)), {"start": "zeros"}),
    "huge": ((HOUSES_X[:, :1] * 1e297, HOUSES_Y), {}),
    "tiny": ((HOUSES_X[:, :1] * 1e-300, HOUSES_Y), {}),
    "timestamps": ((HOUSES_X[:, :1] + 1.7e12, HOUSES_Y), {"scaling": "none"}),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_runs_draw_finite_charts_that_frame_the_path(name):
    data, settings = AWKWARD[name]
    run = finished(dataset_of(table_of(csv_text(*data))), epochs=30, **settings)
    moment = run.end()
    surface = surface_chart(moment, plane_of(run, natural_pair(run)))
    charts = [surface, cost_chart(moment, [run], run), fit_chart(moment), paths_chart(moment)]
    charts += [
        draw(moment)
        for draw in (diagnostics.against_fitted, diagnostics.histogram, diagnostics.quantiles)
    ]
    for chart in filter(
        None, charts + [scaling_chart(run.dataset, name, "minmax", 1.0) for name in SCALINGS]
    ):
        assert chart.x.ticks(6)
        assert chart.y.ticks(6)
        for series in chart.series:
            assert np.isfinite([series.x, series.y]).all()  # `place` would hide a NaN
            assert np.isfinite([chart.x.place(series.x), chart.y.place(series.y)]).all()
    path, optimum = (s for s in surface.series if s.mark in {Mark.LINE, Mark.CROSS})
    for series in (path, optimum):
        places = np.array([surface.x.place(series.x), surface.y.place(series.y)])
        assert ((places > 0) & (places < 1)).all()
    assert UNDEFINED not in str(steps(moment))


def test_a_place_before_the_first_epoch_is_off_a_logarithmic_axis():
    assert epoch_axis(100, log=True).place(-5.0) < 0


def test_the_tip_of_a_model_that_cannot_be_validated_says_so():
    curve, _ = error_curves(np.ones(1), np.ones(1), np.array([np.inf]), lambda at: "degree 9")
    assert curve.tip(0) == "degree 9: 1 in training, and no validated error"
