from datetime import date

import pytest

from explorer.tables.options import Kind
from tests.tables.reading import cells, contents, notes, read, read_column


def days(year, month, day):
    return (date(year, month, day) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1,234.5", "1,234", "-.5", "3504."], [1234.5, 1234, -0.5, 3504]),
        (["1.234,5", "1.234", ",8", "1,5E-3"], [1234.5, 1234, 0.8, 0.0015]),
        (["0,512", "1,374"], [0.512, 1.374]),
        (["1\u202f234,5", "1\xa0000", "2 000"], [1234.5, 1000, 2000]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["$5", "-$6", "$-7", "($8.50)", "$ (9)"], [5, -6, -7, -8.5, -9]),
        (["R$ 1.000,00", "R$ 2,50"], [1000, 2.5]),
        (["−2", "3-", "+4", "１２", "1e−2"], [-2, -3, 4, 12, 0.01]),
        (["1", "NA", "?", "***", "#DIV/0!", "None", ""], [1, *[None] * 6]),
        (["0.1", "5e-324", "1.7976931348623157e308"], [0.1, 5e-324, 1.7976931348623157e308]),
    ],
)
def test_numbers_that_need_no_note(texts, numbers):
    table = read_column(texts)
    assert (cells(table.column("v")), notes(table)) == (numbers, "")


@pytest.mark.parametrize(
    ("texts", "numbers", "said"),
    [
        (["12%", "7.5 %"], [12, 7.5], "12% is 12"),
        (["$ -", "$5", "-"], [0, 5, 0], "2 dashes, read as 0"),
        (["-", "5"], [None, 5], "read as missing and not as 0"),
        (["$5", "€6"], [5, 6], "mixes $, €"),
        (["1 year", "2 years"], [1, 2], "unit “year”"),
        (["5 kg", "300 g", "6 kg"], [5, None, 6], "“300 g” on line 3"),
        (["5", "about 7", "6"], [5, None, 6], "“about 7” on line 3"),
        (["5", "inf", "1e999"], [5, None, None], "on lines 3, 4"),
        (["1.5", "2.5", "3,5"], [1.5, 2.5, None], "“3,5” on line 4"),
        (["1.234", "2.345"], [1.234, 2.345], "1.234 were read as decimals"),
        (["1,234", "2,345"], [1234, 2345], "1,234 was read as separating thousands"),
        (["1.234", "2,5"], [1234, 2.5], "1.234 was read as separating thousands"),
        (["5", "-999", "7"], [5, -999, 7], "1 cell of -999"),
        (["-200", "2", "1400", "-200"], [-200, 2, 1400, -200], "2 cells of -200"),
    ],
)
def test_judgements_about_numbers_are_noted(texts, numbers, said):
    table = read_column(texts)
    assert cells(table.column("v")) == numbers
    assert said in notes(table)


def test_ordinary_extremes_are_not_codes():
    assert notes(read_column(["10", "60", "99"])) == ""
    assert notes(read_column(["-200", "-150", "40", "-200"])) == ""


@pytest.mark.parametrize(
    ("text", "number", "noted"),
    [
        ("a,b\n1.234,5\n", 1.234, False),
        ("a;b\n1.234;0.5\n", 1.234, False),
        ("a;b\n1,234;0,5\n", 1.234, False),
        ("a;b\n1.234;0,5\n", 1234, True),
        ("a;b\n1,234;5\n", 1.234, True),
        ("a;b\n1.200;5\n950;6\n", 1200, True),
    ],
)
def test_the_rest_of_the_file_settles_an_ambiguous_mark(text, number, noted):
    column = read(text).column("a")
    assert (column.values[0], bool(column.notes)) == (number, noted)


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "2024/1/31", "2024.01.31", "31/01/2024", "1/31/2024", "31.01.2024"),
        *("31 Jan 2024", "31-JAN-2024", "31JAN2024", "January 31st, 2024", "Wed, 31 Jan 2024"),
        *("31 de janeiro de 2024", "2024-01-31T00:00:00Z", "1/31/2024 12:00 AM"),
    ],
)
def test_date_spellings(text):
    table = read_column([text])
    assert (table.column("v").kind, notes(table)) == (Kind.DATE, "")
    assert cells(table.column("v")) == [days(2024, 1, 31)]


def test_times_months_and_quarters():
    texts = ["1970-01-02 06:00", "1970-01-02T06:00:00-06:00", "1970-02", "Mar 1970", "1970Q2"]
    assert cells(read_column(texts).column("v")) == [1.25, 1.5, 31, 59, 90]


@pytest.mark.parametrize(
    ("texts", "first", "said"),
    [
        (["01/02/2024", "13/02/2024"], (2024, 2, 1), ""),
        (["01/02/2024", "02/13/2024"], (2024, 1, 2), ""),
        (["01/02/2024", "03/04/2024"], (2024, 1, 2), "month first"),
        (["01.02.2024", "03.04.2024"], (2024, 2, 1), "day first"),
        (["01/12/2023", "01/01/2024"], (2023, 12, 1), "day first"),
        (["31/01/99", "31/01/00"], (1999, 1, 31), "Two-digit years"),
        (["2024-02-28", "2024-02-29", "2024-02-30"], (2024, 2, 28), "“2024-02-30” on line 4"),
        (["20240131", "20240229"], (2024, 1, 31), "read as dates"),
        (["45292", "45300"], (2024, 1, 1), "spreadsheet's dates"),
    ],
)
def test_dates_are_decided_over_the_column(texts, first, said):
    table = read_column(texts, "date")
    assert table.column("date").values[0] == days(*first)
    assert said in notes(table) if said else notes(table) == ""


def test_serial_numbers_are_dates_only_under_a_name_for_one():
    assert read_column(["45292"], "day").column("day").kind is Kind.DATE
    assert read_column(["45292"], "cost per day").column("cost per day").kind is Kind.NUMBER


def test_levels_are_merged_and_sorted():
    column = read_column(["south", " North", "SOUTH ", "None", "NA", "north"]).column("v")
    assert column.levels == ("None", "North", "south")
    assert cells(column) == ["south", "North", "south", "None", None, "North"]


@pytest.mark.parametrize("texts", [["yes", "no"], ["TRUE", "FALSE"], ["1A", "2B"], ["1B", "2B"]])
def test_words_and_labels_are_text(texts):
    assert cells(read_column(texts).column("v")) == texts


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        (["male", "male."], "kept as different categories"),
        (["São Paulo", "Sao Paulo"], "kept as different categories"),
        (["YES", "NO", "NA"], "may be a code"),
        (["1", "2", "3", "4", "5+", "5+", "5+"], "read as text"),
    ],
)
def test_doubts_about_text_are_noted(texts, said):
    assert said in notes(read_column(texts))


def test_a_named_column_without_values_is_empty():
    table = read("a,b,c,\n1,,NA,\n2,,NA,\n")
    assert [column.kind for column in table.columns] == [Kind.NUMBER, Kind.EMPTY, Kind.EMPTY]
    assert contents(table)["b"] == [None, None]


@pytest.mark.parametrize(
    "name", ["id", "No", "index", "row", "Código", "", "Unnamed: 0", "customer_id", "PassengerId"]
)
def test_an_id_needs_its_name_and_its_values(name):
    def is_id(name, *values):
        return read(f"{name},y\n" + "".join(f"{value},5\n" for value in values)).columns[0].is_id

    assert is_id(name, 3, 1, 2)
    assert is_id(name, 3, 1, 3) == (name in ("id", "Código", "customer_id", "PassengerId"))
    assert not is_id(name, 1, 2.5, 3)
    assert not is_id("humid", 1, 2, 3)
