"""Exports of a table whose columns were renamed, or whose rows were changed, in the window."""

import re
import runpy
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import explorer
from explorer.progress import unwatched
from explorer.session.editing.columns import rename_column
from explorer.session.files.exporting import export_chart
from explorer.study.charts.film import film, usual_charts
from explorer.study.data.changes import with_cells, without_rows
from explorer.study.run import Moment
from tests.helpers import HOUSES_X, HOUSES_Y

ROWS = np.column_stack([HOUSES_X, HOUSES_Y]).astype(int)
TOLD = "1 row was changed by hand, and differs from the file: line 4."


def csv_file(path, header, places=(0, 1, 2)):
    lines = [header] * bool(header) + [",".join(map(str, row[[*places]])) for row in ROWS]
    path.write_text("\n".join(lines) + "\n")
    return path


def renamed_model(script, path, renames):
    """Exported as model.json and model.py. Gives what the rows should predict."""
    script.open(path)
    script.set(features=script.document.table.names[:2])
    for old, new in renames:
        rename_column(script.session, old, new)
        script.settle()
    script.do("train")
    for name in "model.json", "model.py":
        script.do("export", script.folder / name)
    X = np.column_stack([np.ones(5), HOUSES_X])
    return X @ np.linalg.lstsq(X, HOUSES_Y)[0]


def assert_both_predict(folder, cli, path, expected):
    printed = cli("predict", folder / "model.json", path)
    last_cells = [float(line.split(",")[-1]) for line in printed.stdout.splitlines()[1:]]
    assert_allclose(last_cells, expected, rtol=1e-6)
    script = runpy.run_path(str(folder / "model.py"))
    assert_allclose(script["predict"](script["read_file"](path)), expected, rtol=1e-6)
    return printed.stderr


def test_a_file_with_no_header_is_found_under_either_names(script, cli, tmp_path):
    original = csv_file(tmp_path / "t.txt", "")
    expected = renamed_model(script, original, [("column 1", "area"), ("column 2", "rooms")])
    told = assert_both_predict(tmp_path, cli, original, expected)
    assert "column 1 → area, column 2 → rooms" in told
    assert_both_predict(tmp_path, cli, csv_file(tmp_path / "a.txt", "", (0, 1)), expected)
    named = csv_file(tmp_path / "b.csv", "rooms,area", (1, 0))
    assert "→" not in assert_both_predict(tmp_path, cli, named, expected)

    refused = cli(
        "predict", tmp_path / "model.json", csv_file(tmp_path / "c.csv", "area,y", (0, 2))
    )
    assert "needs the column “rooms”" in refused.stderr
    script.do("copy_formula")
    assert "row 1: it reads A1 = area, B1 = rooms. Row 1 should give 374.2." in script.notice


@pytest.mark.parametrize(
    "renames",
    [[("a", "size")], [("b", "c"), ("a", "b")], [("a", "t"), ("b", "a"), ("t", "b")]],
    ids=["one", "passed on", "swapped"],
)
def test_a_name_that_another_column_had_does_not_mislead(script, cli, tmp_path, renames):
    expected = renamed_model(script, csv_file(tmp_path / "t.csv", "a,b,y"), renames)
    reordered = csv_file(tmp_path / "new.csv", "b,a", (1, 0))
    assert_both_predict(tmp_path, cli, reordered, expected)
    frame = pd.read_csv(reordered)
    assert_allclose(explorer.load(tmp_path / "model.json").predict(frame), expected, rtol=1e-6)
    predict = runpy.run_path(str(tmp_path / "model.py"))["predict"]
    assert_allclose([predict(frame), predict(HOUSES_X)], [expected] * 2, rtol=1e-6)


def test_a_renamed_column_keeps_its_scale(script, cli, tmp_path):
    (tmp_path / "t.csv").write_text("time,y\n1:30,1\n2:45,4\n5:10,6\n0:20,0\n")
    script.open(tmp_path / "t.csv")
    rename_column(script.session, "time", "lap")
    script.settle()
    script.do("train")
    script.do("export", tmp_path / "model.json")
    (tmp_path / "new.csv").write_text("time\n100\n")
    told = cli("predict", tmp_path / "model.json", tmp_path / "new.csv").stderr
    assert "bare numbers in “lap” as seconds" in told


@pytest.fixture
def changed(at_houses):
    table = without_rows(with_cells(at_houses.document.table, 2, {"area": 2500}), [0])
    at_houses.study.edit(replace_table, with_cells(table, None, {"area": 9, "price": 9}))
    at_houses.settle()
    at_houses.do("train")
    return at_houses


def replace_table(document, table):
    return replace(document, table=table)


def test_the_script_and_the_formula_read_the_file_and_not_the_changes(changed, houses, tmp_path):
    first, *slopes = changed.study.moment.coefficients
    expected = first + HOUSES_X @ slopes
    changed.do("export", tmp_path / "model.py")
    script = runpy.run_path(str(tmp_path / "model.py"))
    assert_allclose(script["predict"](script["read_file"](houses)), expected)
    assert TOLD in script["NOTES"]
    changed.do("copy_formula")
    assert f"reads A2 = area, B2 = bedrooms. Row 3 should give {expected[1]:.6g}." in changed.notice


def test_every_export_names_the_changed_rows(changed, tmp_path):
    changed.do("export", tmp_path / "model.xlsx")
    front = openpyxl.load_workbook(tmp_path / "model.xlsx").active
    assert TOLD in [cell.value for cell in front["B"]]
    for command in "export_theta", "export_costs":
        changed.do(command, tmp_path / "t.csv")
        first, *rest = pd.read_csv(tmp_path / "t.csv", keep_default_na=False)["note"]
        assert (first[: len(TOLD)], set(rest)) == (TOLD, {""})
        assert "added by hand, as line 7" in first
        assert "deleted by hand: line 2" in first
    for command in "copy_equation", "copy_latex", "copy_formula":
        changed.do(command)
        assert TOLD in changed.notice

    moment = changed.study.moment
    assert TOLD in film(Moment(moment.run, 1), usual_charts, unwatched)[-1].charts[0].caption
    changed.answers.append(tmp_path / "plot.svg")
    export_chart(changed.session, usual_charts(moment)[1])
    changed.settle()
    lines = re.findall(r">([^<]+)</text>", (tmp_path / "plot.svg").read_text())
    assert TOLD in " ".join(lines)
