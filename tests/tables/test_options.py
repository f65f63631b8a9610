import pytest

from explorer.messages import UserError
from explorer.tables.options import NO_HEADER, Kind
from tests.tables.reading import cells, contents, notes, read, read_column


def test_encoding():
    content = "цена,y\n1,2\n".encode("cp1251")
    assert read(content, encoding="cp1251").names == ("цена", "y")
    assert "Line 3 has characters" in notes(read(b"n,y\na,1\n\xe9,2\n", encoding="utf-8"))


def test_separator():
    assert contents(read("x~y\n1~2\n", separator="~")) == {"x": [1], "y": [2]}
    assert contents(read("x§y\n1§2\n", separator="§")) == {"x": [1], "y": [2]}
    assert read("a b\nx y\n", separator=" ").names == ("a", "b")


def test_header_row():
    assert contents(read("1,2\n3,4\n", header_row=1)) == {"1": [3], "2": [4]}
    assert contents(read("x,y\n1,2\n\nu,v,w\n3,4,5\n", header_row=4))["w"] == [5]
    assert contents(read("# x y\n1 2\n", header_row=1)) == {"x": [1], "y": [2]}
    assert contents(read("a,b\nc,d\n", header_row=NO_HEADER))["column 1"] == ["a", "c"]


@pytest.mark.parametrize(("decimal", "number"), [(".", 1.234), (",", 1234)])
def test_decimal(decimal, number):
    table = read_column(["1.234"], decimal=decimal)
    assert (cells(table.column("v")), notes(table)) == ([number], "")


@pytest.mark.parametrize(("order", "day"), [("dmy", 31), ("mdy", 1)])
def test_date_order(order, day):
    table = read_column(["01/02/1970"], date_order=order)
    assert (cells(table.column("v")), notes(table), table.layout.date_order) == ([day], "", order)


def test_missing():
    table = read("x,n\n-999.0,a\nRefused,refused\n5,b\n", missing=("-999", "refused"))
    assert (contents(table), notes(table)) == ({"x": [None, None, 5], "n": ["a", None, "b"]}, "")


def test_kinds():
    kinds = {"ZIP": Kind.TEXT, "2": Kind.NUMBER, "when": Kind.DATE}
    table = read("zip,,n,when\n007,,one,25570\n7,,2,25571\n7,,two,25572\n", kinds=kinds)
    assert contents(table) == {"zip": ["007", "7", "7"], "n": [None, 2, None], "when": [1, 2, 3]}
    assert "“one”, “two” on lines 2, 4" in notes(table)


def test_known_names_mark_the_header():
    kinds = {"room type": Kind.TEXT}
    assert contents(read("Room type\nZone 1\n", kinds=kinds)) == {"Room type": ["Zone 1"]}
    assert read("a,2024\n1,2\n", kinds={"a": Kind.NUMBER}).names == ("a", "2024")


@pytest.mark.parametrize("above", ["Year,2024\n\n", "Year\n"])
def test_choosing_a_kind_does_not_move_the_header(above):
    table = read(f"{above}year,y\n1,2\n3,4\n5,7\n", kinds={"year": Kind.TEXT})
    assert contents(table) == {"year": ["1", "3", "5"], "y": [2, 4, 7]}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"encoding": "klingon"}, "no encoding"),
        ({"encoding": "hex"}, "no encoding"),
        ({"encoding": "utf-16"}, "not utf-16 text"),
        ({"separator": "::"}, "one character"),
        ({"header_row": 9}, "Line 9 has no column names"),
        ({"kinds": {"z": Kind.TEXT}}, "no column “z”"),
    ],
)
def test_bad_options_are_refused(options, said):
    with pytest.raises(UserError, match=said):
        read("x,y\n1,2\n", **options)
