"""What release 7167ef9 answered. The fixtures are never recorded again: later code must agree."""

import csv
import json
import shlex

import numpy as np
import pytest

from explorer.model import LinearRegression
from explorer.progress import unwatched
from explorer.session.core.view_state import ViewState
from explorer.session.files.storage import open_study, save_study
from explorer.study.run import Moment
from tests.conftest import ROOT

RELEASED = ROOT / "tests" / "fixtures" / "released"


def recorded(name, key):
    entries = json.loads((RELEASED / name).read_text("utf-8"))
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: str(entry[key]))


def assert_holds(found, released, where=""):
    """Keys may be added, and the last digits may differ with the processor."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert_holds(found[key], value, f"{where}.{key}")
    elif isinstance(released, list):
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


@recorded("commands.json", "command")
def test_a_command_answers_as_released(cli, entry):
    result = cli(*shlex.split(entry["command"]))
    assert result.returncode == entry["status"], result.stderr
    assert_holds(json.loads(result.stdout or "null"), entry["json"])


@recorded("predictions.json", "command")
def test_a_released_model_predicts_as_it_did(cli, entry):
    lines = cli(*shlex.split(entry["command"])).stdout.splitlines()
    assert_holds(cells(lines[: len(entry["first_lines"])]), cells(entry["first_lines"]))


def test_the_table_of_theta_is_as_released(cli, tmp_path):
    flags = ["--features", "dia", "loja", "desconto", "preço", "--missing", "s/d"]
    cli("train", RELEASED / "sales.csv", *flags, "--out", tmp_path / "theta.csv")
    found, released = (
        cells(path.read_text("utf-8").splitlines())
        for path in (tmp_path / "theta.csv", RELEASED / "sales-theta.csv")
    )
    assert_holds(found, released)


@recorded("fits.json", "arguments")
def test_the_estimator_fits_as_released(entry):
    table = np.loadtxt("data/stackloss.csv", delimiter=",", skiprows=1)
    model = LinearRegression(*entry["arguments"]).fit(table[:, 1:], table[:, 0])
    assert_holds({name: getattr(model, name) for name in entry["fitted"]}, entry["fitted"])
    assert_holds(
        [len(model.costs_) - 1, model.costs_[-1], model.predict(table[:2, 1:])],
        [entry["epochs"], entry["last_cost"], entry["predicted"]],
    )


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
