import io
import re
import zipfile
from datetime import datetime, timedelta

import openpyxl
import pandas as pd
import psutil
import pytest
import xlsxwriter
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from explorer.messages import UserError
from explorer.progress import Cancelled, unwatched
from explorer.tables import limits
from explorer.tables.io.formats import open_contents
from explorer.tables.options import ReadOptions, Way
from explorer.tables.reader import original_rows, read_table
from explorer.tables.source import Source
from tests.conftest import ROOT
from tests.tables.reading import contents, notes, read, source_of


def xlsx(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def saved(workbook):
    workbook.save(content := io.BytesIO())
    return content.getvalue()


def rewritten(content, member, change):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(result := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if member in name else old.read(name))
    return result.getvalue()


def text_of(content):
    opened = open_contents(source_of(content), ReadOptions(), unwatched)
    rows = [line.split("\t") for line in opened.text.source.content.decode().splitlines()]
    return rows, " ".join(note.english for note in opened.notes)


def typed_cells():
    """LibreOffice saved this as the two files in fixtures/workbooks."""
    workbook = openpyxl.Workbook()
    workbook.epoch, sheet = CALENDAR_MAC_1904, workbook.active
    sheet.append([])
    sheet.append([None, "g", "x", "p", "when", "dur", "clock", "ok", "f", "e"])
    for i in range(4):
        when, length = datetime(2024, 1, 2 + i, 6 * (i % 2)), timedelta(hours=20 * i, seconds=30.5)
        cells = [1.234 + i, 0.07 * (i + 1), when, length, 0.4 * (i + 1), i % 2 == 0]
        sheet.append([None, "a b "[i].strip() or None, *cells, f"=C{i + 3}*2", "#DIV/0!"])
        sheet.cell(i + 3, 4).number_format, sheet.cell(i + 3, 7).number_format = "0.0%", "h:mm:ss"
    sheet.merge_cells("B3:B4")
    sheet.merge_cells("B5:B6")
    sheet["IV60000"] = "x"
    return saved(workbook)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_cells_keep_their_types(kind):
    fixture = ROOT / "tests" / "fixtures" / "workbooks" / f"types.{kind}"
    table = read(typed_cells() if kind == "xlsx" else fixture.read_bytes())
    found = contents(table)
    assert found["g"] == ["a", "a", "b", "b"]
    assert found["x"] == [1.234, 2.234, 3.234, 4.234]
    assert found["p"] == pytest.approx([0.07, 0.14, 0.21, 0.28], rel=1e-15)
    assert found["when"] == [19724, 19725.25, 19726, 19727.25]
    assert found["dur"] == [30.5, 72030.5, 144030.5, 216030.5]
    assert found["clock"] == [34560, 69120, 103680, 138240]
    assert found["f"] == ([None] * 4 if kind == "xlsx" else [2.468, 4.468, 6.468, 8.468])
    assert found["e"] == [None] * 4
    assert (table.column("x").position, table.lines.tolist()) == (2, [3, 4, 5, 6])
    assert table.column("x").notes == ()
    assert "each of their rows: B3, B5" in notes(table)
    assert "the cell IV60000, which lies far" in notes(table)
    assert ("4 formulas in “f” have no saved value" in notes(table)) == (kind == "xlsx")


def percents(*cells):
    workbook = openpyxl.Workbook()
    for row in [["p", "y"], *([cell, 1] for cell in cells)]:
        workbook.active.append(row)
        workbook.active.cell(workbook.active.max_row, 1).number_format = "0.0%"
    return saved(workbook)


def test_percent_cells_take_the_scale_of_typed_percents():
    assert contents(read(percents(0.125, "15,5%", 0.07)))["p"] == [12.5, 15.5, 7]
    assert contents(read(percents(0.125, 0.07), ways=(("p", Way.POINTS),)))["p"] == [12.5, 7]


def test_a_percent_sign_in_quotes_multiplies_nothing():
    content = rewritten(percents(12.5, 7), "styles", lambda xml: xml.replace(b"0.0%", b"0.0\\%"))
    assert [row[0] for row in text_of(content)[0]] == ["p", "12.5", "7"]


def test_true_numbers_need_no_decimal_mark():
    source = source_of(xlsx(data=[["x", "y"], [1.234, "1,234"], [2.5, 1.125], [3, "2.000"]]))
    found = contents(read_table(source, ReadOptions(decimal=",")))
    assert found == {"x": [1.234, 2.5, 3], "y": [1.234, 1.125, 2000]}
    table = read_table(source)
    assert contents(table)["x"] == [1.234, 2.5, 3]
    assert table.column("y").notes, "true numbers say nothing about those typed as text"


def test_true_numbers_stay_so_on_the_fast_path(small_blocks):
    rows = [[at + 0.125, at + 0.5 if at != 70 else "1,25"] for at in range(80)]
    found = contents(read(xlsx(data=[["x", "y"], *rows])))
    assert found["x"] == [at + 0.125 for at in range(80)]
    assert found["y"] == [at + 0.5 if at != 70 else 1.25 for at in range(80)]


def test_formulas_saved_with_a_placeholder_are_said_so():
    def written(value):
        with xlsxwriter.Workbook(content := io.BytesIO()) as workbook:
            sheet = workbook.add_worksheet()
            sheet.write_row(0, 0, ["x", "twice"])
            for row in (1, 2):
                sheet.write(row, 0, row)
                sheet.write_formula(row, 1, f"=2*A{row + 1}", value=value * row)
        return text_of(content.getvalue())

    assert "2 formulas in “twice” have no saved value, so they are missing: B2, B3" in written(0)[1]
    assert written(2) == ([["x", "twice"], ["1", "2"], ["2", "4"]], "")


def test_merged_titles_and_names_are_not_repeated():
    workbook = openpyxl.Workbook()
    for row in (["Report"], [], ["site", "crop"], [None, "kg"], ["a", 1], [None, 2]):
        workbook.active.append(row)
    for cells in ("A1:B2", "A3:A4", "A5:A900"):
        workbook.active.merge_cells(cells)
    assert [row[0] for row in text_of(saved(workbook))[0]] == ["Report", "", "site", "", "a", "a"]


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: re.sub(rb'<c r="\w+"', b"<c", xml),
        lambda xml: re.sub(rb'<c (r="\w+")([^>]*)>', rb"<c\2 \1>", xml),
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
    ],
    ids=["no addresses", "address last", "prefix"],
)
def test_markup_as_other_programs_write_it(change):
    content = rewritten(percents(0.125, "15%"), "sheet1", change)
    assert text_of(content)[0] == [["p", "y"], ["12.5%", "1"], ["15%", "1"]]


