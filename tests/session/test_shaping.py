"""Shaping, filtering, excluding and swapping, as the window's controls ask for them."""

import os

import numpy as np
import pytest

from explorer.exports.documents.command import command_words, python_call
from explorer.session.editing import rows
from explorer.session.editing.columns import column_menu
from explorer.session.files import opening
from explorer.session.pages import PLOTS
from explorer.session.pages.verdict import apply_fix, headline
from explorer.study.checks import run_checks
from explorer.study.explain.coefficients import equation_at, side_by_side
from explorer.study.explain.shape import badge
from tests.helpers import series_named

HEADER = "day,size,rooms,town,price\n"
ROWS = [
    f"2024-{n % 3 + 1:02}-{n + 1:02},{n + 1},{n % 4},{'bcd'[n // 2 % 3]},{5 + 2 * n + n * n % 5}\n"
    for n in range(24)
]


@pytest.fixture
def sales(script, tmp_path):
    script.path = tmp_path / "sales.csv"
    script.path.write_text(HEADER + "".join(ROWS))
    script.open(script.path)
    script.set(features=("size", "rooms"))
    return script


def entry(script, column, *titles):
    groups = column_menu(script.study, column)
    for title in titles:
        (found,) = (e for group in groups for e in group if str(e.title).startswith(title))
        groups = found.entries
    return found


def pick(script, column, *titles):
    entry(script, column, *titles).act()
    script.settle()


def terms(script):
    return [term.name for term in script.study.drawn.run.dataset.terms]


def test_each_entry_changes_the_equation_at_once_and_is_undone(sales):
    sales.do("train")
    trained = equation_at(sales.study.drawn)
    pick(sales, "price", "Logarithm")
    assert equation_at(sales.study.drawn).startswith("log(price) = ")
    pick(sales, "size", "Square root")
    pick(sales, "size", "Powers", "Up to x²")
    pick(sales, "town", "Baseline", "d")
    pick(sales, "town", "Interaction with", "size")
    pick(sales, "rooms", "Treat as categories")
    pick(sales, "day", "Month")
    pick(sales, "day", "Baseline", "Mar")
    assert terms(sales) == [
        *("sqrt(size)", "sqrt(size)^2", "rooms=1", "rooms=2", "rooms=3", "town=b", "town=c"),
        *("day=Jan", "day=Feb", "[town=b]×sqrt(size)", "[town=c]×sqrt(size)"),
    ]
    assert badge(sales.document.selection, "size") == "√x x² × town"
    assert entry(sales, "size", "Interaction with", "town").ticked
    for _ in range(8):
        sales.do("undo")
    assert equation_at(sales.study.drawn) == trained


def test_the_menu_counts_what_a_transform_would_lose_and_offers_only_what_fits(sales):
    assert str(entry(sales, "rooms", "Logarithm").title) == "Logarithm (leaves out 6 rows)"
    assert str(entry(sales, "rooms", "Square root").title) == "Square root"
    assert (entry(sales, "day", "Hour").act, bool(entry(sales, "day", "Weekday").act)) == (None, 1)
    pick(sales, "rooms", "Inverse")
    assert "6 rows were left out for their “rooms”" in " ".join(map(str, sales.study.notes))


def test_a_date_keeps_a_baseline_for_each_part(sales):
    for titles in (["Month"], ["Weekday"], ["Baseline", "Feb"], ["Baseline", "Sun"]):
        pick(sales, "day", *titles)
    assert [known[0] for known in sales.study.drawn.run.dataset.design.seasons.values()] == [2, 7]


def test_excluded_rows_leave_the_fit_and_stay_in_the_plots(sales):
    sales.do("train")
    sales.study.look(selected_rows=frozenset({0, 5}))
    sales.do("exclude_rows")
    assert sales.document.selection.exclude_lines == (2, 7)
    assert sales.study.drawn.run.dataset.train.count == 22
    charts = [PLOTS[key].draw(sales.study, 1) for key in ("fit", "against", "residuals")]
    run = sales.study.drawn.run
    findings = run_checks(run)
    charts += [findings[key].chart(run) for key in findings.keys() - {"normality", "collinearity"}]
    for chart in charts:
        assert {*series_named(chart, "excluded").rows} == {0, 5}
    sales.study.look(marked_row=5)
    sales.do("restore_rows")
    assert sales.document.selection.exclude_lines == (2,)
    sales.do("restore_all_rows")
    assert sales.study.moment.run.dataset.train.count == 24


@pytest.mark.parametrize(
    ("test", "refusal"),
    [
        (("size", ">", "99"), "No row would pass"),
        (("size", ">", "1,000"), "no thousands mark"),
        (("town", "=", "z"), "It has: b, c, d"),
        (("day", "<", "March"), "such as 2024-12-31"),
    ],
)
def test_a_filter_that_is_likely_a_slip_is_refused(sales, test, refusal):
    assert not rows.add_filter(sales.session, test)
    assert refusal in sales.notice
    assert not sales.document.selection.where


