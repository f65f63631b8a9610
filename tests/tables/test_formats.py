"""Stata, ARFF, archives and encodings."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from explorer.messages import UserError
from explorer.progress import Cancelled
from explorer.tables import limits
from explorer.tables.reader import original_rows, read_table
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


def test_nominal_codes_are_categories_unless_asked_otherwise():
    text = "@relation r\n@attribute c {4,6,8}\n@attribute y real\n@data\n4,1\n8,2\n"
    assert contents(read(text))["c"] == ["4", "8"]
    assert contents(read(text, kinds={"c": "number"}))["c"] == [4, 8]


def test_sparse_arff():
    text = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n{0 4}\n{1 b}\n"
    assert contents(read(text)) == {"x": [4, 0], "c": ["a", "b"]}


def test_a_bad_arff_line_is_named():
    with pytest.raises(UserError, match=r"Line 13 of .* is not valid ARFF"):
        read(ARFF + "1, 2, foggy, x, 1970-01-04\n")


@pytest.mark.parametrize("inner", [CSV, stata(pd.DataFrame(ROWS))], ids=["csv", "stata"])
def test_a_packed_table_reads_as_the_table(inner):
    litter = {"__MACOSX/._t.csv": b"\0" * 9000, "about.pdf": b"%PDF-" * 9000}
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
