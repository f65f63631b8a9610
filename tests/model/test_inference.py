import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.stats.outliers_influence import variance_inflation_factor

from explorer.model.inference.statistics import Uncertainty, infer, standard_errors
from explorer.model.linalg.compress import compress
from explorer.model.linalg.least_squares import solve
from explorer.model.rows import ArrayRows
from tests.helpers import noisy_line


@pytest.mark.parametrize("seed", range(3))
def test_statistics_equal_statsmodels(seed):
    X, y = noisy_line(25, 4, seed)
    X[:, 1] += X[:, 0]
    A = sm.add_constant(X)
    oracle = sm.OLS(y, A).fit()
    data = compress(rows := ArrayRows(X, y))
    exact = solve(data, rows)
    found = infer(exact, oracle.params, standard_errors(exact))
    assert_allclose(exact.coefficients, oracle.params[1:], rtol=1e-9)
    assert_allclose(standard_errors(exact), oracle.bse, rtol=1e-9)
    assert_allclose(oracle.params + found.margins, oracle.conf_int()[:, 1], rtol=1e-9)
    assert_allclose(found.p_values, oracle.pvalues, rtol=1e-7)
    assert_allclose(found.inflation[1:], [variance_inflation_factor(A, j) for j in range(1, 5)])
    assert found.adjusted_r2 == pytest.approx(oracle.rsquared_adj)
    frame = oracle.get_prediction(A[:3] * [1, 2, 2, 2, 2]).summary_frame()
    margins = Uncertainty.of(exact).margin(X[:3] * 2)
    assert_allclose(margins, frame["obs_ci_upper"] - frame["mean"], rtol=1e-9)


def test_only_collinear_and_constant_terms_lose_their_errors():
    X, y = noisy_line(25, 2)
    oracle = sm.OLS(y, sm.add_constant(X)).fit()
    data = compress(rows := ArrayRows(np.column_stack([X, 1.8 * X[:, 0] + 32, np.ones(25)]), y))
    exact = solve(data, rows)
    assert exact.collinear.tolist() == [True, False, True, False]
    errors = standard_errors(exact)
    assert_allclose(errors, [np.nan, np.nan, oracle.bse[2], np.nan, np.nan])


@pytest.mark.parametrize("seed", range(5))
def test_large_residuals_on_near_collinear_powers_cost_no_digits(seed):
    x = np.arange(21.0)
    # Sixth differences are orthogonal to every polynomial of degree five, so the answer is ones.
    residuals = 1e6 * np.convolve(np.arange(15) % 4 - 1, [1, -6, 15, -20, 15, -6, 1])
    order = np.random.default_rng(seed).permutation(21)
    X = (x[:, None] ** np.arange(1, 6))[order]
    rows = ArrayRows(X, 1 + X.sum(axis=1) + residuals[order])
    assert_allclose(solve(compress(rows), rows).coefficients, 1, rtol=1e-8)


def test_a_column_that_sums_others_leaves_the_intercept_its_error():
    X, y = noisy_line(25, 2)
    data = compress(rows := ArrayRows(np.column_stack([X, X.sum(axis=1)]), y))
    errors = standard_errors(solve(data, rows))
    assert_allclose(errors, [sm.OLS(y, sm.add_constant(X)).fit().bse[0], np.nan, np.nan, np.nan])
