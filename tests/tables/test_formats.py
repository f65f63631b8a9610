"""Stata, SPSS, Parquet, JSON, HTML, ARFF, archives and encodings."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from arro3.core import Array, Table
from arro3.io import write_parquet

from explorer.messages import UserError
from explorer.progress import Cancelled
from explorer.tables import limits
from explorer.tables.reader import original_rows, read_table
from tests.conftest import ROOT
from tests.tables.reading import contents, notes, read, source_of

CSV = b"x,y\n1,2\n3,5\n"
ROWS = {"x": [1, 3], "y": [2, 5]}


def stata(frame, **how):
    frame.to_stata(content := io.BytesIO(), write_index=False, **how)
    return content.getvalue()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata(version):
    frame = pd.DataFrame(
        {
            "wage": np.array([3.1, np.nan, 6], np.float32),
            "town": ["São Paulo", "", "Rio"],
            "day": pd.to_datetime(["1970-01-02", None, "1969-12-31"]),
            "sex": [1, 2, 3],
            "school": [0, 8, 12],
        }
    )
    labels = {"sex": {1: "man", 2: "woman", 3: "woman"}, "school": {0: "none"}}
    table = read(stata(frame, version=version, convert_dates={"day": "td"}, value_labels=labels))
    assert contents(table) == {
        "wage": [3.1, None, 6],
        "town": ["São Paulo", None, "Rio"],
        "day": [1, None, -1],
        "sex": ["man", "woman", "woman"],
        "school": [0, 8, 12],
    }
    assert next(original_rows(table)).cells()[0] == ["3.1", "São Paulo", "1970-01-02", "man", "0"]


@pytest.mark.parametrize("version", [114, 118])
def test_a_stata_file_that_is_cut_short_is_refused(version):
    content = stata(pd.DataFrame({"x": np.arange(50.0), "y": 1.0}), version=version)
    for end in range(12, len(content) - 60, 37):
        with pytest.raises(UserError, match="damaged"):
            read(content[:end])


def test_stata_dates_that_pandas_leaves_as_numbers():
    frame = pd.DataFrame({"day": pd.to_datetime(["2020-01-01"] * 2), "time": 1893456027000.0})
    content = stata(frame, convert_dates={"day": "td"}).replace(b"%td\0", b"%-td")
    found = contents(read(content.replace(b"%10.0g", b"%tC\0\0\0")))
    assert found == {"day": [18262] * 2, "time": [18262] * 2}  # 27 leap seconds before 2020


TYPED = pd.DataFrame(
    {
        "x": [1.234, np.nan, 2.345],
        "town": ["São Paulo", "Rio", None],
        "day": pd.to_datetime(["1970-01-02 06:00", None, "1970-01-03 00:00"]),
    }
)
AS_READ = {"x": [1.234, None, 2.345], "town": ["São Paulo", "Rio", None], "day": [1.25, None, 2]}


PARQUET = (ROOT / "tests" / "fixtures" / "workbooks" / "types.parquet").read_bytes()  # by pyarrow


@pytest.mark.real_child
@pytest.mark.parametrize("compress", [False, True])
def test_spss(compress, tmp_path):
    pyreadstat.write_sav(
        TYPED.assign(sex=[1, 2, 9], age=[0, 30, 40]),
        path := tmp_path / "t.sav",
        compress=compress,
        variable_value_labels={"sex": {1: "man", 2: "woman"}, "age": {0: "newborn"}},
        missing_ranges={"sex": [9]},
    )
    expected = AS_READ | {"sex": ["man", "woman", None], "age": [0, 30, 40]}
    assert contents(read(path.read_bytes())) == expected


@pytest.mark.real_child
def test_parquet():
    assert contents(read(PARQUET)) == AS_READ | {
        "size": ["4", "6", "4"],
        "1": [1, None, 3],
        "ok": ["TRUE", None, "FALSE"],
        "cost": [-1.25, None, 7],
        "old": [-171664, None, 0],
        "lap": [108000, None, 5],
    }


def test_names_that_are_numbers_stay_names():
    assert contents(read('[{"1": 5, "2": 7}]')) == {"1": [5], "2": [7]}


def test_a_small_parquet_file_of_too_many_rows_is_refused(monkeypatch, tmp_path):
    write_parquet(Table.from_pydict({"x": Array(np.zeros(10_000))}), path := tmp_path / "t")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(UserError, match="unpacks to over"):
        read(path.read_bytes())


@pytest.mark.real_child
def test_a_typed_file_that_is_cut_short_is_refused(tmp_path):
    pyreadstat.write_sav(TYPED, path := tmp_path / "t.sav")
    for content in path.read_bytes(), PARQUET:
        with pytest.raises(UserError, match="damaged"):
            read(content[:-30])


@pytest.mark.parametrize(
    "how",
    [
        {"orient": "records", "indent": 2},
        {"orient": "records", "lines": True},
        {"orient": "columns"},
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json(how, encoding):
    text = TYPED.to_json(date_format="iso", force_ascii=False, **how)
    assert contents(read(text.encode(encoding))) == AS_READ


def test_json_records_may_be_wrapped_nested_and_uneven():
    text = (
        '{"page": [{"n": 1}], "data": [{"a": {"b": "1,5"}, "c": NaN}, {"a": {"b": "2"}, "c": 3}]}'
    )
    assert contents(read(text)) == {"c": [None, 3], "a.b": [1.5, 2]}


def test_json_may_be_fenced_and_a_slip_in_it_is_named():
    assert contents(read('```json\n[{"x": 1},\n// then\n{"x": 2}]\n```')) == {"x": [1, 2]}
    with pytest.raises(UserError, match=r"Line 2 of data\.csv is not valid JSON"):
        read('[{"x": 1},\n{"x": 2},]')


PAGE = """<!DOCTYPE html><meta charset=utf-8><title>Sales</title>
<table><tr><td>Home<td>About</table>
<table><thead><tr><th rowspan=2>region<th colspan=2>sales<tr><th>2019<th>2020</thead>
<tr><td rowspan=2>São<br>Paulo<td>1.200,5<td>300<sup>1</sup>
<tr><td><span style="display: none">009</span>7,5<td><b>4</b>0<script>f(1)</script>
<tr><td>A &amp; B<td>&nbsp;<td>55</table>"""


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_html(encoding):
    table = read(PAGE.encode(encoding))
    assert contents(table) == {
        "region": ["São Paulo", "São Paulo", "A & B"],
        "sales 2019": [1200.5, 7.5, None],
        "sales 2020": [300, 40, 55],
    }
    assert (table.layout.sheet, table.layout.sheets) == ("table 2", ("table 1", "table 2"))


def test_a_name_in_angle_brackets_is_no_web_page():
    assert contents(read("<x>,<y>\n1,2\n")) == {"<x>": [1], "<y>": [2]}


ARFF = """% About the data, with 1, 2, 3
@RELATION the weather

