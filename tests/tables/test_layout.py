import pytest

from explorer.messages import UserError
from explorer.tables import reader
from explorer.tables.io.blocks import _count_square_rows
from explorer.tables.layout.separator import choose_separator
from tests.tables.reading import cells, contents, notes, read, taking

XY = {"x": [1, 3, 5], "y": [2, 4, 9]}
ROWS = "1,2\n3,4\n5,9\n"
SETTINGS = "Speed,200\nModel,UV-1800\nSlit,1.0\nMode,Abs\nStart,400\nEnd,700\n"
SHOPS = "shop,x,y\na,1,2\nb,3,4\nc,5,9\n"


@pytest.mark.parametrize(
    "text",
    [
        "x,y\r1,2\r\n3,4\n5,9",
        "x;y\n1;2\n3;4\n5;9\n",
        "x|y\n1|2\n3|4\n5|9\n",
        " x    y\n 1    2\n 3\t4\n 5    9\n",
        "sep=:\nx:y\n1:2\n3:4\n5:9\n",
        '"x", "y"\n"1", "2"\n"3" , "4"\n"5", "9"\n',
        "\n\n x , y \n\n1,2\n  \n3,4\n,\n5,9\n,\n\n",
        ",x,,y,\n,1,,2,\n,3,,4,\n,5,,9,\n",
        "x,y\n1,2,\n3,4,,\n5,9,\n",
        'x,y\n="1",="2"\n="3","=""4"""\n5,="9"\n',
        "# x y\n1 2\n3 4\n5 9\n",
        "| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n| 5 | 9 |\n",
    ],
)
def test_layouts_that_need_no_note(text):
    table = read(text)
    assert (contents(table), notes(table)) == (XY, "")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"Sales, north, 2024\n\nx,y\n{ROWS}", "starts on line 3"),
        (f"Sales,\n,\nx,y\n{ROWS}", "starts on line 3"),
        (f"Exported,2024-01-01\nRows,25\n\nx,y\n{ROWS}", "Skipped 2 lines"),
        (f"lat:,1.5\nlon:,2.5\nalt:,3\nx,y\n{ROWS}", "Skipped 3 lines"),
        (f"# one, two\n# three\nx,y\n{ROWS}", "Skipped 2 lines"),
        (f"Group,Group\nx,y\n{ROWS}", "starts on line 2"),
        (f"x,y\nm,kg\n{ROWS}", "Line 2 has units"),
        (f'x,y\nHow old?,Score\n"{{""id"":1}}","{{""id"":2}}"\n{ROWS}', "Line 3 has units"),
        (f"x,y\nLength of the left wing,Mass of the whole bird\n{ROWS}", "Line 2 has units"),
        (f"x,y\nAge,Score\n{{a}},{{b}}\n{ROWS}", "Line 2 has units"),
        (f"Report,May\nx,y\n{ROWS}", "starts on line 2"),
        (f"Gain,1,2\nRange,10,10\nOffset,0,0\n\nx,y\n{ROWS}", "Skipped 3 lines"),
        (f"x,y\nx,Rating\n{ROWS}", "Line 2 has units"),
        (f"{SETTINGS}\nx,y\n{ROWS}", "Skipped 6 lines"),
        (f"Date,2024-01-02\n{SETTINGS}x,y\n{ROWS}", "Skipped 7 lines"),
        (
            f"Parameter,Value\nA,1\nB,2\nC,3\n\nx,y\n{ROWS}",
            "Skipped 4 lines",
        ),
        (f"[Setup]\n{SETTINGS.replace(',', ' = ')}[Data]\nx,y\n{ROWS}", "Skipped 8 lines"),
        ('"x,y"\n"1,2"\n"3,4"\n"5,9"\n', "was split"),
        ('x;y\n"1;2"\n"3;4"\n"5;9"\n', "was split"),
        ('"x,""y""";;\n"1,""2""";;\n"3,4";;\n"5,9";;\n', "was split"),
        ('x,y\n1,2\n"3,""4"""\n5,9\n', "was split"),
        ("x,y\n1,2\n# checked\n3,4\n5,9\n", "not data: line 3"),
        (f"x,y\n{ROWS}\nSource: census, 2024\n", "not data: line 6"),
        (f"x,y\n{ROWS}(3 rows)\n", "not data: line 5"),
        (f"x,y\n{ROWS}Total,15\n", "totals or averages: line 5"),
        (f"x,y\n{ROWS}x,y\n7,7\n", "Another table starts on line 5"),
        (f"x,y\n{ROWS}\na,b,c\n" + "1,2,3\n" * 9, "Another table starts on line 6"),
        (f"x,y\n{ROWS}\n2019,2020\n7,7\n", "Another table starts on line 6"),
        ("x,y\n1,2\n3,4\n7,7,7\n5,9\n", "does not have 2 cells: line 4"),
        ("x y\n1 2\n3 4\n  7\n5 9\n", "does not have 2 cells: line 4"),
    ],
)
def test_lines_that_are_left_out_are_noted(text, said):
    table = read(text)
    assert contents(table) == XY
    assert said in notes(table)


