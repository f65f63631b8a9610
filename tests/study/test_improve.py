"""“Improve this model” finds what was planted, and nothing where nothing was."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from explorer.messages import UserError
from explorer.model.settings import Settings
from explorer.progress import Cancelled
from explorer.study.data.dataset import prepare
from explorer.study.run import Run
from explorer.study.selection.improve.screening import Screen, basis
from explorer.study.selection.improve.search import improve
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.benchmarks.improve import searches
from tests.helpers import csv_text, dataset_of, noisy_line, number_features, table_of


def frame(rows=300, seed=0):
    random = np.random.default_rng(seed)
    made = pd.DataFrame(random.uniform(1, 10, (rows, 3)), columns=[*"abc"])
    return made.assign(y=random.normal(size=rows))


def search(made, features=None, settings=None, **selection):
    dataset = dataset_of(table_of(made.to_csv(index=False)), "y", features, **selection)
    return dataset, improve(dataset, settings or Settings())


def told(candidate):
    return [str(change) for change in candidate.changes]


def left_out_errors(X, y):
    return y - cross_val_predict(LinearRegression(), X, y, cv=LeaveOneOut())


@pytest.mark.parametrize("repeated", [False, True])
def test_a_swap_gains_what_refitting_without_each_row_says(repeated):
    made = frame(40)
    y = (9 * np.log(made.a) + made.b + 0.2 * made.y).to_numpy()
    columns = {
        "a": made[["a"]],
        "b": made[["b", "c"]],
        **({"copy": made[["a"]]} if repeated else {}),
    }
    fit = Screen({key: basis(each.to_numpy()) for key, each in columns.items()}, y - y.mean(), None)
    gain = fit.gain(["a"], basis(np.log(made[["a"]].to_numpy())), 0.01)
    swapped = np.column_stack([np.log(made.a), made[[*"abc"] if repeated else [*"bc"]]])
    before, after = left_out_errors(made[[*"abc"]], y) ** 2, left_out_errors(swapped, y) ** 2
    others = np.arange(40) != np.argmax(before - after)
    assert gain.share == pytest.approx(1 - np.sqrt(after[others].sum() / before[others].sum()))
    assert gain.terms == repeated


@pytest.mark.parametrize(
    ("plant", "changes"),
    [
        (lambda t: t.a * t.b + t.y, ["Add a × b"]),
        (lambda t: (t.a - 5) ** 2 + t.y, ["A curve of degree 2 in a"]),
        (lambda t: (t.a - 5.5) ** 3 + t.y, ["A curve of degree 3 in a"]),
        (lambda t: 30 * np.log(t.a) + t.y, ["Use log(a) in place of a"]),
        (lambda t: np.exp(0.3 * t.a + 0.2 * t.b + t.y / 50), ["Fit log(y) in place of y"]),
        (lambda t: 1e130 * (t.a * t.b + t.y), ["Add a × b"]),
    ],
)
def test_it_finds_what_was_planted_and_no_more(plant, changes):
    _, found = search(frame().assign(y=plant))
    assert [told(each) for each in found.candidates] == [changes]


def test_it_brings_in_categories_codes_and_weekdays():
    made = frame(400)
    days = pd.date_range("2024-01-01", periods=400)
    made = made.assign(
        shop=np.where(made.b > 5, "north", "south"), wing=made.c.astype(int), day=days
    )
    y = (
        made.y
        + 3 * made.a
        + 6 * (made.shop == "north")
        + 5 * (made.wing % 2)
        + 7 * (days.day_of_week > 4)
    )
    _, found = search(made.assign(y=y).drop(columns=[*"bc"]), ["a"])
    best = found.candidates[-1].trial
    assert (best.selection.categories, best.selection.calendar) == (
        ("wing",),
        (("day", "weekday"),),
    )
    assert "shop" in best.selection.features and best.rmse < 1.1
    assert told(found.candidates[-1])[-1] == "Treat wing as categories"


def test_the_errors_are_validated_in_the_targets_own_units():
    made = frame(60).assign(y=lambda t: np.exp(0.3 * (t.a + t.b + t.c) + t.y / 20))
    _, found = search(made, settings=Settings(folds="loo"))
    X, y = made[[*"abc"]], made.y.to_numpy()
    back = np.exp(np.log(y) - left_out_errors(X, np.log(y)))
    assert found.now.rmse == pytest.approx(np.sqrt(np.mean(left_out_errors(X, y) ** 2)))
    assert found.candidates[0].trial.rmse == pytest.approx(np.sqrt(np.mean((y - back) ** 2)))


def test_many_weak_features_on_few_rows_get_a_penalty():
    random = np.random.default_rng(0)
    X = random.normal(size=(70, 60)) + random.normal(size=(70, 1))
    y = X.mean(axis=1) * 3 + random.normal(size=70)
    best = improve(dataset_of(table_of(csv_text(X, y))), Settings()).candidates[-1].trial
    assert best.settings.penalty != "none" and best.lam > 0 and best.rmse < 1.4


@pytest.mark.parametrize("split", ["random", "last"])
def test_the_hold_out_has_no_say(split):
    made = frame().assign(y=lambda t: t.a * t.b + 10 + t.y)
    dataset, found = search(made, holdout=0.3, split=split)
    held = dataset.holdout.rows.index
    made.loc[held, "y"], made.loc[held, "a"] = 1e3 * made.c[held] ** 2, made.a[held] * 7
    _, again = search(made, holdout=0.3, split=split)
    before, after = ([(told(c), c.trial.rmse) for c in each.candidates] for each in (found, again))
    assert before and after == before


@pytest.mark.parametrize("loses_rows", [False, True])
def test_no_candidate_loses_a_row(loses_rows):
    made = frame().assign(y=lambda t: 30 * np.log(t.a) + 4 * t.b + t.y, d=frame(seed=1).a)
    made.loc[:9, "b"], made.loc[20, "a"] = np.nan, 0.0
    if loses_rows:
        made.loc[30:34, "d"] = np.nan
    dataset, found = search(made, ["a", "d"], holdout=0.2)
    assert any("b" in each.trial.selection.features for each in found.candidates)
    for each in found.candidates:
        assert (prepare(dataset.table, each.trial.selection).left_out <= dataset.left_out).all()


def test_it_finds_nothing_in_noise():
    assert [case for case, found in searches([0], every=5) if found.candidates] == []


@pytest.mark.parametrize("y", [lambda t: 2 * t.a - t.b + t.c, lambda t: 0 * t.a + 4.1])
def test_an_exact_fit_or_a_constant_target_is_left_alone(y):
    assert search(frame().assign(y=y))[1].candidates == ()


def test_a_candidate_converges_though_the_settings_suited_only_the_old_model():
    made = frame().assign(y=lambda t: t.a * t.b + t.y)
    dataset, found = search(made, settings=Settings("none", alpha=0.01, start=(0.0,) * 4))
    (best,) = (each.trial for each in found.candidates)
    run = Run(prepare(dataset.table, best.selection), best.settings)
    run.descent.finish()
    assert run.outcome == "converged"


@pytest.mark.parametrize(("rows", "features", "words"), [(11, 1, "12"), (20, 401, "400 terms")])
def test_past_its_limits_it_refuses(rows, features, words):
    with pytest.raises(UserError, match=words):
        improve(dataset_of(table_of(csv_text(*noisy_line(rows, features)))), Settings())


@pytest.mark.parametrize("at", [0.0, 0.1, 0.22, 0.6])
def test_it_can_be_cancelled_at_any_stage(at):
    def progress(share):
        if share > at:
            raise Cancelled

    with pytest.raises(Cancelled):
        improve(dataset_of(table_of(csv_text(*noisy_line()))), Settings(), progress)


@pytest.mark.parametrize(
    ("file", "target", "features", "first", "share"),
    [
        ("Advertising.csv", "sales", None, "Add TV × radio", 0.3),
        ("auto-mpg.data", "1", ["4"], "A curve of degree 2 in column 4", 0.6),
        ("ames_train.csv", "SalePrice", "numbers", "Add OverallQual × GarageCars", 0.7),
    ],
)
def test_published_tables(reference, file, target, features, first, share):
    table = read_table(Source(file, None, (reference / "published" / file).read_bytes()))
    if features == "numbers":
        features = number_features(table, target)
    found = improve(dataset_of(table, target, features), Settings())
    assert told(found.candidates[0]) == [first]
    assert found.candidates[-1].trial.rmse < share * found.now.rmse
