"""A spec reads with no guess, and every guess about the rows can be overridden."""

from dataclasses import replace

import pytest

from explorer.tables import overrides, reader
from explorer.tables.options import ColumnSpec, Kind, Way
from explorer.tables.overrides import Role
from tests.tables.reading import contents, notes, read, source_of, taking

REPORT = "Report\nshop,x,y\n,m,kg\na,1,2\n# seen\nb,3,4\nc,5,9\nTotal,9,15\n\nSource: me\n"


def again(table, options):
    return reader.read_table(table.source, options)


def test_each_line_has_a_role():
    table = read(REPORT)
    skipped, data = Role.SKIPPED, Role.DATA
    roles = [skipped, Role.HEADER, skipped, data, skipped, data, data, Role.SUSPECT, skipped]
    assert [overrides.role_of(table, line) for line in range(1, 10)] == roles


def test_a_total_stays_under_a_mask():
    table = read(REPORT)
    assert (table.masked.tolist(), table.suspects) == ([0, 0, 0, 1], {8: ("Total", "9", "15")})
    assert (table.column("x").high, table.column("x").missing) == (5, 0)
    assert table.column("shop").levels == ("a", "b", "c")


@pytest.mark.parametrize("line", [3, 5, 8, 10])
def test_any_line_below_the_names_can_be_restored(line):
    table = read(REPORT)
    assert overrides.can_restore(table, line)
    restored = again(table, overrides.restoring(table, line))
    assert overrides.role_of(restored, line) is Role.DATA
    assert {*restored.lines} - {*restored.suspects} == {4, 6, 7, line}
    assert overrides.restoring(restored, line, on=False) == table.options


def test_a_last_row_that_happens_to_add_up_can_be_kept():
    table = read("x,y\n1,2\n2,4\n3,6\n4,8\n10,20\n")
    for kept in (taking(table, table.notes[0]), again(table, overrides.restoring(table, 6))):
        assert (contents(kept)["x"], notes(kept)) == ([1, 2, 3, 4, 10], "")


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize(("line", "rows"), [(3, 2), (70, 69), (104, 102)])
def test_the_last_row_ends_the_table_or_extends_it(line, rows):
    table = read("x,y\n" + "1,2\n" * 99 + "x,y\n" + "3,4\n" * 9)
    assert again(table, replace(table.options, last_row=line)).row_count == rows


def test_choices_by_column():
    table = read("a;b;c;d\n1.234;1.234;01/02/1970;01/02/1970\n")
    for name, way in [("a", Way.POINT), ("a", Way.COMMA), ("b", Way.POINT), ("d", Way.MDY)]:
        table = again(table, overrides.with_way(table, name, way))
    assert contents(table) == {"a": [1234], "b": [1.234], "c": [31], "d": [1]}
    table = again(table, overrides.with_kind(table, "b", Kind.TEXT))
    assert contents(table)["b"] == ["1.234"]
    assert contents(again(table, overrides.moved_header(table.options, 0)))["column 1"][0] == "a"


def test_a_spec_overrules_what_the_reader_would_guess():
    source = source_of(REPORT)
    spec = reader.read_table(source).spec
    rows = replace(spec.rows, suspect=(6,), skipped=((4, 5),))
    columns = (*spec.columns[:2], ColumnSpec(Kind.TEXT))
    saved = replace(spec, rows=rows, columns=columns)
    expected = {"shop": ["c", "Total"], "x": [5, 9], "y": ["9", "15"]}
    assert contents(reader.read(source, saved)) == expected
