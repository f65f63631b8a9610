import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

from explorer.messages import UserError
from explorer.model.settings import Settings
from explorer.progress import Cancelled, unwatched
from explorer.study.data import profile
from explorer.study.data.dataset import prepare
from explorer.study.data.defaults import choose, retarget
from explorer.study.data.terms.design import TermRows
from explorer.study.explain.metrics import metrics_of
from explorer.study.run import Run
from tests.helpers import csv_text, dataset_of, finished, houses_dataset, noisy_line, table_of


def notes(dataset):
    return " ".join(note.english for note in dataset.notes)


def test_defaults_skip_ids_and_follow_the_target():
    table = table_of("id,a,kind,b,y\n1,5,x,2,1\n2,3,z,9,2\n3,4,x,4,4\n4,1,z,3,3\n")
    selection = choose(table)
    assert (selection.target, selection.features) == ("y", ("a", "kind", "b"))
    assert retarget(table, selection, "a").features == ("kind", "b", "y")
    assert retarget(table, choose(table, "y", ["kind", "a"]), "a").features == ("kind",)


def test_only_gaps_in_chosen_columns_drop_rows():
    dataset = dataset_of(table_of("a,b,y\n1,,2\n,1,3\n3,1,5\n4,2,9\n"), "y", ["a"])
    assert (dataset.train.count, dataset.rows_dropped) == (3, 1)
    assert "“a” (1): line 3" in notes(dataset)


def test_categories_are_one_hot_against_a_named_baseline():
    dataset = dataset_of(table_of("k,y\nb,3\nA,1\n a ,1\nc,7\nB,5\n"), "y", ["k"])
    assert [term.name.lower() for term in dataset.terms] == ["k=b", "k=c"]
    assert_allclose(dataset.problem.fit.coefficients, [3, 6])
    assert "measured against “a”" in notes(dataset).lower()


@pytest.mark.parametrize("split", ["random", "last"])
def test_changing_held_out_rows_leaves_theta_unchanged(split):
    X, y = noisy_line(40, 2)
    kinds = np.array(["p", "q"] * 20, dtype=object)

    def run():
        lines = csv_text(X, y).splitlines()
        text = "\n".join(f"{line},{kind}" for line, kind in zip(lines, ["k", *kinds], strict=True))
        return finished(
            dataset_of(table_of(text), "y", ["x1", "x2", "k"], holdout=0.25, split=split)
        )

    before = run()
    held = before.dataset.holdout.rows.index
    assert len(held) == 10
    assert (held.tolist() == [*range(30, 40)]) == (split == "last")
    X[held], y[held], kinds[held[0]] = X[held] * 50, -7.0, "aaa"
    after = run()
    assert_array_equal(after.end().theta, before.end().theta)
    assert "1 held-out row is not scored" in notes(after.dataset)


def test_metrics_and_the_hold_out_cost_equal_scikit_learn():
    X, y = noisy_line(9000)
    run = finished(dataset_of(table_of(csv_text(X, y)), holdout=0.3, seed=4), epochs=25)
    found, moment = metrics_of(run.end(), unwatched), run.end()
    for part, scores in ((run.dataset.train, found.train), (run.dataset.holdout, found.holdout)):
        rows = part.rows.index
        fitted = X[rows] @ moment.coefficients[1:] + moment.coefficients[0]
        oracles = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error
        assert_allclose(
            [scores[name] for name in ("r2", "rmse", "mae")], [f(y[rows], fitted) for f in oracles]
        )
    assert run.history.holdout_costs[-1] == pytest.approx(found.holdout["rmse"] ** 2 / 2)


def test_changing_the_settings_makes_no_pass_over_the_rows(monkeypatch):
    dataset = houses_dataset()
    monkeypatch.setattr(TermRows, "take", lambda *arguments: pytest.fail("the rows were read"))
    for scaling in ("minmax", "zscore", "none"):
        assert finished(dataset, scaling=scaling, epochs=9, start="zeros").history.epoch == 9
        assert Run(dataset, Settings(scaling, method="sgd")).plan.alpha_limit > 0


