import tracemalloc

import numpy as np
from sklearn import linear_model

from explorer.model import LinearRegression
from tests.benchmarks.measure import Figure, best, ratio


def figures(rows, folder):
    yield from against_lasso_cv(rows // 10, 10, at_least=15)
    yield from against_lasso_cv(rows // 100, 100, at_least=3)


def sparse_data(rows, features):
    """Standardized features that correlate, of which half count."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, features)) + 0.5 * random.normal(size=(rows, 1))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    truth = np.linspace(-1, 1, features) * (np.arange(features) % 2)
    return X, X @ truth + random.normal(size=rows)


def against_lasso_cv(rows, features, at_least):
    X, y = sparse_data(rows, features)
    ours = LinearRegression(scaling="zscore", penalty="lasso", folds=10)
    theirs = linear_model.LassoCV(cv=10)
    times = best(lambda: theirs.fit(X, y), lambda: ours.fit(X, y), repeats=3)
    assert ours.outcome_ == "converged" and ours.score(X, y) >= theirs.score(X, y) - 1e-4
    size = f"{rows:,} × {features}"
    yield ratio(f"`LassoCV` against `fit` with lasso, 10 folds, {size}", *times, at_least=at_least)
    lasso, plain = (peak_bytes(model, X, y) for model in (ours, LinearRegression(scaling="zscore")))
    detail = f"{lasso / 1e6:.3g} MB against {plain / 1e6:.3g} MB, beside the data"
    work = f"Memory of that `fit` against a plain one, {size}"
    yield Figure(work, lasso / plain, "×", detail, at_most=1.5)


def peak_bytes(model, X, y):
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
