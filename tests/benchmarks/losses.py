import numpy as np
from scipy.special import expit
from sklearn import linear_model

from explorer.model import LogisticRegression
from tests.benchmarks.measure import Figure, best, ratio
from tests.benchmarks.penalties import peak_bytes

PRECISION = 1e-6


def figures(rows, folder):
    yield from against_scikit_learn(rows // 10, 10, at_least=3)
    yield from against_scikit_learn(rows // 100, 100, at_least=2)


def against_scikit_learn(rows, features, at_least):
    """Each solver gets the loosest tolerance at which it is as precise."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, features)) + 0.3 * random.normal(size=(rows, 1))
    y = (random.random(rows) < expit(X @ np.linspace(-3, 3, features) / features**0.5)) * 1

    def theirs(solver, tolerance):
        return linear_model.LogisticRegression(C=np.inf, solver=solver, tol=tolerance)

    def precise(model):
        return np.abs(model.fit(X, y).coef_ - truth).max() <= PRECISION

    truth, ours = theirs("newton-cholesky", 1e-13).fit(X, y).coef_, LogisticRegression()
    assert precise(ours)
    peers = [
        next(filter(precise, (theirs(solver, 10.0**-k) for k in range(4, 12))), None)
        for solver in ("newton-cholesky", "lbfgs")
    ]
    own, *others = best(*(lambda m=m: m.fit(X, y) for m in (ours, *peers) if m), repeats=5)
    size = f"{rows:,} × {features}"
    work = f"scikit-learn's faster solver against `LogisticRegression.fit`, {size}"
    yield ratio(work, min(others), own, at_least=at_least)
    yield Figure(
        f"Its memory beside the data, {size}", peak_bytes(ours, X, y) / X.nbytes, "×", at_most=0.5
    )