@pytest.mark.parametrize(
    ("text", "choices", "cause"),
    [
        ("a,b\nx,y\nz,w\nu,v\n", {}, "no numeric column"),
        ("a\n1\n2\n", {}, "No feature"),
        ("a,y\n1,2\n", {}, "only one"),
        (
            "a,b,y\n1,,2\n,2,3\n3,,3\n",
            {"features": ["a", "b"]},
            "missing in “b” \\(2\\), “a” \\(1\\)",
        ),
        ("a,b,y\n1,,2\n2,,3\n", {"features": ["b"]}, "“b” has no values"),
        ("a,y\n1,2\n2,3\n", {"target": "y", "features": ["y"]}, "both the target and a feature"),
        ("a,y\nx,2\nz,3\nw,4\n", {"target": "a", "features": ["y"]}, "more than two levels"),
        ("a,y\nx,2\nx,3\n", {"features": ["a"]}, "only one value"),
        ("a,y\n1,2\n2,3\n3,5\n", {"holdout": 0.9}, "fewer than 2 rows"),
        ("a,y\n1e200,2\n2,3\n", {"degree": 2}, "power 2"),
        ("a,y\n" + "".join(f"n{i}x,{i}\n" for i in range(2502)), {"features": ["a"]}, "2,501 at"),
        (csv_text(*noisy_line(3, 251)), {"degree": 10}, "2,510 terms"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_their_cause(text, choices, cause):
    with pytest.raises(UserError, match=cause):
        dataset_of(table_of(text), **choices)


def test_two_thousand_columns_and_few_rows_fit_exactly_and_say_so():
    X, y = noisy_line(12, 2000)
    run = finished(dataset_of(table_of(csv_text(X, y))), scaling="zscore")
    assert_allclose(run.end().fitted(X), y, atol=1e-4)
    assert "can pass through every row" in notes(run.dataset)


def test_preparing_can_be_cancelled():
    def cancel(share):
        if share > 0:
            raise Cancelled

    table = table_of(csv_text(*noisy_line(9000, 1)))
    with pytest.raises(Cancelled):
        prepare(table, choose(table), cancel)


def test_a_column_profile_matches_numpy():
    X, y = noisy_line(200, 1)
    feature, target = table_of(csv_text(X * 1e300, y)).columns
    assert profile.correlation(feature, target) == pytest.approx(np.corrcoef(X[:, 0], y)[0, 1])
    assert_array_equal(profile.histogram(target), np.histogram(y, 16)[0])


@pytest.mark.parametrize(("target", "feature"), [("stamp", "n"), ("n", "stamp")])
def test_timestamps_a_millisecond_apart_are_not_constant(target, feature):
    table = table_of("n,stamp\n" + "".join(f"{n},{1_700_000_000_000 + n}\n" for n in range(5)))
    run = finished(dataset_of(table, target, [feature]))
    assert run.outcome == "converged"
    assert run.end().coefficients[1] == pytest.approx(1, abs=0.01)


def test_a_mostly_numeric_column_that_misses_the_defaults_is_noted():
    rows = "".join(f"{n},{n * n % 7},{'call' if n % 4 == 0 else n * 3}\n" for n in range(20))
    table = table_of("area,rooms,price\n" + rows)
    assert "“price” mixes numbers" in notes(dataset_of(table, "rooms"))
    with pytest.raises(UserError, match="“price” mixes numbers"):
        dataset_of(table)


def test_powers_of_years_keep_their_rank():
    years = np.arange(2000.0, 2024)
    y = (years - 2000) ** 2 % 7
    table = table_of(csv_text(years[:, None], y))
    for degree in range(2, 11):
        dataset = dataset_of(table, degree=degree)
        errors = y - np.polynomial.Polynomial.fit(years, y, degree)(years)
        assert (dataset.problem.fit.rank, notes(dataset)) == (degree, "")
        assert dataset.problem.fit.rmse == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-6)
    assert dataset.terms[1].name == "(x1−2012)^2"
    assert dataset_of(table, degree=2).terms[1].name == "x1^2"
