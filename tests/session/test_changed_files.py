"""A line's number stands for a row only in the file, and the sheet, that it was read from."""

import os
import shutil

import pytest
from xlsxwriter import Workbook

from explorer.session.core import edits
from explorer.session.pages.reading import OpenReading
from explorer.study.data.changes import without_rows
from explorer.study.data.selection import Selection
from explorer.tables.options import ReadOptions
from tests.conftest import ROOT
from tests.released.rewriting import rewritten

ROWS = ["1,2", "2,5", "3,90", "4,9", "5,11"]


def write(path, rows, when):
    path.write_text("\n".join(["x,y", *rows, ""]))
    os.utime(path, (when, when))


@pytest.fixture(params=[10, 10_000], ids=["large", "small"])
def data(script, request, monkeypatch):
    monkeypatch.setattr("explorer.tables.source.HELD_BYTES", request.param)
    write(path := script.folder / "data.csv", ROWS, 1)
    script.open(path)
    script.set(exclude_lines=(4,))
    return path


def fitted_y(script):
    dataset = script.study.preparation.dataset
    return dataset.train.rows.y[~dataset.left_out].tolist()


def test_a_reading_option_never_takes_the_new_rows_of_a_changed_file(script, data):
    write(data, ["0,1", *ROWS], 2)
    OpenReading(script.session, script.study).change(ReadOptions(decimal="."))
    script.settle()
    assert fitted_y(script) == [2, 5, 9, 11]
    if script.document.table.source.content is None:
        assert "Reload it before" in script.notice
        script.session.notice.action()
        script.settle()
        assert fitted_y(script) == [1, 2, 5, 9, 11]


@pytest.mark.parametrize("command", ["copy_command", "copy_python"])
def test_a_copied_command_does_not_claim_a_run_on_rows_that_are_gone(script, data, command):
    script.do("train")
    write(data, ["0,1", *ROWS], 2)
    script.do("reload")
    script.do(command)
    assert "repeats this run" in script.notice
    script.do("undo")
    script.do(command)
    assert "will not repeat this run. data.csv has changed" in script.notice
    data.unlink()
    script.do(command)
    assert "will not repeat" in script.notice


def test_a_table_kept_as_it_was_read_has_no_command_and_can_be_read_afresh(script):
    old = shutil.copy(ROOT / "tests" / "fixtures" / "study-v2-shaped.descent", script.folder)
    script.open(rewritten(old, script.folder, "study.json", '"last_row": null', '"last_row": 20'))
    script.do("copy_command")
    assert "will not repeat" in script.notice
    reading = OpenReading(script.session, script.study)
    reading.take(reading.table.notes[0])
    script.settle()
    assert script.document.table.lines[-1] == 20


def test_the_lines_chosen_in_one_sheet_hide_no_row_of_another(script):
    with Workbook(path := script.folder / "book.xlsx") as book:
        for name in ("a", "b"):
            sheet = book.add_worksheet(name)
            sheet.write_column("A1", ["x", 1, 2, 3, 4, 6])
            sheet.write_column("B1", ["y", 2, 5, 7, 9, 11])
    script.open(path)
    script.study.edit(edits.use_table, without_rows(script.document.table, [0]))
    script.set(exclude_lines=(4,))
    OpenReading(script.session, script.study).set("sheet", "b")
    script.settle()
    assert fitted_y(script) == [2, 5, 7, 9, 11]


def test_a_model_of_calendar_terms_alone_is_ready_trained_and_kept(script):
    days = [f"2024-01-{day:02},{100 + 50 * (day % 7 == 1) + day % 3}" for day in range(1, 29)]
    write(path := script.folder / "days.csv", days, 1)
    script.open(path)
    script.study.edit(edits.select, Selection("y", (), calendar=(("x", "weekday"),)))
    script.settle()
    assert script.verdict.startswith("Ready")
    script.do("train")
    script.do("save", script.folder / "s.descent")
    script.open(script.folder / "s.descent")
    assert script.verdict.startswith("Converged")
