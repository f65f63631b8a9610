import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import SGDRegressor

from explorer.model import DivergenceError, LinearRegression
from explorer.model.methods import order
from explorer.model.methods.updates import first_updates
from explorer.model.settings import Settings
from explorer.study.run import Run
from tests.helpers import csv_text, dataset_of, design, finished, noisy_line, table_of


def theta(X, y, **settings):
    return LinearRegression(**{"alpha": 0.05, "epochs": 7} | settings).fit(X, y).theta_


@pytest.mark.parametrize("rows", [5, 64, 203, 5000])
def test_unshuffled_sgd_equals_scikit_learn(rows):
    X, y = noisy_line(rows)
    oracle = SGDRegressor(
        penalty=None,
        fit_intercept=False,
        learning_rate="constant",
        eta0=0.05,
        max_iter=7,
        tol=None,
        shuffle=False,
    ).fit(design(X), y)
    assert_allclose(
        theta(X, y, method="sgd", shuffle=False, start="zeros"), oracle.coef_, rtol=1e-9
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"method": "minibatch", "batch_size": 150}, {}),
        ({"method": "minibatch", "batch_size": 999, "momentum": 0.5}, {"momentum": 0.5}),
        ({"method": "minibatch", "batch_size": 1}, {"method": "sgd"}),
        ({"method": "minibatch", "batch_size": 1, "decay": 0.5}, {"method": "sgd", "decay": 0.5}),
        ({"momentum": 1e-300}, {"momentum": 0}),
    ],
)
def test_methods_meet_at_their_edges(one, other):
    X, y = noisy_line(150)
    assert_allclose(theta(X, y, **one), theta(X, y, **other), rtol=1e-9)


def test_minibatch_takes_the_mean_gradient_of_a_short_last_batch():
    X, y = noisy_line(10)
    A, expected, velocity = design(X), np.zeros(4), 0.0
    for epoch in range(7):
        for rows in (slice(0, 4), slice(4, 8), slice(8, 10)):
            gradient = ((A[rows] @ expected - y[rows])[:, None] * A[rows]).mean(axis=0)
            velocity = 0.3 * velocity - 0.05 / (1 + 0.2 * epoch) * gradient
            expected = expected + velocity
    settings = {"batch_size": 4, "momentum": 0.3, "decay": 0.2, "shuffle": False, "start": "zeros"}
    assert_allclose(theta(X, y, method="minibatch", **settings), expected, rtol=1e-12)


@pytest.mark.parametrize("rows", [9, 6000])
def test_each_epoch_visits_every_row_once_in_a_new_order_from_the_seed(rows):
    dataset = dataset_of(table_of(csv_text(np.arange(rows)[:, None] * 0.5, np.arange(rows))))

    def visited(seed, epoch):
        rule = Run(dataset, Settings(method="sgd", seed=seed)).plan.rule
        return np.concatenate([some.y for some, _ in order.Feed(rule, 100).chunks(epoch)]).tolist()

    assert sorted(visited(0, 0)) == list(range(rows))
    assert visited(0, 1) == visited(0, 1)
    assert visited(1, 0) != visited(0, 0) != visited(0, 1)


@pytest.mark.parametrize("settings", [{"method": "sgd"}, {"method": "minibatch", "momentum": 0.5}])
def test_single_updates_add_up_to_the_epoch(settings):
    run = finished(dataset_of(table_of(csv_text(*noisy_line(70)))), epochs=3, **settings)
    updates = first_updates(run.plan.rule, run.history.at(2), 2)
    assert updates.count == run.plan.rule.updates_per_epoch
    assert_allclose(updates.thetas[-1], run.history.at(3).theta, rtol=1e-10)


@pytest.mark.parametrize("method", ["sgd", "minibatch"])
def test_a_table_too_large_to_hold_scaled_takes_the_same_steps(method, monkeypatch):
    held = theta(*noisy_line(300), method=method)
    monkeypatch.setattr(order, "_HELD_CELLS", 0)
    assert_array_equal(theta(*noisy_line(300), method=method), held)


def test_a_long_epoch_can_be_left_and_resumed():
    dataset = dataset_of(table_of(csv_text(*noisy_line(20_000, 1))))
    run = Run(dataset, Settings(method="sgd", epochs=1))
    run.descent.advance(1, seconds=0)
    assert (run.history.epoch, 0 < run.descent.share_of_epoch < 1) == (0, True)
    run.descent.finish()
    assert_array_equal(run.end().theta, finished(dataset, method="sgd", epochs=1).end().theta)


@pytest.mark.parametrize("method", ["sgd", "minibatch"])
@pytest.mark.parametrize("alpha", [5.0, 1e12])
def test_noisy_methods_report_divergence(method, alpha):
    with pytest.raises(DivergenceError):
        LinearRegression(alpha=alpha, epochs=50, method=method).fit(*noisy_line(3000))


@pytest.mark.parametrize("method", ["sgd", "minibatch"])
@pytest.mark.parametrize("scaling", ["minmax", "zscore"])
def test_automatic_settings_bring_noisy_methods_near_the_lowest_cost(method, scaling):
    X, y = noisy_line(2001)
    model = LinearRegression(method=method, scaling=scaling).fit(X, y)
    assert model.costs_[-1] < 1.05 * np.linalg.lstsq(design(X), y)[1][0] / (2 * len(y))


def test_momentum_raises_the_stable_limit():
    X, y = noisy_line()
    limit = 2 * 1.5 / np.linalg.eigvalsh(design(X).T @ design(X) / len(y))[-1]
    assert LinearRegression(alpha=0.99 * limit, momentum=0.5).fit(X, y).outcome_ == "converged"
    with pytest.raises(DivergenceError):
        LinearRegression(alpha=1.01 * limit, momentum=0.5).fit(X, y)
