"""For random shapes, every way of predicting gives the same answers on new rows, or none."""

import csv
import io
import random
import runpy
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pytest
from xlsxwriter.utility import xl_range

from explorer.exports.formats import export_model
from explorer.progress import unwatched
from explorer.study.predict.file_prediction import predict_table
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.exports.spreadsheets.tables import assert_shows, fit, save_csv

NAMES = ["size", "change", "kind", "floor", "when"]
KINDS = ["São Paulo", "a*", 'say "hi"', "ab"]
START = datetime(2024, 1, 1)


def usual_row(dice):
    when = START + timedelta(days=dice.randrange(90), hours=dice.choice([0, 8, 17, 23]))
    size, change = round(dice.uniform(1, 90), 2), round(dice.uniform(-5, 5), 4)
    return [size, change, dice.choice(KINDS), dice.choice([0.0, 1.0, 2.5]), when]


def new_rows(dice):
    odd = [
        *((at, "") for at in range(5)),
        *((0, size) for size in (0.0, -3.0, 500.0)),
        (1, 0.0),
        (2, "unseen"),
        (2, "NA"),
        (3, 7.0),
        (4, datetime(2024, 8, 15, 8)),
        (4, datetime(2024, 2, 29, 12, 30)),
    ]
    rows = [usual_row(dice) for _ in range(len(odd) + 6)]
    for row, (at, value) in zip(rows[6:], odd, strict=False):
        row[at] = value
    return rows


def random_shape(dice):
    features = [name for name in NAMES if dice.random() < 0.7] or ["size"]
    transforms = {"y": ["log", "sqrt", "inverse"], "size": ["log", "sqrt"], "change": ["inverse"]}
    shape = {
        "transform": {
            name: dice.choice(kinds)
            for name, kinds in transforms.items()
            if name in (*features, "y") and dice.random() < 0.5
        },
        "power": {
            n: dice.randint(2, 3) for n in ("size", "when") if n in features and dice.random() < 0.4
        },
        "calendar": [
            ("when", part) for part in ("month", "weekday", "hour") if dice.random() < 0.4
        ],
        "interact": [dice.sample(features, 2)] if len(features) > 1 and dice.random() < 0.7 else [],
        "categories": ["floor"] if "floor" in features and dice.random() < 0.6 else [],
        "baseline": {"kind": dice.choice(KINDS)} if "kind" in features else {},
        "fill": dice.random() < 0.5,
    }
    return features, shape


def as_in_a_cell(value):
    return (value - datetime(1899, 12, 30)) / timedelta(1) if isinstance(value, datetime) else value


@pytest.fixture(autouse=True)
def few_ready_rows(monkeypatch):
    """Calc spends most of its time on loading the empty ones."""
    monkeypatch.setattr("explorer.exports.spreadsheet.calculator.MOST_ROWS", 25)


