"""Short ways to make a table or a finished run, and the plain loop that results are held to."""

import numpy as np

from explorer.model.settings import Settings
from explorer.study.data.dataset import prepare
from explorer.study.data.request import requested
from explorer.study.data.samples import HOUSES, PENGUINS
from explorer.study.run import Run
from explorer.tables.reader import read_table
from explorer.tables.source import Source

HOUSES_X = np.array([[2104, 3], [1600, 3], [2400, 3], [1416, 2], [3000, 4]], dtype=float)
HOUSES_Y = np.array([400, 330, 369, 232, 540], dtype=float)


def csv_text(X, y):
    names = [f"x{index + 1}" for index in range(X.shape[1])]
    rows = (",".join(map(repr, row)) for row in np.column_stack([X, y]).tolist())
    return "\n".join([",".join([*names, "y"]), *rows]) + "\n"


def table_of(text):
    return read_table(Source("table.csv", None, text.encode()))


def dataset_of(table, target=None, features=None, **selection):
    return prepare(table, requested(table, target, features, **selection))


def number_features(table, target):
    return [
        c.name for c in table.columns if c.kind == "number" and not c.is_id and c.name != target
    ]


def houses_dataset(*features):
    return dataset_of(read_table(HOUSES.source()), "price", features or None)


def penguins_dataset(*features, **selection):
    return dataset_of(read_table(PENGUINS.source()), "body_mass_g", features, **selection)


def finished(dataset, number=1, **settings):
    run = Run(dataset, Settings(**settings), number)
    run.descent.finish()
    return run


def noisy_line(rows=60, features=3, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features)) * random.uniform(1, 9, features) + 5
    return X, X @ random.normal(size=features) + 3 + random.normal(size=rows)


def design(X, scaling="minmax"):
    varies = X.max(axis=0) > X.min(axis=0)
    offset, scale = {
        "minmax": (X.min(axis=0), np.ptp(X, axis=0)),
        "zscore": (X.mean(axis=0), X.std(axis=0)),
        "none": (0.0, 1.0),
    }[scaling]
    return np.column_stack([np.ones(len(X)), (X - offset) / np.where(varies, scale, 1) * varies])


def plain_loop(X, y, theta, alpha, epochs, beta=0.0):
    """θ and J at the start and after each epoch, from every row."""
    thetas, velocity = [np.array(theta, dtype=float)], 0.0
    for _ in range(epochs):
        velocity = beta * velocity + alpha / len(y) * X.T @ (y - X @ thetas[-1])
        thetas.append(thetas[-1] + velocity)
    thetas = np.array(thetas)
    return thetas, ((y - thetas @ X.T) ** 2).mean(axis=1) / 2


def own_curve(chart, number=1):
    (found,) = (series for series in chart.series if series.label.startswith(f"{number}: "))
    return found


def series_named(chart, label):
    (found,) = (series for series in chart.series if series.label == label)
    return found
