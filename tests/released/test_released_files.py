"""Files that releases stored still open whole. The fixtures are never recorded again."""

import csv
import json
import shlex

import numpy as np
import pytest
from msgspec import to_builtins

from explorer.exports.files.model_file import read_model
from explorer.progress import unwatched
from explorer.session.core.storage import open_study, save_study
from explorer.session.core.view_state import ViewState
from explorer.study.predict.trained import trained_model
from explorer.study.run import Moment
from tests.conftest import ROOT

RELEASED = ROOT / "tests" / "fixtures" / "released"
KEPT_IN_A_MODEL = "scaling", "intercept", "coefficients", "optimum", "training", "metrics", "shape"


def recorded(name, key):
    entries = json.loads((RELEASED / name).read_text("utf-8"))
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: str(entry[key]))


def assert_holds(found, released, where=""):
    """Keys may be added, and the last digits may differ with the processor."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert_holds(found[key], value, f"{where}.{key}")
    elif isinstance(released, list | tuple):
        assert len(found) == len(released), where
        for index, value in enumerate(released):
            assert_holds(found[index], value, f"{where}[{index}]")
    elif isinstance(released, float):
        assert found == pytest.approx(released, rel=1e-8, abs=1e-9), where
    else:
        assert found == released, where


def cells(lines):
    def value(cell):
        try:
            return float(cell.replace(",", "."))
        except ValueError:
            return cell

    rows = csv.reader(lines, delimiter=";" if ";" in lines[0] else ",")
    return [[*map(value, row)] for row in rows]


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@recorded("predictions.json", "command")
def test_a_released_model_predicts_as_it_did(cli, entry):
    lines = cli(*shlex.split(entry["command"])).stdout.splitlines()
    assert_holds(cells(lines[: len(entry["first_lines"])]), cells(entry["first_lines"]))


@recorded("studies.json", "file")
def test_a_released_study_opens_whole(entry):
    opened = open_study(ROOT / entry["file"], ViewState(), unwatched)
    assert opened.doubts == ()
    assert_holds(summary(opened.document, opened.view), entry["study"])


@recorded("studies.json", "file")
def test_a_released_study_is_whole_when_it_is_saved_again(entry, tmp_path):
    first = open_study(ROOT / entry["file"], ViewState(), unwatched)
    save_study(tmp_path / "again.descent", first.document, first.view)
    again = open_study(tmp_path / "again.descent", ViewState(), unwatched)
    assert_holds(summary(again.document, again.view), entry["study"])


@pytest.mark.parametrize(
    "name", ["debit-credit", "hitters-lasso", "insurance-shaped", "zero-one-target"]
)
def test_a_released_study_gives_back_the_model_beside_it(reference, name, tmp_path):
    path = reference / "released" / f"{name}.descent"
    released = read_model(path.with_suffix(".json"))
    for _ in range(2):  # as it was released, and then in the newest version
        opened = open_study(path, ViewState(), unwatched)
        model = trained_model(opened.document.run(opened.view.shown).end())
        assert (opened.doubts, model.theta, model.terms) == ((), released.theta, released.terms)
        for key in KEPT_IN_A_MODEL:
            assert_holds(to_builtins(getattr(model, key)), to_builtins(getattr(released, key)), key)
        save_study(path := tmp_path / "again.descent", opened.document, opened.view)


def test_every_released_study_opens(reference):
    paths = [*(reference / "released").glob("*.descent")]
    assert paths
    for path in paths:
        opened = open_study(path, ViewState(), unwatched)
        assert (opened.doubts, bool(opened.document.runs)) == ((), True), path


def summary(study, view):
    return {
        "rows": study.table.row_count,
        "sums": {column.name: np.nansum(column.values) for column in study.table.columns},
        "target": study.selection.target,
        "features": study.selection.features,
        "alpha": study.settings.alpha,
        "shown": view.shown,
        "runs": [
            {
                "number": run.number,
                "title": run.title,
                "hidden": run.hidden,
                "outcome": run.outcome,
                "epochs": run.history.epoch,
                "cost": run.end().cost,
                "theta": run.end().theta,
                "theta_halfway": Moment(run, run.history.epoch // 2).theta,
            }
            for run in study.runs
        ],
    }
