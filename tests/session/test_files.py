"""Opening, exporting and closing, and each way in which work could be lost by them."""

import csv
import threading

import pytest

from explorer.session.core import autosave, storage
from explorer.session.core.autosave import kept_studies
from explorer.session.files import exporting, opening
from explorer.tables.source import Source
from tests.conftest import ROOT


@pytest.fixture
def broken_folder(monkeypatch, houses):
    monkeypatch.setattr(autosave, "kept_folder", lambda: houses / "studies")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 9, "binary"),
        (b"a,b\nx,y\n", "no numeric"),
        (None, "no such"),
    ],
    ids=["empty", "binary", "text", "absent"],
)
def test_a_bad_file_leaves_the_study_as_it_was(at_houses, content, cause):
    script, study = at_houses, at_houses.study
    if content is not None:
        (script.folder / "bad.csv").write_bytes(content)
    script.open(script.folder / "bad.csv")
    assert cause in script.notice
    assert script.study is study


def test_the_later_of_two_files_wins(script, houses, cases, monkeypatch):
    of_file, release = Source.of_file, threading.Event()

    def slow_for_houses(path):
        if path == houses:
            release.wait(30)
        return of_file(path)

    monkeypatch.setattr(Source, "of_file", slow_for_houses)
    opening.open_file(script.session, houses)
    opening.open_file(script.session, cases / "bom.csv")
    script.until(lambda: script.study)
    release.set()
    script.settle()
    assert (script.document.table.source.name, script.recent) == ("bom.csv", [cases / "bom.csv"])


def test_cells_are_pasted(script):
    script.clipboard = "dose\tefeito\n1,5\t2\n2,5\t5\n"
    script.do("paste")
    assert script.document.table.column("dose").values.tolist() == [1.5, 2.5]


def test_an_unwritable_path_is_named(at_houses):
    at_houses.do("train")
    at_houses.do("export", at_houses.folder / "absent" / "model.json")
    assert "Could not write" in at_houses.notice


def test_a_model_file_predicts_a_file_without_its_training_data(script):
    script.open(ROOT / "tests" / "fixtures" / "model-v1.json")
    script.answers += [ROOT / "data" / "penguins.csv", script.folder / "out.csv"]
    exporting.predict_a_file(script.session, script.asked.pop()[1])
    script.settle()
    rows = [*csv.DictReader((script.folder / "out.csv").read_text("utf-8").splitlines())]
    assert (len(rows), script.study) == (344, None)
    assert float(rows[0]["predicted body_mass_g"]) == pytest.approx(3750, rel=0.15)
    assert "2 rows have no prediction" in script.notice


def test_moved_data_can_be_found(script, houses, monkeypatch):
    monkeypatch.setattr("explorer.tables.source.HELD_BYTES", 10)
    data = script.folder / "big.csv"
    data.write_bytes(houses.read_bytes())
    script.open(data)
    script.do("train")
    data.unlink()
    script.session.autosave.keep_now = lambda: None  # as after a crash
    script.open(kept_studies()[0])
    assert "no longer at" in script.notice
    script.answers.append(houses)
    script.session.notice.action()
    script.settle()
    assert script.document.table.source.path == houses


@pytest.mark.parametrize(
    ("error", "told"), [(KeyError("x"), "unexpected"), (MemoryError(), "memory")]
)
def test_a_fault_is_explained_and_the_study_stays_usable(
    at_houses, houses, monkeypatch, private_home, error, told
):
    def fail(*arguments):
        raise error

    script = at_houses
    with monkeypatch.context() as patch:
        patch.setattr(storage, "choose", fail)
        script.open(houses)
    assert told in script.notice
    if told == "unexpected":
        script.session.notice.action()
        assert "KeyError" in script.clipboard
        assert "KeyError" in (private_home / "errors.log").read_text()
    script.do("train")
    assert script.run.outcome == "converged"


def test_closing_keeps_a_paused_run_and_the_workspace(at_houses):
    script = at_houses
    script.begin("step")
    script.until(lambda: script.study.moment and script.study.moment.epoch == 1)
    script.begin("model")
    assert script.session.unkept_work() is None
    script.session.close()
    again = type(script)(script.folder)
    again.open(kept_studies()[0])
    assert (again.run.history.epoch, again.run.outcome) == (1, "stopped")
    assert again.study.view.workspace == "model"


def test_opening_another_file_keeps_a_run_in_play_as_far_as_it_got(at_houses, cases):
    script = at_houses
    for epoch in (1, 2):
        script.begin("step")
        script.until(lambda at=epoch: script.study.moment and script.study.moment.epoch == at)
        script.until(lambda: not script.session.autosave.unkept)
    script.open(cases / "bom.csv")
    script.open(kept_studies()[0])
    assert script.run.history.epoch == 2


def test_a_failed_autosave_is_told_at_once_and_again_at_exit(at_houses, cases, broken_folder):
    script = at_houses
    script.do("train")
    warning = script.session.notice
    assert "could not be kept" in str(warning.message)
    script.open(cases / "bom.csv")  # the runs that would be lost are no longer on show
    assert "discards the runs" in str(script.session.unkept_work())
    script.answers.append(script.folder / "rescued.descent")
    warning.action()
    script.settle()
    assert script.session.unkept_work() is None
    script.open(script.folder / "rescued.descent")
    assert script.verdict.startswith("Converged after 1,877")


def test_closing_says_that_an_export_is_unfinished(at_houses, monkeypatch):
    script, release, export = at_houses, threading.Event(), exporting.export_model
    monkeypatch.setattr("explorer.session.session._GRACE_SECONDS", 0.01)
    monkeypatch.setattr(
        exporting, "export_model", lambda *a, **k: release.wait(30) and export(*a, **k)
    )
    script.do("train")
    script.begin("export", script.folder / "model.json")
    assert "still being written" in str(script.session.unfinished_writes())
    release.set()
    script.settle()
    assert script.session.unfinished_writes() is None
    assert (script.folder / "model.json").exists()
