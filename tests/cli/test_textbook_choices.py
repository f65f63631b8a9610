"""Penalties and validated errors that are printed in textbooks, or come from scikit-learn."""

import csv
from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.cli.test_textbook_shapes import ENTRIES, FOLDER


@pytest.mark.parametrize(
    "entry",
    [e for e in ENTRIES if e["about"].startswith("choose:")],
    ids=lambda e: e["about"][8:60],
)
def test_the_answer_is_the_textbooks(entry, trained):
    model = trained(FOLDER / entry["file"], *entry["arguments"])
    for key, expected in entry["expect"].items():
        found = reduce(dict.get, key.split("."), model)
        if isinstance(expected, str):
            assert found == expected
        else:  # a zero must be exact
            assert_allclose(found, expected, 1e-7 if "." in key else 1e-4, err_msg=key)


def test_lasso_on_all_of_ames_predicts_as_well_as_scikit_learn(reference, trained):
    path = reference / "published" / "ames_train.csv"
    with path.open() as file:
        _id, *features, target = next(csv.reader(file))
    shaping = ["--transform", f"{target}=log", "--fill", "--where", "GrLivArea", "<=", 4000]
    fitting = ["--penalty", "lasso", "--scaling", "zscore", "--optimizer", "nesterov"]
    held = ["--holdout", 0.2, "--split", "last"]
    model = trained(path, "--target", target, "--features", *features, *shaping, *fitting, *held)
    training = model["training"]
    assert training["outcome"] == "converged"
    assert training["rows_used"] + training["rows_held_out"] == 1456
    assert model["metrics"]["holdout"]["rmse"] <= 0.12
    (baselines,) = (note for note in model["notes"] if "measured against" in note)
    assert baselines.count("=") == 43
    assert np.count_nonzero(model["coefficients"]) < len(model["terms"]) / 2
