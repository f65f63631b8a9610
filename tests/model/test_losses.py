"""Logistic and Poisson regression, against statsmodels, scikit-learn and the plain loop."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import expit, xlogy
from sklearn import linear_model, metrics

from explorer.model import LogisticRegression, PoissonRegression, long_tables
from explorer.model.inference.diagnosis import diagnose
from explorer.model.inference.statistics import standard_errors
from explorer.model.linalg.leverage import leverage
from explorer.model.losses import LOGISTIC, POISSON
from explorer.model.losses.base import Predicted
from explorer.model.problem import Problem
from explorer.model.rows import ArrayRows
from explorer.model.settings import Settings
from tests.helpers import design

FAMILIES = {LOGISTIC: sm.families.Binomial(), POISSON: sm.families.Poisson()}
ESTIMATORS = {LOGISTIC: LogisticRegression, POISSON: PoissonRegression}
each_loss = pytest.mark.parametrize("loss", FAMILIES, ids=lambda loss: loss.name)


def drawn(loss, seed=0, rows=120, terms=3):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, terms))
    z = X @ random.normal(size=terms) / terms**0.5 + 0.4
    y = random.random(rows) < expit(2 * z) if loss.classes else random.poisson(np.exp(z))
    return X * 10.0 ** random.integers(-2, 4, terms) + 50, y.astype(float)


def glm(loss, X, y, w=None):
    return sm.GLM(y, sm.add_constant(X), FAMILIES[loss], var_weights=w).fit(tol=1e-13)


@each_loss
@pytest.mark.parametrize("seed", range(8))
def test_coefficients_errors_and_leverage_are_those_of_statsmodels(loss, seed):
    X, y = drawn(loss, seed, terms=1 + seed % 4)
    w = np.random.default_rng(seed).uniform(0.2, 5, len(y)) if seed % 2 else None
    problem, theirs = Problem.of(ArrayRows(X, y, w), Settings(), loss), glm(loss, X, y, w)
    fit, weights = problem.fit, problem.working_rows.weights(slice(None))
    assert_allclose([fit.intercept, *fit.coefficients], theirs.params, 1e-6)
    assert_allclose(standard_errors(fit), theirs.bse, 1e-5)
    assert_allclose(leverage(fit.whitened(X, weights)), theirs.get_hat_matrix_diag(), 1e-5)
    total = len(y) if w is None else w.sum()
    assert problem.bowl("minmax").lowest_cost == pytest.approx(theirs.deviance / 2 / total)
    model = ESTIMATORS[loss]().fit(X, y, w)
    assert model.outcome_ == "converged"
    assert_allclose(model.coef_, theirs.params[1:], 1e-5)


def test_robust_errors_are_the_sandwich():
    X, y = drawn(POISSON)
    problem, theirs = Problem.of(ArrayRows(X, y), Settings(), POISSON), glm(POISSON, X, y)
    pulls = sm.add_constant(X) * ((y - theirs.mu) / (1 - theirs.get_hat_matrix_diag()))[:, None]
    expected = np.linalg.norm(pulls @ theirs.cov_params(), axis=0)
    assert_allclose(diagnose(problem.working_rows, problem.fit).robust_std_errors, expected, 1e-5)


@each_loss
@pytest.mark.parametrize("method", ["batch", "sgd"])
def test_every_step_is_the_plain_loops(loss, method):
    X, y = drawn(loss, rows=30)
    A, theta, costs = design(X), np.zeros(4), []
    mean = expit if loss.classes else np.exp
    for _ in range(21):
        h, last = mean(A @ theta), theta
        each = -xlogy(y, h) - xlogy(1 - y, 1 - h) if loss.classes else xlogy(y, y / h) - (y - h)
        costs.append(each.mean())
        for rows in [slice(None)] if method == "batch" else np.arange(30)[:, None]:
            theta = theta + 0.05 * A[rows].T @ (y[rows] - mean(A[rows] @ theta)) / len(y[rows])
    model = ESTIMATORS[loss](0.05, 20, start="zeros", method=method, shuffle=False).fit(X, y)
    assert_allclose(model.costs_, costs, 1e-12)
    assert_allclose(model.theta_, last, 1e-11)


@each_loss
def test_newtons_method_never_raises_j_from_a_start_that_overshoots(loss):
    X, y = drawn(loss)
    model = ESTIMATORS[loss](optimizer="newton", scaling="zscore", start=[-9, 4, -4, 4]).fit(X, y)
    assert model.outcome_ == "converged" and (np.diff(model.costs_) <= 1e-12).all()


@pytest.mark.parametrize(("penalty", "share"), [("ridge", 0), ("lasso", 1)])
def test_a_penalized_fit_is_scikit_learns(penalty, share):
    X, y = drawn(LOGISTIC, terms=5)
    ours = LogisticRegression(scaling="zscore", penalty=penalty, lam=6.0).fit(X, y)
    theirs = linear_model.LogisticRegression(
        C=1 / 6, l1_ratio=share, solver="saga", tol=1e-11, max_iter=10**5
    ).fit(design(X, "zscore")[:, 1:], y)
    assert_allclose(ours.theta_[1:], theirs.coef_[0], 1e-6)


@each_loss
@pytest.mark.parametrize("folds", [4, "loo"])
def test_each_fold_is_predicted_by_a_fit_to_the_others(loss, folds):
    X, y = drawn(loss, rows=40, terms=2)
    problem, settings = Problem.of(ArrayRows(X, y), Settings(), loss), Settings(folds=folds)
    parts, z = problem.scheme(settings).each_row(), np.empty(40)
    for part in np.unique(parts):
        fit = glm(loss, X[parts != part], y[parts != part])
        z[parts == part] = sm.add_constant(X)[parts == part] @ fit.params
    assert_allclose(problem.validation(settings).predictions(0.0), z, 1e-5, 1e-6)
    deviance = FAMILIES[loss].deviance(y, FAMILIES[loss].link.inverse(z))
    assert problem.validated_rmse(settings) ** 2 == pytest.approx(deviance / 40, 1e-5)


def test_every_fold_has_its_share_of_a_rare_class():
    X, y = drawn(LOGISTIC, rows=200)[0], (np.arange(200) < 10) * 1.0
    parts = Problem.of(ArrayRows(X, y), Settings(), LOGISTIC).scheme(Settings()).each_row()
    assert np.bincount(parts, y).tolist() == [1] * 10


def separable_rows(X, y):
    """By a linear program: how many rows some boundary parts, with none on the wrong side."""
    S, count = design(X) * (2 * y - 1)[:, None], len(y)
    bounds = [(None, None)] * S.shape[1] + [(0, 1)] * count
    goal = np.append(np.zeros(S.shape[1]), -np.ones(count))
    return round(-linprog(goal, np.hstack([-S, np.eye(count)]), np.zeros(count), bounds=bounds).fun)


@pytest.mark.parametrize("seed", range(60))
def test_separation_is_found_where_a_linear_program_finds_it(seed):
    random = np.random.default_rng(seed)
    rows, terms = random.integers(8, 60), random.integers(1, 6)
    X = np.column_stack([random.normal(size=(rows, terms)), random.random((rows, 2)) < 0.12])
    y = (random.random(rows) < expit(random.choice([1, 5]) * X[:, 0])) * 1.0
    y[:2] = 0, 1
    found = Problem.of(ArrayRows(X, y), Settings(), LOGISTIC).separation
    assert (found.rows if found else 0) == separable_rows(X, y)
    model = LogisticRegression(epochs=3).fit(X, y)
    assert (model.outcome_ == "separated") == bool(found)


@each_loss
def test_what_has_a_limit_is_the_fit_to_the_other_rows(loss):
    X, y = drawn(loss)
    rare = np.arange(len(y)) < 6
    y[rare] = 0
    rows = ArrayRows(np.column_stack([X, rare]), y)
    limits = [*glm(loss, X[~rare], y[~rare]).params, np.nan]
    assert_allclose(Problem.of(rows, Settings(), loss).separation.limits, limits, 1e-6)
    model = ESTIMATORS[loss]().fit(rows.X, y)
    assert model.outcome_ == "separated"
    assert_allclose(model.coef_[:-1], limits[1:-1], 1e-5)


@pytest.mark.parametrize("far", [1e3, 1e6, 1e9])
def test_one_row_far_out_is_no_separation(far):
    X, y = drawn(LOGISTIC, terms=1)
    slope = glm(LOGISTIC, X, y).params[1]
    model = LogisticRegression().fit(np.append(X, 50 + far * X.std()), np.append(y, slope > 0))
    assert model.outcome_ == "converged"
    assert model.coef_[0] == pytest.approx(slope, 1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("alpha", [1e-3, 1e3, 1e100])
def test_raw_features_and_wild_steps_give_no_overflow(alpha):
    X, y = drawn(LOGISTIC)
    try:
        model = LogisticRegression(alpha, 30, "none").fit(X * 1e4, y)
    except ValueError as error:
        assert "diverged" in str(error)
    else:
        assert np.isfinite([*model.costs_, *model.predict_proba(X * 1e9).ravel()]).all()


def test_the_scores_are_scikit_learns():
    random = np.random.default_rng(0)
    z, y, w = random.integers(-3, 4, 99) / 2, random.integers(0, 2, 99) * 1.0, random.random(99)
    found = [score.of(Predicted(y, expit(z), z, w, 0.7)) for score in LOGISTIC.scores]
    oracles = (metrics.log_loss, expit(z)), (metrics.accuracy_score, expit(z) >= 0.7)
    oracles += ((metrics.roc_auc_score, z),)
    assert_allclose(found, [oracle(y, h, sample_weight=w) for oracle, h in oracles])


@each_loss
@pytest.mark.parametrize("kind", ["plain", "weighted", "collinear", "separated"])
def test_a_long_table_gets_the_same_fit_by_its_quicker_way(loss, kind, monkeypatch):
    X, y = drawn(loss, rows=31_000)
    w = np.arange(len(y)) % 3 + 0.5 if kind == "weighted" else None
    if kind == "collinear":
        X[:, 2] = 2 * X[:, 1]
    if kind == "separated":
        X[:, 2] = (np.arange(len(y)) < 900) & (y == 0)
    quick = ESTIMATORS[loss]().fit(X, y, w)
    assert (len(quick.costs_) < 9 and quick.costs_[0] < 1.01 * quick.costs_[-1]) == (
        kind in ("plain", "weighted")
    )
    monkeypatch.setattr(long_tables, "FEWEST_ROWS", np.inf)
    usual = ESTIMATORS[loss](optimizer="newton").fit(X, y, w)
    assert quick.outcome_ == usual.outcome_
    assert_allclose(quick.theta_[:3], usual.theta_[:3], 1e-6, 1e-6)
    assert quick.costs_[-1] == pytest.approx(usual.costs_[-1])


@pytest.mark.parametrize("seed", range(4))
def test_newton_arrives_where_huge_coefficients_cancel(seed):
    random = np.random.default_rng(seed)
    x = np.append(np.zeros(100), random.uniform(0.3, 1, 400))
    y = random.random(500) < expit(3 * np.sin(25 * x))
    model = LogisticRegression().fit(np.vander(x, 12)[:, :-1], y)
    assert np.abs(model.theta_).max() > 1e6 and model.outcome_ == "converged"
