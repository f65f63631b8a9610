from datetime import date

import pytest

from explorer.tables.options import Kind
from tests.tables.reading import cells, contents, notes, read, read_column, taking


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
        (["100,00+", "200,00-", "3,00 +"], [100, -200, 3]),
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
        (["5 kg", "3 m", "6 kg"], [5, None, 6], "“3 m” on line 3"),
        (["5 kg", "300 g", "6 Kg", "7 kg"], [5, 0.3, 6, 7], "converted to kg"),
        (["30 min", "2 h", "45 min"], [30, 120, 45], "converted to min"),
        (["575", "4.509", "710", "12"], [575, 4509, 710, 12], "separating thousands"),
        (["950", "1.200", "2.350"], [950, 1200, 2350], "separating thousands"),
        (["-999", "1.200", "2.350", "999"], [-999, 1.2, 2.35, 999], "read as decimals"),
        (["0", "-999", "0", "-999"], [0, None, 0, None], "code for missing"),
        (["12", "15", "13.333", "9"], [12, 15, 13.333, 9], "read as decimals"),
        (["120", "150", "133.333", "90"], [120, 150, 133.333, 90], "read as decimals"),
        (["5", "about 7", "6"], [5, None, 6], "“about 7” on line 3"),
        (["5", "inf", "1e999"], [5, None, None], "on lines 3, 4"),
        (["1.5", "2.5", "3,5"], [1.5, 2.5, None], "“3,5” on line 4"),
        (["1.234", "2.345"], [1.234, 2.345], "1.234 were read as decimals"),
        (["1,234", "2,345"], [1234, 2345], "1,234 was read as separating thousands"),
        (["1.234", "2,5"], [1234, 2.5], "1.234 was read as separating thousands"),
        (["5", "-999", "7"], [5, -999, 7], "1 cell of -999"),
        (["-200", "2", "1400", "-200"], [None, 2, 1400, None], "2 cells of -200"),
        (["1", "99", "4", "99", "5"], [1, None, 4, None, 5], "code for missing"),
        (["1.5", "-99.9", "-2", "-99.9"], [1.5, None, -2, None], "code for missing"),
        (["-999", "-888", "3", "9", "-888", "-999"], [None, None, 3, 9, None, None], "-999, -888"),
        (["2", "98", "99", "5", "98", "99"], [2, None, None, 5, None, None], "98, 99"),
        (["4.99", "99.99", "9.99", "99.99"], [4.99, 99.99, 9.99, 99.99], "If that is a code"),
    ],
)
def test_judgements_about_numbers_are_noted(texts, numbers, said):
    table = read_column(texts)
    assert cells(table.column("v")) == numbers
    assert said in notes(table)


def test_ordinary_extremes_are_not_codes():
    assert notes(read_column(["10", "60", "99"])) == ""
    for texts in (
        "96.1 96.3 98 98",
        "97 97 99.5 99.6",
        "-99 -99 -60 -40",
        "-1 1 0 -1",
        "-100 -100 -96 -95",
    ):
        assert read_column(texts.split()).column("v").missing == 0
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
        *("quarta-feira, 31 de janeiro de 2024", "Mittwoch, 31. Januar 2024", "qua 31/01/2024"),
        *("miércoles, 31 de enero del 2024", "mercredi 31 janvier 2024", "31/01/2024 (qua)"),
        *("the 31st of January, 2024", "31 de jan. de 2024 às 00:00", "31/01/2024 - Quarta"),
        *("Wed Jan 31 00:00:00 2024", "Wed Jan 31 00:00:00 +0000 2024", "20240131T000000"),
        *("January 31, 2024 at 12:00 AM", "2024-01-31 00:00:00 BRT", "2024-01-30 24:00"),
        *("Quarta-Feira, 31 De Janeiro De 2024", "31/01/2024 0h", "2024-01-31 00:00 Europe/Lisbon"),
    ],
)
def test_date_spellings(text):
    table = read_column([text])
    assert (table.column("v").kind, notes(table)) == (Kind.DATE, "")
    assert cells(table.column("v")) == [days(2024, 1, 31)]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-01 21:00:00-03:00", "2024/01/01 9:00:00 PM GMT-3", "20240101T2100-0300"),
        *(
            "2024/01/01 9:00:00 da tarde GMT-3",
            "1 Jan 2024 21:00 UTC-03:00",
            "2024-01-01 21:00 (GMT-3)",
        ),
        "Mon Jan 01 2024 21:00:00 GMT-0300 (Horário Padrão de Brasília)",
    ],
)
def test_a_time_is_as_its_clock_shows_unless_utc_is_chosen(text):
    table = read_column([text])
    assert cells(table.column("v")) == [days(2024, 1, 1) + 21 / 24]
    assert cells(taking(table, table.column("v").notes[0]).column("v")) == [days(2024, 1, 2)]


@pytest.mark.parametrize(
    "text",
    [
        *("2021-III", "III/2021", "2021 III", "III trimestre 2021", "III. Quartal 2021", "Q3 2021"),
        *("3º trimestre de 2021", "3T2021", "3T21", "3Q21", "2021T3", "T3 2021", "2021.III"),
        *(
            "3rd quarter 2021",
            "3.º trimestre 2021",
            "III/21",
            "2021M7",
            "2021 3º tri",
            "1º de julho de 2021",
            "1er juillet 2021",
        ),
    ],
)
def test_a_quarter_is_its_first_day(text):
    assert cells(read_column([text]).column("v")) == [days(2021, 7, 1)]


