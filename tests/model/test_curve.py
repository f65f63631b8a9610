import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from explorer.model.record import Curve, Outline
from explorer.model.settings import Settings
from explorer.study.charts.cost import cost_chart
from explorer.study.run import Run
from tests.helpers import finished, own_curve, penguins_dataset, series_named


@pytest.fixture
def restless_threads():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


def test_thinning_keeps_the_peaks():
    values = np.linspace(2, 1, 1_000_000)[None]
    values[0, 777_777], values[0, 123_457] = 9, 0
    outline = Outline(Curve(np.empty(0, int), values[:, :0]), 0).grown(values[:, :500_001], 0)
    curve = outline.grown(values, 0).closed(values, 0)
    assert len(curve.epochs) < 2100
    assert {0, 123_457, 777_777, 999_999} <= {*curve.epochs}
    assert_array_equal(curve.values, values[:, curve.epochs])


@pytest.mark.parametrize("running", [False, True])
def test_threads_that_draw_one_run_together_each_get_its_curve(restless_threads, running):
    dataset, settings = penguins_dataset("bill_depth_mm", holdout=0.2), {"alpha": 1e-4}
    alone = finished(dataset, epochs=10_000, **settings)
    run = Run(dataset, Settings(epochs=10_000, **settings))
    run.descent.advance(3000 if running else 10_000)
    together = Barrier(4, timeout=10)

    def draw(_):
        together.wait()
        return cost_chart(run.end())

    with ThreadPoolExecutor(5) as pool:
        pool.submit(run.descent.finish)
        charts = [*pool.map(draw, range(12))]
    for chart in charts:
        own, held = own_curve(chart), series_named(chart, "hold-out")
        assert (np.diff(own.x) > 0).all()
        assert_array_equal(own.y, alone.history.costs[own.x])
        assert_array_equal(held.y, alone.history.holdout_costs[held.x])
    assert_array_equal(run.history.curve().epochs, alone.history.curve().epochs)
