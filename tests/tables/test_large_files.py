import subprocess
import sys
import threading

import numpy as np
import pytest

from explorer.messages import UserError
from explorer.progress import Cancelled
from explorer.tables import limits
from explorer.tables.io import blocks, text
from explorer.tables.options import Kind, ReadOptions
from explorer.tables.reader import original_rows, preview_table, read_table
from explorer.tables.source import Source
from tests.tables.reading import cells, contents, notes, read, source_of

ROWS = 150


def long(row, late="", header="x,y", after=ROWS):
    return f"{header}\n" + f"{row}\n" * ROWS + (late and f"{late}\n") + f"{row}\n" * after


def on_disk(folder, content):
    """As a file too large to hold is opened."""
    path = folder / "data[1].csv"
    path.write_bytes(content)
    return Source(path.name, path, None)


@pytest.mark.usefixtures("small_blocks")
class TestLateRows:
    @pytest.mark.parametrize(
        ("late", "value", "said"),
        [
            ("1,oops", None, "“oops” on line 152"),
            ("1,inf", None, "“inf” on line 152"),
            ("1,TRUE", None, "“TRUE” on line 152"),
            ('1,"2,5"', None, "“2,5” on line 152"),
            ('1,"$1,200.5"', 1200.5, "far from the rest"),
            ("1,99999999999999999999", 1e20, "far from the rest"),
            ("1", None, "line 152"),
        ],
    )
    def test_an_odd_cell(self, late, value, said):
        table = read(long("1,2.5", late + "\n1,3.5"))
        assert cells(table.column("y")) == [2.5] * ROWS + [value, 3.5] + [2.5] * ROWS
        assert said in notes(table) if said else notes(table) == ""

    def test_a_late_decimal_comma_changes_the_rows_above(self):
        table = read(long("1;1.234", "1;2,5", "x;y"))
        assert cells(table.column("y"))[ROWS - 1 : ROWS + 1] == [1234, 2.5]

    def test_a_late_point_is_not_read_as_a_decimal_comma(self):
        table = read(long("0,5;7", "0,5;1.234", "x;y"))
        assert table.column("y").high == 1234
        assert "separating thousands" in notes(table)

    def test_a_late_ambiguous_number_is_noted(self):
        assert "1.234 were read as decimals" in notes(read(long("1\t7", "1\t1.234", "x\ty")))

    def test_a_late_day_settles_the_order(self):
        table = read(long("01/02/1970,1", "13/02/1970,1"))
        assert (table.column("x").values[0], notes(table)) == (31, "")

    def test_a_column_that_starts_empty(self):
        assert cells(read(long("1,", "1,north")).column("y"))[ROWS] == "north"
        assert cells(read(long("1,", "1,2.5")).column("y"))[ROWS] == 2.5

    def test_numbers_that_turn_out_to_be_labels(self):
        table = read(long("1,01", "\n".join(["1,A2"] * ROWS)))
        assert table.column("y").levels == ("01", "A2")

    def test_long_and_short_rows_do_not_cancel_out(self):
        table = read(long("1,2", "7,8,9\n7"))
        assert contents(table)["x"].count(7) == 1
        assert "2 cells: line 152" in notes(table)

    def test_cells_with_line_breaks_cross_blocks(self):
        table = read(long('"a\nb\nc",2'))
        assert contents(table) == {"x": ["a b c"] * 2 * ROWS, "y": [2] * 2 * ROWS}
        assert table.lines.tolist() == list(range(2, 2 + 6 * ROWS, 3))

    def test_a_second_table(self):
        assert read(long("1,2", "x,y")).row_count == ROWS

    def test_extra_markers(self):
        assert read(long("1,2", "1,-999"), missing=("-999",)).column("y").missing == 1

    def test_progress_rises_to_one(self):
        shares = []
        read_table(source_of(long("1;1.234", "1;2,5", "x;y")), None, shares.append)
        assert shares == sorted(shares)
        assert (any(0.1 < share < 0.99 for share in shares), shares[-1]) == (True, 1)

    def test_cancel_leaves_no_thread(self):
        def cancel(share):
            if share > 0.3:
                raise Cancelled

        before = set(threading.enumerate())
        with pytest.raises(Cancelled):
            read_table(source_of(long("1,2")), None, cancel)
        assert set(threading.enumerate()) <= before

    def test_original_rows_line_up(self):
        table = read("Title\n" + long(',007,"1,5"', ",,\n# gap\n,8,NA", ",x,y") + "Total,1,2\n")
        rows = [row for chunk in original_rows(table) for row in chunk.cells()]
        assert rows == [["007", "1,5"]] * ROWS + [["8", "NA"]] + [["007", "1,5"]] * ROWS + [
            ["1", "2"]
        ]

    def test_a_preview_reads_only_the_start(self, tmp_path, monkeypatch):
        monkeypatch.setattr(limits, "MAX_CELLS", 100)
        table = preview_table(on_disk(tmp_path, long("1,2").encode()), ReadOptions(), rows=30)
        assert contents(table) == {"x": [1] * 30, "y": [2] * 30}


def test_the_encoding_shows_only_at_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "SAMPLE_BYTES", 100)
    source = on_disk(tmp_path, long("a,1", "São,2", after=0).encode("cp1252"))
    assert read_table(source).column("x").levels == ("a", "São")


def test_original_rows_refuse_a_changed_or_missing_file(tmp_path):
    source = on_disk(tmp_path, b"x,y\n1,2\n")
    table = read_table(source)
    assert next(original_rows(table)).cells() == [["1", "2"]]
    source.path.write_bytes(b"x,y\n1,23\n")
    with pytest.raises(UserError, match="has changed"):
        list(original_rows(table))
    source.path.unlink()
    with pytest.raises(UserError, match="no such file"):
        list(original_rows(table))


def test_two_thousand_columns_open():
    numbers = np.arange(4000).reshape(2, 2000) + 0.5
    lines = [[f"x{at}" for at in range(2000)], *numbers.astype(str)]
    table = read("\n".join(map(",".join, lines)))
    assert np.array_equal(np.column_stack([column.values for column in table.columns]), numbers)


@pytest.mark.parametrize(
    ("limit", "value", "content", "said"),
    [
        ("MAX_FILE_BYTES", 5, "x,y\n1,2\n", "data.csv is over the limit"),
        ("MAX_CELLS", 3, "x,y\n1,2\n3,4\n", "limit of 3 cells"),
        ("MAX_COLUMNS", 2, "x,y,z\n1,2,3\n", "3 columns, over the limit of 2"),
        ("MAX_CELL_CHARS", 9, long("a,1", "b" * 10 + ",2") * 2, "Line 152 has a cell over"),
        ("MAX_LINE_CHARS", 1000, "x" * 300_000, "line is over the limit"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_limits(monkeypatch, limit, value, content, said):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(UserError, match=said):
        read(content)


def test_levels_past_the_limit_share_one(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LEVELS", 2)
    table = read("n,y\nb,1\na,1\nc,1\nd,1\nB,1\n")
    assert (table.column("n").kind, contents(table)["n"]) == (Kind.TEXT, ["b", "a", "…", "…", "b"])
    assert "over 2 different values" in notes(table)


def test_running_out_of_memory_is_a_clear_error(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(blocks.Block, "parse", exhausted)
    with pytest.raises(UserError, match="not enough memory"):
        read("x,y\n1,2\n")


def test_the_types_load_without_pandas():
    code = "import sys, explorer.tables.table; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
