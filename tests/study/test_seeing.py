import io
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from explorer.exports.images.picture import chart_image
from explorer.model.settings import Settings
from explorer.study.charts.bowl import Camera, bowl_chart
from explorer.study.charts.chart import Mark
from explorer.study.charts.cost import cost_chart
from explorer.study.charts.palette import LIGHT, badge
from explorer.study.charts.plane import FLOOR, natural_pair, plane_of
from explorer.study.charts.surface import surface_chart
from explorer.study.charts.theta import tangent_chart
from explorer.study.charts.tuning_map import settings_at, tuning_chart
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
    plain_loop,
    series_named,
    table_of,
)
from tests.study.test_charts import AWKWARD

A = design(HOUSES_X)

PENALTIES = {
    "none": lambda slopes: 0,
    "ridge": lambda slopes: slopes @ slopes / 2,
    "lasso": lambda slopes: 60 * np.abs(slopes).sum(),
}


def cost(theta, penalty="none"):
    return (((HOUSES_Y - A @ theta) ** 2).sum() / 2 + PENALTIES[penalty](theta[1:])) / 5


def penalized(penalty):
    extra = {"ridge": {"lam": 1.0}, "lasso": {"lam": 60.0}}.get(penalty, {})
    return finished(
        houses_dataset(), alpha=0.1, epochs=100, start="zeros", penalty=penalty, **extra
    )


def marked(chart, mark):
    return [series for series in chart.series if series.mark is mark]


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


def usual_surface(moment, **options):
    return surface_chart(moment, plane_of(moment.run, natural_pair(moment.run)), **options)


def closed_rings(chart):
    """Those that are whole within the frame, and thick enough to see."""
    places = map(chart.places, marked(chart, Mark.AREA))
    return [p for p in places if ((p > 0) & (p < 1)).all() and np.ptp(p, axis=1).min() > 0.04]


@pytest.mark.parametrize("features", [1, 2, 40])
def test_level_sets_are_closed_and_labelled_before_any_choice(features):
    dataset = houses_dataset(*["area", "bedrooms"][:features])
    if features == 40:
        dataset = dataset_of(table_of(csv_text(*noisy_line(200, 40))))
    chart = usual_surface(Run(dataset, Settings()).end(), aspect=2.0)
    assert len(closed_rings(chart)) >= 3
    assert len(marked(chart, Mark.TEXT)[0].texts) >= 4


@pytest.mark.parametrize("penalty", PENALTIES)
def test_each_ring_and_label_has_the_cost_that_it_claims(penalty):
    run = penalized(penalty)
    plane = plane_of(run, (1, 2))
    chart = surface_chart(run.end(), plane)
    for ring in marked(chart, Mark.AREA):
        levels = [cost(plane.theta_at(x, y), penalty) for x, y in zip(ring.x, ring.y, strict=True)]
        assert_allclose(levels, levels[0], rtol=2e-4)
    (labels,) = marked(chart, Mark.TEXT)
    costs = [cost(plane.theta_at(x, y), penalty) for x, y in zip(labels.x, labels.y, strict=True)]
    assert_allclose([*map(number, labels.texts)], costs, rtol=0.02)  # a ring is a polygon


def test_a_narrow_valley_says_so_and_its_floor_shows_the_way():
    run = finished(houses_dataset("area"), scaling="none", epochs=9)
    chart, X = usual_surface(run.end()), design(HOUSES_X[:, :1], "none")
    assert f"is {float(f'{np.linalg.cond(X):.2g}'):.0f} times as long" in chart.caption
    floor = surface_chart(run.end(), plane_of(run, FLOOR), floor=True)
    assert (bool(chart.offer), floor.offer, len(closed_rings(floor)) >= 3) == (True, "", True)
    here = floor.places(marked(floor, Mark.DOT)[0]).ravel()
    assert 0.3 < abs(here[0] - 0.5) < 0.5
    assert not usual_surface(finished(houses_dataset("area")).end()).offer


