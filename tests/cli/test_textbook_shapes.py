"""Shaped models whose answers are printed in textbooks, or come from statsmodels."""

import json
from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.conftest import ROOT

FOLDER = ROOT.parent / "shared" / "reference" / "textbook"
MANIFEST = FOLDER / "manifest.json"
ENTRIES = json.loads(MANIFEST.read_text("utf-8")) if MANIFEST.exists() else []


@pytest.mark.parametrize(
    "entry",
    [e for e in ENTRIES if e["about"].startswith("shape:")],
    ids=lambda e: e["about"][7:40],
)
def test_the_answer_is_the_textbooks(entry, trained):
    model = trained(FOLDER / entry["file"], *entry["arguments"])
    for key, expected in entry["expect"].items():
        found = reduce(dict.get, key.split("."), model)
        assert_allclose(np.sort(found, axis=None), np.sort(expected, axis=None), 1e-6, err_msg=key)
    assert (model["version"], model["training"]["outcome"]) == (3, "converged")
    assert_allclose(model["coefficients"], model["optimum"]["coefficients"], 1e-3)
