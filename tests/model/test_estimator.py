"""LinearRegression among scikit-learn's own tools."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.base import clone
from sklearn.exceptions import DataConversionWarning
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from explorer.model import LinearRegression, LogisticRegression, PoissonRegression
from explorer.model.settings import Settings
from tests.helpers import noisy_line

X, Y = noisy_line(40, 3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    ("kind", "chosen"),
    [
        (LinearRegression, {"momentum": "auto"}),
        (LinearRegression, {"penalty": "lasso", "optimizer": "nesterov", "folds": 2}),
        (LogisticRegression, {}),
        (PoissonRegression, {}),
    ],
)
def test_only_the_check_against_a_one_dimensional_x_fails(kind, chosen):
    model = kind(**chosen)
    failed = {
        result["check_name"]: result["exception"]
        for result in check_estimator(model, on_fail=None)
        if result["status"] == "failed"
    }
    if chosen.get("penalty") and "lam" not in chosen:  # copies of a row fall in other folds
        failed.pop("check_sample_weight_equivalence_on_dense_data", None)
    assert failed.keys() == {"check_fit1d"}, failed
    check_dataframe_column_names_consistency("LinearRegression", model)


def test_its_arguments_are_the_declared_settings():
    assert LinearRegression().get_params() | {"threshold": 0.5} == Settings().stored()


def test_a_grid_search_over_a_pipeline_agrees_with_ridge():
    def search(model, name):
        grid = {f"{type(model).__name__.lower()}__{name}": np.array([0.1, 10, 100])}
        return GridSearchCV(make_pipeline(StandardScaler(), model), grid, cv=3).fit(X, Y)

    ours = search(LinearRegression(scaling="none", penalty="ridge"), "lam")
    theirs = search(linear_model.Ridge(), "alpha")
    assert_allclose(*(each.cv_results_["mean_test_score"] for each in (ours, theirs)), rtol=1e-6)


def test_a_clone_keeps_a_given_start_and_nothing_fitted():
    copy = clone(LinearRegression(0.1, 5, start=[1, 2, 3, 4]).fit(X, Y))
    assert (copy.alpha, copy.epochs, copy.start) == (0.1, 5, [1, 2, 3, 4])
    with pytest.raises(ValueError, match="fit before predict"):
        copy.predict(X)


def test_columns_in_another_order_are_refused():
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    with pytest.raises(ValueError, match="same order"):
        LinearRegression().fit(frame, Y).predict(frame[["c", "b", "a"]])


def test_inputs_that_scikit_learn_refuses_are_still_taken():
    expected = LinearRegression().fit(X[:, :1], Y).predict(X[:, :1])
    for x in (X[:, 0], X[:, 0].tolist(), pd.Series(X[:, 0], name="a")):
        assert_allclose(LinearRegression().fit(x, Y).predict(x), expected)
    mixed = pd.DataFrame(X, columns=["a", 1, 2])
    with pytest.warns(DataConversionWarning):
        model = LinearRegression().fit(mixed, Y[:, None])
    assert model.predict(X[:0]).shape == (0,)


def test_the_validated_error_is_reported():
    assert LinearRegression().fit(X, Y).cv_rmse_ is None
    theirs = cross_val_predict(linear_model.Ridge(3), X, Y, cv=LeaveOneOut())
    ours = LinearRegression(epochs=1, scaling="none", penalty="ridge", lam=3, folds="loo").fit(X, Y)
    assert ours.cv_rmse_ == pytest.approx(np.sqrt(np.mean((Y - theirs) ** 2)))
    chosen = LinearRegression(penalty="lasso").fit(X, Y)
    fixed = LinearRegression(penalty="lasso", lam=chosen.lam_, folds=10).fit(X, Y)
    assert chosen.cv_rmse_ == pytest.approx(fixed.cv_rmse_)


def test_neither_the_window_nor_a_command_imports_scikit_learn():
    code = "import sys, explorer.gui.app, explorer.cli.train; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