@pytest.mark.parametrize("penalty", PENALTIES)
def test_arrows_point_downhill_and_the_next_step_is_the_next_epoch(penalty):
    run = penalized(penalty)
    plane = plane_of(run, (0, 1))
    chart = surface_chart(Moment(run, 3), plane, gradient=True)
    step = series_named(chart, "next step")
    assert_allclose([step.x[1], step.y[1]], run.history.at(4).theta[:2])
    field = series_named(chart, "downhill, −∇J")
    for tail, head in np.c_[field.x, field.y].reshape(-1, 6, 2)[:, :2]:
        theta = plane.theta_at(*(tail + head) / 2)
        fall = [cost(theta - h, penalty) - cost(theta + h, penalty) for h in np.eye(3)[:2] * 1e-3]
        assert_allclose((head - tail) / np.hypot(*head - tail), fall / np.hypot(*fall), atol=1e-5)


def test_the_gap_keeps_its_digits_where_j_has_none_left():
    run = finished(houses_dataset("area"), start="zeros")
    curve = own_curve(cost_chart(run.end(), gap=True, log_epochs=False))
    rows = [(Fraction(int(x) - 1416, 1584), int(y)) for x, y in np.c_[HOUSES_X[:, 0], HOUSES_Y]]
    mean_x, mean_y = (sum(each, Fraction()) / 5 for each in zip(*rows, strict=True))
    slope = sum((x - mean_x) * y for x, y in rows) / sum((x - mean_x) ** 2 for x, _y in rows)

    def exact(first, second):
        return sum((y - Fraction(first) - Fraction(second) * x) ** 2 for x, y in rows) / 10

    lowest = exact(mean_y - slope * mean_x, slope)
    assert_allclose(
        curve.y, [float(exact(*run.history.at(e).theta) - lowest) for e in curve.x], 1e-5
    )
    assert curve.y[-1] < 1e-14 * lowest


@pytest.mark.parametrize("penalty", PENALTIES)
def test_the_slice_has_j_its_tangent_and_alpha_times_the_slope(penalty):
    run = penalized(penalty)
    theta, unit = run.history.at(5).theta, np.eye(3)[1]
    chart = tangent_chart(Moment(run, 5), 1, 1.5)
    curve, tangent = chart.series[0], series_named(chart, "tangent")
    assert_allclose(curve.y, [cost(theta + (x - theta[1]) * unit, penalty) for x in curve.x])
    slope = (cost(theta + unit, penalty) - cost(theta - unit, penalty)) / 2
    assert_allclose(np.diff(tangent.y) / np.diff(tangent.x), slope)
    assert_allclose(series_named(chart, "−α × slope").x[1], run.history.at(6).theta[1])
    assert not marked(chart, Mark.TRIANGLES)


def test_the_slice_shows_where_momentum_goes_instead():
    run = finished(houses_dataset(), alpha=0.1, momentum=0.9, epochs=9)
    mark = series_named(tangent_chart(Moment(run, 2), 2, 1.5), "this run's next θ₂")
    assert_allclose(mark.x, run.history.at(3).theta[2])


def test_the_bowl_is_the_plane_from_above_and_the_cost_from_the_side():
    run = finished(houses_dataset("area"), alpha=0.1, epochs=20, start="zeros")
    thetas, costs = plain_loop(design(HOUSES_X[:, :1]), HOUSES_Y, np.zeros(2), 0.1, 20)

    def steps(turn, tilt):
        chart = bowl_chart(run.end(), plane_of(run, (0, 1)), (), Camera(turn, tilt), 1.5)
        return marked(chart, Mark.POINTS)[0]

    pairs = [(steps(0, 90).x, thetas[:, 0]), (steps(0, 90).y, thetas[:, 1])]
    pairs += [(steps(90, 90).x, -thetas[:, 1]), (steps(40, 0).y, costs)]
    for drawn, true in pairs:
        assert np.corrcoef(drawn, true)[0, 1] == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("optimizer", ["plain", "nesterov"])