@pytest.mark.parametrize("seed", range(12))
def test_the_app_predict_the_script_the_formula_and_the_workbook(calc, cli, tmp_path, seed):
    dice = random.Random(f"{seed} {calc.language}")
    training = [[*usual_row(dice), round(dice.uniform(20, 30), 2)] for _ in range(150)]
    for row in training[10:14] if dice.random() < 0.5 else ():
        row[dice.randrange(5)] = row[2] = ""
    features, shape = random_shape(dice)
    old = save_csv(tmp_path / "old.csv", [[*NAMES, "y"], *training], calc.comma)
    penalty = [{}, {"penalty": "ridge", "lam": 2.0}, {"penalty": "lasso", "lam": 0.05}][seed % 3]
    moment, model = fit(old, features, penalty=penalty, **shape)
    rows = new_rows(dice)
    new = save_csv(tmp_path / "new.csv", [NAMES, *rows], calc.comma)
    for suffix in ("json", "py", "xlsx"):
        export_model(tmp_path / f"model.{suffix}", moment, model, unwatched)

    app = predict_table(model, read_table(Source.of_file(new))).values
    assert np.isfinite(app[:6]).all()

    printed = io.StringIO(cli("predict", tmp_path / "model.json", new).stdout)
    cells = [row[-1] for row in csv.reader(printed, delimiter=calc.separator)][1:]
    assert_shows([cell and float(cell.replace(",", ".")) for cell in cells], app, "predict")

    script = runpy.run_path(str(tmp_path / "model.py"))
    assert_shows(script["predict"](script["read_file"](new)), app, "script")

    pasted = calc.copied_formula(model, moment.run.dataset.table, new, len(rows))
    assert_shows(pasted, app, "formula")

    inputs = [[as_in_a_cell(row[NAMES.index(name)]) for name in model.columns] for row in rows]
    width, last = len(model.columns), 3 + len(rows)
    steps = [("read", 0, "C4"), ("put", 1, xl_range(4, 1, last, width), inputs)]
    steps.append(("read", 1, xl_range(4, 0, last, 0)))
    for row in inputs:
        steps += [("put", 0, xl_range(8, 2, 7 + width, 2), [[v] for v in row]), ("read", 0, "C4")]
    example, many, *singly = calc.open(tmp_path / "model.xlsx", *steps)
    assert_shows([answer for (answer,) in singly], app, "calculator")
    blank = [not any(value != "" for value in row) for row in inputs]  # is no row at all
    assert_shows(many, np.where(blank, np.nan, app), "many rows")
    saved = openpyxl.load_workbook(tmp_path / "model.xlsx", data_only=True).active["C4"].value
    assert_shows(example, [saved], "the answer that previews show")


@pytest.mark.parametrize("case", ["logistic", "exposure", "unsupported"])
def test_other_losses_and_unsupported_rows(calc, cli, tmp_path, case):
    dice = random.Random(case)
    rows = [[dice.randint(1, 40), dice.randint(1, 9)] for _ in range(60)]
    rows = [
        [a, 2 * a if case == "unsupported" else b, dice.randint(0, 1 + a // 9)] for a, b in rows
    ]
    shape = {"logistic": {"positive": "0"}, "exposure": {"exposure": "b"}, "unsupported": {}}[case]
    old = save_csv(tmp_path / "old.csv", [[*"aby"], *rows], calc.comma)
    moment, model = fit(old, ["a"] if case == "exposure" else [*"ab"], epochs="auto", **shape)
    cases = [[3, 6], [30, 2], [9, 0], [900, 1]]
    new = save_csv(tmp_path / "new.csv", [[*"ab"], *cases], calc.comma)
    for suffix in ("json", "py", "xlsx"):
        export_model(tmp_path / f"model.{suffix}", moment, model, unwatched)
    app = predict_table(model, read_table(Source.of_file(new))).values
    assert np.isnan(app).sum() == {"logistic": 0, "exposure": 1, "unsupported": 3}[case]

    script = runpy.run_path(str(tmp_path / "model.py"))
    assert_shows(script["predict"](script["read_file"](new)), app, "script")
    assert_shows(calc.copied_formula(model, moment.run.dataset.table, new, 4), app, "formula")
    steps = [("put", 1, "B5:C8", cases), ("read", 1, "A5:A8"), ("put", 0, "C9:C10", [[3], [6]])]
    many, (one, called) = calc.open(tmp_path / "model.xlsx", *steps, ("read", 0, "C4:C5"))
    assert_shows([*many, one], [*app, app[0]], "calculator")
    if case == "logistic":
        levels = ["0" if h >= 0.5 else "not 0" for h in app]
        assert (called, script["classify"](cases)) == (levels[0], levels)
        printed = io.StringIO(cli("predict", tmp_path / "model.json", new, "--threshold", 0).stdout)
        header, *lines = csv.reader(printed, delimiter=calc.separator)
        assert header[2:] == ["probability 0", "predicted y"]
        assert {line[-1] for line in lines} == {"0"}
