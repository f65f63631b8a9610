import sys
import threading
import tracemalloc

import numpy as np
from sklearn import linear_model

from explorer.model import LinearRegression
from explorer.model.background import finish_in_background
from explorer.model.descent import Descent
from explorer.model.linalg.compress import compress
from explorer.model.linalg.least_squares import solve
from explorer.model.problem import Problem
from explorer.model.rows import ArrayRows
from explorer.model.settings import Settings
from tests.benchmarks.measure import Figure, best, linear_data, ratio
from tests.helpers import design


def figures(rows, folder):
    yield from against_peers(rows // 10)
    yield from stochastic(rows // 50)
    yield from growth(rows)
    yield from in_background(rows // 5)


def fit(X, y):
    return lambda: LinearRegression(epochs=1000).fit(X, y)


def sgd_regressor(A, y, epochs):
    settings = {"penalty": None, "fit_intercept": False, "learning_rate": "constant", "tol": None}
    return lambda: linear_model.SGDRegressor(max_iter=epochs, **settings).fit(A, y)


def against_peers(rows):
    X, y = linear_data(rows, 10)
    A = design(X)
    by_column = np.asfortranarray(A)  # the loop runs twice as fast on it

    def plain_loop():
        theta, costs = np.zeros(11), []
        for _ in range(1000):
            e = y - by_column @ theta
            costs.append(e @ e / (2 * rows))
            theta += 0.2 / rows * (by_column.T @ e)

    loop, ours, lstsq, exact, sgd = best(
        plain_loop,
        fit(X, y),
        lambda: np.linalg.lstsq(A, y),
        lambda: linear_model.LinearRegression().fit(X, y),
        sgd_regressor(A, y, 5),
        repeats=3,
    )
    size = f"{rows:,} × 10"
    work = f"The plain loop, column-major, against `fit`, 1,000 epochs, {size}"
    yield ratio(work, loop, ours)
    yield ratio("That `fit` against `numpy.linalg.lstsq`", ours, lstsq, at_most=1)
    yield ratio("That `fit` against scikit-learn's `LinearRegression`", ours, exact)
    yield ratio("That `fit` against 5 epochs of `SGDRegressor`", ours, sgd)
    X, y = linear_data(rows // 10, 100)
    A = design(X)
    times = best(fit(X, y), lambda: np.linalg.lstsq(A, y))
    yield ratio(f"`fit` against `lstsq`, {rows // 10:,} × 100", *times, at_most=1)


def stochastic(rows):
    X, y = linear_data(rows, 10)
    ours = LinearRegression(method="sgd", alpha=0.01, epochs=10)
    times = best(lambda: ours.fit(X, y), sgd_regressor(design(X), y, 10))
    yield ratio(f"Shuffled SGD against `SGDRegressor`, 10 epochs, {rows:,} × 10", *times, at_most=2)


def descents(X, y):
    """Makes descents on rows that are compressed once, as the window does."""
    rows = ArrayRows(X, y)
    fit = solve(data := compress(rows), rows)
    return lambda epochs: Descent(Problem(rows, data, fit=fit).plan(Settings(epochs=epochs)))


def growth(rows):
    X, y = linear_data(rows, 10)
    large, small = descents(X, y), descents(X[:100], y[:100])
    times = best(lambda: large(100_000).finish(), lambda: small(100_000).finish())
    yield ratio(f"100,000 epochs at {rows:,} rows against 100 rows", *times, at_most=1.2)
    times = best(lambda: large(1), lambda: small(1), repeats=50)
    yield ratio("New scaling, α, epochs and start, at the same two sizes", *times, at_most=1.2)
    times = best(fit(X, y), fit(X[: rows // 10], y[: rows // 10]), repeats=3)
    yield ratio("`fit` on ten times the rows", *times, at_most=12)
    times = best(lambda: small(1_000_000).finish(), lambda: small(100_000).finish(), repeats=3)
    yield ratio("Ten times the epochs", *times, at_most=12)

    wide = descents(*linear_data(1000, 100))
    tracemalloc.start()
    wide(rows).finish()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Figure(f"History of {rows:,} epochs, 100 features", peak / 1e6, " MB", at_most=200)


def in_background(epochs):
    make = descents(*linear_data(1000, 10))

    def beside_a_busy_thread():
        usual = sys.getswitchinterval()
        sys.setswitchinterval(0.001)  # as in the window
        worker = threading.Thread(target=finish_in_background, args=(make(epochs), lambda: True))
        worker.start()
        while worker.is_alive():
            sum(range(1000))
        sys.setswitchinterval(usual)

    times = best(beside_a_busy_thread, lambda: make(epochs).finish(), repeats=2)
    work = f"{epochs:,} epochs in the background of a busy thread, against alone"
    yield ratio(work, *times, at_most=1.5)