def test_the_map_colours_each_pair_by_the_epochs_that_it_takes(optimizer):
    upcoming = Run(houses_dataset("area"), Settings(optimizer=optimizer))
    chart = tuning_chart(upcoming)
    (cells, key), labels = marked(chart, Mark.TILES), marked(chart, Mark.TEXT)[1]
    heights = np.reshape(key.y, (-1, 4)).mean(axis=1)
    decades = np.polyfit(labels.y[:-1], np.log10([*map(number, labels.texts[:-1])]), 1)
    middles = np.c_[cells.x, cells.y].reshape(-1, 4, 2).mean(axis=1)
    for index in np.random.default_rng(0).choice(np.flatnonzero(cells.shades[:, 0] > 0.3), 8):
        settings = settings_at(upcoming.settings, chart.x, *middles[index])
        run = finished(upcoming.dataset, **vars(settings))
        away = [run.bowl.distance(run.history.at(e).theta) for e in range(run.history.epoch)]
        taken = np.flatnonzero(np.array(away) > 1e-4)[-1] + 1
        height = np.interp(cells.shades[index, 0], key.shades[::-1, 0], heights[::-1])
        assert 10 ** np.polyval(decades, height) == pytest.approx(taken, rel=0.3)
        assert chart.readout(*middles[index]).endswith(f" {run.plan.epochs_to_converge}")
    assert "never" in chart.readout(0.79 * chart.x.high, 0.1 if optimizer == "plain" else 0.9)


def test_j_under_another_penalty_is_not_overlaid():
    plain = penalized("none")
    ridge = finished(plain.dataset, 2, penalty="ridge", lam=1.0, epochs=9)
    chart = cost_chart(plain.end(), [plain, ridge])
    assert ("2:" in {each.label[:2] for each in chart.series}, "penalty" in chart.caption) == (0, 1)


def test_runs_differ_in_shape_past_eight_and_move_together():
    dataset = houses_dataset()
    runs = [finished(dataset, n, alpha=n / 10, epochs=30) for n in range(1, 12)]
    moment = runs[0].near(4.5)
    for chart in (cost_chart(moment, runs), usual_surface(moment, runs=runs)):
        assert len({badge(series.ink) for series in marked(chart, Mark.BADGE)}) == 11
        assert {len(series.x) for series in chart.series if series.badged} == {6}
    assert len({(badge(n), LIGHT.colour(n)) for n in range(1, 89)}) == 88


def test_files_draw_the_tiles_and_the_labels():
    run = finished(houses_dataset("area"))
    bowl = bowl_chart(run.end(), plane_of(run, (0, 1)), (), Camera(), 1.6)
    pixels = np.asarray(Image.open(io.BytesIO(chart_image(bowl, "png"))), dtype=int)
    assert (pixels[..., 1] > pixels[..., 2] + 10).mean() > 0.03  # only the ramp is green
    assert b">20,000<" in chart_image(usual_surface(run.end()), "svg")


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_runs_draw_finite_views(name):
    data, settings = AWKWARD[name]
    run = finished(dataset_of(table_of(csv_text(*data))), epochs=30, **settings)
    for moment in (run.end(), run.near(0.5)):
        charts = [cost_chart(moment, [run], run, gap=True), tuning_chart(run, [run])]
        charts += [tangent_chart(moment, 1, 1.5, close_up=close) for close in (False, True)]
        for view in (natural_pair(run), FLOOR):
            plane, floor = plane_of(run, view), view == FLOOR
            charts.append(surface_chart(moment, plane, floor=floor, gradient=True))
            charts.append(bowl_chart(moment, plane, (), Camera(), 1.5, floor=floor))
        for chart in charts:
            assert chart.x.low < chart.x.high
            assert chart.y.low < chart.y.high
            for series in chart.series:
                assert np.isfinite([series.x, series.y]).all()
                assert series.shades is None or np.isfinite(series.shades).all()