@pytest.mark.parametrize(
    "footer",
    [
        "Total,9,15",
        "TOTAL:,,15",
        ",9,15",
        "All shops,9,15",
        "Average,3,5",
        "Total,9,15\nMean,3,5",
        "Grand Total,9,15\n\nSource: me, 2024",
    ],
)
def test_a_totals_row_is_left_out(footer):
    table = read(SHOPS + footer)
    assert contents(table) == {"shop": ["a", "b", "c"], **XY}
    assert "totals or averages: line" in notes(table)


def test_a_totals_row_needs_no_label():
    assert read(f"x,y\n{ROWS}2,1\n11,16\n").data_count == 4
    assert read("x,y\n1,2\n2,4\n3,6\n6,12\n").data_count == 4


def test_total_and_average_can_be_categories():
    table = read("sex,n\nM,1\nF,2\nTotal,3\nM,4\nF,5\nTotal,9\n")
    assert table.row_count == 6
    assert "Rows with “Total” in “sex” were kept" in notes(table)
    assert read("grade,n\nGood,10\nPoor,20\nFair,40\nAverage,7\n").row_count == 4


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("country,2019,2020\nBR,1.5,2\nAR,4,5\n", ("country", "2019", "2020")),
        ("Title\n\n2019,2020\n1,2\n3,4\n", ("2019", "2020")),
        ("name,10 mg,20 mg\na,1,2\nb,3,4\n", ("name", "10 mg", "20 mg")),
        ("0,1,2\n1.5,2.5,3.5\n4.5,5.5,6.5\n", ("0", "1", "2")),
        ("2104,3,399900\n1600,3,329900\n", ("column 1", "column 2", "column 3")),
        ("1,5;2,5\n3,5;4,5\n", ("column 1", "column 2")),
        ("1,5 2,5\n3,5 4,5\n", ("column 1", "column 2")),
        ("a,a,,a (2)\n1,2,3,4\n5,6,7,8\n", ("a", "a (3)", "column 3", "a (2)")),
        ('x,y\n"a",1,2\n"b",3,4\n', ("column 1", "x", "y")),
        ("X1,X2,Y\nage,pay,debt\n1,2,3\n4,5,6\n", ("age", "pay", "debt")),
        (
            "X1,X2,X3,Y\nage,pay,kids,debt next month\n1,2,3,4\n4,5,6,8\n",
            ("age", "pay", "kids", "debt next month"),
        ),
        ("Report,May\nWing length,Body mass\n1,2\n3,4\n", ("Wing length", "Body mass")),
        ("age,pay,kids\nyears,dollars,count\n1,2,3\n4,5,6\n", ("age", "pay", "kids")),
        ("#n,x\n1,5\n2,7\n", ("#n", "x")),
        ("# Made by hand\n#n,x\n1,5\n2,7\n", ("n", "x")),
        ("#,x\n1,5\n2,7\n", ("#", "x")),
        ("Price, net;Area, gross\n1,5;2,5\n3,5;4,5\n", ("Price, net", "Area, gross")),
        ("a,tags\n1,x;y\n2,y;z\n", ("a", "tags")),
        ("city      area km\nNew York  12\nRome      13\n", ("city", "area km")),
        ("name,town,score\nBob,Rome,absent\nAl,Pisa,3\n", ("name", "town", "score")),
    ],
)
def test_names(text, names):
    table = read(text)
    assert (table.names, table.row_count) == (names, 2)


