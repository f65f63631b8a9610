"""Ridge and lasso: their exact paths, and descents to them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model

from explorer.messages import UserError
from explorer.model.descent import Descent
from explorer.model.problem import Problem
from explorer.model.record import Outcome
from explorer.model.rows import ArrayRows
from explorer.model.settings import Settings
from tests.helpers import design, noisy_line

X, Y = noisy_line(50, features=5)
quick = settings(max_examples=40, deadline=None, derandomize=True)
scalings = st.sampled_from(["minmax", "zscore", "none"])


def problem_of(X, y):
    return Problem.of(ArrayRows(X, y), Settings())


def trained(X, y, **chosen):
    descent = Descent(problem_of(X, y).plan(Settings(**chosen)))
    descent.finish()
    return descent


def oracle(penalty, lam, rows):
    if penalty == "ridge":
        return linear_model.Ridge(lam, solver="svd")
    return linear_model.Lasso(lam / rows, tol=1e-13, max_iter=1_000_000)


def awkward_table(seed):
    """Small whole numbers make ties; some columns repeat others, and some tables are wide."""
    random = np.random.default_rng(seed)
    rows, terms = random.integers(2, 25), random.integers(1, 30)
    X = random.integers(0, random.integers(2, 5), (rows, terms)).astype(float)
    for _ in range(random.integers(0, 4)):
        a, b, c = random.integers(0, terms, 3)
        X[:, a] = [X[:, b], 1 - X[:, b], (X[:, b] + X[:, c]) / 2, 3.0][random.integers(4)]
    y = X @ random.integers(-1, 2, terms) + random.integers(0, 2) * random.integers(0, 3, rows)
    return X, y


@quick
@given(st.integers(0, 999), st.sampled_from(["ridge", "lasso"]), scalings, st.floats(-2, 3))
def test_the_exact_optimum_is_that_of_scikit_learn(seed, penalty, scaling, power):
    random = np.random.default_rng(seed)
    X = random.normal(3, 1, (random.integers(12, 60), 6)) @ (np.eye(6) + random.random((6, 6)) / 2)
    y, lam = X @ random.normal(size=6) + random.normal(size=len(X)), 10**power
    theirs = oracle(penalty, lam, len(y)).fit(design(X, scaling)[:, 1:], y)
    ours = problem_of(X, y).bowl(scaling, penalty, lam).optimum.near(np.zeros(7))
    assert_allclose(ours, [theirs.intercept_, *theirs.coef_], rtol=1e-6, atol=1e-7)
    assert_array_equal(ours[1:] == 0, theirs.coef_ == 0)


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_lasso_meets_the_optimality_conditions_on_ties_repeats_and_wide_tables(first):
    for seed in range(first, first + 100):
        X, y = awkward_table(seed)
        path = problem_of(X, y).path("none", "lasso")
        lams, centred = path.grid[::7], X - X.mean(axis=0)
        anywhere = np.random.default_rng(seed).normal(size=X.shape[1])
        for lam in lams:
            optima = path.optima(lam)
            for slopes in (optima.slopes, optima.nearest(anywhere)):
                pull = (y - y.mean() - centred @ slopes) @ centred / lam
                assert np.abs(pull).max() < 1 + 1e-5, seed
                assert_allclose(pull[slopes != 0], np.sign(slopes[slopes != 0]), 1e-5, 0, seed)


def test_lasso_keeps_its_digits_on_high_powers():
    x = np.linspace(40, 230, 200)
    X, y = x[:, None] ** np.arange(1, 11), 40 * np.exp(-x / 90) + np.sin(x)
    problem, scaled = problem_of(X, y), design(X, "zscore")
    for lam in (1.0, 1e-2, 1e-4):
        theta = problem.bowl("zscore", "lasso", lam).optimum.near(np.zeros(11))
        assert np.abs((y - scaled @ theta) @ scaled).max() == pytest.approx(lam, rel=1e-4)


def test_ridge_keeps_its_digits_on_columns_of_very_different_sizes():
    random = np.random.default_rng(0)
    unit = random.normal(size=(80, 40))
    sizes, y = 10 ** random.uniform(-4, 7, 40), unit.sum(axis=1) + random.normal(size=80)
    stacked = np.vstack([unit - unit.mean(axis=0), np.diag(1 / sizes)])
    expected = np.linalg.lstsq(stacked, np.append(y - y.mean(), np.zeros(40)))[0] / sizes
    slopes = problem_of(unit * sizes, y).path("none", "ridge").slopes(np.ones(1))[0]
    assert_allclose(slopes, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("penalty", "lam", "chosen"),
    [
        ("ridge", 20, {}),
        ("ridge", 20, {"optimizer": "nesterov"}),
        ("ridge", 20, {"momentum": "auto"}),
        ("ridge", 20, {"optimizer": "adam"}),
        ("ridge", 20, {"method": "minibatch", "batch_size": 50}),
        ("lasso", 100, {}),
        ("lasso", 100, {"optimizer": "nesterov"}),
    ],
)
def test_descent_reaches_the_answer_of_scikit_learn(penalty, lam, chosen):
    theirs = oracle(penalty, lam, len(Y)).fit(design(X, "zscore")[:, 1:], Y)
    descent = trained(X, Y, scaling="zscore", penalty=penalty, lam=lam, **chosen)
    theta = descent.history.latest[1].theta
    assert descent.outcome is Outcome.CONVERGED
    assert_allclose(theta, [theirs.intercept_, *theirs.coef_], rtol=1e-5)
    assert_array_equal(theta[1:] == 0, theirs.coef_ == 0)
    assert (0 in theirs.coef_) == (penalty == "lasso")


def test_lasso_takes_the_steps_of_the_plain_loop():
    A, alpha, beta, lam = design(X, "minmax"), 0.3, 0.8, 15
    chosen = {"penalty": "lasso", "lam": lam, "alpha": alpha, "epochs": 60, "start": "zeros"}
    descent = trained(X, Y, optimizer="nesterov", momentum=beta, **chosen)
    theta = before = np.zeros(6)
    for epoch in range(1, 61):
        z = theta + alpha / 50 * A.T @ (Y - A @ theta)
        landed = np.append(z[0], np.sign(z[1:]) * np.maximum(abs(z[1:]) - alpha * lam / 50, 0))
        theta, before = landed + beta * (landed - before), landed
        cost = (np.sum((Y - A @ theta) ** 2) / 2 + lam * abs(theta[1:]).sum()) / 50
        assert_allclose(descent.history.at(epoch).theta, theta, rtol=1e-9, atol=1e-12)
        assert descent.history.costs[epoch] == pytest.approx(cost)


@pytest.mark.parametrize("optimizer", ["plain", "nesterov"])
def test_the_forecast_and_the_limit_hold_under_ridge(optimizer):
    chosen = {"penalty": "ridge", "lam": 200, "optimizer": optimizer}
    descent = trained(X, Y, **chosen)
    plan, costs = descent.plan, descent.history.costs
    assert_allclose(plan.forecast.costs(np.arange(len(costs), dtype=float)), costs, rtol=1e-9)
    for share, grows in ((0.98, False), (1.02, True)):
        near = {"alpha": share * plan.alpha_limit, "momentum": plan.rule.momentum, "epochs": 2000}
        costs = trained(X, Y, **chosen, **near).history.costs
        assert (costs[-1] > costs[0]) == grows


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_descent_converges_with_repeats_and_more_terms_than_rows(penalty):
    for seed in range(25):
        X, y = awkward_table(seed)
        descent = trained(X, y, scaling="zscore", penalty=penalty, lam=0.5, optimizer="nesterov")
        assert descent.outcome is Outcome.CONVERGED, seed
        assert descent.history.latest[1].cost == pytest.approx(descent.plan.bowl.lowest_cost, 1e-6)


def test_automatic_epochs_go_on_past_their_first_guess():
    twins = np.column_stack([X[:, 0], X[:, 0] + np.random.default_rng(0).normal(0, 0.02, 50)])
    descent = trained(twins, Y, scaling="zscore", penalty="lasso", lam=100, optimizer="nesterov")
    assert descent.outcome is Outcome.CONVERGED
    assert descent.history.epoch > descent.plan.epochs


@pytest.mark.parametrize(("penalty", "lam"), [("none", 0), ("ridge", 20), ("lasso", 100)])
def test_the_excess_is_j_less_its_lowest(penalty, lam):
    bowl = problem_of(X, Y).bowl("zscore", penalty, lam)
    thetas = np.random.default_rng(0).normal(0, 9, (7, 6))
    costs = [bowl.cost(theta) for theta in thetas]
    assert_allclose([bowl.cost.many(thetas), bowl.excess(thetas) + bowl.lowest_cost], [costs] * 2)


def test_lasso_far_past_the_limit_diverges():
    assert trained(X, Y, penalty="lasso", lam=1, alpha=5).outcome is Outcome.DIVERGED


@pytest.mark.parametrize(
    ("chosen", "remedy"),
    [
        ({"penalty": "lasso", "optimizer": "adam"}, "plain, nesterov"),
        ({"penalty": "lasso", "method": "sgd"}, "batch method"),
        ({"penalty": "lasso", "momentum": 0.5}, "nesterov"),
        ({"lam": 3}, "ridge, lasso"),
        ({"folds": 51}, "50 at most"),
    ],
)
def test_what_is_not_supported_is_refused_with_the_remedy(chosen, remedy):
    with pytest.raises(UserError, match=remedy):
        trained(X, Y, **chosen)
