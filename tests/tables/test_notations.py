"""Numbers with marks, suffixes and colons, and the other reading that each note offers."""

import pytest

from tests.tables.reading import cells, contents, notes, read, read_column, taking


@pytest.mark.parametrize(
    ("texts", "numbers", "said"),
    [
        (["12.3*", "4.5", "6.7#"], [12.3, 4.5, 6.7], "2 numbers with a footnote"),
        (["1,2*", "3,4[1]", "5,6†"], [1.2, 3.4, 5.6], "3 numbers with a footnote"),
        (["12.3 p", "4.5", "6 (est.)", "7"], [12.3, 4.5, 6, 7], "“12.3 p”, “6 (est.)”"),
        (["1.2K", "1.1M", "950", "(2.5K)"], [1200, 1_100_000, 950, -2500], "× 1,000 as in 1.2K"),
        (["1.5a", "2.5 bc", "3", "4"], [1.5, 2.5, 3, 4], "2 numbers with a footnote"),
        (["1.5 ± 0.2", "2 (0.3)", "3[1][2]"], [1.5, 2, 3], "3 numbers with a footnote"),
        (["877(9)", "536(10)", "5 (11)", "7(1,12)"], [877, 536, 5, 7], "4 numbers with a footnote"),
        (["1.200,50 D", "3,00 C", "4,00 D"], [-1200.5, 3, -4], "as signs"),
        (["12.50Dr", "3.00Cr", "4.00Cr"], [-12.5, 3, 4], "as signs"),
        (["R$ 5,00D", "R$ 6,00C"], [-5, 6], "as signs"),
        (["D 5,00", "C 6,00"], [-5, 6], "as signs"),
        (["5.00 (Dr)", "6.00 (Cr)"], [-5, 6], "as signs"),
        (["5,00 (-)", "6,00 (+)"], [-5, 6], "as signs"),
        (["500 debit", "600 credit"], [-500, 600], "as signs"),
        (["5.00 DR", "6.00", "7.00"], [-5, 6, 7], "5.00 DR is negative"),
        (["1,200.00", "45.00 Cr", "300.00"], [1200, -45, 300], "45.00 Cr is negative"),
        (["85,00,000", "1.2 Cr", "9500000"], [85e5, 1.2e7, 95e5], "magnitudes"),
        (["1.2 Cr", "85 Lac"], [1.2e7, 85e5], "magnitudes"),
        (["20.5 C", "21.0 C"], [20.5, 21], "unit “C”"),
        (["-1.25 D", "2.00 D"], [-1.25, 2], "unit “D”"),
        (["57.05N", "5.63S"], [57.05, -5.63], "hemispheres"),
        (["23.5S", "5.6S"], [-23.5, -5.6], "hemispheres"),
        (["23.5 South", "1 North"], [-23.5, 1], "hemispheres"),
        (["1 hour 30 minutes", "1h 5m", "45m"], [5400, 3900, 2700], "read as seconds"),
        (["1.2 K", "3 M"], [1200, 3e6], "magnitudes"),
        (["$1.2m", "$300k", "$2bn"], [1.2e6, 3e5, 2e9], "magnitudes"),
        (["R$ 1,2 milhão", "R$ 3 milhões", "R$ 500 mil"], [1.2e6, 3e6, 5e5], "magnitudes"),
        (["290 K", "300 K"], [290, 300], "unit “K”"),
        (["5 m", "6 m", "7 mi"], [5, 6, None], "“7 mi” on line 4"),
        (["5 kg", "6", "7 kg"], [5, 6, 7], "1 cell has no unit"),
        (["12%", "0.15", "20%"], [12, 0.15, 20], "1 cell has no % sign"),
        (["23.5 S", "10.2 N"], [-23.5, 10.2], "hemispheres"),
        (["46,6 O", "10,1 L"], [-46.6, 10.1], "hemispheres"),
        (["23.5°S", "10°30′S"], [-23.5, -10.5], "hemispheres"),
        (["60 W", "40 W"], [60, 40], "unit “W”"),
        (["1:05:30", "52:11"], [3930, 3131], "52:11 is minutes and seconds"),
        (["08:30", "17:45"], [30600, 63900], "08:30 is hours and minutes"),
        (["58.5", "1:02.25"], [58.5, 62.25], "read as seconds"),
        (["1h 05m", "45 min", "1 day, 0:00:10"], [3900, 2700, 86410], "read as seconds"),
        (["12:30 AM", "1:15 PM"], [1800, 47700], "read as seconds"),
        (
            ["1:00:00", "2:00:00", "1:75:00", "45", "0:01:00"],
            [3600, 7200, None, None, 60],
            "“1:75:00”, “45”",
        ),
        (["<0.5", "1", "2", "3"], [None, 1, 2, 3], "1 value that gives only a limit"),
    ],
)
def test_each_is_read_with_a_note(texts, numbers, said):
    table = read_column(texts)
    assert cells(table.column("v")) == numbers
    assert said in notes(table)


