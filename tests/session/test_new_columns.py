"""New columns, groups and forecasts in an open study."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from explorer.exports.documents.command import command_words
from explorer.messages import UserError
from explorer.session.editing.columns import column_menu, rename_column
from explorer.session.editing.formulas import completions, formula_entries, keep_formula, preview
from explorer.session.files.opening import reread
from explorer.session.pages import PLOTS
from explorer.session.pages.effects import effects_on_show, folded
from explorer.session.pages.predict import ProfilePlot, answer_on_show, type_value
from explorer.session.plots.base import Pick
from explorer.study.charts.chart import Mark
from explorer.study.checks import run_checks, suggest
from explorer.study.data.changes import changes_of
from explorer.study.explain.statistics import categories, diagnosis_of
from explorer.tables.options import Kind, ReadOptions
from tests.helpers import dataset_of, finished, series_named, table_of


def homes(seed=0):
    random = np.random.default_rng(seed)
    town, area = random.integers(4, size=120), random.integers(30, 130, size=120)
    street = [f"{'ABCD'[t]}town road{at % 15}" for at, t in enumerate(town)]
    price = (3 * area + 40 * town + random.normal(size=120) * 9).round(1)
    return pd.DataFrame({"street": street, "floor area": area, "price": price})


@pytest.fixture
def at_homes(script):
    homes().to_csv(path := script.folder / "homes.csv", index=False)
    script.open(path)
    script.set(features=("floor area",))
    for definition in ("town = word(street, 1)", "big = [floor area] > 100"):
        keep_formula(script.session, definition)
        script.settle()
    script.do("train")
    return script


def test_formulas_follow_a_rename_a_saved_study_the_command_and_a_swap(at_homes, cli):
    script = at_homes
    rename_column(script.session, "floor area", "m2")
    script.settle()
    rename_column(script.session, "big", "-large one")
    script.settle()
    script.do("save", study := script.folder / "homes.descent")
    coefficients = script.study.moment.coefficients
    repeated = json.loads(cli(*command_words(script.study.moment), "--json").stdout)
    assert_allclose(repeated["coefficients"], coefficients[1:])
    script.open(study)
    formulas = {"town": "word(street, 1)", "-large one": "m2 > 100"}
    assert changes_of(script.document.table).formulas == formulas
    assert_allclose(script.study.moment.coefficients, coefficients)

    homes(1).iloc[:, ::-1].to_csv(other := script.folder / "next.csv", index=False)
    script.do("swap", other)
    assert_allclose(script.document.table.column("-large one").values, homes(1)["floor area"] > 100)
    homes(1).drop(columns="street").to_csv(other, index=False)
    script.do("swap", other)
    assert "lacks a column of this model: street" in script.notice


def test_another_reading_keeps_the_formulas_that_still_fit(at_homes):
    reread(at_homes.session, at_homes.document.table, ReadOptions(kinds={"floor area": Kind.TEXT}))
    at_homes.settle()
    assert [*changes_of(at_homes.document.table).formulas] == ["town"]


def test_a_giveaway_is_not_ticked_and_a_column_can_be_edited_and_deleted(at_homes):
    script, study = at_homes, at_homes.study
    keep_formula(script.session, "per = price / [floor area]")
    script.settle()
    assert script.document.selection.features == ("floor area", "town", "big")
    script.session.notice.action()
    assert (script.document.selection.target, script.document.selection.features[0]) == (
        "per",
        "floor area",
    )
    with pytest.raises(UserError, match="still the target"):
        formula_entries(study, "per")[1].act()
    formula_entries(study, "big")[0].act()
    assert str(preview(script.document.table, study.view.formula + "0")).startswith(
        "First rows: 0, 0"
    )
    formula_entries(study, "big")[1].act()
    assert script.document.table.names[3:] == ("town", "per")


def test_names_are_completed_outside_quotes(at_homes):
    table = at_homes.document.table
    assert completions(table, "x = 2 * ar") == (8, ["[floor area]"])
    assert completions(table, "x = [floor a") == (4, ["[floor area]"])
    assert completions(table, "x = s") == (4, ["street", "sqrt("])
    assert completions(table, 'x = town = "s')[1] == completions(table, "s")[1] == []


def test_a_new_case_keeps_a_formula_in_step_with_its_column(at_homes):
    study = at_homes.study
    type_value(study, "floor area", "120")
    found = answer_on_show(study)
    assert ([field.name for field in found.fields], found.case.values["big"]) == (
        ["town", "floor area"],
        1,
    )
    curve = ProfilePlot(found.fields[1]).zoomed(study, 1).series[2]
    theta = study.moment.coefficients
    assert np.ptp(np.diff(curve.y)) == pytest.approx(abs(theta[-1]))


@pytest.mark.parametrize("repeated", [False, True])
def test_a_category_has_the_f_test_of_anova(repeated):
    frame = homes().assign(town=lambda f: f.street.str[0], x=lambda f: f["floor area"])
    frame["near"] = (frame.town == "B") * 1 if repeated else np.arange(120) % 7
    table = table_of(frame.to_csv(index=False))
    run = finished(dataset_of(table, "price", ["town", "x", "near"]), epochs=1)
    diagnosis_of(run.dataset)
    (found,) = categories(run)
    fits = (smf.ols(f"price ~ x + near{more}", frame).fit() for more in ("", " + town"))
    theirs = sm.stats.anova_lm(*fits).iloc[1]
    assert found.statistic == f"F({theirs.df_diff:.0f}; {theirs.df_resid:.0f}) = {theirs.F:.4g}"


def test_a_category_has_its_test_once_under_more_statistics(at_homes):
    study = at_homes.study
    study.look(statistics=True)
    effects_on_show(study)
    at_homes.settle()
    found = effects_on_show(study)
    words = [*(row[1] for row in folded(study, found.grid)[0].rows), *map(str, found.remarks)]
    assert sum("F(3;" in each for each in words) == 1


def test_a_long_category_folds_opens_and_is_searched(at_homes):
    script, study = at_homes, at_homes.study
    keep_formula(script.session, "road = word(street, 2)")
    script.settle()

    def names():
        return [
            row[0].split(" ", 1)[1] for row in folded(study, effects_on_show(study).grid)[0].rows
        ]

    towns = ["town: 3 terms", "town=Btown", "town=Ctown", "town=Dtown"]
    assert names() == ["intercept", "floor area", *towns, "big", "road: 14 terms"]
    study.look(refolded=frozenset({"town", "road"}))
    assert (len(names()), names()[2:4]) == (19, ["town: 3 terms", "big"])
    study.look(refolded=frozenset(), term_filter="ROAD14")
    assert names() == ["road=road14"]


def test_the_fit_has_a_line_and_a_colour_for_each_level(at_homes):
    at_homes.set(features=("floor area", "town"))
    at_homes.do("train")
    at_homes.study.look(effect_of="floor area", colour_by="town")
    chart, theta = PLOTS["fit"].shown(at_homes.study, 1), at_homes.study.moment.coefficients
    line = series_named(chart, "town=Ctown")
    assert_allclose(line.y, theta[0] + theta[1] * line.x + theta[3])
    (points,) = (s for s in chart.series if s.mark is Mark.POINTS and s.ink == line.ink)
    assert {*points.rows} == {*np.flatnonzero(homes().street.str[0] == "C")}
    assert points.tip(0).startswith(f"Line {points.rows[0] + 2}:")


def test_the_target_against_a_category_has_a_named_box_for_each_level(at_homes):
    at_homes.study.look(against="town")
    chart = PLOTS["against"].shown(at_homes.study, 1)
    quartiles = homes().groupby(homes().street.str[0]).price.quantile([0.25, 0.75])
    assert_allclose(series_named(chart, "middle half").x, quartiles)
    assert [name for _place, name in chart.y.ticks(8)] == [f"{t}town" for t in "ABCD"]


def test_the_judge_suggests_pooling_where_rare_categories_are_noise():
    random = np.random.default_rng(0)
    towns = [*"ab" * 30, *(f"t{at // 3}" for at in range(90))]
    y = random.normal(size=150) + 3 * (np.array(towns) == "a")
    table = table_of(pd.DataFrame({"town": towns, "y": y}).to_csv(index=False))
    run = finished(dataset_of(table, "y", ["town"]))
    (advice,) = suggest(run.dataset, run.settings, {"rare": run_checks(run)["rare"]})["rare"]
    assert advice.fix.selection.pool == (("town", 5),)


@pytest.mark.parametrize("origin", [False, True])
def test_every_plot_draws_with_pooled_categories_and_no_intercept(at_homes, origin):
    script, study = at_homes, at_homes.study
    (pool,) = (e for e in column_menu(study, "street")[0] if "Pool" in str(e.title))
    pool.entries[0][1].act()
    assert script.document.selection.pool == (("street", 2),)
    for features in (("street", "floor area"), ("floor area",)):
        script.set(features=features, intercept=not origin, epochs=20)
        script.do("train")
        for plot in PLOTS.values():
            plot.watches(study)
            script.settle()
            for control in plot.controls(study):
                for value in [*control.options][:3] if isinstance(control, Pick) else (True, False):
                    study.look(**{control.field: value})
                    plot.shown(study, 1.5)
            for series in chart.series if (chart := plot.shown(study, 1.5)) else ():
                assert not np.isinf(chart.places(series)).any()
