"""The copied formula in a real spreadsheet: right on the user's own file, or declined."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from xlsxwriter import Workbook

from explorer.exports.spreadsheet.formula import spreadsheet_formula
from explorer.messages import UserError
from explorer.study.predict.file_prediction import predict_table
from explorer.tables.options import Kind, ReadOptions
from tests.exports.spreadsheets.tables import assert_shows, fit, save_csv

ROWS = 12
DAYS = [datetime(2024, 1, 10) + timedelta(9 * n) for n in range(ROWS)]


def rows_with(cells, header="x"):
    return [[header, "y"], *([cells[n % len(cells)], 100.5 + n * n] for n in range(ROWS))]


def assert_right(calc, path, **choices):
    moment, model = fit(path, **choices)
    table = moment.run.dataset.table
    expected = predict_table(model, table).values
    assert len(set(expected[np.isfinite(expected)])) > 1
    assert_shows(calc.copied_formula(model, table, path, ROWS), expected)
    return model, table


@pytest.mark.parametrize("fill", [False, True])
@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["TRUE", "FALSE", "FALSE", ""], {}),
        (["VERDADEIRO", "FALSO", "falso"], {}),
        (["North", "south", " north", "SOUTH ", "Far  East", "far east", "NA"], {}),
        (["007", "12", "A1", "Room 2"], {"kinds": {"x": Kind.TEXT}}),
        (["12%", "0%", "7%", ""], {}),
        ([1.5, -999.0, 3.25, "NA", 0.0], {"missing": ("-999",)}),
        ([*(f"{day:%Y%m%d}" for day in DAYS[:7]), ""], {"kinds": {"x": Kind.DATE}}),
    ],
    ids=["booleans", "portuguese", "spellings", "codes", "percents", "gaps", "compact dates"],
)
def test_cells_that_a_spreadsheet_holds_differently(calc, tmp_path, cells, options, fill):
    path = save_csv(tmp_path / "t.csv", rows_with(cells), calc.comma)
    assert_right(calc, path, features=["x"], options=ReadOptions(**options), fill=fill)


def test_a_title_and_a_line_break_in_the_header(calc, tmp_path):
    rows = [["Sales"], [], *rows_with([1.5, 2.0, 7.0], "floor\narea")]
    model, table = assert_right(calc, save_csv(tmp_path / "t.csv", rows, calc.comma))
    formula = spreadsheet_formula(model, table)
    assert formula.cells == {"floor area": "A4"}
    assert formula.check == (4, pytest.approx(model.intercept + 1.5 * model.coefficients[0]))


@pytest.mark.parametrize("from_1904", [False, True])
def test_a_workbook_that_starts_at_b2(calc, tmp_path, from_1904):
    options = {"date_1904": from_1904, "default_date_format": "dd/mm/yy"}
    with Workbook(tmp_path / "t.xlsx", options) as book:
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": "0%"})
        sheet.write_row("B2", ["day", "open", "share", "y"])
        for n, day in enumerate(DAYS):
            sheet.write_row(2 + n, 1, [day, n % 3 == 0, None, 100 + n * n])
            sheet.write(2 + n, 3, n % 5 / 10, percent)
    assert_right(calc, tmp_path / "t.xlsx", calendar={"day": "month"})


def test_a_plain_formula_has_no_decimal_mark_and_no_function(tmp_path):
    moment, model = fit(save_csv(tmp_path / "t.csv", rows_with([1.5, 2.0, 7.0])))
    text = spreadsheet_formula(model, moment.run.dataset.table).text
    assert set(text) <= set('=0123456789E+-*/() A<>"')


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (rows_with(["5 kg", "7 kg", "9 kg"]), {}, "“. kg” in “x”"),
        (rows_with(["5%", "7", "9%"]), {}, "in “x”"),
        (rows_with(["2024-Q1", "2024-Q2", "2023-Q4"]), {}, "in “x”"),
        (rows_with(["1-2", "3-4", "none of them"]), {"kinds": {"x": Kind.TEXT}}, "“.-.” in “x”"),
        (rows_with(["7", "07", "x"]), {"kinds": {"x": Kind.TEXT}}, "“0?7” in “x”"),
        (rows_with(["a" * 256, "b"]), {}, "in “x”"),
        ([["sep=", ""], *rows_with([1.0, 2.0, 4.0])], {}, "sep="),
    ],
)
def test_it_declines_what_would_be_wrong(tmp_path, rows, options, cause):
    moment, model = fit(save_csv(tmp_path / "t.csv", rows), ["x"], ReadOptions(**options))
    with pytest.raises(UserError, match=cause):
        spreadsheet_formula(model, moment.run.dataset.table)


@pytest.mark.parametrize(
    ("feature", "cause"), [("site", "merged cells"), ("x", "text, as in row 4")]
)
def test_it_declines_a_workbook_whose_cells_are_not_as_they_look(tmp_path, feature, cause):
    with Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["site", "x", "plain", "y"])
        sheet.merge_range("A2:A4", "north")
        sheet.merge_range("A5:A7", "south")
        for n, x in enumerate([1.5, 2, "3.25", 4, 5, 7]):
            sheet.write_row(1 + n, 1, [x, n % 4, n * n])
    moment, model = fit(tmp_path / "t.xlsx", [feature], fill=True)
    with pytest.raises(UserError, match=cause):
        spreadsheet_formula(model, moment.run.dataset.table)
    moment, model = fit(tmp_path / "t.xlsx", ["plain"])
    assert spreadsheet_formula(model, moment.run.dataset.table).cells == {"plain": "C2"}


@pytest.mark.parametrize(
    "days",
    [
        ["30072025", "31072025", "15082025"],
        ["2023-11-03", "2023-12-03", "13/03/2023", "14/03/2023"],
    ],
)
def test_it_declines_dates_that_a_spreadsheet_would_take_in_another_order(tmp_path, days):
    path = save_csv(tmp_path / "t.csv", rows_with(days))
    moment, model = fit(path, ["x"], ReadOptions(kinds={"x": "date"}))
    with pytest.raises(UserError, match="does not read"):
        spreadsheet_formula(model, moment.run.dataset.table)


def test_the_row_to_check_would_show_a_swapped_day_and_month(tmp_path):
    days = ["01/01/2024", "02/02/2024", "04/03/2024", "15/03/2024"]
    moment, model = fit(save_csv(tmp_path / "t.csv", rows_with(days)), ["x"])
    assert spreadsheet_formula(model, moment.run.dataset.table).check[0] == 4


def test_it_declines_past_excels_length(tmp_path):
    rows = [["x", "y"], *([f"{'branch ' * 5}{n % 90}", float(n)] for n in range(360))]
    moment, model = fit(save_csv(tmp_path / "t.csv", rows), ["x"], epochs=1)
    with pytest.raises(UserError, match="Excel takes 8,192"):
        spreadsheet_formula(model, moment.run.dataset.table)


@pytest.mark.parametrize("early", ["1899-12-31", "1900-02-28"])
def test_it_declines_dates_that_excel_lacks_or_miscounts(tmp_path, early):
    rows = rows_with([early, "1900-03-01", "1950-06-01"])
    moment, model = fit(save_csv(tmp_path / "t.csv", rows), ["x"])
    with pytest.raises(UserError, match=early):
        spreadsheet_formula(model, moment.run.dataset.table)