def test_roman_halves_are_not_taken_for_quarters():
    texts = ["2021-I", "2021-II", "2022-I"]
    assert cells(read_column(texts).column("v")) == texts


@pytest.mark.parametrize(
    ("name", "texts", "last"),
    [
        ("competência", ["202101", "202112"], (2021, 12, 1)),
        ("v", [f"{2020 + n // 6}{n % 6 + 1:02}" for n in range(9)], (2021, 3, 1)),
        ("mes", ["012021", "122021"], (2021, 12, 1)),
        ("Data", ["2021.09", "2021.10"], (2021, 10, 1)),
        ("v", [f"{day:02}072025" for day in range(6, 16)], (2025, 7, 15)),
        ("date", ["07012025", "07312025"], (2025, 7, 31)),
        ("date", ["20141013000000", "20141209000000"], (2014, 12, 9)),
        ("date", ["20240131", "99999999", "99999999", "20240201"], (2024, 2, 1)),
        ("date", ["41800", "42000"], (2014, 12, 27)),
        ("v", ["01/01/2023", "01/02/2023", "01/03/2023"], (2023, 3, 1)),
        ("day", ["01/01/2023", "01/02/2023", "01/03/2023"], (2023, 1, 3)),
        ("v", ["01/01/2023", "02/01/2023", "03/01/2023"], (2023, 3, 1)),
        ("v", ["01.01.2023", "02.01.2023", "03.01.2023"], (2023, 1, 3)),
    ],
)
def test_compact_and_monthly_dates(name, texts, last):
    table = read_column(texts, name)
    assert (table.column(name).kind, cells(table.column(name))[-1]) == (Kind.DATE, days(*last))
    assert all(note.offer for note in table.column(name).notes) and notes(table)


@pytest.mark.parametrize(
    "text",
    [
        "202107",
        "01072021",
        "072021",
        "010721",
        "20213",
        "2021070100",
        "1625097600",
        "1625097600000",
        "44378",
    ],
)
def test_the_type_date_tries_every_form(text):
    assert read_column([text]).column("v").kind is Kind.NUMBER
    table = read_column([text], kinds={"v": Kind.DATE}, date_order="dmy")
    assert cells(table.column("v")) == [days(2021, 7, 1)]


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("v", range(202101, 202110)),
        ("v", range(1012001, 1012030)),
        ("id", [202101, 202102, 202103, 202104, 202201, 202202, 202203, 202204]),
        ("price", range(180_000, 220_000, 500)),
        ("month", range(1, 13)),
        ("salario_mes", [1500.5, 2000.1, 2100.05]),
        ("period", [2020, 2021]),
    ],
)
def test_numbers_that_only_look_like_dates(name, numbers):
    assert cells(read_column(numbers, name).column(name)) == [*numbers]


def test_dates_that_a_spreadsheet_half_swapped_are_swapped_back():
    table = read_column(["2023-11-03", "2023-12-03", "13/03/2023", "14/03/2023"])
    assert cells(table.column("v")) == [days(2023, 3, day) for day in (11, 12, 13, 14)]
    assert cells(taking(table, table.column("v").notes[0]).column("v"))[0] == days(2023, 11, 3)
    typed_late = read_column(["2023-01-01", "2023-02-01", "15/03/2023", "15/04/2023"])
    assert cells(typed_late.column("v"))[1] == days(2023, 2, 1)


def test_a_code_that_repeats_across_columns_is_missing_in_each():
    table = read("a,b,c\n1,-999,-999\n-999,5,-2345\n3,6,500\n2,7,-999\n")
    assert [column.missing for column in table.columns] == [1, 1, 0]
    assert contents(taking(table, table.column("a").notes[0]))["a"] == [1, -999, 3, 2]


@pytest.mark.usefixtures("small_blocks")
def test_a_late_thousands_dot_is_not_a_decimal():
    text = "a,b\n" + "".join(f"{100 + n},0.5\n" for n in range(300)) + "2.345,0.5\n"
    assert contents(read(text))["a"][-2:] == [399, 2345]


def test_times_months_and_quarters():
    texts = ["1970-01-02 06:00", "1970-01-02T06:00:00-06:00", "1970-02", "Mar 1970", "1970Q2"]
    assert cells(read_column(texts).column("v")) == [1.25, 1.25, 31, 59, 90]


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
    "name",
    [
        "id",
        "No",
        "index",
        "row",
        "Código",
        "",
        "Unnamed: 0",
        "__index_level_0__",
        "customer_id",
        "PassengerId",
    ],
)
def test_an_id_needs_its_name_and_its_values(name):
    def is_id(name, *values):
        return read(f"{name},y\n" + "".join(f"{value},5\n" for value in values)).columns[0].is_id

    assert is_id(name, 3, 1, 2)
    assert is_id(name, 3, 1, 3) == (name in ("id", "Código", "customer_id", "PassengerId"))
    assert not is_id(name, 1, 2.5, 3)
    assert not is_id("humid", 1, 2, 3)
