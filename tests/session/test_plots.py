from threading import current_thread

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.messages import set_language
from explorer.session.pages import PLOTS
from explorer.session.pages.lambda_path import LAMBDA_PLOTS
from explorer.session.pages.predict import answer_on_show
from explorer.session.plots.base import Pick
from explorer.study.charts import tuning_map
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series
from explorer.study.run import Need
from tests.conftest import ROOT
from tests.helpers import series_named


def chart_of(script, key):
    return PLOTS[key].zoomed(script.study, 1.5)


@pytest.mark.parametrize("key", PLOTS)
def test_every_plot_draws_under_each_option_and_at_any_zoom(script, key):
    script.open(ROOT / "data" / "penguins.csv")
    script.answer("sex" if PLOTS[key].needs is Need.CLASSES else "body_mass_g")
    script.set(features=("species", "bill_depth_mm"), epochs=30, holdout=0.2)
    study, plot = script.study, PLOTS[key]
    if plot in LAMBDA_PLOTS:
        script.set(penalty="lasso")
    script.do("train")
    study.look(printed="9e6\n4e6\n1e6")
    plot.watches(study)  # which starts any worker that it needs
    script.settle()
    for control in plot.controls(study):
        for value in control.options if isinstance(control, Pick) else (False, True):
            study.look(**{control.field: value})
            assert chart_of(script, key).series
    for factor in (1e-3, 1e3):
        plot.set_frame(study, None)
        for _ in range(8):
            plot.zoom(study, chart_of(script, key), factor, 0.3, 0.6)
            chart = chart_of(script, key)
            ticks = [place for axis in (chart.x, chart.y) for place, _label in axis.ticks(6)]
            assert all(0 <= place <= 1 for place in ticks)
            assert not any(np.isinf(chart.places(series)).any() for series in chart.series)


def test_a_zoom_keeps_the_value_under_the_pointer_and_ends_with_its_axes(at_houses):
    study, plot = at_houses.study, PLOTS["fit"]
    whole = chart_of(at_houses, "fit")
    plot.zoom(study, whole, 4, 0.25, 0.5)
    close = chart_of(at_houses, "fit")
    assert close.x.value_at(0.25) == pytest.approx(whole.x.value_at(0.25))
    assert close.x.high - close.x.low == pytest.approx((whole.x.high - whole.x.low) / 4)
    plot.pan(study, close, 1, 0)
    assert chart_of(at_houses, "fit").x.low == pytest.approx(close.x.high)
    study.look(effect_of="area")
    assert chart_of(at_houses, "fit").x.low < 1416 < 3000 < chart_of(at_houses, "fit").x.high


def test_a_line_keeps_its_slope_however_far_out_its_ends_are():
    axis, line = Axis("x", 0, 1), Series([-1e6, 1e6], [0.25 - 5e5, 0.25 + 5e5], Mark.LINE, 1)
    x, y = Chart("", axis, axis, (line,)).places(line)[:, :2]
    assert_allclose([x, y], [[-1, 2], [-0.25, 1.25]], atol=1e-6)


def test_a_click_on_the_surface_starts_a_run_there(at_houses):
    chart = chart_of(at_houses, "surface")
    spot = chart.x.value_at(0.2), chart.y.value_at(0.8)
    PLOTS["surface"].click(at_houses.study, *spot)
    at_houses.settle()
    cost = float(chart.readout(*spot).removeprefix("J = ").replace(",", ""))
    assert at_houses.run.history.costs[0] == pytest.approx(cost, rel=1e-5)


def test_the_target_is_plotted_against_a_column_that_is_no_feature(script):
    script.open(ROOT / "data" / "penguins.csv")
    script.study.look(against="sex")
    chart = chart_of(script, "against")
    assert (chart.y.levels, len(chart.series[0].x)) == (("female", "male"), 333)


def test_a_typed_case_is_predicted_marked_and_warned_of(at_houses):
    study = at_houses.study
    assert "Train a model first" in str(answer_on_show(study).caption)
    at_houses.do("train")
    study.look(typed_case={"area": "4000"})
    expected, answer = -70.4346 + 0.06384338 * 4000 + 103.43605 * 3, answer_on_show(study)
    assert answer.case.prediction == pytest.approx(expected, rel=1e-6)
    assert "outside the training range" in str(answer.case.warnings[0])
    assert_allclose(series_named(chart_of(at_houses, "prediction"), "new case").y, expected, 1e-6)
    study.look(typed_case={"area": "1,500"})
    assert "needs a number" in str(answer_on_show(study).refusal)


def test_the_map_of_many_terms_is_worked_out_on_another_thread(at_houses, monkeypatch):
    threads, needed = set(), tuning_map.steps_needed
    monkeypatch.setattr("explorer.session.plots.progress._QUICK_TERMS", 1)
    monkeypatch.setattr(
        tuning_map, "steps_needed", lambda *a: threads.add(current_thread()) or needed(*a)
    )
    at_houses.until(lambda: PLOTS["map"].shown(at_houses.study, 1.0))
    assert threads and current_thread() not in threads


def test_made_up_names_and_powers_change_only_where_they_are_shown(script):
    rows = "".join(f"{x},{'ab'[x % 2] * (x % 3 > 0)},{x * x % 7}\n" for x in range(1, 40))
    (script.folder / "t.csv").write_text(rows)
    script.open(script.folder / "t.csv")
    script.set(features=("column 1", "column 2"), degree=2, fill=True)
    set_language("pt_BR")
    terms = script.study.drawn.run.dataset.terms
    assert [(term.name, term.label) for term in terms if term.name[-1] in "2)"] == [
        ("column 1^2", "coluna 1²"),
        ("column 2=(blank)", "coluna 2=(vazio)"),
    ]
    assert script.document.table.column("coluna 3").name == "column 3"