def test_gaps_that_cost_many_rows_name_their_columns_and_offer_two_ways_out(script, tmp_path):
    rows = (f"{n},{n * n % 7 if n % 2 else ''},{n % 3 if n else ''},{n % 5}\n" for n in range(40))
    (tmp_path / "t.csv").write_text("a,b,c,y\n" + "".join(rows))
    script.open(tmp_path / "t.csv")
    script.set(features=("a", "b", "c"))
    assert script.verdict == "Gaps cost 20 of 40 rows. They are missing “b” (20)."
    apply_fix(script.study, other=True)
    script.settle()
    assert (script.document.selection.features, script.verdict[:6]) == (("a", "c"), "Ready.")
    script.do("undo")
    script.do("train")
    assert "Gaps cost 20 of 40" in script.verdict
    apply_fix(script.study)
    script.settle()
    assert (script.run.dataset.train.count, headline(script.study).fix) == (40, None)


def test_the_offer_stands_where_no_row_is_complete(script, tmp_path):
    rows = (f"{n},,{n % 5}\n" if n % 2 else f",{n},{n % 5}\n" for n in range(40))
    (tmp_path / "t.csv").write_text("a,b,y\n" + "".join(rows))
    script.open(tmp_path / "t.csv")
    script.set(features=("a", "b"))
    assert "Gaps cost 40 of 40" in script.verdict
    apply_fix(script.study)
    script.settle()
    assert script.study.drawn.run.dataset.train.count == 40


def test_a_swap_keeps_the_shape_compares_the_answers_is_saved_and_is_undone(sales, tmp_path):
    pick(sales, "town", "Interaction with", "size")
    sales.study.look(selected_rows=frozenset({3, 4}))
    sales.do("exclude_rows")
    sales.do("train")
    before, old = sales.document, sales.study.moment.coefficients
    added = ["2024-05-01,30,1,a,70\n", "2024-05-02,33,2,a,71\n"]
    (tmp_path / "may.csv").write_text(HEADER.upper() + "".join([*added, *ROWS[:4], *ROWS[5:]]))
    sales.do("swap", tmp_path / "may.csv")
    selection = sales.document.selection
    assert (selection.exclude_lines, selection.baseline) == ((7,), (("TOWN", "b"),))
    assert "1 excluded row is not in it" in sales.notice

    sales.do("save", tmp_path / "s.descent")
    grid = side_by_side(sales.document.earlier, sales.run)
    by_name = {name: cells for name, *cells in grid.rows}
    shown = [float(cell.replace("−", "-")) for cell in by_name["SIZE"][:2]]
    assert np.allclose(shown, [old[1], sales.study.moment.coefficients[1]], rtol=1e-4)
    assert by_name["TOWN=a"][0] == "—"
    sales.do("undo")
    assert sales.document == before
    sales.open(tmp_path / "s.descent")
    assert side_by_side(sales.document.earlier, sales.run) == grid


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("size,price\n1,2\n2,3\n", "lacks a column of this model: rooms"),
        ("size,rooms,price\n1,x,2\n2,y,3\n", "“rooms” is read as number here, but as text"),
    ],
)
def test_a_file_that_cannot_take_the_model_changes_nothing(sales, tmp_path, text, refusal):
    before = sales.document
    (tmp_path / "other.csv").write_text(text)
    sales.do("swap", tmp_path / "other.csv")
    assert refusal in sales.notice
    assert sales.document is before


def test_a_changed_file_is_offered_once_and_reloaded(sales):
    opening.offer_reload(sales.session)
    assert not sales.notice
    sales.path.write_text(HEADER + "".join(ROWS[:20]))
    os.utime(sales.path, (1, 1))
    opening.offer_reload(sales.session)
    offer = sales.session.notice
    opening.offer_reload(sales.session)
    assert sales.session.notice is offer
    offer.action()
    sales.settle()
    assert (sales.document.table.row_count, sales.document.earlier.rows) == (20, 24)


def test_coefficients_from_different_baselines_are_not_compared(sales, tmp_path):
    pick(sales, "town", "Interaction with", "size")
    (tmp_path / "less.csv").write_text(HEADER + "".join(row for row in ROWS if ",b," not in row))
    sales.do("swap", tmp_path / "less.csv")
    grid = side_by_side(sales.document.earlier, sales.study.preparation.preview)
    by_name = {name: cells for name, *cells in grid.rows}
    assert by_name["town=d (new baseline)"][0] == by_name["town=d (old baseline)"][1] == "—"


def test_a_swap_keeps_the_filters_when_their_category_is_gone(sales, tmp_path):
    assert rows.add_filter(sales.session, ("town", "!=", "b"))
    sales.settle()
    (tmp_path / "less.csv").write_text(HEADER + "".join(row for row in ROWS if ",b," not in row))
    sales.do("swap", tmp_path / "less.csv")
    assert sales.document.table.source.name == "less.csv"
    assert sales.document.selection.where == (("town", "!=", "b"),)


def test_the_command_repeats_a_run_on_a_file_that_the_last_one_helped_to_read(
    script, tmp_path, trained
):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text("day\tx\ty\n01/13/2024\t1,5\t2\n02/14/2024\t2,5\t4\n03/20/2024\t4\t9\n")
    rows = ("01/02/2024\t1,500\t2", "02/03/2024\t2,250\t4", "04/01/2024\t4,125\t9")
    second.write_text("\n".join(["day\tx\ty", *rows, "05/06/2024\t3,000\t5"]))
    script.open(first)
    script.set(features=("day", "x"))
    script.do("swap", second)
    script.do("train")
    moment = script.study.moment
    assert script.document.table.column("x").high == 4.125
    model = trained(*command_words(moment)[1:])
    assert model["coefficients"] == pytest.approx(moment.coefficients[1:])
    assert "usual" not in python_call(moment)
