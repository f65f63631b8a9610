"""Tables as a spreadsheet saves them, and models of them."""

import csv
from datetime import datetime

import numpy as np
from numpy.testing import assert_allclose

from explorer.study.predict.trained import trained_model
from explorer.tables.options import ReadOptions
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.helpers import dataset_of, finished


def save_csv(path, rows, comma=False):
    def spelled(cell):
        if isinstance(cell, datetime):
            return f"{cell:%d/%m/%Y %H:%M}" if comma else f"{cell:%Y-%m-%d %H:%M}"
        return repr(cell).replace(".", "," if comma else ".") if isinstance(cell, float) else cell

    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter=";" if comma else ",")
        writer.writerows([map(spelled, row) for row in rows])
    return path


def fit(path, features=None, options=None, epochs=30, penalty=None, **shape):
    """The moment and the model of y."""
    table = read_table(Source.of_file(path), options or ReadOptions())
    dataset = dataset_of(table, "y", features, **shape)
    moment = finished(dataset, epochs=epochs, **(penalty or {})).end()
    return moment, trained_model(moment)


def assert_shows(cells, expected, what=""):
    """Where there is no prediction, a cell must show something other than a number."""
    numbers = [np.nan if isinstance(cell, str) else cell for cell in cells]
    assert_allclose(numbers, expected, rtol=1e-8, atol=1e-9, err_msg=what)