@pytest.mark.real_child
def test_true_numbers_mix_with_numbers_typed_as_text():
    rows = [
        [],
        [None, "x", "y", "when\nseen", "ok"],
        [None, 1.234, "2,5", datetime(1970, 1, 2), True],
        [None, 2.345, 1.125, datetime(1970, 1, 2, 6), False],
    ]
    table = read(xlsx(data=rows))
    assert contents(table) == {
        "x": [1.234, 2.345],
        "y": [2.5, 1.125],
        "when seen": [1, 1.25],
        "ok": ["TRUE", "FALSE"],
    }
    assert (table.lines.tolist(), notes(table)) == ([3, 4], "")
    assert next(original_rows(table)).cells()[0] == ["1.234", "2,5", "1970-01-02", "TRUE"]


def test_the_first_sheet_with_a_table_is_read_unless_one_is_chosen():
    content = xlsx(blank=[], cover=[["Report"]], one=[["x", "y"], [1, 2], [3, 4]], two=[["u"], [5]])
    table = read(content)
    assert (table.layout.sheet, table.layout.sheets) == ("one", ("blank", "cover", "one", "two"))
    assert "also has: blank, cover, two" in notes(table)
    assert contents(read(content, sheet="TWO")) == contents(read(content, sheet="4")) == {"u": [5]}
    with pytest.raises(UserError, match="no sheet “5”"):
        read(content, sheet="5")
    with pytest.raises(UserError, match="empty"):
        read(content, sheet="blank")


