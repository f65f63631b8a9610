"""Files that readers are known to get wrong, with answers from least squares."""

import json
from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.conftest import ROOT

FOLDER = ROOT.parent / "shared" / "reference" / "awkward"
MANIFEST = FOLDER / "manifest.json"
ENTRIES = json.loads(MANIFEST.read_text("utf-8")) if MANIFEST.exists() else []


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])
def test_the_answer_is_right(entry, trained):
    model = trained(FOLDER / entry["file"], *entry["arguments"])
    for key, expected in entry["expect"].items():
        found = reduce(dict.get, key.split("."), model)
        assert_allclose(np.sort(found, axis=None), np.sort(expected, axis=None), 1e-5, err_msg=key)
