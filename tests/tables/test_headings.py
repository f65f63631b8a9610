import pytest

from tests.tables.reading import contents, notes, read, taking

ROWS = "BR,1.5,2.5,30,31\nAR,4.5,5.5,60,61\nCL,7.5,8.5,90,92\n"
YEARS = "site,GDP 2019,GDP 2020,Pop 2019,Pop 2020"


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("site,GDP,GDP,Pop,Pop\n,2019,2020,2019,2020", YEARS),
        ("site,GDP,,Pop,\n,2019,2020,2019,2020", YEARS),
        ("Title\n\n,GDP,,Pop,\nsite,2019,2020,2019,2020", YEARS),
        (",2019,,2020,\nsite,a,b,a,b", "site,2019 a,2019 b,2020 a,2020 b"),
        (",2019,,2020,\nsite,a,b,a,b\n,m,kg,m,kg", "site,2019 a m,2019 b kg,2020 a m,2020 b kg"),
        ("site,2019,2019,2020,2020\n,1,2,1,2", "site,2019 1,2019 2,2020 1,2020 2"),
        ("site,a,b,c,d\n,2019,2019,2020,2020", "site,a 2019,b 2019,c 2020,d 2020"),
        ("site,a,a,b,b\n,m,ft,kg,lb", "site,a m,a ft,b kg,b lb"),
        (",A,A,B,B\n,x,y,x,y\nsite,,,,", "site,A x,A y,B x,B y"),
        ("site,a,b,c,d\n,1000 t,1000 ha,%,kg", "site,a,b,c,d"),
        (",Men,,Women,\nsite,a,b,c,d", "site,a,b,c,d"),
        ("site,2019,2020,2021,2022*", "site,2019,2020,2021,2022*"),
        ("# made by hand\n# site,a,b,c,d\n# -,m,m,kg,kg\n#", "site,a,b,c,d"),
        ("site,a,b,c,d\n,2020,,,", "site,a 2020,b,c,d"),
        ("site,a,b,c,d\n,2020,kg,m,s", "site,a 2020,b kg,c m,d s"),
        ("site,a,b,c,d\n,10^3 t,$/t,1000,kg", "site,a,b,c,d"),
        ("# site, a, b, c, d\n# units: -, C, C, mm, mm", "site,a,b,c,d"),
        ("; a log\n; site,a,b,c,d", "site,a,b,c,d"),
        ("# Columns: site, a, b, c, d\n# ------\n# seen at noon", "site,a,b,c,d"),
    ],
)
def test_rows_of_a_header_become_names_and_never_data(header, names):
    table = read(f"{header}\n{ROWS}")
    assert ",".join(table.names) == names
    assert table.columns[1].values.tolist() == [1.5, 4.5, 7.5]
    assert notes(table)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Cód.;Town;Ano\nCód.;Town;2021\n11;a;1999\n12;b;2010\n13;c;900\n", "Cód.,Town,Ano 2021"),
        ("town,n,n\n,2019,2020\na,1950,2010\nb,2100,2050\nc,1999,900\n", "town,n 2019,n 2020"),
        ("a,b,c\n2020,2020,2021\n5,1200,7\n6,800,8\n7,900,9\n", "a 2020,b 2020,c 2021"),
        (
            "Title,Rate\nIssued,01-Mar-2021\nday,R1\n2020-01-01,1\n2020-01-02,2\n2020-01-03,3\n",
            "day,R1",
        ),
    ],
)
def test_a_heading_is_told_from_values_that_resemble_it(text, names):
    table = read(text)
    assert (",".join(table.names), table.row_count) == (names, 3)


def test_a_chosen_header_takes_no_groups_from_above():
    table = read(f",2019,,2020,\nsite,a,b,a,b\n{ROWS}")
    assert taking(table, table.notes[0]).names == ("site", "a", "b", "a (2)", "b (2)")


@pytest.mark.parametrize(
    "text",
    [
        "area,price\n2000,NA\n500,600\n800,700\n",
        "area,price\n2000,2000\n500,600\n800,700\n",
        "n,a,b\nx,2001,2002\ny,50,60\nz,80,700\n",
    ],
)
def test_a_first_row_of_numbers_like_years_is_data(text):
    assert (read(text).row_count, notes(read(text))) == (3, "")


def test_a_row_taken_for_years_can_be_data_again():
    table = read("a,b\n2019,2019\n1.5,20\n2.5,30\n")
    assert table.names == ("a 2019", "b 2019")
    assert contents(taking(table, table.notes[0]))["a"] == [2019, 1.5, 2.5]


@pytest.mark.parametrize(
    "text", ["x,y\n1,2\n3,4,checked\n5,6\n", "x y\n1 2 # ok\n3 4 seen in 2020\n5 6\n"]
)
def test_a_remark_at_the_end_of_a_row_costs_no_row(text):
    table = read(text)
    assert contents(table) == {"x": [1, 3, 5], "y": [2, 4, 6]}
    assert "at the end of" in notes(table)
    assert 3 in table.notes[0].offer.selection["exclude_lines"]


def test_only_a_line_as_wide_as_the_table_is_offered_as_its_header():
    assert read("Report\nx,y\n1,2\n3,4\n").notes[0].offer is None
    table = read("u,v\nReport\nx,y\n1,2\n3,4\n")
    assert taking(table, table.notes[0]).names == ("u", "v")


def test_a_name_with_a_space_is_no_remark():
    table = read("x y town\n1 2 Rome\n3 4 New York\n5 6 Pisa\n")
    assert "does not have 3 cells: line 3" in notes(table)


@pytest.mark.parametrize(("name", "rows"), [("YYYYMMDD", 2), ("when", 9)])
def test_eight_digits_are_dates(name, rows):
    days = "".join(f"19700{month}01,5\n" for month in range(1, rows + 1))
    assert contents(read(f"# {name},y\n#\n{days}"))[name][:2] == [0, 31]
