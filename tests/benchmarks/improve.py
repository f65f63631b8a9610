"""How often “Improve this model” finds something where there is nothing, and how long it takes."""

import itertools

import numpy as np

from explorer.model.settings import Settings
from explorer.study.selection.improve.search import improve
from tests.benchmarks.measure import Figure, seconds
from tests.helpers import csv_text, dataset_of, table_of

SIZES = (15, 2), (30, 5), (30, 20), (25, 40), (100, 3), (100, 20), (1000, 8)
FEATURES = {
    "normal": lambda random, size: random.normal(size=size),
    "skewed": lambda random, size: random.lognormal(size=size),
    "codes": lambda random, size: random.integers(1, 6, size).astype(float),
}
NOISES = {
    "normal": lambda random, X: 10 + random.normal(size=len(X)),
    "skewed": lambda random, X: random.lognormal(size=len(X)),
    "heavy": lambda random, X: random.standard_t(2, len(X)),
    "unequal": lambda random, X: random.normal(size=len(X)) * np.abs(X[:, 0]),
}
_SEEDS = 8


def figures(rows, folder):
    for line, name in ((False, "pure noise"), (True, "a straight line with noise")):
        found = [bool(each.candidates) for _case, each in searches(range(_SEEDS), line)]
        work, detail = f"Searches that find something in {name}", f"{sum(found)} of {len(found)}"
        yield Figure(work, 100 * np.mean(found), " %", detail, at_most=5 if line else 1)
    random = np.random.default_rng(0)
    X = random.uniform(1, 9, (rows // 10, 10)).round(3)
    y = (X[:, 0] * X[:, 1] + X[:, 2] ** 2 + random.normal(size=len(X))).round(3)
    dataset = dataset_of(table_of(csv_text(X, y)))
    yield Figure(f"A search, {len(X):,} × 10", seconds(lambda: improve(dataset, Settings())), " s")


def searches(seeds, line=False, every=1):
    """With a line, the model is the true one. Without, it has half of the useless columns."""
    for seed, size, features, noise in [*itertools.product(seeds, SIZES, FEATURES, NOISES)][
        ::every
    ]:
        if line and size[0] < 5 * size[1]:  # there a penalty would be a true find
            continue
        random = np.random.default_rng([seed, *size, *map(ord, features + noise)])
        X = FEATURES[features](random, size)
        y = NOISES[noise](random, X) + line * X @ random.uniform(1, 2, size[1])
        chosen = size[1] if line or seed % 2 else (size[1] + 1) // 2
        dataset = dataset_of(table_of(csv_text(X, y)), "y", [f"x{k + 1}" for k in range(chosen)])
        yield (seed, size, features, noise), improve(dataset, Settings())