def renamed(content, change):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(result := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(change(name), old.read(name))
    return result.getvalue()


def with_parts_named(old, new):
    def change(content):
        content = rewritten(content, ".rels", lambda xml: xml.replace(old.encode(), new.encode()))
        return renamed(content, lambda name: name.replace(old, new))

    return change


@pytest.mark.parametrize(
    "change",
    [
        lambda zipped: re.sub(rb"(?s)(PK\x03\x04.{6})..", rb"\1zz", zipped),
        lambda zipped: renamed(zipped, lambda name: name.replace("/", "\\")),
        lambda zipped: renamed(zipped, lambda name: "/" + name.title()),
        with_parts_named("workbook.xml", "book2.xml"),
        with_parts_named("sharedStrings.xml", "texts.xml"),
        with_parts_named("worksheets/sheet1.xml", "sheet.xml"),
    ],
    ids=["times differ", "backslashes", "case", "workbook", "texts", "sheet"],
)
def test_zips_as_other_programs_pack_them(change):
    assert contents(read(change(percents(0.125, "15%")))) == {"p": [12.5, 15], "y": [1, 1]}


def test_a_chart_is_passed_over():
    with xlsxwriter.Workbook(content := io.BytesIO()) as workbook:
        chart = workbook.add_chart({"type": "line"})
        chart.add_series({"values": "=data!$A$2:$A$3"})
        workbook.add_chartsheet().set_chart(chart)
        workbook.add_worksheet("data").write_column(0, 0, ["x", 1, 2])
    assert contents(read(content.getvalue())) == {"x": [1, 2]}


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_a_whole_day_is_24_00_only_under_a_clock(epoch):
    workbook = openpyxl.Workbook()
    workbook.epoch, sheet = epoch, workbook.active
    for row in (["end", "day"], [0.5, 2], [1, 1], [2, 3]):
        sheet.append(row)
    for clock, day in sheet["A2:B4"]:
        clock.number_format, day.number_format = "[$-F400]hh:mm", "[Red]dd/mm/yyyy"
    table = read(saved(workbook))
    assert (contents(table)["end"], table.column("day").kind) == ([43200, 86400, 172800], "date")


def test_rows_in_column_a_are_split():
    lines = ["shop;x;y", '"a;b";1,5;2', "c;2,5;4", "d;3,5;9"]
    table = read(xlsx(data=[[line] for line in lines]))
    assert contents(table) == {"shop": ["a;b", "c", "d"], "x": [1.5, 2.5, 3.5], "y": [2, 4, 9]}
    assert next(original_rows(table)).cells()[1] == ["c", "2,5", "4"]
    assert read(xlsx(data=[["name"], ["Lee, Al"], ["Roe, Jo"]])).names == ("name",)


@pytest.mark.parametrize("error", [b"#DIV/0!", b"#N/A", b"Err:502", "#NÚM!".encode()])
def test_an_ods_error_that_is_stored_as_0_is_missing(error):
    pd.DataFrame({"x": [1, 0, 3], "y": 7}).to_excel(
        content := io.BytesIO(), engine="odf", index=False
    )
    broken = rewritten(
        content.getvalue(), "content", lambda xml: xml.replace(b"<text:p><", b"<text:p>%s<" % error)
    )
    assert contents(read(broken))["x"] == [1, None, 3]


def test_ods():
    expected = {"n": ["a", "b"], "x": [1.234, 2]}
    pd.DataFrame(expected).to_excel(content := io.BytesIO(), engine="odf", index=False)
    assert contents(read(content.getvalue())) == expected


def test_a_damaged_workbook_is_refused():
    content = xlsx(data=[["x"], [1]])
    for damaged in content[:900], rewritten(content, "sheet1", lambda xml: xml[:-60]):
        with pytest.raises(UserError, match="damaged"):
            read(damaged)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(UserError, match="unpacks to over the limit"):
        text_of(xlsx(data=[["x"], [1]]))


def test_stray_cells_are_left_out_but_a_far_table_is_not():
    workbook = openpyxl.Workbook()
    for row in range(200):
        workbook.active.append([row, 1])
    workbook.active["XFD3"] = workbook.active["A1048576"] = workbook.active["XFD1048576"] = 1
    rows, said = text_of(saved(workbook))
    assert rows == [[str(row), "1"] for row in range(200)]
    assert "3 cells that lie far from the table: XFD3, A1048576, XFD1048576" in said
    rows, said = text_of(xlsx(data=[["Title"], *[[]] * 2000, ["x", "y"], [1, 2]]))
    assert (rows[2001:], said) == ([["x", "y"], ["1", "2"]], "")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("stray_cell.xlsx", None),
        ("stray_cell.ods", None),
        ("repeated_cell.ods", "spans over the limit"),
        ("shared_text.xlsx", "unpacks to over the limit"),
    ],
)
def test_oversized_workbooks(reference, name, cause):
    source = Source.of_file(reference / "oversized" / name)
    if cause:
        with pytest.raises(UserError, match=cause):
            read_table(source)
    else:
        assert contents(read_table(source))["x"] == [*range(1, 21)]


@pytest.mark.real_child
def test_cancelling_ends_the_process_that_reads():
    others, readers = set(psutil.Process().children()), set()

    def cancel(share):
        readers.update(set(psutil.Process().children()) - others)
        if readers:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(source_of(xlsx(data=[["x"], [1]])), None, cancel)
    assert not any(reader.is_running() for reader in readers)


@pytest.mark.real_child
def test_a_reader_that_needs_too_much_memory_ends_alone(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORKBOOK_MEMORY", 1)
    with pytest.raises(UserError, match="needs too much memory"):
        read(xlsx(data=[["x"], [1]]))
