from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from explorer.model import DivergenceError, LinearRegression
from explorer.model.methods.updates import first_updates
from explorer.model.optimizers import OPTIMIZERS
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.study.data.dataset import prepare
from explorer.study.data.samples import SAMPLES
from explorer.tables.reader import read_table
from tests.helpers import (
    csv_text,
    dataset_of,
    design,
    finished,
    houses_dataset,
    noisy_line,
    table_of,
)

ADAPTIVE = ["adagrad", "rmsprop", "adam"]
NEW = ["nesterov", *ADAPTIVE]


def documented_loop(optimizer, X, y, rate, epochs, size, decay=0.0, mu=0.8):
    """The algorithms in torch.optim's documentation, with its default constants."""
    theta = np.zeros(X.shape[1])
    m, v, t = 0.0, 0.0, 0
    for epoch in range(epochs):
        lr = rate / (1 + decay * epoch)
        for first in range(0, len(y), size):
            rows, t = slice(first, first + size), t + 1
            g = ((X[rows] @ theta - y[rows])[:, None] * X[rows]).mean(axis=0)
            if optimizer == "nesterov":
                m = g if t == 1 else mu * m + g
                theta = theta - lr * (g + mu * m)
            elif optimizer == "adagrad":
                v = v + g**2
                theta = theta - lr * g / (v**0.5 + 1e-10)
            elif optimizer == "rmsprop":
                v = 0.99 * v + 0.01 * g**2
                theta = theta - lr * g / (v**0.5 + 1e-8)
            else:
                m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g**2
                theta = theta - lr * (m / (1 - 0.9**t)) / ((v / (1 - 0.999**t)) ** 0.5 + 1e-8)
    return theta


@pytest.mark.parametrize("optimizer", NEW)
@pytest.mark.parametrize("unit", [1.0, 1e-8])  # in the small unit, ε matters
@pytest.mark.parametrize(
    ("size", "method"),
    [
        (60, {}),
        (7, {"method": "minibatch", "batch_size": 7, "shuffle": False, "decay": 0.1}),
        (1, {"method": "sgd", "shuffle": False}),
    ],
)
def test_each_optimizer_takes_the_documented_steps(optimizer, unit, size, method):
    X, y = noisy_line(60)
    momentum, alpha = (0.8, 0.02) if optimizer == "nesterov" else (0, 0.02 * unit)
    model = LinearRegression(
        alpha, 40, start="zeros", momentum=momentum, optimizer=optimizer, **method
    ).fit(X, y * unit)
    expected = documented_loop(
        optimizer, design(X), y * unit, alpha, 40, size, method.get("decay", 0)
    )
    assert_allclose(model.theta_, expected, rtol=1e-9)


@pytest.mark.parametrize("optimizer", NEW)
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.file)
def test_automatic_settings_converge_on_the_samples(optimizer, sample):
    dataset = prepare(read_table(sample.source()), sample.selection)
    scaling = "zscore" if optimizer == "rmsprop" else "minmax"  # half the epochs
    assert finished(dataset, optimizer=optimizer, scaling=scaling).outcome is Outcome.CONVERGED


@pytest.mark.parametrize("optimizer", ADAPTIVE)
@pytest.mark.parametrize("method", ["batch", "minibatch", "sgd"])
def test_the_automatic_alpha_suits_a_given_number_of_epochs(optimizer, method):
    X, y = noisy_line(200)
    epochs = {"batch": 1000, "minibatch": 300, "sgd": 30}[method]
    model = LinearRegression(epochs=epochs, method=method, optimizer=optimizer).fit(X, y)
    assert model.costs_[-1] < 1.6 * np.linalg.lstsq(design(X), y)[1][0] / (2 * len(y))


@pytest.mark.parametrize("optimizer", ADAPTIVE)
def test_an_adaptive_optimizer_has_no_limit_to_pass(optimizer):
    run = finished(houses_dataset(), optimizer=optimizer, alpha=1e6, epochs=50)
    assert (run.plan.alpha_limit, run.history.epoch) == (None, 50)
    assert run.outcome is Outcome.UNFINISHED


def test_steps_that_overflow_are_a_divergence_with_no_limit():
    with pytest.raises(DivergenceError, match="too large to compute") as raised:
        LinearRegression(alpha=1e200, optimizer="adam").fit(*noisy_line())
    assert raised.value.alpha_limit is None


