"""The file beside its table, and taking a guess the other way."""

from dataclasses import replace

import pytest

from explorer.session.files.opening import open_file, table_patterns
from explorer.session.pages.reading import OpenReading, TrialReading, column_rereads, line_rereads
from explorer.study.data.changes import Changes, changed
from explorer.study.data.profile import every_note
from explorer.study.data.selection import Selection
from explorer.tables.io import excerpt
from explorer.tables.options import Kind, ReadOptions
from explorer.tables.source import Source
from tests.conftest import ROOT
from tests.tables.reading import contents

REPORT = """Sales report
day;x;y
01/02/2024;1.250;2
02/02/2024;2.125;3
03/02/2024;3.375;7
04/02/2024;4.625;8
Total;11.375;20
Source: us
"""


def opened(script, text):
    (path := script.folder / "t.csv").write_text(text)
    script.open(path)
    return OpenReading(script.session, script.study)


def press(script, reading, line, label):
    offered = line_rereads(reading.table, reading.options, line)
    reading.change(next(each.options for each in offered if str(each.label) == label))
    script.settle()


def choose(script, reading, column, label):
    offered = [each for group in column_rereads(reading.table, column) for each in group]
    reading.change(next(each.options for each in offered if str(each.label) == label))
    script.settle()


def shown(script, reading):
    reading.excerpt()
    script.settle()
    return reading.excerpt()


def test_each_line_is_shown_with_what_it_was_taken_for(script):
    reading = opened(script, REPORT)
    lines = shown(script, reading)
    assert [lines.cells(row)[0] for row in range(lines.row_count)] == REPORT.splitlines()
    roles = [reading.role(line) for line in range(1, 9)]
    assert roles == ["skipped", "header", *["data"] * 4, "suspect", "skipped"]


def test_lines_are_taken_another_way_and_back(script):
    reading = opened(script, REPORT)
    press(script, reading, 7, "Restore the row")
    assert contents(reading.table)["y"] == [2, 3, 7, 8, 20]
    press(script, reading, 7, "Skip it again")
    press(script, reading, 5, "End the table here")
    assert contents(reading.table)["y"] == [2, 3, 7]
    press(script, reading, 3, "Make it the header")
    assert contents(reading.table)["2"] == [3, 7]
    script.do("undo")
    press(script, reading, 5, "Read past here")
    assert contents(reading.table)["y"] == [2, 3, 7, 8]


def test_a_column_is_taken_another_way(script):
    reading = opened(script, REPORT)
    choose(script, reading, "x", "decimal comma")
    choose(script, reading, "day", "month first")
    found = contents(reading.table)
    assert (found["x"][:2], found["day"][:2]) == ([1250, 2125], [19724, 19755])
    choose(script, reading, "x", "text")
    assert reading.table.column("x").kind is Kind.TEXT
    reading.forget_choices()
    script.settle()
    assert contents(reading.table)["day"][:2] == [19754, 19755]


def test_a_note_takes_the_other_reading_and_says_that_the_runs_went(script):
    reading = opened(script, "x,y\n10%,1\n20%,3\n40%,4\n")
    script.do("train")
    reading.take(*every_note(reading.table))
    script.settle()
    assert (contents(reading.table)["x"], script.document.runs) == ([0.1, 0.2, 0.4], ())
    assert "cleared the runs" in script.notice
    script.session.notice.action()
    assert (contents(reading.table)["x"], len(script.document.runs)) == ([10, 20, 40], 1)


def test_the_file_is_shown_and_read_again_without_the_edits_by_hand(script):
    reading = opened(script, "x,y\n10%,1\n20%,3\n40%,4\n")
    renamed = Selection("y", ("share",))
    edits = Changes(names={0: "share"}, cells={2: {1: 9.0}})
    script.study.edit(lambda old: replace(old, table=changed(old.table, edits), selection=renamed))
    assert contents(reading.table) == {"x": [10, 20, 40], "y": [1, 3, 4]}
    choose(script, reading, "x", "12% is 0.12")
    assert contents(script.document.table) == {"share": [0.1, 0.2, 0.4], "y": [9, 3, 4]}


def test_a_note_shows_its_cells_one_after_another(script):
    cells = ["oops" if x in (3, 17) else x for x in range(20)]
    reading = opened(script, "x,y\n" + "".join(f"{x},{at % 7}\n" for at, x in enumerate(cells)))
    note = next(note for note in reading.table.column("x").notes if "oops" in str(note))
    visited = []
    for _ in range(3):
        reading.reveal(note)
        visited.append((reading.marks.line, reading.marked_row()))
    assert visited == [(5, 3), (19, 17), (5, 3)]
    assert (script.study.view.workspace, script.study.view.data_page) == ("data", "file")


def test_a_refused_file_still_shows_its_lines_and_takes_a_header(script):
    source = Source.of_text("t.csv", "x,y\n10,1,5\n20,4,5\n10,7,9\n")
    reading = TrialReading(script.session, source, ReadOptions())
    assert shown(script, reading).cells(1) == ["10,1,5"]
    assert "Line 2 has 3 cells" in str(reading.refusal)
    press(script, reading, 2, "Make it the header")
    assert (reading.refusal, contents(reading.table)["1"]) == (None, [4, 7])


@pytest.mark.parametrize("wanted", [150, 299])
def test_of_a_large_file_only_the_ends_and_the_notable_lines_are_held(monkeypatch, wanted):
    monkeypatch.setattr(excerpt, "PIECE_CHARS", 20)
    monkeypatch.setattr(excerpt, "HELD_CHARS", 50)
    source = Source.of_text("t.csv", "".join(f"{line}\n" for line in range(1, 301)))
    lines = excerpt.excerpt_of(source, ReadOptions(), [wanted], lambda share: None, True)
    held = {lines.line(row): lines.cells(row) for row in range(lines.row_count)}
    assert held.pop(None) == ["…"]
    assert held == {line: [str(line)] for line in held}
    assert {1, wanted, 300} <= held.keys() and len(held) < 60
    assert [lines.line(lines.row(line)) for line in (wanted, 100)] == [wanted, None]


@pytest.mark.parametrize(("row", "helps"), [(",9", True), ("9,", False)])
def test_the_note_on_gaps_offers_to_fill_them_once_if_that_saves_a_row(script, row, helps):
    reading = opened(script, f"x,y\n1,2\n2,3\n{row}\n3,7\n4,8\n")
    (note,) = script.study.notes
    assert reading.can_take(note) == helps
    reading.take(note)
    script.settle()
    assert script.study.drawn.run.dataset.train.count == 4 + helps
    assert not reading.can_take(note)


def test_json_records_open_as_a_table_and_a_model_file_as_a_model(script):
    (path := script.folder / "rows.json").write_text('[{"x": 1, "y": 2}, {"x": 3, "y": 5}]')
    script.open(path)
    assert contents(script.document.table) == {"x": [1, 3], "y": [2, 5]}
    open_file(script.session, ROOT / "tests" / "fixtures" / "model-v1.json")
    script.settle()
    assert script.asked[-1][0] == "model-v1.json"


def test_the_file_dialog_offers_every_format():
    assert {"*.sav", "*.parquet", "*.json", "*.html"} <= {*table_patterns().split()}
