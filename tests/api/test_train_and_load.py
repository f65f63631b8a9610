"""`explorer.train` and `explorer.load`, against the command line and statsmodels."""

import copy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import explorer
from explorer.exports.documents.command import python_call
from explorer.exports.formats import FORMATS
from explorer.model import DivergenceError
from tests.conftest import ROOT

PENGUINS = ROOT / "data" / "penguins.csv"
SHAPED = {
    "target": "body_mass_g",
    "features": ["species", "flipper_length_mm", "bill_depth_mm"],
    "transform": {"body_mass_g": "log"},
    "interact": ("species", "bill_depth_mm"),
    "where": [("flipper_length_mm", ">", 175)],
    "holdout": 0.2,
    "seed": np.int64(3),
    "penalty": "ridge",
    "lam": 0.5,
    "folds": 4,
    "optimizer": "nesterov",
    "missing": "?",
}


def test_keywords_give_the_model_that_flags_give(trained):
    flags = (
        "--target body_mass_g --features species flipper_length_mm bill_depth_mm --transform "
        "body_mass_g=log --interact species bill_depth_mm --where flipper_length_mm > 175 "
        "--holdout 0.2 --seed 3 --penalty ridge --lambda 0.5 --folds 4 --optimizer nesterov "
        "--missing ?"
    )
    assert explorer.train(PENGUINS, **SHAPED).to_dict() == trained(PENGUINS, *flags.split())


@pytest.mark.filterwarnings("ignore:3 rows lie outside")
def test_a_frame_gives_the_model_of_its_file_and_is_predicted_by_name(tmp_path):
    frame = pd.read_csv(PENGUINS).dropna().set_axis(range(900, 1233))
    frame.to_csv(tmp_path / "p.csv", index=False)
    model, of_file = (explorer.train(data, **SHAPED) for data in (frame, tmp_path / "p.csv"))
    assert model.coefficients.equals(of_file.coefficients)
    model.save(tmp_path / "m.json")
    predicted = explorer.load(tmp_path / "m.json").predict(frame[frame.columns[::-1]])
    assert_array_equal(predicted, model.predict(tmp_path / "p.csv"))
    assert_allclose(predicted, frame["body_mass_g"], rtol=0.35)


def test_a_frames_types_are_kept():
    import statsmodels.formula.api as smf

    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "thousandths": random.integers(1000, 9999, 30) / 1000,
            "like_a_date": 20240101 + np.arange(30) ** 2 % 28,
            "day": pd.Timestamp("2024-03-01") + pd.to_timedelta(random.permutation(30), "D"),
            "wait": pd.to_timedelta(random.integers(0, 99, 30), "min"),
            "grade": pd.Categorical(random.integers(1, 4, 30)),
            "note": random.choice(["a,\nb", 'say "Total"'], 30),
            "flag": random.random(30) < 0.5,
            "y": random.normal(size=30),
        }
    )
    model = explorer.train(frame, "y", frame.columns[:-1], scaling="zscore")
    plain = frame.assign(day=frame["day"].dt.day, wait=frame["wait"].dt.total_seconds())
    plain["like_a_date"] -= 20240000
    theirs = smf.ols(f"y ~ {' + '.join(frame.columns[:-1])}", plain).fit()
    assert_allclose(model.predict(frame), theirs.fittedvalues, atol=1e-6)


def test_every_row_keeps_its_place_and_a_gap_gives_nan_with_a_warning():
    model = explorer.train(pd.DataFrame({0: [1.0, 2, 3, 6], 1: [3.0, 5, 7, 13]}))
    with pytest.warns(UserWarning, match="3 rows have no prediction"):
        predicted = model.predict(pd.DataFrame({0: [np.nan, 4, np.nan, 5, np.nan]}))
    assert_allclose(predicted, [np.nan, 9, np.nan, 11, np.nan])
    assert model.predict(pd.DataFrame({0: []})).shape == (0,)
    with pytest.raises(ValueError, match="needs the column “0”"):
        model.predict(pd.DataFrame({"other": [1]}))


def test_floats_keep_every_bit_and_odd_columns_do_no_harm():
    x = np.random.default_rng(0).normal(size=9000) * np.logspace(-30, 30, 9000)
    odd = {"#": [[1]] * 9000, "": None, "a\nb": '"'}
    table = explorer.train(pd.DataFrame({"#x": x, **odd, "y": x}), "y", 1)._moment.run.dataset.table
    assert_array_equal(table.column("y").values, x)


@pytest.mark.filterwarnings("error")
def test_a_category_is_spelled_the_same_beside_a_gap_and_an_unseen_one_warns():
    frame = pd.DataFrame({"g": pd.Categorical([1, 1, 1, 2, 2, None]), "y": [2.0, 2, 2, 3, 3, 9]})
    model = copy.deepcopy(explorer.train(frame, "y", "g", fill=True, transform={"y": "log"}))
    assert_allclose(model.predict(pd.DataFrame({"g": [2, 1]})), [3, 2])
    with pytest.warns(UserWarning, match="commonest"):
        assert_allclose(model.predict(pd.DataFrame({"g": [7]})), [2])


def test_it_saves_every_format_and_a_loaded_model_says_what_it_cannot(houses, tmp_path):
    model = explorer.train(str(houses))
    for suffix in FORMATS.keys() - {".gif"}:
        model.save(tmp_path / f"m{suffix}")
        assert (tmp_path / f"m{suffix}").stat().st_size
    loaded = explorer.load(tmp_path / "m.json")
    assert loaded.to_dict() == model.to_dict()
    with pytest.raises(ValueError, match="saved only as"):
        loaded.save(tmp_path / "again.html")


def test_a_notebook_shows_the_equation_the_coefficients_and_plots_as_text():
    model = explorer.train(pd.DataFrame({"<b>x": [1.0, 2, 3, 5], "y": [3.0, 5, 7, 11]}))
    html = model._repr_html_()
    assert "y = 1 + 2·&lt;b&gt;x" in html and "<b>x" not in html
    assert (html.count("<table>"), html.count("<img")) == (2, 2)
    assert repr(model) == "<y = 1 + 2·<b>x (converged)>"


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"epoch": 5}, TypeError, "Did you mean 'epochs'"),
        ({"alpha": -1}, ValueError, "α must be"),
        ({"decimal": ";"}, ValueError, "decimal cannot be"),
        ({"separator": ";;"}, ValueError, "separator"),
        ({"header_row": -1}, ValueError, "header_row"),
        ({"transform": {"price": "cube"}}, ValueError, "cube|log"),
        ({"target": "nothing"}, ValueError, "no column"),
        ({"alpha": 9}, DivergenceError, "stable limit"),
    ],
)
def test_what_is_wrong_is_named(houses, keywords, error, words):
    with pytest.raises(error, match=words):
        explorer.train(houses, **keywords)


def test_an_unfinished_run_warns(houses):
    with pytest.warns(UserWarning, match="Unfinished after 3 epochs"):
        model = explorer.train(houses, epochs=3)
    assert (model.outcome, len(model.costs)) == ("unfinished", 4)
    assert model.costs[-1] == model.to_dict()["training"]["cost"]


def test_the_copied_call_repeats_the_run():
    reading = {"type": {"year": "text"}, "read": {"bill_depth_mm": "decimal-point"}, "keep_line": 2}
    model = explorer.train(PENGUINS, **SHAPED, **reading, start=np.arange(7.0), exclude_lines=[9])
    again = {}
    exec(python_call(model._moment), again)
    assert again["model"].to_dict() == model.to_dict()


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, explorer; sys.exit(bool({'pandas', 'numpy', 'PySide6'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
