"""Old studies under today's defaults and today's reader. Changed bytes stand for a later one."""

import json
from dataclasses import fields

import pytest
from numpy.testing import assert_array_equal

from explorer.exports.files.study_file import read_study
from explorer.exports.files.study_migrations import KEPT_READING
from explorer.model.settings import Settings
from explorer.progress import unwatched
from explorer.session.core.storage import open_study, save_study
from explorer.session.core.view_state import ViewState
from explorer.study.data.selection import Selection
from explorer.study.predict.trained import trained_model
from explorer.tables.options import Kind
from tests.conftest import ROOT
from tests.released.rewriting import rewritten

FIXTURES = ROOT / "tests" / "fixtures"
V1, V2, SHAPED = (FIXTURES / f"study-{name}.descent" for name in ("v1", "v2", "v2-shaped"))


def opened(path):
    return open_study(path, ViewState(), unwatched)


@pytest.mark.parametrize("path", [V1, V2], ids=["v1", "v2"])
def test_no_setting_or_choice_of_an_old_study_is_left_to_a_default(path):
    """A new one needs its entry in IMPLIED_SETTINGS or IMPLIED_SELECTION."""
    study, *_ = read_study(path, unwatched)
    for part in (study, *study.runs):
        assert part.selection.keys() == {each.name for each in fields(Selection)}
        for settings in (part.settings, getattr(part, "resolved", part.settings)):
            assert settings.keys() == {each.name for each in fields(Settings)}
    assert study.runs[0].settings["optimizer"] == "plain"


def test_a_version_1_study_gets_the_option_that_says_what_its_release_read():
    document = opened(FIXTURES / "released" / "durations.descent").document
    assert document.table.options.kinds == {"finish_time": Kind.TEXT}


@pytest.mark.parametrize("name", ["tz-v1", "tz-v2", "minus_999-v1", "minus_999-v2"])
def test_a_reading_that_has_been_corrected_since_changes_no_coefficient(name):
    """The JSON beside each has every run's coefficients, as its release gave them."""
    path = FIXTURES / "released" / "corrected" / f"{name}.descent"
    study, released = opened(path), json.loads(path.with_suffix(".json").read_text())
    assert study.doubts == ()
    for run, coefficients in zip(study.document.runs, released, strict=True):
        assert run.end().coefficients == pytest.approx(coefficients, rel=1e-9)


def test_a_version_1_study_that_was_misread_is_trained_on_the_corrected_values(tmp_path):
    study = opened(rewritten(V1, tmp_path, "data", "2104,3,400", "2104,3,900"))
    runs = study.document.runs
    assert [run.title for run in runs] == ["Run 1", "too large", "Run 3"]
    assert runs[0].end().coefficients == pytest.approx(trained_optimum(runs[0]), rel=1e-5)
    assert "corrected values" in str(study.doubts[0])
    assert "Run 1 ended at a J of 144.414" in str(study.doubts[1])


def trained_optimum(run):
    optimum = trained_model(run.end()).optimum
    return [optimum.intercept, *optimum.coefficients]


def test_a_version_1_study_whose_columns_have_other_names_keeps_its_data(tmp_path):
    study = opened(rewritten(V1, tmp_path, "data", "bedrooms", "rooms"))
    assert study.document.table.row_count == 5
    assert "no longer has bedrooms" in str(study.doubts[-1])


def test_a_version_1_study_that_missed_the_header_keeps_its_runs_under_the_names(tmp_path):
    path = V1
    for at, name in enumerate(["area", "bedrooms", "price"], 1):
        (folder := tmp_path / name).mkdir()
        path = rewritten(path, folder, "study.json", f'"{name}"', f'"column {at}"')
    study = opened(path)
    assert (study.doubts, len(study.document.runs)) == ((), 3)
    assert study.document.selection.columns == ("area", "bedrooms", "price")


def test_a_version_2_study_is_read_by_its_spec_and_says_where_a_fresh_reading_differs(tmp_path):
    path = rewritten(SHAPED, tmp_path, "study.json", '"last_row": null', '"last_row": 20')
    study = opened(path)
    assert (study.doubts, study.document.table.lines[-1]) == ((), 26)
    assert KEPT_READING.template in [note.template for note in study.document.table.notes]


def test_a_version_2_study_keeps_its_theta_on_corrected_values_and_says_so_once(tmp_path):
    study = opened(rewritten(V2, tmp_path, "data", "2104,3,400", "2104,3,900"))
    assert "Run 1 keeps its saved θ" in str(study.doubts[1])
    save_study(tmp_path / "again.descent", study.document, study.view)
    again = opened(tmp_path / "again.descent")
    assert again.doubts == ()
    for run, released in zip(again.document.runs, opened(V2).document.runs, strict=True):
        model = trained_model(run.end())
        assert_array_equal(model.theta, released.end().theta)
        assert model.training.outcome != "converged"
        assert "corrected values" in model.notes[0]


def test_a_theta_that_no_longer_has_its_terms_is_told_in_full(tmp_path):
    study = opened(rewritten(SHAPED, tmp_path, "data", "Centro", "Sul"))
    theta = opened(SHAPED).document.runs[0].end().theta
    assert ", ".join(map(repr, theta.tolist())) in str(study.doubts[1])
    assert study.document.runs[0].history.epoch == 20
