import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from explorer.messages import format_number
from explorer.model.settings import Settings
from explorer.study.checks import most_pressing, run_checks, suggest
from explorer.study.checks.finding import Status
from explorer.study.run import Run
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.helpers import (
    csv_text,
    dataset_of,
    houses_dataset,
    noisy_line,
    number_features,
    table_of,
)


def dataset_with(y, features=None, shape=None, **columns):
    text = pd.DataFrame(columns | {"y": y}).to_csv(index=False)
    return dataset_of(table_of(text), "y", features or [*columns], **(shape or {}))


def draws(rows=300, seed=0):
    random = np.random.default_rng(seed)
    return *random.uniform(1, 10, (2, rows)), random.normal(size=rows)


def checked(dataset):
    return run_checks(Run(dataset, Settings()))


def warned(dataset):
    return {key for key, finding in checked(dataset).items() if finding.warns}


def suggested(dataset, key, **settings):
    return suggest(dataset, Settings(folds="loo", **settings), checked(dataset))[key]


def from_to(*errors):
    before, after = (format_number(float(np.sqrt(np.mean(e**2))), 3) for e in errors)
    return f"from {before} to {after}"


def left_out(y, *columns):
    fit = sm.OLS(y, sm.add_constant(np.column_stack(columns))).fit()
    return fit.get_influence().resid_press


def test_a_well_specified_model_is_seldom_warned_of():
    shapes = [(rows, 1 + seed % 6, seed) for rows in (30, 100, 400) for seed in range(20)]
    alarms = [warned(dataset_of(table_of(csv_text(*noisy_line(*shape))))) for shape in shapes]
    assert sum(map(bool, alarms)) <= 2, alarms


def test_each_fault_trips_its_own_check_alone():
    a, b, e = draws()
    walk = np.convolve(e, [1, 0.8, 0.5], "same")
    faults = {
        "curvature": dataset_with(a + b + 0.1 * a**2 + e, a=a, b=b),
        "interactions": dataset_with(a + b + 0.08 * a * b + e, a=a, b=b),
        "spread": dataset_with(a + b + e * (a + b + 3) / 9, a=a, b=b),
        "normality": dataset_with(a + b + np.exp(e / 2), a=a, b=b),
        "time": dataset_with(a + b + walk, a=a, b=b),
        "collinearity": dataset_with(a + e, a=a, b=a + b / 20),
    }
    assert {key: warned(each) for key, each in faults.items()} == {key: {key} for key in faults}


def test_an_interaction_is_measured_by_leaving_one_out():
    a, b, e = draws()
    y = a + b + 0.5 * a * b + e
    dataset = dataset_with(y, a=a, b=b)
    assert most_pressing(checked(dataset)) == "interactions"
    (found,) = suggested(dataset, "interactions")
    assert found.fix.selection.interact == (("a", "b"),)
    assert from_to(left_out(y, a, b), left_out(y, a, b, a * b)) in str(found.sentence)
    assert not warned(dataset_with(y, shape={"interact": (("a", "b"),)}, a=a, b=b))


def test_a_category_can_interact():
    a, b, e = draws()
    dataset = dataset_with(a * (b > 7) + e, a=a, kind=np.select([b > 7, b > 4], ["p", "q"], "r"))
    assert suggested(dataset, "interactions")[0].fix.selection.interact == (("a", "kind"),)


@pytest.mark.parametrize(
    ("curve", "field", "value"),
    [
        (lambda a: 9 * np.log(a), "transform", "log"),
        (lambda a: (a - 5) ** 2, "power", 2),
        (lambda a: (a - 5.5) ** 3 / 5, "power", 3),
    ],
)
def test_the_simplest_curve_that_fits_is_suggested(curve, field, value):
    a, b, e = draws()
    best = suggested(dataset_with(curve(a) + b + e, a=a, b=b), "curvature")[0]
    assert getattr(best.fix.selection, field) == (("a", value),)


def test_a_log_is_measured_in_the_targets_own_units_and_not_on_the_hold_out():
    a, b, e = draws()
    y = np.exp(0.4 * a + 0.1 * b + e / 8)
    dataset = dataset_with(y, shape={"holdout": 0.2}, a=a, b=b)
    y, a, b = (each[dataset.train.rows.index] for each in (y, a, b))
    (found,) = suggested(dataset, "spread")
    errors = from_to(left_out(y, a, b), y - np.exp(np.log(y) - left_out(np.log(y), a, b)))
    assert str(found.sentence) == f"log(y) lowers the validated RMSE {errors}."


def test_under_a_penalty_the_penalized_fits_are_compared():
    a, b, e = draws()
    y, X = a * b + e, np.column_stack([a, b])
    X = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    before = y - cross_val_predict(Ridge(9.0), X, y, cv=LeaveOneOut())
    (found,) = suggested(dataset_with(y, a=a, b=b), "interactions", penalty="ridge", lam=9.0)
    assert from_to(before, before).split(" to ")[0] in str(found.sentence)
    assert found.fix.settings.penalty == "ridge"


def test_a_useful_column_that_is_left_out_is_named_and_the_targets_own_part_is_not():
    a, b, e = draws()
    y, smoker = a + 9 * (b > 7) + e, np.where(b > 7, "yes", "no")
    dataset = dataset_with(y, ["a"], a=a, smoker=smoker, rest=y - a, idle=draws(seed=1)[0])
    assert str(checked(dataset)["left_out"].brief) == "smoker"
    (found,) = suggested(dataset, "left_out")
    assert found.fix.selection.features == ("a", "smoker")


