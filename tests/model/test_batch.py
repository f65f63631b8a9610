import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model

from explorer.model import DivergenceError, LinearRegression
from tests.helpers import HOUSES_X, HOUSES_Y, design, noisy_line, plain_loop


@given(
    rows=st.sampled_from([2, 3, 5, 40, 4097, 9000]),
    features=st.integers(1, 8),
    scaling=st.sampled_from(["minmax", "zscore", "none"]),
    flaw=st.sampled_from([None, "constant", "collinear"]),
    share=st.floats(0.01, 0.99),
    beta=st.sampled_from([0.0, 0.0, 0.8]),
    seed=st.integers(0, 999),
)
def test_theta_and_every_cost_equal_the_plain_loop(
    rows, features, scaling, flaw, share, beta, seed
):
    X, y = noisy_line(rows, features, seed)
    if flaw:
        X = np.column_stack([X, np.full(rows, 0.7) if flaw == "constant" else 1.8 * X[:, 0] + 32])
    A = design(X, scaling)
    alpha = share * 2 / np.linalg.eigvalsh(A.T @ A / rows)[-1]
    start = np.random.default_rng(seed).random(A.shape[1]) * A.any(axis=0)
    thetas, costs = plain_loop(A, y, start, alpha, 60, beta)
    model = LinearRegression(alpha, 60, scaling, seed=seed, momentum=beta).fit(X, y)
    assert_allclose(model.theta_, thetas[-1], rtol=0, atol=1e-9 * np.abs(thetas[-1]).max())
    assert_allclose(model.costs_, costs, rtol=0, atol=1e-9 * costs[0])


def test_the_houses_after_a_thousand_epochs():
    model = LinearRegression(alpha=0.1, epochs=1000, start="zeros").fit(HOUSES_X, HOUSES_Y)
    assert_allclose(model.theta_, [228.6023, 112.8616, 193.2010], atol=5e-5)
    assert model.costs_[-1] == pytest.approx(146.5957, abs=5e-5)
    assert (len(model.costs_), model.outcome_) == (1001, "unfinished")


@pytest.mark.parametrize("scaling", ["minmax", "zscore"])
def test_defaults_converge_to_least_squares_and_predict_unclipped(scaling):
    model = LinearRegression(scaling=scaling).fit(HOUSES_X, HOUSES_Y)
    oracle = linear_model.LinearRegression().fit(HOUSES_X, HOUSES_Y)
    assert model.outcome_ == "converged"
    assert_allclose([model.intercept_, *model.coef_], [oracle.intercept_, *oracle.coef_], rtol=1e-7)
    assert_allclose(model.predict([[9000, 9]]), oracle.predict([[9000, 9]]), rtol=1e-7)


@pytest.mark.parametrize(("scaling", "limit"), [("minmax", 1.32425), ("none", 4.2102e-7)])
@pytest.mark.parametrize("excess", [1.001, 2, 1e200])
def test_divergence_raises_with_the_limit(scaling, limit, excess):
    with pytest.raises(DivergenceError, match="stable limit") as raised:
        LinearRegression(alpha=limit * excess, epochs=5, scaling=scaling).fit(HOUSES_X, HOUSES_Y)
    assert raised.value.alpha_limit == pytest.approx(limit, rel=1e-5)


def test_a_flat_curve_is_not_called_converged():
    model = LinearRegression(scaling="none", epochs=500).fit(HOUSES_X, HOUSES_Y)
    assert model.costs_[-1] == pytest.approx(model.costs_[-2], rel=1e-7)
    assert model.outcome_ == "unfinished"


def test_collinear_columns_end_at_the_optimum_nearest_the_start():
    X, y = noisy_line(30, 2)
    X = np.column_stack([X, X.sum(axis=1)])
    start, A = np.array([1.0, 2.0, -3.0, 4.0]), design(X)
    model = LinearRegression(start=start).fit(X, y)
    assert model.outcome_ == "converged"
    assert_allclose(model.theta_, start + np.linalg.pinv(A) @ (y - A @ start), atol=1e-6)


@pytest.mark.parametrize("scaling", ["minmax", "zscore"])
@pytest.mark.parametrize(("scale", "offset"), [(1e300, 0), (1e-300, 0), (1e3, 1.7e12)])
def test_extreme_features_give_the_same_predictions(scaling, scale, offset):
    X, y = noisy_line(20, 2)
    X = X.round(2)
    model = LinearRegression(scaling=scaling).fit(X * scale + offset, y)
    expected = linear_model.LinearRegression().fit(X, y).predict(X)
    assert_allclose(model.predict(X * scale + offset), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("settings", "X", "y", "cause"),
    [
        ({}, [[1], [np.nan]], [1, 2], "NaN"),
        ({}, [[1], [2]], [1, np.inf], "infinity"),
        ({}, [[1]], [1], "minimum of 2"),
        ({}, [[1], [2]], [1, 2, 3], "inconsistent numbers"),
        ({}, [["a"], ["b"]], [1, 2], "convert string"),
        ({}, [[1], [2]], [1e300, 2e300], "squares them"),
        ({}, [[1], [2]], [1e-300, 2e-300], "squares them"),
        ({}, [[1e308], [-1e308]], [1, 2], "larger units"),
        ({}, [[1e-300], [2e-300]], [1e100, 2e100], "too large to compute"),
        ({"scaling": "none"}, [[1e300], [2e300]], [1, 2], "Normalize"),
        ({"alpha": 0}, [[1], [2]], [1, 2], "α must be"),
        ({"alpha": np.nan}, [[1], [2]], [1, 2], "α must be"),
        ({"epochs": 10_000_001}, [[1], [2]], [1, 2], "10,000,000"),
        ({"epochs": 2.5}, [[1], [2]], [1, 2], "whole number"),
        ({"scaling": "log"}, [[1], [2]], [1, 2], "minmax, zscore, .*none"),
        ({"start": [1, 2, 3]}, [[1], [2]], [1, 2], "has 3 values"),
        ({"method": "sgd", "momentum": 0.5}, [[1], [2]], [1, 2], "Momentum does not apply"),
    ],
)
def test_bad_input_names_its_cause(settings, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        LinearRegression(**settings).fit(X, y)


def test_predict_checks_its_input():
    with pytest.raises(ValueError, match="fit before"):
        LinearRegression().predict([[1]])
    with pytest.raises(ValueError, match="expecting 2"):
        LinearRegression().fit(HOUSES_X, HOUSES_Y).predict([[1]])


def test_the_model_loads_neither_qt_nor_pandas():
    code = "import sys, explorer.model; print({'pandas', 'PySide6'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
