"""Lines that are copied whole must be what writing their cells would give."""

import io

import numpy as np
import pytest

from explorer.exports.files.csv_files import Dialect, prediction_rows
from explorer.progress import unwatched
from explorer.study.predict.file_prediction import Predictions
from explorer.study.predict.trained import trained_model
from explorer.tables.reader import Written
from tests.helpers import dataset_of, finished
from tests.tables.reading import read

COPIED = ["São Paulo", "-1e-05", "5%s", "a-b=c", "", "+3"]
REWRITTEN = ["=1+1", "-a", "@x", "\xa0=1", "-2+3", " padded", '"quoted"']


@pytest.fixture(scope="module")
def model():
    return trained_model(finished(dataset_of(read("x,y\n1,2\n2,3\n4,4\n")), epochs=1).end())


@pytest.mark.parametrize("cell", COPIED + REWRITTEN)
@pytest.mark.parametrize("form", ["t,x\n{},-1.5\nb,2.5\n", "x;t\n-1,5;a\n2,5;{}\n"])
def test_both_ways_write_the_same(model, form, cell, monkeypatch):
    table = read(form.format(cell))
    predictions = Predictions(table, model, np.array([1 / 3, np.nan]), ())
    dialect = Dialect.of(table)
    chunks = list(prediction_rows(predictions, dialect, unwatched))
    assert isinstance(chunks[1], str) == (cell in COPIED)
    dialect.write(quick := io.StringIO(), chunks)
    monkeypatch.setattr(Written, "text", lambda *_: None)
    dialect.write(slow := io.StringIO(), prediction_rows(predictions, dialect, unwatched))
    assert quick.getvalue() == slow.getvalue()
