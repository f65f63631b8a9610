"""Validation from R factors, against refitting with scikit-learn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, metrics, model_selection

from explorer.messages import UserError
from explorer.model.linalg.compress import compress
from explorer.model.linalg.least_squares import solve
from explorer.model.problem import Problem
from explorer.model.rows import ArrayRows
from explorer.model.settings import Settings
from explorer.model.validation.scheme import Scheme
from tests.helpers import design, noisy_line


def problem_of(X, y, forward=False):
    rows = ArrayRows(X, y)
    data = compress(rows)
    return Problem(rows, data, solve(data, rows), forward)


def oracle(penalty, lam, rows):
    return {
        "none": linear_model.LinearRegression(),
        "ridge": linear_model.Ridge(lam),
        "lasso": linear_model.Lasso(lam / rows, tol=1e-13, max_iter=100_000),
    }[penalty]


def fold_of_each_row(scheme):
    folds = np.full(scheme.rows, -9)
    for part, rows in scheme.blocks():
        assert (folds[rows] == -9).all()
        folds[rows] = part - scheme.forward
    return folds


def predicted(validation, lam):
    h = np.full(len(validation.rows), np.nan)
    for block in validation.predictions(lam):
        h[block.rows] = block.h
    return h


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.integers(14, 30),
    st.sampled_from(["none", "ridge", "lasso"]),
    st.sampled_from([2, 3, 10, "loo"]),
    st.sampled_from(["minmax", "zscore"]),
    st.floats(0.1, 30),
)
def test_predictions_and_errors_are_those_of_cross_val_predict(rows, penalty, folds, scaling, lam):
    X, y = noisy_line(rows, 4)
    lam = 0.0 if penalty == "none" else lam
    chosen = Settings(scaling, penalty=penalty, folds=folds, seed=rows)
    validation = problem_of(X, y).validation(chosen)
    labels = np.arange(rows) if folds == "loo" else fold_of_each_row(validation.scheme)
    split, scaled = model_selection.PredefinedSplit(labels), design(X, scaling)[:, 1:]
    theirs = model_selection.cross_val_predict(oracle(penalty, lam, rows), scaled, y, cv=split)
    assert_allclose(predicted(validation, lam), theirs, rtol=1e-7)
    errors, rmse = validation.errors(lam), metrics.root_mean_squared_error(y, theirs)
    expected = rmse, metrics.mean_absolute_error(y, theirs), metrics.r2_score(y, theirs)
    assert_allclose((errors.rmse, errors.mae, errors.r2), expected, rtol=1e-7)
    assert validation.curve(np.array([lam])).rmse[0] == pytest.approx(rmse)


@pytest.mark.parametrize(("rows", "folds"), [(3, 2), (47, 5), (30_011, 3)])
def test_forward_folds_are_those_of_time_series_split(rows, folds):
    X, y = noisy_line(rows, 2)
    validation = problem_of(X, y, forward=True).validation(Settings(folds=folds))
    expected, scaled = np.full(rows, np.nan), design(X, "minmax")[:, 1:]
    for before, held in model_selection.TimeSeriesSplit(folds).split(X):
        fit = linear_model.LinearRegression().fit(scaled[before], y[before])
        expected[held] = fit.predict(scaled[held])
    assert_allclose(predicted(validation, 0.0), expected, rtol=1e-9)


@pytest.mark.parametrize("folds", [4, "loo"])
@pytest.mark.parametrize(("penalty", "lam"), [("none", 0.0), ("ridge", 0.3)])
@pytest.mark.parametrize("extra", [2, 30])
def test_a_lone_category_and_more_terms_than_rows_are_predicted_as_a_refit_would(
    folds, penalty, lam, extra
):
    random = np.random.default_rng(1)
    X = np.column_stack([np.arange(16) == 3, random.random((16, extra))])
    y = X[:, 0] * 9 + X[:, 1] + random.normal(size=16)
    validation = problem_of(X, y).validation(Settings(penalty=penalty, folds=folds))
    labels = np.arange(16) if folds == "loo" else fold_of_each_row(validation.scheme)
    split, scaled = model_selection.PredefinedSplit(labels), design(X, "minmax")[:, 1:]
    theirs = model_selection.cross_val_predict(oracle(penalty, lam, 16), scaled, y, cv=split)
    assert_allclose(predicted(validation, lam), theirs, rtol=1e-7)


def test_the_curve_and_its_choices_are_those_of_lasso_cv():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 12))
    y = X[:, :3].sum(axis=1) + 2 * random.normal(size=200)
    problem, chosen = problem_of(X, y), Settings("none", penalty="lasso")
    curve, labels = problem.curve(chosen), fold_of_each_row(problem.scheme(chosen))
    split = model_selection.PredefinedSplit(labels)
    theirs = linear_model.LassoCV(alphas=curve.lams / 200, cv=split, tol=1e-10).fit(X, y)
    means, errors = theirs.mse_path_.mean(axis=1), theirs.mse_path_.std(axis=1, ddof=1) / 10**0.5
    assert_allclose([curve.mse, curve.standard_error], [means, errors], rtol=1e-5)
    assert problem.lam(chosen) == pytest.approx(theirs.alpha_ * 200)
    assert curve.simplest == np.flatnonzero(means <= means.min() + errors[means.argmin()])[0]
    assert 0 < curve.simplest < curve.best


def test_errors_can_be_taken_in_the_targets_own_units():
    X, y = noisy_line(40, 2)
    y = np.log(y - y.min() + 1)
    validation = problem_of(X, y).validation(Settings(folds=4))
    e, labels = np.exp(y) - np.exp(predicted(validation, 0.0)), fold_of_each_row(validation.scheme)
    assert_allclose(validation.errors(0.0, units=np.exp).squares, np.bincount(labels, e * e))


@pytest.mark.parametrize(("rows", "folds"), [(10, 10), (1003, 7), (100_003, 10), (70_000, 2)])
def test_folds_are_even_and_follow_no_period(rows, folds):
    labels = fold_of_each_row(Scheme(rows, folds))
    assert np.ptp(np.bincount(labels, minlength=folds)) <= 1
    assert rows == folds or len(set(labels[::folds][:200])) == folds
    assert (labels != fold_of_each_row(Scheme(rows, folds, seed=1))).any()


def test_choosing_lambda_reads_each_row_once():
    class Counting(ArrayRows):
        def take(self, which):
            visits[which] += 1
            return super().take(which)

    X, y = noisy_line(50_000, 3)
    visits, chosen = np.zeros(len(y)), Settings(penalty="lasso")
    problem = Problem.of(Counting(X, y), chosen)
    assert problem.plan(chosen).bowl.lam > 0
    assert visits.sum() < 1.01 * len(y)
    assert_allclose(problem.exact.coefficients, problem_of(X, y).exact.coefficients, rtol=1e-11)
    assert_array_equal([problem.data.low[:-1], problem.data.high[:-1]], [X.min(0), X.max(0)])


def test_lasso_leaves_one_out_only_of_few_rows():
    with pytest.raises(UserError, match="Use 10 folds"):
        problem_of(*noisy_line(1001, 2)).plan(Settings(penalty="lasso", folds="loo"))


def test_the_errors_close_in_on_the_noise_as_rows_are_added():
    random = np.random.default_rng(0)
    X = random.normal(size=(5003, 20))
    problem = problem_of(X, X.sum(axis=1) + random.normal(size=5003))
    found = problem.growth(Settings())
    assert (found.rows[0], found.rows[-1]) == (9, pytest.approx(0.9 * 5003))
    assert found.validated_mse[-1] == pytest.approx(problem.curve(Settings()).mse[0])
    assert found.training_mse[0] < 1e-20
    later = found.rows > 200
    assert_allclose(found.training_mse[later], 1 - 21 / found.rows[later], atol=0.15)
    assert_allclose(found.validated_mse[later], 1 + 21 / found.rows[later], atol=0.08)
