import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson, jarque_bera

from explorer.model.inference.diagnosis import MOST_INFLUENTIAL, diagnose
from explorer.model.inference.statistics import Uncertainty, WholeFit
from explorer.model.linalg.compress import compress
from explorer.model.linalg.least_squares import solve
from explorer.model.linalg.leverage import left_out_errors, leverage
from explorer.model.rows import ArrayRows
from tests.helpers import noisy_line


def fitted(X, y):
    data = compress(rows := ArrayRows(X, y))
    return rows, solve(data, rows)


def random_problem(seed):
    """Some span several blocks. The errors are skewed, unequal and correlated."""
    random = np.random.default_rng(seed)
    features = int(random.integers(1, 13))
    count = features + int(random.choice([4, 30, 500, 9000]))
    X = random.standard_t(4, (count, features)) @ random.normal(size=(features, features))
    X = (X + random.normal(size=features) * 3) * 10 ** random.uniform(-1, 2, features)
    noise = np.convolve(random.exponential(size=count + 1), [1, 0.5], "valid")
    noise *= 1 + np.abs(X[:, 0]) / X[:, 0].std()
    return X, X @ (random.normal(size=features) / X.std(axis=0)) + noise


@pytest.mark.parametrize("seed", range(40))
def test_every_figure_equals_statsmodels(seed):
    X, y = random_problem(seed)
    A = sm.add_constant(X)
    oracle = sm.OLS(y, A).fit()
    influence = oracle.get_influence()
    rows, exact = fitted(X, y)
    found, whole = diagnose(rows, exact), WholeFit.of(exact)

    h = leverage(exact.whitened(X))
    assert_allclose(h, influence.hat_matrix_diag, rtol=1e-8)
    assert_allclose(left_out_errors(oracle.resid, h), influence.resid_press, rtol=1e-8)
    cooks = influence.cooks_distance[0]
    assert found.influential.tolist() == np.argsort(-cooks)[:MOST_INFLUENTIAL].tolist()
    assert_allclose(found.distances, cooks[found.influential], rtol=1e-8)
    assert_allclose(found.robust_std_errors, oracle.HC3_se, rtol=1e-8)
    pairs = [
        (Uncertainty.of(exact).residual_deviation, oracle.scale**0.5),
        (whole.f, oracle.fvalue),
        (whole.aic, oracle.aic),
        (found.durbin_watson, durbin_watson(oracle.resid)),
        (found.breusch_pagan, het_breuschpagan(oracle.resid, A)[0]),
        *zip((found.skewness, found.kurtosis), jarque_bera(oracle.resid)[2:], strict=True),
    ]
    assert_allclose(*np.transpose(pairs), rtol=1e-8)
    assert whole.f_p_value == pytest.approx(oracle.f_pvalue, rel=1e-6, abs=1e-300)


@pytest.mark.parametrize("seed", range(5))
def test_repeated_and_constant_columns_change_nothing_but_their_own_errors(seed):
    X, y = noisy_line(40, 3, seed)
    oracle = sm.OLS(y, sm.add_constant(X)).fit()
    rows, exact = fitted(np.column_stack([X, 2 * X[:, 0], np.full(40, 7.0)]), y)
    found, whole = diagnose(rows, exact), WholeFit.of(exact)
    assert_allclose(found.distances, np.sort(oracle.get_influence().cooks_distance[0])[::-1])
    assert_allclose([whole.f, whole.aic], [oracle.fvalue, oracle.aic])
    assert_allclose(found.robust_std_errors[[0, 2, 3]], oracle.HC3_se[[0, 2, 3]])
    assert np.isnan(found.robust_std_errors[[1, 4, 5]]).all()


def test_a_category_of_one_row_spoils_only_its_own_robust_error():
    X, y = noisy_line(30, 2)
    without = sm.OLS(y[1:], sm.add_constant(X[1:])).fit()
    found = diagnose(*fitted(np.column_stack([X, np.arange(30) == 0]), y))
    assert found.lone_rows == 1
    assert_allclose(found.robust_std_errors, [*without.HC3_se, np.nan])
    assert (found.influential[-1], found.distances[-1]) == (0, 0.0)


@pytest.mark.parametrize("rows", [3, 4, 50])
def test_an_exact_fit_has_no_errors_to_diagnose(rows):
    X, _y = noisy_line(rows, 3)
    problem = fitted(X, X @ [1.0, 2.0, 3.0] + 4)
    assert diagnose(*problem) is None
    assert WholeFit.of(*problem[1:]) is None


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e200, 1e120), (1e-150, 1e-120), (1e-150, 1e120)])
def test_extreme_units_change_only_the_units(x_unit, y_unit):
    X, y = noisy_line(30, 2)
    usual, found = diagnose(*fitted(X, y)), diagnose(*fitted(X * x_unit, y * y_unit))
    units = np.array([y_unit, y_unit / x_unit, y_unit / x_unit])
    assert_allclose(found.robust_std_errors / units, usual.robust_std_errors)
    assert_allclose([found.kurtosis, *found.distances], [usual.kurtosis, *usual.distances])
