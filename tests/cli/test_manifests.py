"""The models that the reference manifests expect of other people's tables."""

import csv
import io
import json
from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.conftest import ROOT

REFERENCE = ROOT.parent / "shared" / "reference"
ENTRIES = [
    pytest.param(path.parent, entry, id=f"{path.parent.name} {entry['file']} {entry['about'][:16]}")
    for name in ("defaults", "validation", "glm", "columns")
    if (path := REFERENCE / name / "manifest.json").exists()
    for entry in json.loads(path.read_text("utf-8"))
]
BOUNDS = {
    "min": lambda found, least: found >= least,
    "max": lambda found, most: found <= most,
    "near": lambda found, value: found == pytest.approx(value, rel=1e-3),
    "one_of": lambda found, values: found in values,
    "has": lambda found, names: {*names} <= {*found},
    "lacks": lambda found, names: not {*names} & {*found},
}


def assert_same_figures(found, expected, key):
    """In any order of the terms, and None where none is expected."""
    found, expected = (np.sort(np.array(each, float).ravel()) for each in (found, expected))
    assert_allclose(found, expected, 1e-6 if "." in key else 1e-4, err_msg=key)


@pytest.mark.parametrize(("folder", "entry"), ENTRIES)
def test_train_and_predict_give_what_is_expected(folder, entry, cli, tmp_path):
    result = cli("train", folder / entry["file"], *entry["arguments"], "--json")
    if result.returncode == 2 and "or_refused" in entry:
        assert entry["or_refused"] in result.stderr
        assert any(name in result.stderr for name in entry["expect"]["target"]["one_of"])
        return
    assert result.returncode == 0, result.stderr
    for key, expected in entry["expect"].items():
        found = reduce(dict.get, key.split("."), json.loads(result.stdout))
        if isinstance(expected, dict):
            assert all(BOUNDS[kind](found, bound) for kind, bound in expected.items()), (key, found)
        elif isinstance(expected, str) or key == "features":
            assert found == expected, key
        else:
            assert_same_figures(found, expected, key)
    if asked := entry.get("predict"):
        (tmp_path / "model.json").write_text(result.stdout, "utf-8")
        printed = cli("predict", tmp_path / "model.json", folder / asked["file"]).stdout
        dialect = csv.Sniffer().sniff(printed.splitlines()[0], ",;")
        made = [row[-1] for row in csv.reader(io.StringIO(printed), dialect)][1:]
        made = [float(cell.replace(",", ".")) if cell else np.nan for cell in made]
        assert_allclose(made, np.array(asked["expect"], float), 1e-5)
