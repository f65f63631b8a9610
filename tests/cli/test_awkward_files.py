"""Files that readers are known to get wrong, with answers from least squares."""

import csv
import json
from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.conftest import ROOT

FOLDERS = [ROOT.parent / "shared" / "reference" / name for name in ("awkward", "misread")]
ENTRIES = [
    pytest.param(folder, entry, id=entry["file"])
    for folder in FOLDERS
    if folder.is_dir()
    for entry in json.loads((folder / "manifest.json").read_text("utf-8"))
]


@pytest.fixture
def predicted(cli, tmp_path):
    def call(model, path):
        (saved := tmp_path / "model.json").write_text(json.dumps(model))
        result = cli("predict", saved, path)
        assert result.returncode == 0, result.stderr
        lines = result.stdout.splitlines()
        rows = csv.reader(lines[1:], delimiter=";" if ";" in lines[0] else ",")
        return [float(row[-1].replace(",", ".") or "nan") for row in rows]

    return call


@pytest.fixture
def file(tmp_path):
    def write(name, *lines):
        (path := tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return path

    return write


@pytest.mark.parametrize(("folder", "entry"), ENTRIES)
def test_the_answer_is_right(folder, entry, trained, predicted):
    model = trained(folder / entry["file"], *entry["arguments"])
    for key, expected in entry["expect"].items():
        found = reduce(dict.get, key.split("."), model)
        assert_allclose(np.sort(found, axis=None), np.sort(expected, axis=None), 1e-5, err_msg=key)
    if new := entry.get("predict"):
        assert_allclose(predicted(model, folder / new["file"]), new["expect"], 1e-3)


@pytest.mark.parametrize(
    ("cells", "values", "new", "expected"),
    [
        (["5", "-999", "7", "-999", "9", "6"], [5, 0, 7, 0, 9, 6], ["-999", "8"], [np.nan, 8]),
        (["5", "99", "7", "60"], [5, 99, 7, 60], ["99", "99", "1", "2"], [99, 99, 1, 2]),
        (["1.50 D", "2.50 C", "4.00 D"], [-1.5, 2.5, -4], ["3.00 C"], [3]),
        (["1.50 C", "2.50 C", "4.00 D"], [1.5, 2.5, -4], ["3 D"], [-3]),
        (["1.50", "2.50 CR", "4.00"], [1.5, -2.5, 4], ["3.00 CR"], [-3]),
        (["5 kg", "300 g", "6 kg"], [5, 0.3, 6], ["2000 g"], [2]),
        (["575", "2.345", "710"], [575, 2345, 710], ["1.200", "800"], [1200, 800]),
    ],
)
def test_new_rows_are_read_as_the_training_rows_were(
    cells, values, new, expected, file, trained, predicted
):
    rows = (f"{cell},{value}" for cell, value in zip(cells, values, strict=True))
    model = trained(file("t.csv", "x,y", *rows), "--target", "y", "--features", "x")
    assert_allclose(predicted(model, file("new.csv", "x", *new)), expected, 1e-3)


def test_a_model_keeps_the_clock_that_it_was_trained_on(file, trained, predicted):
    rows = (f"1970-01-0{day + 1} 00:00Z,{day}" for day in (0, 1, 3, 4))
    model = trained(file("t.csv", "t,y", *rows), "--target", "y", "--features", "t")
    new = file("new.csv", "t", "1970-01-03T18:00-06:00")
    assert_allclose(predicted(model, new), [2.75], 1e-3)
    del model["reading"]["columns"]["t"]["local_time"]  # as earlier releases saved it
    assert_allclose(predicted(model, new), [3], 1e-3)


def test_filters_follow_the_clock_as_written(file, trained):
    rows = (f"2024-01-0{day}T23:30-03:00,{day},{day % 3}" for day in range(1, 8))
    table = file("t.csv", "t,x,y", *rows), "--target", "y", "--features", "x"
    before = "--where", "t", "<", "2024-01-05"
    assert trained(*table, *before)["training"]["rows_used"] == 4
    assert trained(*table, *before, "--read", "t=utc")["training"]["rows_used"] == 3