def test_an_hour_is_suggested_as_categories():
    hour, e = np.arange(960) % 24, draws(960)[2]
    dataset = dataset_with(9 * np.isin(hour, [8, 17, 18]) + hour / 4 + e, hour=hour)
    assert suggested(dataset, "curvature")[0].fix.selection.categories == ("hour",)


def test_weights_that_even_out_the_errors_silence_the_check_of_spread():
    a, b, e = draws()
    columns = {"a": a, "b": b, "w": 1 / a**2}
    assert "spread" in warned(dataset_with(5 * a + b + e * a, ["a", "b"], **columns))
    assert not warned(dataset_with(5 * a + b + e * a, ["a", "b"], {"weights": "w"}, **columns))


def test_a_remedy_that_costs_rows_or_gains_nothing_is_not_offered():
    a, b, e = draws()
    assert suggested(dataset_with(a - 5 + e * a, a=a), "spread") == []  # y has no logarithm
    (found,) = suggested(dataset_with(40 + 4 * b + e * a / 5, a=a, b=b), "spread")
    assert found.fix is None
    assert "no clear gain" in str(found.sentence)


def test_an_influential_row_is_named_and_its_cost_measured():
    a, _b, e = draws(60)
    y = 2 * a + e
    a[7] = 40
    dataset = dataset_with(y, a=a)
    finding = checked(dataset)["influence"]
    assert (finding.rows, str(finding.brief)) == ((7,), "line 9")
    (found,) = suggested(dataset, "influence")
    others = np.arange(60) != 7
    assert found.fix.selection.exclude_lines == (9,)
    assert from_to(left_out(y, a)[others], left_out(y[others], a[others])) in str(found.sentence)


def test_errors_are_taken_in_the_order_of_a_date_and_a_season_is_offered():
    a, _b, e = draws(730)
    days = pd.date_range("2020-01-01", periods=730)
    y = a + 3 * np.isin(days.month, [6, 7, 8]) + e
    mixed = np.random.default_rng(0).permutation(730)
    dataset = dataset_with(y[mixed], ["a"], a=a[mixed], day=days[mixed])
    expected = durbin_watson(sm.OLS(y, sm.add_constant(a)).fit().resid)
    assert f"is {expected:.3g} in the order of day" in str(checked(dataset)["time"].sentence)
    assert suggested(dataset, "time")[0].fix.selection.calendar == (("day", "month"),)


def test_collinearity_counts_features_and_not_their_powers():
    a, b, e = draws(seed=2)
    assert not warned(dataset_with(a + b + e, shape={"degree": 3}, a=a, b=b))
    near = a + b / 20
    dataset = dataset_with(a + e, a=a, near=near)
    factor = variance_inflation_factor(sm.add_constant(np.column_stack([a, near])), 1)
    assert format_number(factor, 3) in str(checked(dataset)["collinearity"].sentence)
    assert len(suggested(dataset, "collinearity")[0].fix.selection.features) == 1
    twice = checked(dataset_with(a + e, a=a, b=b, twice=2 * a))["collinearity"]
    assert str(twice.sentence).endswith("coefficient: a, twice.")


def test_too_few_rows_or_an_exact_fit_cannot_be_checked():
    a, b, _e = draws()
    exact = dataset_with(a + b + 1e-13 * _e, a=a, b=b)
    for dataset, cause in ((houses_dataset(), "too few"), (exact, "exact")):
        finding = checked(dataset)["curvature"]
        assert finding.status is Status.UNKNOWN
        assert cause in str(finding.sentence)


@pytest.mark.parametrize("seed", range(12))
def test_awkward_tables_give_words_and_plots_without_nan(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([14, 40, 3000]))
    a, b, e = draws(rows, seed)
    columns = {
        "a": a * 10.0 ** random.choice([-100, 0, 100]),
        "twin": a,
        "flag": (b > 5) * 1,
        "same": np.ones(rows),
        "kind": ["only", *random.choice(["p", "q"], rows - 1)],
        "day": pd.date_range("2020-01-01", periods=rows),
    }
    features = random.choice([*columns], random.integers(1, 6), replace=False).tolist()
    y = np.exp(a / 3 + e * b / 9) * 10.0 ** random.choice([-100, 0, 100])
    dataset = dataset_with(y, features, {"holdout": seed % 2 / 5}, **columns)
    findings, run = checked(dataset), Run(dataset, Settings())
    for key, suggestions in suggest(dataset, run.settings, findings).items():
        finding = findings[key]
        for each in (finding, *suggestions):
            assert not {"—", "nan", "inf"} & {*str(each.sentence).replace(".", " ").split()}
        for view in finding.views:
            chart = finding.chart(run, view)
            assert np.isfinite([chart.x.low, chart.x.high, chart.y.low, chart.y.high]).all()
            assert all(np.isfinite([series.x, series.y]).all() for series in chart.series)


def test_a_row_that_fakes_a_bend_is_shown_before_the_bend(reference):
    table = read_table(Source.of_file(reference / "published" / "ames_train.csv"))
    columns = "SalePrice", number_features(table, "SalePrice")
    findings = checked(dataset_of(table, *columns, transform={"SalePrice": "log"}, fill=True))
    assert findings["curvature"].warns
    assert most_pressing(findings) == "influence"