def test_a_short_first_table_is_still_the_first():
    assert contents(read("x,y\n1,2\n3,4\n\nu,v\n1,2\n4,5\n7,8\n")) == {"x": [1, 3], "y": [2, 4]}


def test_a_row_of_words_does_not_end_the_table():
    assert contents(read("x,y\n1,2\n2,3\nno,data\n3,3\n4,4\n"))["x"] == [1, 2, None, 3, 4]


def test_a_stray_word_in_the_first_row_does_not_make_it_the_header():
    assert contents(read("a,b\n1,<0.5\n2,3\n3,4\n")) == {"a": [1, 2, 3], "b": [None, 3, 4]}


def test_a_short_row_is_padded():
    table = read("x,y\n1,2\n3\n5,9\n")
    assert contents(table)["y"] == [2, None, 9]
    assert "short, so its last cells are missing: line 3" in notes(table)


@pytest.mark.parametrize("rows", ['"a,1\nb,2\n"c",3\n', '"a,1\nb,2\nc",3\n', 'a,1\nb,2\n"c,3\n'])
def test_a_stray_quote_swallows_no_rows(rows):
    table = read(f"n,y\n{rows}")
    assert [label.rstrip('"') for label in contents(table)["n"]] == ["a", "b", "c"]
    assert contents(table)["y"] == [1, 2, 3]
    assert "quote that does not close" in notes(table)


def test_lines_count_breaks_inside_cells():
    table = read('n,y\n"a\nb",1\n\n5" pipe,2\n')
    assert (contents(table)["n"], table.lines.tolist()) == (["a b", '5" pipe'], [2, 5])


def test_rows_in_one_cell_can_be_kept_whole_and_are_read_again_by_their_spec():
    table = read('"x,y"\n"1,2"\n"3,4"\n"5,9"\n')
    assert taking(table, table.notes[0]).names == ("x,y",)
    assert contents(reader.read(table.source, table.spec)) == XY


@pytest.mark.parametrize(
    "text", ['"x"\n"1,5"\n"2,5"\n', '"1,5"\n"2,5"\n', '"street"\n"Rua A, 12"\n"Rua B, 7"\n']
)
def test_one_quoted_column_stays_one(text):
    assert len(read(text).columns) == 1


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize(
    ("names", "row", "shifted"),
    [
        ("name,x\n", "a{0},{0}\n", "Smith, John,7\n"),
        ("", "a{0},{0}\n", "Smith, John,7\n"),
        ("name,x,town\n", "a{0},{0},Rio\n", "Smith, John,7,Rio\n"),
        ("name,x,note\n", "a{0},{0},\n", "Smith, John,7,\n"),
        ("name,x,y,note\n", "a{0},{0},5,\n", "b,1,843.5,56,\n"),
        ("name,x,y,note\n", "a{0},{0},5,ok\n", "b,1,843.5,56,\n"),
        ("name,x,y\n", "a{0},{0},5,\n", "b,1,843.5,56,\n"),
    ],
)
def test_a_row_with_an_unquoted_comma_is_left_out(names, row, shifted, place):
    rows = [row.format(n) for n in (1, 2, 4, 9, 3)]
    table = read(names + "".join([*rows[:place], shifted, *rows[place:]]))
    assert cells(table.columns[1]) == [1, 2, 4, 9, 3]
    assert table.names[0] == ("name" if names else "column 1")
    assert f"line {place + 1 + bool(names)}" in notes(table) or "Skipped 1 line" in notes(table)


def test_settings_above_rows_with_no_header_are_not_data():
    table = read(SETTINGS + ROWS)
    assert [*contents(table).values()] == [*XY.values()]
    assert taking(table, table.notes[0]).names == ("Speed", "200")


def test_settings_that_start_with_words_give_way_to_a_longer_table():
    assert read(f"Operator,Ana\n{SETTINGS}x,y\n{ROWS * 2}").names == ("x", "y")


def test_a_list_with_names_is_a_table_above_a_shorter_one():
    assert read(f"n,v\na,1\nb,2\nc,3\nd,4\ne,5\n\nx,y\n{ROWS}").names == ("n", "v")


def test_decimal_commas_before_an_empty_column_are_no_rows_in_one_cell():
    assert contents(read('x,y\n"1,5",\n"2,5",\n')) == {"x": [1.5, 2.5], "y": [None, None]}


