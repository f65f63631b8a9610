"""The grammar of formulas, their values, and their errors."""

import random
from math import exp, log, nan

import numpy as np
import pytest
from numpy.testing import assert_allclose

from explorer.messages import UserError, set_language
from explorer.study.data import changes
from explorer.study.data.formulas.parser import MAX_DEPTH, MAX_LETTERS, FormulaError
from explorer.study.data.profile import cell
from explorer.study.data.request import with_new_columns
from tests.helpers import dataset_of, table_of

TABLE = table_of(
    "x,net pay,name,day,year\n"
    "3,2.5,Fiat Uno,2024-02-29,1\n-2,0.125,FIAT,1850-12-31,2\n0,1.005,,2023-01-01,4\n,7,VW Gol,,3\n"
)


def made(formula):
    return with_new_columns(TABLE, f"new={formula}").column("new")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-x^2", [-9, -4, 0, nan]),
        ("2^-1*4 + 2^3^2 - 1 - 1", [512] * 4),
        ("1/(1/x)", [3, -2, nan, nan]),
        ("x^0 + 1^x", [2, 2, 2, nan]),
        ("x^(1/3)", [3 ** (1 / 3), nan, 0, nan]),
        ("if(x>0,log(x),0)", [log(3), 0, 0, nan]),
        ("exp(-exp(300*x))", [nan, 1, exp(-1), nan]),
        ("not x > 0 and year ≥ 2 or x = 3", [1, 1, 1, nan]),
        ("max(x, 1, year) + MIN(x;0)", [3, 0, 4, nan]),
        ("round([net pay]) + round([NET PAY], 2)", [5.5, 0.13, 2.01, 14]),
        ("round(-25*year, -1)", [-30, -50, -100, -80]),
        ("0.1 + 0.2 = 0.3", [1] * 4),
        ('word(name, 1) = " fiat"', [1, 1, nan, 0]),
        ("year(day) - year + month(day + 1)", [2026, 1849, 2020, nan]),
        ('day >= "2023-01-01"', [1, 0, 1, nan]),
        ('day - "2023-01-01"', [424, -62823, 0, nan]),
        ("1,5 * year + log(1,0)", [1.5, 3, 6, 4.5]),
        ("if(year>2,1,0)", [0, 0, 1, 1]),
        ("if(year > 2,5; 0,5; 1)", [1, 1, 0.5, 0.5]),
        ("if(year > 2,5, 7, 1)", [1, 1, 7, 7]),
        ("max(year-2,0)", [0, 0, 2, 1]),
    ],
)
def test_a_formula_gives_these_values(formula, expected):
    column = made(formula)
    assert_allclose(column.values, expected, 1e-14)
    assert (column.missing, column.high) == (np.isnan(expected).sum(), np.nanmax(column.values))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("word(name, 1)", ["FIAT", "FIAT", "", "VW"]),
        ("word(name, 2)", ["Uno", "", "", "Gol"]),
        ('if(x > 0, "say ""hi""", name)', ['say "hi"', "FIAT", "", ""]),
        ("day + 1", ["2024-03-01", "1851-01-01", "2023-01-02", ""]),
    ],
)
def test_text_and_dates_keep_their_kind(formula, expected):
    assert [cell(made(formula), row) for row in range(4)] == expected


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("2 * ▸yeer", "Did you mean year"),
        ("▸net pay * 2", r"Did you mean \[net pay\]"),
        ("(x + 1▸", "closing bracket"),
        ("x ▸2", "operator"),
        ("x *▸* 2", "number, a column"),
        ("▸sin(x)", "functions are"),
        ("▸if(x, 1)", "Write it as in"),
        ("▸word(name, 0)", "Write it as in"),
        ("name ▸+ 1", "Text cannot"),
        ("▸year(x)", "needs a date"),
        ('day ▸> "soon"', "Write a date"),
        ("1 < x ▸< 3", "Join two tests"),
        ('name = ▸"a', "never closed"),
        ("min(x,1▸,5)", "decimal mark"),
        ("round(x*1▸,5)", "decimal mark"),
        ("x / ▸1,000", "thousands"),
        ("▸0,0,0", "finite"),
        ("▸1e999", "finite"),
    ],
)
def test_an_error_points_at_its_place(marked, cause):
    with pytest.raises(FormulaError, match=cause) as caught:
        made(marked.replace("▸", ""))
    assert marked in str(caught.value.message)


def test_a_stored_formula_opens_in_a_language_that_would_not_take_it_typed():
    table = with_new_columns(TABLE, "km=x*1.609")
    set_language("pt_BR")
    assert changes.changed(TABLE, changes.changes_of(table)).column("km").high == 3 * 1.609
    with pytest.raises(FormulaError):
        made("x*1.609")


def test_length_and_depth_are_limited():
    assert made("+".join(["year"] * MAX_DEPTH)).low == MAX_DEPTH
    for formula in ("(" * 499 + "x" + ")" * 499, "-" * 999 + "x", "+".join("x" * 499)):
        with pytest.raises(FormulaError, match="deep"):
            made(formula)
    with pytest.raises(FormulaError, match="letters"):
        made("1" * (MAX_LETTERS + 1))


def test_random_text_gives_a_column_or_a_clear_error():
    pieces = [
        *"+-*/^=<>!(),;[]\"'.{}\\\n\0é²٣ _1",
        "x",
        "name",
        "day",
        "2",
        "0",
        "1e308",
        '"a"',
        "not ",
    ]
    pieces += [
        " and ",
        "if(",
        "word(",
        "min(",
        "round(",
        "year(",
        "__import__",
        "lambda",
        ")",
        ", ",
    ]
    dice, worked = random.Random(0), 0
    for _ in range(20_000):
        try:
            column = made("".join(dice.choices(pieces, k=dice.randrange(8))))
        except FormulaError as error:
            assert "▸" in str(error.message)
        else:
            worked += 1
            assert not np.isinf(column.values).any()
    assert 300 < worked < 3_000


def test_formulas_follow_a_new_name_and_an_edited_cell():
    table = with_new_columns(TABLE, ['a=X * 2 + (name = "x")', "b=a + year(day)*0 + year"])
    for old, new in (("x", "x ]"), ("a", "not"), ("year", "n")):
        table = changes.with_name(table, old, new)
    formulas = {"not": '[x ]]] * 2 + (name = "x")', "b": "[not] + year(day)*0 + n"}
    assert changes.changes_of(table).formulas == formulas
    assert changes.with_cells(table, 0, {"x ]": 10}).column("b").values[0] == 21
    with pytest.raises(UserError, match="needed by"):
        changes.without_formula(table, "not")
    with pytest.raises(UserError, match="cannot be edited"):
        changes.with_cells(table, 0, {"b": 1})


def test_a_new_column_can_group_a_hold_out_and_skips_a_row_of_totals():
    rows = "".join(f"g{i % 5} {i},{i},{i * i}\n" for i in range(20))
    table = table_of(f"name,x,y\n{rows}Total,190,2470\n")
    table = with_new_columns(table, ["g=word(name, 1)", "one=1", "x2=x^2"])
    assert [table.column(name).missing for name in ("g", "one", "x2")] == [0, 0, 0]
    dataset = dataset_of(table, "y", ["x"], group="g", holdout=0.2)
    assert len({*table.column("g").values[dataset.holdout.rows.every]}) == 1
