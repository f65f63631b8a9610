"""One validation judges all advice, and no figure flatters."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from explorer.messages import UserError
from explorer.model.settings import Settings
from explorer.study.charts.fit import fit_chart
from explorer.study.explain.metrics import metrics_from_cost, metrics_of, validate
from explorer.study.explain.statistics import diagnosis_of, statistics
from explorer.study.selection.bias_variance import by_degree
from tests.benchmarks import advice
from tests.helpers import csv_text, dataset_of, finished, noisy_line, series_named, table_of


def table(**columns):
    return table_of(pd.DataFrame(columns).to_csv(index=False))


@pytest.mark.parametrize("name", advice.available())
def test_following_all_advice_never_worsens_the_model(name):
    walks = advice.walks(name, 3 if name == "Titanic" else None)  # each fold is a λ path there
    for walk in walks:
        assert len(walk.judged) <= advice.MOST_STEPS  # it comes to an end
        assert (np.diff(walk.judged) <= 1e-9 * walk.judged[0]).all(), walk
    assert sum(w.after for w in walks) <= 1.03 * sum(w.before for w in walks), walks


@pytest.mark.parametrize(
    "change", [{"exclude_lines": [7]}, {"where": ("x1", ">", "0")}, {"features": ["x2"]}]
)
def test_no_choice_moves_a_row_across_the_hold_out(change):
    rows = table_of(csv_text(*noisy_line(300)))
    before, after = (dataset_of(rows, "y", holdout=0.2, **each) for each in ({}, change))
    kept = ~after.left_out[before.holdout.rows.index]
    assert after.holdout.rows.index.tolist() == before.holdout.rows.index[kept].tolist()


def test_the_last_rows_of_a_panel_are_its_last_days():
    days, x = np.tile(pd.date_range("2024-01-01", periods=20), 3), np.arange(60) * 7 % 11
    rows = table(shop=np.repeat([*"abc"], 20), day=days, x=x, y=np.arange(60) ** 2 % 17)
    held = dataset_of(rows, "y", ["x"], holdout=0.2, split="last").holdout.rows.index
    assert held.tolist() == [row for row in range(60) if row % 20 >= 16]


def test_the_simplest_degree_within_one_standard_error_is_chosen_over_the_least():
    random = np.random.default_rng(3)
    x = random.uniform(-1, 1, 80)
    found = by_degree(
        dataset_of(table(x=x, y=x + 0.6 * x**2 + random.normal(0, 0.6, 80))), Settings()
    )
    assert found.validated.argmin() > 0
    assert found.simplest == 1


def test_a_large_table_has_exact_scores_and_its_plot_keeps_the_outliers():
    random = np.random.default_rng(0)
    x = random.uniform(1, 9, 30_000)
    y = np.exp(x / 3 + random.normal(size=30_000))
    x[[5, 77]], y[29_000] = (40, 50), 1e7
    moment = finished(dataset_of(table(x=x, y=y), transform={"y": "log"})).end()
    errors = y - np.exp(moment.coefficients[0] + moment.coefficients[1] * x)
    assert metrics_of(moment).train["original"]["rmse"] == pytest.approx(np.mean(errors**2) ** 0.5)
    assert "original" not in metrics_from_cost(moment).train
    drawn = series_named(fit_chart(moment), "training rows").rows
    assert len(drawn) < 2_500 and {5, 77, 29_000} <= {*drawn}


@pytest.mark.parametrize("uneven", [False, True])
def test_uneven_errors_get_robust_intervals(uneven):
    random = np.random.default_rng(0)
    x = random.uniform(1, 9, 300)
    frame = pd.DataFrame({"x": x, "y": x + random.normal(size=300) * (x**2 if uneven else 9)})
    dataset = dataset_of(table(**frame))
    found = statistics(finished(dataset), diagnosis_of(dataset))
    fit = smf.ols("y ~ x", frame).fit(cov_type="HC3" if uneven else "nonrobust", use_t=True)
    shown = [float(found.grid.columns[end][1].replace("−", "-")) for end in ("95% from", "95% to")]
    assert_allclose(shown, fit.conf_int().loc["x"], 1e-3)
    assert ("robust" in str(found.remarks[0])) == uneven


def test_predict_gives_statsmodels_intervals(cli, tmp_path):
    frame = pd.read_csv("data/stackloss.csv")
    flags = "--target", "STACKLOSS", "--features", "AIRFLOW", "--out", tmp_path / "m.json"
    cli("train", "data/stackloss.csv", *flags)
    printed = cli("predict", tmp_path / "m.json", "data/stackloss.csv", "--intervals").stdout
    made = np.array([line.split(",")[-3:] for line in printed.splitlines()[1:]], float)
    expected = smf.ols("STACKLOSS ~ AIRFLOW", frame).fit().get_prediction().summary_frame()
    assert_allclose(made, expected[["obs_ci_lower", "obs_ci_upper", "mean"]], 1e-6)


def test_too_many_folds_of_many_terms_are_refused_at_once():
    dataset = dataset_of(
        table_of(csv_text(*noisy_line(1000, 250))), "y", [*map(str, range(1, 251))]
    )
    with pytest.raises(UserError, match="Use 10 folds"):
        validate(dataset, Settings(folds=1000))