@pytest.mark.parametrize("top", ["a,b,y\n", "Log,,\na,b,y\nm,m,m\n", "# a,b,y\n", ""])
@pytest.mark.parametrize(
    ("early", "later"),
    [
        (",,{0}", "{0},13,5{0}"),
        ("{0},NA,NA", "{0},13,5{0}"),
        (",{0},7", "{0},13,5{0}"),
        ("site {0},{0},", "site {0},{0},5{0}"),
        (",site {0},{0}", "{0},site {0},5{0}"),
    ],
)
def test_a_sensor_that_starts_late_costs_no_rows_and_no_names(top, early, later):
    for gaps in (1, 3, 9):
        rows = [(early if n < gaps else later).format(n * n + 1) + "\n" for n in range(20)]
        table = read(top + "".join(rows))
        assert (table.names[2], table.row_count) == ("y" if top else "column 3", 20), gaps


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y\n1,2", {"x": [1], "y": [2]}),
        ("x\n5", {"x": [5]}),
        ("x\n1\n\n3\n\n", {"x": [1, None, 3]}),
        ("x\n1,5\n2\n", {"x": [1.5, 2]}),
        ("x\n31 Jan 1970\n", {"x": [30]}),
        ("city\nNew York\nSan Juan\n", {"city": ["New York", "San Juan"]}),
        ("zone\nZone 1\nZone 2\n", {"zone": ["Zone 1", "Zone 2"]}),
        ("a,b\nfoo,bar\n", {"a": ["foo"], "b": ["bar"]}),
        ("x,y\nNA,NA\n1,2\n?,?\n", {"x": [None, 1, None], "y": [None, 2, None]}),
    ],
)
def test_inputs_for_prediction(text, expected):
    assert contents(read(text)) == expected


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("x,y\n", "no rows of data"),
        (bytes(range(256)), "binary"),
        (b"PK\x03\x04junk", "not a workbook"),
        ("<!DOCTYPE html>\n<p>1,2</p>", "web page"),
        ('{"format": "descent-explorer-model", "terms": [{"x": 1}]}', "model file"),
        ('{"x": 1, "y": "two"}', "no list of records"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "Line 2 has 4 cells, but the header on line 1 has 2"),
        ("x,y\n10,1,5\n20,4,5\n", "Line 2 has 3 cells"),
    ],
)
def test_refusals_name_the_cause(content, said):
    with pytest.raises(UserError, match=said):
        read(content)


def test_decimal_commas_do_not_pass_for_the_separator():
    table = read("site\tzone\tarea\na\tEU\t69,88\nb\tAS\t0,09\nc\tAS\t85,3\nd\tEU\t1,5\n")
    assert contents(table)["area"] == [69.88, 0.09, 85.3, 1.5]


def test_a_sentence_above_aligned_columns_is_not_offered_as_the_header():
    table = read("Data were taken by hand on each day\n  x   y\n  1   2\n  3   4\n  5   9\n")
    assert (contents(table), [note.offer for note in table.notes]) == (XY, [None])


@pytest.mark.parametrize("width", [2, 256, 257, 300])
def test_a_row_with_256_cells_too_many_does_not_pass_for_square(width):
    def rows(*widths):
        return "".join(",".join("1" * each) + "\n" for each in widths).encode()

    assert _count_square_rows(rows(width, width), ",", width) == 2
    assert _count_square_rows(rows(width, width + 256), ",", width) == 0
    assert _count_square_rows(rows(width + 256, max(1, width - 256)), ",", width) == 0


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ('"Lima, Rui",a|b\n"Silva, Ana",c|d', ","),
        ("c;d|Rio|Rio\na;b|Natal|Rio", "|"),
        ("nome, sobrenome;cidade\nLima, Rui;Natal\nSilva, Ana;Rio", ";"),
    ],
)
def test_of_two_marks_that_split_every_row_the_likelier_is_the_separator(text, separator):
    assert choose_separator(text.splitlines(), None, ()) == separator


@pytest.mark.parametrize("top", ["a,b,y\n", "Log\n\n# a,b,y\n"])
@pytest.mark.parametrize("early", [",north,\n", "7,,\n"])
def test_a_table_that_is_mostly_gaps_keeps_its_names(top, early):
    table = read(top + early * 9 + "1,south,2\n3,north,5\n4,south,4\n")
    assert (table.names, table.row_count) == (("a", "b", "y"), 12)
