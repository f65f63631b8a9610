"""Row weights, against statsmodels' WLS, the plain loop and repeated rows."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import linear_model, model_selection

from explorer.model import LinearRegression
from explorer.model.inference.diagnosis import diagnose
from explorer.model.inference.statistics import Uncertainty, WholeFit, infer, standard_errors
from explorer.model.linalg.compress import compress
from explorer.model.linalg.leverage import leverage
from explorer.model.problem import Problem
from explorer.model.rows import ArrayRows
from explorer.model.settings import Settings
from tests.helpers import design, noisy_line


def weighted(seed, rows=None):
    random = np.random.default_rng(seed)
    X, y = noisy_line(rows or int(random.choice([12, 200, 9000])), int(random.integers(1, 6)), seed)
    return X, y, random.lognormal(size=len(y)) * 10 ** random.uniform(-4, 4)


def problem_of(X, y, w):
    return Problem(rows := ArrayRows(X, y, w), compress(rows))


@pytest.mark.parametrize("seed", range(20))
def test_the_fit_its_errors_and_its_leverage_are_those_of_wls(seed):
    X, y, w = weighted(seed)
    A, problem = sm.add_constant(X), problem_of(X, y, w)
    oracle, fit = sm.WLS(y, A, w).fit(), problem.fit
    influence = sm.OLS(y * w**0.5, A * w[:, None] ** 0.5).fit().get_influence()
    found, whole = diagnose(problem.rows, fit), WholeFit.of(fit, w)
    tests = infer(fit, oracle.params, standard_errors(fit))
    frame = oracle.get_prediction(A[:3], weights=w.mean()).summary_frame()
    for ours, theirs in [
        ([fit.intercept, *fit.coefficients], oracle.params),
        (standard_errors(fit), oracle.bse),
        (found.robust_std_errors, oracle.HC3_se),
        (leverage(fit.whitened(X, w)), influence.hat_matrix_diag),
        (found.distances, influence.cooks_distance[0][found.influential]),
        ([whole.f, whole.aic, tests.adjusted_r2], [oracle.fvalue, oracle.aic, oracle.rsquared_adj]),
        (Uncertainty.of(fit).margin(X[:3]), frame["obs_ci_upper"] - frame["mean"]),
    ]:
        assert_allclose(ours, theirs, rtol=1e-7)
    descended = LinearRegression().fit(X, y, sample_weight=w)
    assert_allclose(descended.predict(X), oracle.fittedvalues, atol=1e-6 * y.std())


@pytest.mark.parametrize(("method", "size"), [("batch", 30), ("minibatch", 7), ("sgd", 1)])
def test_each_update_is_that_of_the_weighted_loop(method, size):
    X, y, w = weighted(1, 30)
    A, theta, shares = design(X), np.zeros(X.shape[1] + 1), w / w.mean()
    for _epoch in range(5):
        for rows in np.split(np.arange(30), range(size, 30, size)):
            e = y[rows] - A[rows] @ theta
            theta = theta + 0.02 / len(rows) * A[rows].T @ (shares[rows] * e)
    more = {"batch_size": size} if method == "minibatch" else {}
    model = LinearRegression(0.02, 5, start="zeros", method=method, shuffle=False, **more)
    assert_allclose(model.fit(X, y, w).theta_, theta, rtol=1e-10)
    assert model.costs_[-1] == pytest.approx(w @ (y - A @ theta) ** 2 / 2 / w.sum())


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_a_whole_weight_is_so_many_copies_and_zero_is_none(penalty):
    (X, y), w = noisy_line(40, 4), np.arange(40) % 4
    model = LinearRegression(scaling="zscore", penalty=penalty, lam=30.0)
    repeated = model.fit(X.repeat(w, axis=0), y.repeat(w)).theta_
    assert_allclose(model.fit(X, y, w).theta_, repeated, rtol=1e-6)


@pytest.mark.parametrize("folds", [4, "loo"])
@pytest.mark.parametrize("lam", [0.0, 2.0])
def test_folds_are_fitted_and_scored_with_their_weights(folds, lam):
    X, y, w = weighted(2, 25)
    w /= w.mean() / 3
    validation = problem_of(X, y, w).validation(Settings(penalty="ridge", lam=lam, folds=folds))
    labels = np.arange(25)
    for part, rows in validation.scheme.blocks() if folds == 4 else ():
        labels[rows] = part
    split, oracle = model_selection.PredefinedSplit(labels), linear_model.Ridge(lam)
    theirs = model_selection.cross_val_predict(
        oracle, design(X)[:, 1:], y, cv=split, params={"sample_weight": w}
    )
    assert_allclose(validation.predictions(lam), theirs, rtol=1e-8)
    mse = np.average((y - theirs) ** 2, weights=w)
    assert validation.curve(np.array([lam])).mse[0] == pytest.approx(mse)


@pytest.mark.parametrize("w", [[1, 2, -1], [1, np.nan, 1], [0, 0, 0], [1, 1], [0, 0, 1], 1e30])
def test_unusable_weights_are_refused(w):
    with pytest.raises(ValueError, match="weight"):
        LinearRegression().fit([1, 2, 4], [1, 2, 3], w)
