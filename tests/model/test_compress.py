"""Many blocks give the R of one decomposition of all the rows, to rounding."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.model.linalg.compress import compress
from explorer.model.linalg.least_squares import solve
from explorer.model.rows import ArrayRows

ROWS = 40_000
RANDOM = np.random.default_rng(0)
T, NOISE = np.linspace(0, 1, ROWS), RANDOM.normal(size=(ROWS, 4))
TABLES = {
    "plain": (NOISE[:, :3], 3),
    "sorted powers": (T[:, None] ** np.arange(1, 9), 8),
    "shuffled powers": ((RANDOM.permutation(T)[:, None] + 1) ** np.arange(1, 9), 8),
    "repeats": (np.column_stack([NOISE[:, :2], 0.3 * NOISE[:, 0] + 7 * NOISE[:, 1] + 32]), 2),
    "a late category": (np.column_stack([NOISE[:, 0], T > 0.9, np.ones(ROWS)]), 2),
    "a late outlier": (np.where(np.arange(ROWS)[:, None] == 30_001, [1e9, 0], NOISE[:, :2]), 2),
    "huge and tiny": (NOISE[:, :2] * [1e200, 1e-200], 2),
}


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("noise", [1.0, 1e-6, 0.0])
def test_errors_and_rank_are_those_of_the_rows(name, noise):
    X, rank = TABLES[name]
    unit = X / np.abs(X).max(axis=0)
    y = unit.sum(axis=1) + noise * NOISE[:, 3]
    exact = solve(compress(ArrayRows(X, y)))
    basis = np.linalg.svd(unit - unit.mean(axis=0), full_matrices=False)[0][:, :rank]
    fitted = basis @ (basis.T @ (y - y.mean()))
    assert exact.rank == rank
    assert_allclose(exact.rmse, np.std(y - fitted), rtol=1e-7, atol=1e-14)
    assert_allclose((X - X.mean(axis=0)) @ exact.coefficients, fitted, atol=1e-8)
