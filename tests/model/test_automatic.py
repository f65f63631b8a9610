"""Newton's method, and the automatic descent that always arrives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.model.descent import Descent
from explorer.model.problem import Problem
from explorer.model.record import Outcome
from explorer.model.rows import ArrayRows
from explorer.model.settings import Settings
from tests.helpers import design, noisy_line


def descended(X, y, **chosen):
    settings = Settings(**chosen)
    descent = Descent(Problem.of(ArrayRows(X, y), settings).plan(settings))
    descent.finish()
    return descent, descent.history.latest[1].theta


def hard_table(seed):
    """Collinear, skewed or of high degree, and sometimes with more terms than rows."""
    random = np.random.default_rng(seed)
    rows, features = int(random.choice([8, 30, 300])), int(random.integers(2, 11))
    X = random.normal(size=(rows, features))
    match seed % 4:
        case 0:
            X = X[:, :1] + X * 10 ** random.uniform(-9, -1, features)
        case 1:
            X = np.exp(X * random.uniform(1, 6, features))
        case 2:
            X = (X[:, :1] + random.choice([0, 5, 50])) ** np.arange(1, features + 1)
        case 3:
            X[:, -1] = np.round(X[:, :-1].sum(axis=1), int(random.integers(1, 17)))
    y = X / X.std(axis=0) @ random.normal(size=features) + random.normal(size=rows)
    return X, y * 10 ** random.uniform(-3, 6)


@pytest.mark.parametrize("penalty", ["none", "ridge", "lasso"])
@pytest.mark.parametrize("seed", range(24))
def test_an_automatic_run_arrives(seed, penalty):
    X, y = hard_table(seed)
    scaling = ["minmax", "zscore"][seed // 4 % 2]
    lam = {"lam": 10.0 ** -(seed % 9)} if penalty != "none" and seed % 3 else {}
    descent, theta = descended(X, y, scaling=scaling, penalty=penalty, **lam)
    assert descent.outcome is Outcome.CONVERGED
    assert descent.history.epoch <= 100_000
    if penalty == "none" and np.linalg.cond(A := design(X, scaling)) < 1e9:
        assert_allclose(A @ theta, A @ np.linalg.lstsq(A, y)[0], atol=1e-5 * y.std())


@pytest.mark.parametrize(
    ("apart", "optimizer", "momentum"),
    [(1.0, "plain", False), (1e-2, "plain", True), (1e-6, "newton", False)],
)
def test_it_takes_the_simplest_rule_that_arrives(apart, optimizer, momentum):
    X, y = noisy_line(50, 2)
    X[:, 1] = X[:, 0] + apart * X[:, 1]
    plan = descended(X, y)[0].plan
    assert (plan.settings.optimizer, bool(plan.rule.momentum)) == (optimizer, momentum)


@pytest.mark.parametrize(
    "chosen", [{"epochs": 50}, {"alpha": 0.1}, {"scaling": "none"}, {"optimizer": "plain"}]
)
def test_a_descent_that_the_user_chose_is_the_plain_loop(chosen):
    settings = Settings(**chosen)
    plan = Problem.of(ArrayRows(*hard_table(0)), settings).plan(settings)
    assert (plan.settings.optimizer, plan.rule.momentum) == ("plain", 0)
    assert not plan.has_time_to_converge


@pytest.mark.parametrize("lam", [0.0, 3.0])
def test_newtons_one_step_is_the_normal_equation(lam):
    X, y = noisy_line(30, 3)
    descent, theta = descended(X, y, optimizer="newton", penalty="ridge", lam=lam)
    A = design(X)
    assert_allclose(theta, np.linalg.solve(A.T @ A + lam * np.diag([0, 1, 1, 1]), A.T @ y))
    assert (descent.history.epoch, descent.outcome) == (1, Outcome.CONVERGED)


@pytest.mark.parametrize(("alpha", "left"), [(0.25, 0.75), (1.5, -0.5), (12.0, -0.5)])
def test_newton_takes_alpha_of_the_way_and_halves_a_step_that_would_raise_j(alpha, left):
    X, y = noisy_line(30, 3)
    best = np.linalg.lstsq(design(X), y)[0]
    theta = descended(X, y, optimizer="newton", alpha=alpha, epochs=3, start="zeros")[1]
    assert_allclose(theta, best * (1 - left**3))
