import csv
import io
from datetime import date, timedelta

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explorer.messages import UserError
from explorer.tables.options import Kind, ReadOptions
from explorer.tables.reader import original_rows, read_table
from tests.tables.reading import contents, notes, read, source_of

# The fixture only sets constants, so examples can share it.
shared_fixture = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

NUMBER_STYLES = [
    lambda number: repr(number),
    lambda number: f"{number:.17e}",
    lambda number: f"{number:,.2f}",
    lambda number: f"{number:,.2f}".replace(",", "\xa0"),
    lambda number: f"€ {number:,.2f}",
    lambda number: f"{number:.2f}%",
    lambda number: f"(${-number:,.2f})" if number < 0 else f"${number:,.2f}",
]
DATE_STYLES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]
WORDS = ["north", "São Paulo", 'the "best"', "a, b; c", "None"]


@st.composite
def columns(draw, rows, decimal_comma):
    """A column's cells and their values. The first cell leaves no doubt about the form."""

    def rest(values):
        return draw(st.lists(values | st.none(), min_size=rows - 1, max_size=rows - 1))

    kind = draw(st.sampled_from([Kind.NUMBER, Kind.NUMBER, Kind.DATE, Kind.TEXT]))
    if kind is Kind.NUMBER:
        style = draw(st.sampled_from(NUMBER_STYLES))
        marks = str.maketrans(",.", ".," if decimal_comma else ",.")
        values = [12.25, *rest(st.integers(-(10**9), 10**9).map(lambda cents: cents / 100))]
        texts = {v: style(v).translate(marks) for v in values if v is not None}
    elif kind is Kind.DATE:
        style = draw(st.sampled_from(DATE_STYLES))
        values = [30, *rest(st.integers(-20_000, 40_000))]
        epoch = date(1970, 1, 1)
        texts = {v: (epoch + timedelta(v)).strftime(style) for v in values if v is not None}
    else:
        values = [WORDS[0], *rest(st.sampled_from(WORDS))]
        texts = {word: word for word in WORDS}
    gap = draw(st.sampled_from(["", "NA", "?", "#N/A"]))
    return [texts.get(value, gap) for value in values], values


@st.composite
def tables(draw):
    rows, decimal_comma = draw(st.integers(2, 25)), draw(st.booleans())
    drawn = draw(st.lists(columns(rows, decimal_comma), min_size=1, max_size=4))
    counter = list(range(100, 100 + rows))
    drawn.insert(draw(st.integers(0, len(drawn))), (list(map(str, counter)), counter))
    names = [f"Preço {letter}" for letter in "abcde"[: len(drawn)]]
    lines = [names, *map(list, zip(*(texts for texts, _ in drawn), strict=True))]
    if draw(st.booleans()):
        lines.insert(draw(st.integers(2, len(lines))), [])
    lines = draw(st.sampled_from([[], [["Yearly report"], []], [["Site:", "12"]]])) + lines
    lines += draw(st.sampled_from([[], [[], []], [[], ["Source: the census"]]]))
    if draw(st.booleans()):
        lines = [line + [""] * (len(names) + 1 - len(line)) for line in lines]
    csv.writer(
        text := io.StringIO(),
        delimiter=draw(st.sampled_from(",;\t|")),
        lineterminator=draw(st.sampled_from(["\n", "\r\n", "\r"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(lines)
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return text.getvalue().encode(encoding), dict(zip(names, (v for _, v in drawn), strict=True))


@shared_fixture
@given(tables())
def test_any_mix_of_forms_reads_back(small_blocks, table):
    content, expected = table
    assert contents(read(content)) == expected


@shared_fixture
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=20, max_size=40),
    st.sampled_from([",.", ";,", " ."]),
)
def test_floats_are_read_exactly(small_blocks, numbers, marks):
    separator, decimal = marks
    numbers = [0.5, *numbers]
    rows = "".join(f"1{separator}{repr(number).replace('.', decimal)}\n" for number in numbers)
    assert contents(read(f"x{separator}y\n{rows}"))["y"] == numbers


SCRAPS = st.sampled_from(
    [
        *',,,;;\t|\n\n\n\r"" .-#()%$e\0\xa0é',
        *("1", "23", "4.5", "6,789", "1e999", "2020", "01/02/2024", "NA", "x", "Total", "sep="),
    ]
)
OPTIONS = st.builds(
    ReadOptions,
    separator=st.sampled_from([None, None, None, ",", " ", ".", "1"]),
    header_row=st.sampled_from([None, None, None, 0, 2]),
    decimal=st.sampled_from([None, ".", ","]),
    kinds=st.dictionaries(st.sampled_from(["1", "x"]), st.sampled_from(Kind), max_size=1),
)


@settings(shared_fixture, max_examples=300)
@given(st.binary() | st.lists(SCRAPS, min_size=10, max_size=150).map("".join), OPTIONS)
def test_any_bytes_give_a_sound_table_or_a_clear_error(small_blocks, content, options):
    try:
        table = read_table(source_of(content), options)
    except UserError as error:
        assert error.message.english
        return
    assert "{" not in notes(table) or "{" in str(content)
    assert (np.diff(table.lines) > 0).all()
    assert sum(len(each.cells()) for each in original_rows(table)) == table.row_count > 0
    for column in table.columns:
        assert len(column.values) == table.row_count
        assert not np.isinf(column.values).any()
