import io
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from explorer.messages import UserError
from explorer.tables import limits
from explorer.tables.reader import original_rows
from tests.tables.reading import contents, notes, read


def xlsx(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(content := io.BytesIO())
    return content.getvalue()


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
    assert next(original_rows(table))[0] == ["1.234", "2,5", "1970-01-02", "TRUE"]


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


def test_ods():
    expected = {"n": ["a", "b"], "x": [1.234, 2]}
    pd.DataFrame(expected).to_excel(content := io.BytesIO(), engine="odf", index=False)
    assert contents(read(content.getvalue())) == expected


def test_a_damaged_workbook_is_refused():
    content = xlsx(data=[["x"], [1]])
    for end in range(4, len(content), 97):
        with pytest.raises(UserError, match="damaged"):
            read(content[:end])
        with pytest.raises(UserError, match="damaged"):
            read(content[:end] + content[end + 400 :][::-1])


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(UserError, match="unpacks to over the limit"):
        read(xlsx(data=[["x"], [1]]))


def test_a_cell_in_the_far_corner_is_refused_before_it_is_unpacked():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["XFD1048576"] = 1
    workbook.save(content := io.BytesIO())
    with pytest.raises(UserError, match="spans over the limit"):
        read(content.getvalue())
