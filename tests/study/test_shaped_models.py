"""Random shapes, against a design that is built here with pandas and solved by statsmodels."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from explorer.exports.documents.command import command_line
from explorer.exports.files.model_file import model_json, read_model
from explorer.study.data.selection import Selection
from explorer.study.explain.metrics import in_own_units
from explorer.study.predict.cases import predict_cases
from explorer.study.predict.file_prediction import predict_table
from explorer.study.predict.trained import trained_model
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.helpers import dataset_of, finished, table_of

FORWARD = {"log": np.log, "sqrt": np.sqrt, "inverse": lambda x: 1 / x, None: lambda x: x}
BACK = {"log": np.exp, "sqrt": np.square, "inverse": lambda h: 1 / h, None: lambda h: h}


def random_frame(random, rows, gaps):
    hours = pd.to_timedelta(random.integers(0, 4 * 365 * 24, rows), "h")
    frame = pd.DataFrame(
        {
            "a": random.uniform(1, 9, rows).round(3),
            "b": random.uniform(1, 3, rows).round(3),
            "kind": random.choice(["ash", "elm", "oak"], rows),
            "code": random.choice([2.5, 9, 10], rows),
            "when": pd.Timestamp("1968-01-01") + hours,
        }
    )
    frame["y"] = (20 + frame.a * frame.b + random.normal(size=rows)).round(3)
    for name in ("a", "kind", "code") if gaps else ():
        frame.loc[random.random(rows) < 0.1, name] = None
    return frame


def random_shape(random):
    def some(items):
        return [item for item in items if random.random() < 0.5]

    return {
        "transform": {c: random.choice(["log", "sqrt", "inverse"]) for c in some("aby")},
        "power": dict.fromkeys(some("ab"), 2),
        "interact": some([("a", "b"), ("kind", "b"), ("code", "kind")]),
        "calendar": {"when": some(["month", "weekday", "hour"])},
        "baseline": dict(some([("kind", "oak")])),
        "categories": ["code"],
        "where": some([("b", ">", 1.2)]),
        "fill": bool(random.random() < 0.5),
    }


def plain_design(frame, training, shape):
    def dummies(values, seen, baseline=None):
        levels = sorted(set(seen.fillna("~")), key=lambda level: (level != baseline, level))
        return [(values.fillna("~") == level) * 1.0 for level in levels[1:]]

    def text(values):
        return values.map(lambda value: f"{value:05}", na_action="ignore")

    factors = {
        name: [FORWARD[shape["transform"].get(name)](frame[name].fillna(training[name].median()))]
        for name in "ab"
    }
    factors["kind"] = dummies(frame.kind, training.kind, shape["baseline"].get("kind"))
    factors["code"] = dummies(text(frame.code), text(training.code))
    columns = [column for each in factors.values() for column in each]
    columns += [factors[name][0] ** 2 for name in shape["power"]]
    columns += [u * v for a, b in shape["interact"] for u in factors[a] for v in factors[b]]
    for part in shape["calendar"]["when"]:
        key = part.replace("weekday", "day_of_week")
        columns += dummies(getattr(frame.when.dt, key), getattr(training.when.dt, key))
    return sm.add_constant(np.column_stack(columns))


@pytest.mark.parametrize("seed", range(10))
def test_a_random_shape_is_fitted_saved_and_predicts_as_statsmodels_does(seed, tmp_path):
    random = np.random.default_rng(seed)
    frame, shape = random_frame(random, 700, gaps=True), random_shape(random)
    table = table_of(frame.to_csv(index=False))
    dataset = dataset_of(
        table, "y", ["a", "b", "kind", "code"], holdout=0.25, split="last", **shape
    )
    usable = frame[frame.b > 1.2] if shape["where"] else frame
    usable = usable if shape["fill"] else usable.dropna()
    usable = usable.sort_values("when")
    training, held = usable[: -round(len(usable) / 4)], usable[-round(len(usable) / 4) :]
    transform = shape["transform"].get("y")
    fit = sm.OLS(FORWARD[transform](training.y), plain_design(training, training, shape)).fit()

    model = trained_model(finished(dataset, scaling="zscore", momentum="auto").end())
    assert model.training.rows_used == len(training)
    assert_allclose(np.sort(model.optimum.coefficients), np.sort(fit.params[1:]), 1e-7, 1e-12)
    errors = held.y - BACK[transform](fit.predict(plain_design(held, training, shape)))
    own = in_own_units(model.metrics.holdout)
    expected = 1 - (errors**2).mean() / held.y.var(ddof=0), (errors**2).mean() ** 0.5
    assert_allclose((own["r2"], own["rmse"], own["mae"]), (*expected, errors.abs().mean()), 1e-5)

    (tmp_path / "m.json").write_text(model_json(model), "utf-8")
    assert read_model(tmp_path / "m.json") == model
    stored = json.loads(json.dumps(dataset.selection.stored()))
    assert Selection.from_stored(stored) == dataset.selection

    new = random_frame(random, 30, gaps=shape["fill"])
    new_table = table_of(new.to_csv(index=False))
    wanted = fit.get_prediction(plain_design(new, training, shape))
    assert_allclose(predict_table(model, new_table).values, BACK[transform](wanted.predicted), 1e-5)
    values = {name: model.design.encode(name, new_table.column(name))[0] for name in model.columns}
    ends = np.sort(BACK[transform](wanted.conf_int(obs=True)), axis=1)
    assert_allclose(predict_cases(model, values, True)[0][1:].T, ends, 1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_the_copied_command_repeats_a_shaped_model(seed, tmp_path, trained):
    random = np.random.default_rng(seed)
    random_frame(random, 300, gaps=True).to_csv(tmp_path / "t.csv", index=False)
    table = read_table(Source.of_file(tmp_path / "t.csv"))
    shape = random_shape(random) | {"exclude_lines": [9, 4]}
    moment = finished(dataset_of(table, "y", ["a", "b", "kind", "code"], **shape), epochs=3).end()
    again = trained(*shlex.split(command_line(moment))[2:])
    assert again == json.loads(model_json(trained_model(moment)))