def test_a_name_makes_one_letter_a_hemisphere():
    assert cells(read_column(["23.5 S", "1 S"], "latitude").column("latitude")) == [-23.5, -1]
    assert cells(read_column(["60 W", "40 W"], "latent heat").column("latent heat")) == [60, 40]


@pytest.mark.parametrize(
    "texts",
    [
        ["1M", "3M", "6M", "1Y"],
        ["12p", "14p"],
        ["S1", "N2"],
        ["3 (g)", "2 (kg)"],
        ["2:1"],
        ["12C", "14D"],
        [*["5 up"] * 9, "3 down", "4 down"],
    ],
)
def test_labels_stay_text(texts):
    assert cells(read_column(texts).column("v")) == texts


@pytest.mark.parametrize(
    ("texts", "other"),
    [
        (["1.234", "2.345"], [1234, 2345]),
        (["1,234", "2,345"], [1.234, 2.345]),
        (["01/02/1970", "03/01/1970"], [31, 2]),
        (["12.3%", "7%"], [0.123, 0.07]),
        (["-", "5"], [0, 5]),
        (["-", "$5"], [None, 5]),
        (["1.5*", "5"], [None, 5]),
        (["300K", "290K"], [300, 290]),
        (["3 M", "2 M"], [3e6, 2e6]),
        (["4:35", "5:10"], [275, 310]),
        (["<0.5", "1", "2"], [0.5, 1, 2]),
        (["<0.5", "<0.5", "<1", "2"], [0.5, 0.5, 1, 2]),
        (["1", "2", "3", "4", "5+", "5+", "5+"], [1, 2, 3, 4, 5, 5, 5]),
        (["1", "2", "3", "4", "many", "many", "many"], [1, 2, 3, 4, None, None, None]),
        (["br", "na", "pt", "za"], ["br", None, "pt", "za"]),
        (["5", "-999", "7"], [5, None, 7]),
        (["5.00 D", "6.00 D", "7.00 C"], [5, 6, None]),
        (["5 kg", "300 g", "6 kg"], [5, None, 6]),
        (["EU", "NA"], ["EU", None]),
        (["YES", "NO", "NA"], ["YES", "NO", "NA"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
    ],
)
def test_a_note_offers_the_other_reading(texts, other):
    table = read_column(texts)
    assert cells(table.column("v")) != other
    assert cells(taking(table, table.column("v").notes[0]).column("v")) == other


@pytest.mark.parametrize(
    "text",
    [
        "n,x\na,-\nb,3\nc,5\n\n- = zero\n",
        "n,x\na,-\nb,3\nc,5\n\nDashes indicate zero values\n",
        "n;x\na;-\nb;3\nc;5\n\nNotes: .. not available, - nil\n",
        "Note: '-' means nil\nn;x\na;-\nb;3\nc;5\n",
        "n,x\na,-\nb,3\nc,5\n\nSymbols:\n– Nil or rounded to zero\n.. Not available\n",
        'n;x\na;-\nb;3\nc;5\n\nSímbolo;Significado\n-;"Zero absoluto, não resultante"\n',
    ],
)
def test_a_legend_defines_zero(text):
    table = read(text)
    assert contents(table)["x"] == [0, 3, 5]
    assert contents(taking(table, table.notes[-1]))["x"] == [None, 3, 5]


def test_a_dash_in_a_title_defines_nothing():
    assert contents(read("Plan - Zero hunger\n- Zero waste\nn,x\na,-\nb,3\n"))["x"] == [None, 3]


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("mark", ["-", "NA", "tr"])
def test_a_chosen_mark_is_zero_among_numbers_only(mark):
    table = read("n,x\n" + "ab,1\n" * 99 + f"tr,{mark}\n" + "ab,1\n" * 99, zero=(mark,))
    assert (contents(table)["n"][99], contents(table)["x"][99], notes(table)) == ("tr", 0, "")


@pytest.mark.parametrize(
    ("texts", "line"),
    [
        (["25.1", "25.3", "24.8", "253", "26", "25.5", "24"], 5),
        (["250000", "310000", "275", "420000", "380000", "199000"], 4),
        ([f"2024-01-0{day}" for day in range(1, 9)] + ["2204-01-09"], 10),
        ([str(100 + n % 37) for n in range(5000)] + ["-4000"], 5002),
    ],
)
def test_a_wild_cell_is_kept_and_shown(texts, line):
    column = read_column(texts).column("v")
    (note,) = column.notes
    assert (column.missing, note.lines, note.offer.selection) == (
        0,
        (line,),
        {"exclude_lines": (line,)},
    )


@pytest.mark.parametrize("texts", [[2**n for n in range(20)], [0] * 20 + [1], range(0, 900, 7)])
def test_a_long_tail_is_not_wild(texts):
    assert notes(read_column(texts)) == ""


def test_a_row_that_adds_up_the_rest_is_shown_wherever_it_is():
    table = read("n,x,y\nBrasil,21,42\n" + "".join(f"s{n},{n},{2 * n}\n" for n in range(1, 7)))
    assert (table.data_count, table.notes[0].lines) == (7, (2,))