@attribute\t'air temp'\tREAL [0, 50]
@attribute count integer
@attribute sky {sunny, 'very cloudy'}
@attribute remark string
@attribute day date "yyyy-MM-dd"
@data
% a comment
20.5, 1.5, sunny, 'fine, São', 1970-01-02
?, 2, 'very cloudy', ?, 1970-01-03
"""


def test_arff():
    assert contents(read(ARFF.replace("\n", "\r\n"))) == {
        "air temp": [20.5, None],
        "count": [1.5, 2],
        "sky": ["sunny", "very cloudy"],
        "remark": ["fine, São", None],
        "day": [1, 2],
    }


@pytest.mark.parametrize(
    ("declared", "cell"),
    [
        ('"dd/MM/yyyy"', "02/01/1970"),
        ("'MM/dd/yy HH:mm'", "'01/02/70 00:00'"),
        ("yyyyDDD", "1970002"),
        ("\"ddMMyyyy'T'HH\" % a comment", "02011970T00"),
        ("", "1970-01-02T00:00:00"),
    ],
)
def test_an_arff_date_has_its_declared_format(declared, cell):
    text = f"@relation r\n@attribute d date {declared}\n@attribute y real\n@data\n{cell},5\n"
    assert (contents(table := read(text)), notes(table)) == ({"d": [1], "y": [5]}, "")


def test_arff_with_tabs_and_trailing_comments():
    head = "@relation r\n@attribute\tx\treal % m\n@attribute c\t{a, '5 % b'} % kind\n@data % rows\n"
    text = head + "1\ta % first, it's odd\n2 ,\t'5 % b'%second\n"
    assert contents(read(text)) == {"x": [1, 2], "c": ["a", "5 % b"]}


def test_nominal_codes_are_categories_unless_asked_otherwise():
    text = "@relation r\n@attribute c {4,6,8}\n@attribute y real\n@data\n4,1\n8,2\n"
    assert (contents(table := read(text))["c"], notes(table)) == (["4", "8"], "")
    assert contents(read(text, kinds={"c": "number"}))["c"] == [4, 8]


def test_sparse_arff():
    text = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n{0 4}\n{1 b}\n"
    assert contents(read(text)) == {"x": [4, 0], "c": ["a", "b"]}


def test_a_bad_arff_line_is_named():
    with pytest.raises(UserError, match=r"Line 13 of .* is not valid ARFF"):
        read(ARFF + "1, 2, foggy, x, 1970-01-04\n")


@pytest.mark.parametrize("inner", [CSV, stata(pd.DataFrame(ROWS))], ids=["csv", "stata"])
def test_a_packed_table_reads_as_the_table(inner):
    litter = {
        "__MACOSX/._t.csv": b"\0" * 9000,
        "about.pdf": b"%PDF-" * 9000,
        "a/~$t.xlsx": b"\0" * 9000,
    }
    for content in gzip.compress(inner), zipped({"a/t.csv": inner} | litter), zipped({"t": inner}):
        table = read(content)
        assert (contents(table), notes(table)) == (ROWS, "")


def test_of_several_packed_tables_the_largest_is_read_unless_one_is_chosen():
    content = zipped({"about.txt": b"u\n7\n", "table.csv": CSV})
    assert contents(read(zipped({"README.txt": b"Prose.\n" * 99, "t.csv": CSV}))) == ROWS
    assert contents(table := read(content)) == ROWS
    assert "Read “table.csv”. The archive also has: about.txt." in notes(table)
    assert (contents(table := read(content, sheet="about.txt")), notes(table)) == ({"u": [7]}, "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.pdf": b"1", "b.png": b"2"}), "no table in it"),
        (zipped({}), "no table in it"),
        (zipped({"t.csv": CSV}).replace(b"t.csv", b"u.csv", 1), "damaged"),
        (gzip.compress(CSV)[:-9], "damaged"),
        (gzip.compress(gzip.compress(gzip.compress(CSV))), "several times"),
        (gzip.compress(CSV * 100), "unpacks to over"),
        (zipped({"t.csv": CSV * 100}), "unpacks to over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_with_its_cause(content, cause, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(UserError, match=cause):
        read(content)


def test_unpacking_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_table(source_of(gzip.compress(CSV)), None, cancel)


def test_an_encoding_other_than_utf_8_is_named_with_an_example():
    text = "town,y\nRio,1\nSão Paulo,2\n"
    assert "read as cp1252, which gives “São”" in notes(read(text.encode("cp1252")))
    assert notes(read(text)) == notes(read(text.encode("cp1252"), encoding="cp1252")) == ""
    assert notes(read(CSV.decode().encode("utf-16"))) == ""


def test_pure_ascii_is_utf_8():
    assert read(CSV).layout.encoding == "utf-8"
