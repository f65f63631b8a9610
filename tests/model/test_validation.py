"""Validation from R factors, against refitting with scikit-learn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, metrics, model_selection

from explorer.messages import UserError
from explorer.model.linalg.compress import compress
from explorer.model.problem import Problem
from explorer.model.rows import ArrayRows
from explorer.model.settings import Settings
from explorer.model.validation.scheme import Dependence, Scheme
from tests.helpers import design, noisy_line


class Dependent(Dependence):
    times = groups = None

    def __init__(self, times=None, groups=None):
        self.times, self.groups = times, groups
        self.forward, self.named = times is not None, groups is not None


def problem_of(X, y, **dependence):
    rows = ArrayRows(X, y)
    return Problem(rows, compress(rows), dependence=Dependent(**dependence))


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
    assert_allclose(validation.predictions(lam), theirs, rtol=1e-7)
    rmse = metrics.root_mean_squared_error(y, theirs)
    assert validation.curve(np.array([lam])).rmse[0] == pytest.approx(rmse)


@pytest.mark.parametrize(("rows", "folds"), [(12, 2), (47, 5), (30_011, 3)])
def test_forward_folds_are_those_of_time_series_split(rows, folds):
    X, y = noisy_line(rows, 2)
    order = np.random.default_rng(0).permutation(rows)  # time decides, and not the rows' order
    validation = problem_of(X[order], y[order], times=order).validation(Settings(folds=folds))
    expected, scaled = np.full(rows, np.nan), design(X, "minmax")[:, 1:]
    for before, held in model_selection.TimeSeriesSplit(folds).split(X):
        fit = linear_model.LinearRegression().fit(scaled[before], y[before])
        expected[held] = fit.predict(scaled[held])
    assert_allclose(validation.predictions(0.0), expected[order], rtol=1e-9)


def test_rows_of_one_time_are_in_one_fold():
    times = np.tile(np.arange(23.0), 3)
    labels = fold_of_each_row(Scheme.of(69, 4, 0, Dependent(times)))
    assert_array_equal(labels, np.tile(np.repeat([-1, 0, 1, 2, 3], [7, 4, 4, 4, 4]), 3))


@pytest.mark.parametrize("folds", [3, "loo"])
def test_a_group_is_in_one_fold(folds):
    X, y = noisy_line(60, 2)
    groups = np.random.default_rng(0).integers(0, 8, 60)
    validation = problem_of(X, y, groups=groups).validation(Settings(folds=folds))
    labels = fold_of_each_row(validation.scheme)
    assert len({*zip(groups, labels, strict=True)}) == 8
    assert len({*labels}) == (8 if folds == "loo" else 3)
    split = model_selection.PredefinedSplit(labels)
    theirs = model_selection.cross_val_predict(linear_model.LinearRegression(), X, y, cv=split)
    assert_allclose(validation.predictions(0.0), theirs)


@pytest.mark.parametrize("folds", [4, "loo"])
@pytest.mark.parametrize(("penalty", "lam"), [("none", 0.0), ("ridge", 0.3)])
@pytest.mark.parametrize("extra", [2, 30])
def test_a_lone_category_and_more_terms_than_rows_are_predicted_only_under_a_penalty(
    folds, penalty, lam, extra
):
    random = np.random.default_rng(1)
    X = np.column_stack([np.arange(16) == 3, random.random((16, extra))])
    y = X[:, 0] * 9 + X[:, 1] + random.normal(size=16)
    validation = problem_of(X, y).validation(Settings(penalty=penalty, folds=folds))
    labels = np.arange(16) if folds == "loo" else fold_of_each_row(validation.scheme)
    split, scaled = model_selection.PredefinedSplit(labels), design(X, "minmax")[:, 1:]
    theirs = model_selection.cross_val_predict(oracle(penalty, lam, 16), scaled, y, cv=split)
    if not lam:
        theirs[3 if extra == 2 else slice(None)] = np.nan
    assert_allclose(validation.predictions(lam), theirs, rtol=1e-7)
    squares = ((y - theirs) ** 2)[~np.isnan(theirs)]
    expected = squares.mean() if len(squares) else np.inf
    assert validation.curve(np.array([lam])).mse[0] == pytest.approx(expected)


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


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_the_search_for_lambda_goes_on_past_a_plateau(penalty):
    random = np.random.default_rng(0)
    x, small = random.normal(size=(2, 60))
    X, y = np.c_[x, x + 1e-7 * small], small + 0.01 * random.normal(size=60)
    problem, chosen = problem_of(X, y), Settings(penalty=penalty)
    assert problem.lam(chosen) < problem.path("minmax", penalty).grid[-1]
    assert problem.validated_rmse(chosen) < 0.015


def test_more_folds_than_a_wide_model_can_afford_are_refused_at_once():
    with pytest.raises(UserError, match="can have 192"):
        Problem.of(ArrayRows(*noisy_line(1000, 250)), Settings(folds=1000))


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
    assert_allclose(problem.fit.coefficients, problem_of(X, y).fit.coefficients, rtol=1e-11)
    assert_array_equal([problem.data.low[:-1], problem.data.high[:-1]], [X.min(0), X.max(0)])


def test_lasso_leaves_one_out_only_of_few_rows():
    with pytest.raises(UserError, match="Use 10 folds"):
        problem_of(*noisy_line(1001, 2)).plan(Settings(penalty="lasso", folds="loo"))


def test_the_errors_close_in_on_the_noise_as_rows_are_added():
    random = np.random.default_rng(0)
    X = random.normal(size=(5003, 20))
    problem = problem_of(X, X.sum(axis=1) + random.normal(size=5003))
    found = problem.learning_curve(Settings())
    assert (found.rows[0], found.rows[-1]) == (9, pytest.approx(0.9 * 5003))
    assert found.validated_mse[-1] == pytest.approx(problem.curve(Settings()).mse[0])
    assert found.training_mse[0] < 1e-20
    later = found.rows > 200
    assert_allclose(found.training_mse[later], 1 - 21 / found.rows[later], atol=0.15)
    assert_allclose(found.validated_mse[later], 1 + 21 / found.rows[later], atol=0.08)
