"""For random formulas, every way of predicting needs only the file's columns, and agrees."""

import csv
import io
import random
import runpy

import numpy as np
import openpyxl
import pytest
from xlsxwriter.utility import xl_range

from explorer.exports.formats import export_model
from explorer.messages import UserError
from explorer.progress import unwatched
from explorer.study.data.request import with_new_columns
from explorer.study.predict.file_prediction import predict_table
from explorer.study.predict.trained import trained_model
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.exports.spreadsheets.tables import assert_shows, save_csv
from tests.exports.spreadsheets.test_agreement import as_in_a_cell, new_rows, usual_row
from tests.helpers import dataset_of, finished
from tests.study import formulas

NAMES = ["size", "net change", "kind", "floor", "when"]


def random_model(dice, path):
    """Formulas are drawn again until they leave enough rows to fit."""
    while True:
        new = {"a": formulas.number(dice, 3), "b": f"a / 7 + {formulas.number(dice, 2)}"}
        new |= {"t": formulas.text(dice, dice.randrange(3)), "d": "max(when, when + floor - 1)"}
        features = [
            "b",
            *(n for n in ("a", "t", "d", "size", "kind", "floor") if dice.random() < 0.5),
        ]
        shape = {"fill": dice.random() < 0.4, "categories": [*{"floor"} & {*features}]}
        shape["pool"] = {n: dice.choice([36, 50]) for n in ("t", "kind", "floor") if n in features}
        shape["calendar"] = {"d": "weekday"} if dice.random() < 0.3 else {}
        shape["intercept"] = dice.random() < 0.8
        table = with_new_columns(read_table(Source.of_file(path)), new)
        if max(table.column(name).missing for name in features) < 60:
            try:
                dataset = dataset_of(table, "y", features, **shape)
            except UserError:
                continue
            return finished(dataset, epochs=30, penalty="ridge", lam=1.0).end()


@pytest.mark.parametrize("seed", range(10))
def test_the_app_predict_the_script_and_the_workbook(calc, cli, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("explorer.exports.spreadsheet.calculator.MOST_ROWS", 25)
    dice = random.Random(f"{seed} {calc.language}")
    training = [[*usual_row(dice), round(dice.uniform(20, 30), 2)] for _ in range(150)]
    moment = random_model(
        dice, save_csv(tmp_path / "old.csv", [[*NAMES, "y"], *training], calc.comma)
    )
    model, rows = trained_model(moment), [*new_rows(dice), *(row[:5] for row in training[:5])]
    assert {*model.columns} <= {*NAMES}
    new = save_csv(tmp_path / "new.csv", [NAMES, *rows], calc.comma)
    for suffix in ("json", "py", "xlsx"):
        export_model(tmp_path / f"model.{suffix}", moment, model, unwatched)

    app, about = predict_table(model, read_table(Source.of_file(new))).values, str(model.formulas)
    used = np.flatnonzero(~moment.run.dataset.left_out[:5])
    X = moment.run.dataset.train.rows.of(used).take(slice(None))[0]
    assert_shows(app[-5:][used], moment.fitted(X), about)
    assert np.isfinite(app).sum() > 5

    printed = io.StringIO(cli("predict", tmp_path / "model.json", new).stdout)
    cells = [row[-1] for row in csv.reader(printed, delimiter=calc.separator)][1:]
    assert_shows([cell and float(cell.replace(",", ".")) for cell in cells], app, about)

    script = runpy.run_path(str(tmp_path / "model.py"))
    assert_shows(script["predict"](script["read_file"](new)), app, f"script {about}")

    inputs = [[as_in_a_cell(row[NAMES.index(name)]) for name in model.columns] for row in rows]
    width, last = len(model.columns), 3 + len(rows)
    steps = [("read", 0, "C4"), ("put", 1, xl_range(4, 1, last, width), inputs)]
    steps.append(("read", 1, xl_range(4, 0, last, 0)))
    for row in inputs:
        steps += [("put", 0, xl_range(8, 2, 7 + width, 2), [[v] for v in row]), ("read", 0, "C4")]
    example, many, *singly = calc.open(tmp_path / "model.xlsx", *steps)
    assert_shows([answer for (answer,) in singly], app, f"calculator {about}")
    blank = [not any(value != "" for value in row) for row in inputs]
    assert_shows(many, np.where(blank, np.nan, app), f"many rows {about}")
    saved = openpyxl.load_workbook(tmp_path / "model.xlsx", data_only=True).active["C4"].value
    assert_shows(example, [saved], "the answer that previews show")