@pytest.mark.parametrize("beta", [0.3, 0.9])
def test_the_limit_of_nesterov_is_sharp(beta):
    X, y = noisy_line()
    A = design(X)
    settings = Settings(optimizer="nesterov", momentum=beta)
    limit = dataset_of(table_of(csv_text(X, y))).problem.plan(settings).alpha_limit
    below, above = (
        np.abs(documented_loop("nesterov", A, y, share * limit, 3000, 60, mu=beta)).max()
        for share in (0.995, 1.005)
    )
    assert below < 1e3 < 1e6 < above
    with pytest.raises(DivergenceError):
        LinearRegression(1.005 * limit, momentum=beta, optimizer="nesterov").fit(X, y)


@pytest.mark.parametrize(
    "settings",
    [{}, {"alpha": 0.05, "momentum": 0.5}, {"alpha": 1.2}, {"alpha": 1, "momentum": 0.9}],
)
def test_the_forecast_of_nesterov_matches_its_run(settings):
    run = finished(houses_dataset(), optimizer="nesterov", epochs=200, **settings)
    epochs = np.arange(run.history.epoch + 1.0)
    assert_allclose(run.plan.forecast.costs(epochs), run.history.costs, rtol=1e-6)


@pytest.mark.parametrize("alpha", ["auto", 0.1, 1.2])
def test_the_automatic_momentum_of_nesterov_keeps_its_promise_and_beats_plain_descent(alpha):
    dataset = houses_dataset()
    needed = dataset.problem.plan(Settings(optimizer="nesterov", alpha=alpha)).epochs_to_converge
    assert needed < dataset.problem.plan(Settings(alpha=alpha)).epochs_to_converge
    run = finished(dataset, optimizer="nesterov", alpha=alpha, epochs=needed)
    assert run.outcome is Outcome.CONVERGED


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("method", [{}, {"method": "sgd", "decay": "auto"}])
def test_resolved_settings_and_replays_repeat_a_run(optimizer, method):
    method = {} if optimizer == "newton" else method
    run = finished(houses_dataset(), optimizer=optimizer, epochs=30, **method)
    again = finished(run.dataset, **vars(replace(run.plan.resolved(), epochs=60)))
    assert_array_equal(again.history.at(30).theta, run.end().theta)
    updates = first_updates(run.plan.rule, run.history.at(2), 2)
    assert_allclose(updates.thetas[-1], run.history.at(3).theta, rtol=1e-9)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_state_is_theta_and_then_floats(optimizer):
    state = finished(houses_dataset(), optimizer=optimizer, epochs=2).end().position.state
    assert state._fields[0] == "theta"
    assert {np.asarray(part).dtype.name for part in state} == {"float64"}


@pytest.mark.parametrize("optimizer", NEW)
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1, 7], [2, 7], [4, 7]], [1, 3, 4]),  # a constant column
        ([[1, 2], [2, 4], [4, 8]], [1, 3, 4]),  # collinear ones
        ([[1], [2], [4]], [5, 5, 5]),
        ([[1], [2], [4]], [1e100, 3e100, 4e100]),
    ],
)
def test_awkward_tables_are_fitted(optimizer, X, y):
    model = LinearRegression(epochs=1500, optimizer=optimizer).fit(X, y)
    A = np.column_stack([np.ones(3), X])
    assert_allclose(model.predict(X), A @ np.linalg.lstsq(A, y)[0], rtol=0.02)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"optimizer": "lion"}, "one of: auto, plain, nesterov, adagrad"),
        ({"optimizer": "adam", "momentum": 0.5}, "these optimizers: plain, nesterov"),
        ({"optimizer": "rmsprop", "decay": 0.1}, "these methods: minibatch, sgd"),
    ],
)
def test_an_option_that_does_not_apply_is_refused_with_the_remedy(settings, words):
    with pytest.raises(ValueError, match=words):
        LinearRegression(**settings).fit(*noisy_line())


def test_the_automatic_momentum_comes_and_goes_with_nesterov():
    nesterov = Settings(method="sgd").changed(optimizer="nesterov")
    assert nesterov.momentum == "auto"
    assert nesterov.changed(method="batch").changed(optimizer="auto") == Settings()
