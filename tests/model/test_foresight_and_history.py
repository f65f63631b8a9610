import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.study.run import Run
from tests.helpers import HOUSES_X, HOUSES_Y, design, finished, houses_dataset, plain_loop


@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 0.01},
        {"alpha": 1.3},
        {"alpha": 1.4},
        {"scaling": "none"},
        {"momentum": 0.9},
        {"momentum": "auto"},
        {"momentum": 0.5, "alpha": 2.1},
    ],
)
def test_the_forecast_matches_the_run(settings):
    run = finished(houses_dataset(), epochs=300, **settings)
    epochs = np.arange(run.history.epoch + 1.0)
    assert_allclose(run.plan.forecast.costs(epochs), run.history.costs, rtol=1e-7)
    assert_allclose(run.plan.forecast.thetas(epochs)[-1], run.end().theta, rtol=1e-6)


@pytest.mark.parametrize("alpha", [0.1, "auto", 1.3])
def test_the_epochs_needed_are_exact(alpha):
    dataset = houses_dataset()
    needed = dataset.problem.plan(Settings(alpha=alpha)).epochs_to_converge
    assert finished(dataset, alpha=alpha, epochs=needed).outcome is Outcome.CONVERGED
    assert finished(dataset, alpha=alpha, epochs=needed - 1).outcome is Outcome.UNFINISHED


def test_a_diverging_run_shows_its_rise_and_stops_early():
    run = finished(houses_dataset(), alpha=2.0, epochs=1000)
    assert run.outcome is Outcome.DIVERGED
    assert 3 <= run.history.epoch <= 20
    assert (np.diff(run.history.costs) > 0).all()


@pytest.mark.parametrize("beta", [0.0, 0.5])
def test_history_is_thin_yet_every_epoch_is_exact(beta):
    run = finished(houses_dataset(), alpha=1e-3, epochs=20_000, start="zeros", momentum=beta)
    thetas, _ = plain_loop(design(HOUSES_X), HOUSES_Y, np.zeros(3), 1e-3, 20_000, beta)
    assert len(run.history.trail(20_000, 10**9)[0]) < 4000
    for epoch in (0, 1, 1025, 7777, 19_999, 20_000):
        assert_allclose(run.history.at(epoch).theta, thetas[epoch], rtol=1e-11)
        assert run.history.at(epoch).cost == run.history.costs[epoch]


@pytest.mark.parametrize("settings", [{}, {"method": "sgd", "decay": 0.1}, {"momentum": 0.7}])
def test_neither_pace_nor_extension_changes_a_result(settings):
    whole = finished(houses_dataset(), epochs=90, **settings)
    pieces = Run(houses_dataset(), Settings(epochs=40, **settings))
    while pieces.outcome is None:
        pieces.descent.advance(pieces.history.epoch + 3, seconds=0)
    pieces = pieces.extended(90)
    pieces.descent.finish()
    assert_array_equal(pieces.history.costs, whole.history.costs)
    assert_array_equal(pieces.end().theta, whole.end().theta)
