"""What the checks, the notes and the report say of yes/no targets, classes and counts."""

import html

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit
from statsmodels.datasets import modechoice

from explorer.cli.main import run
from explorer.model.settings import Settings
from explorer.study.data.dataset import prepare
from explorer.study.data.selection import Selection
from explorer.study.selection.judge import attempt, penalized
from tests.helpers import table_of


@pytest.fixture
def report(tmp_path):
    def of(frame, *flags):
        frame.to_csv(table := tmp_path / "t.csv", index=False)
        run(["train", str(table), *flags, "--out", str(page := tmp_path / "r.html")])
        return html.unescape(page.read_text(encoding="utf-8"))

    return of


def test_an_interaction_is_found_where_a_class_is_rare(report):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.uniform(-1, 1, (5000, 2)).round(3), columns=[*"ab"])
    frame["y"] = (random.random(5000) < expit(-3.5 + 2.2 * frame.a * frame.b)) * 1
    plain, full = (smf.logit(f, frame).fit(disp=0).llf for f in ("y ~ a + b", "y ~ a * b"))
    assert full / plain < 0.975
    page = report(frame, "--threshold", "0.1")
    assert "The effect of a depends on b" in page
    assert "A row is called “1” from a probability of 0.1." in page


def test_the_report_of_a_count_speaks_of_its_rate(report):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.uniform(0, 4, 60), "years": random.integers(1, 99, 60)})
    frame["y"] = random.poisson(frame.years * np.exp(frame.a / 4))
    page = report(frame, "--exposure", "years")
    assert "y per unit of years tends to be" in page
    least = min((frame.y - rate * frame.years).abs().mean() for rate in frame.y / frame.years)
    assert f"same y per unit of years for every row would be off by {least:.3g}." in page


@pytest.mark.parametrize(
    ("name", "flags", "noted"),
    [("class", (), True), ("class", ("--positive", "2"), False), ("children", (), False)],
)
def test_numbered_classes_get_a_note(report, name, flags, noted):
    frame = pd.DataFrame({"a": np.random.default_rng(0).random(30), name: np.arange(30) % 3})
    assert ("If they are classes" in report(frame, "--target", name, *flags)) == noted


def test_a_scale_named_like_an_id_is_a_feature_and_a_person_is_not(report):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"PID": random.integers(0, 7, 40), "individual": np.arange(40) // 4 + 1})
    assert "Left out (id): “individual”." in report(frame.assign(y=random.random(40)))


def test_no_advice_leads_to_separated_rows():
    frame = pd.DataFrame({"a": np.random.default_rng(0).random(60), "y": np.arange(60) % 2})
    frame["b"] = frame.y * (frame.index < 20)
    base = prepare(table_of(frame.to_csv(index=False)), Selection("y", ("a",)))
    both = Selection("y", ("a", "b"))
    assert attempt(base, both, Settings()) is None
    assert attempt(base, both, penalized(Settings(), "ridge"))


def test_bands_are_not_offered_as_numbers():
    table = table_of("age,y\n" + "<25,1\n25-29,2\n30-35,3\n>35,4\n" * 3)
    (note,) = table.column("age").notes
    assert note.offer is None


def test_an_automatic_run_arrives_where_rounding_moves_the_optimum(report):
    frame = modechoice.load_pandas().data
    page = report(frame, "--target", "choice", "--power", "ttme=7")
    assert "Converged after" in page


def test_overdispersion_alone_makes_no_row_influential(report):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.random(100), "y": random.integers(100, 900, 100)})
    assert "No single row moves the fit much" in report(frame, "--loss", "poisson")
