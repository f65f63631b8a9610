import zipfile
from dataclasses import replace

import pytest
from numpy.testing import assert_array_equal

from explorer.exports import study_file
from explorer.exports.study_file import DataNotFound, read_study, snapshot, write_study
from explorer.messages import UserError
from explorer.model.settings import Settings
from explorer.progress import unwatched
from explorer.study.run import Run
from explorer.study.study import open_study
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from tests.conftest import ROOT
from tests.helpers import csv_text, dataset_of, finished, noisy_line

STUDY_V1 = ROOT / "tests" / "fixtures" / "study-v1.descent"


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data.csv").write_text(csv_text(*noisy_line(40)))
    return tmp_path / "data.csv"


def saved(study, path):
    path.parent.mkdir(exist_ok=True)
    write_study(path, snapshot(study), study.table.source)
    return path


def test_a_study_reopens_whole_without_its_data_file(data, tmp_path):
    study = open_study(Source.of_file(data), ReadOptions(missing=("?!",)), unwatched)
    plain, held = dataset_of(study.table), dataset_of(study.table, holdout=0.2, degree=2, seed=5)
    stopped = Run(plain, Settings(), 9, "=my <run>", hidden=True)
    stopped.descent.advance(17)
    stopped.descent.stop()
    runs = (
        finished(plain, 1),
        finished(plain, 2, alpha=5.0),
        finished(plain, 3, alpha=1e200),
        finished(held, 4, method="minibatch", momentum="auto", decay="auto", epochs=30, seed=5),
        stopped,
    )
    study = replace(study, runs=runs, shown=runs[3], settings=Settings(alpha=0.25))
    path = saved(study, tmp_path / "class.descent")
    data.unlink()
    again = read_study(path, unwatched)
    assert (snapshot(again), again.notes) == (snapshot(study), ())
    for run, replayed in zip(runs, again.runs, strict=True):
        assert_array_equal(replayed.history.costs, run.history.costs)


def test_a_version_1_study_still_opens():
    study = read_study(STUDY_V1, unwatched)
    assert [(run.title, run.outcome, run.history.epoch) for run in study.runs] == [
        ("Run 1", "converged", 1877),
        ("too large", "diverged", 8),
        ("Run 3", "unfinished", 25),
    ]
    assert (study.shown, study.notes) == (study.runs[2], ())  # a note would mean another J
    assert study.runs[0].end().cost == pytest.approx(144.414, abs=1e-3)


def test_referenced_data_is_checked_and_can_be_found_again(data, tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.tables.source.HELD_BYTES", 10)
    path = saved(
        open_study(Source.of_file(data), ReadOptions(), unwatched), tmp_path / "a" / "s.descent"
    )
    assert read_study(path, unwatched).table.row_count == 40
    moved = data.rename(tmp_path / "moved.csv")
    with pytest.raises(DataNotFound, match="no longer at"):
        read_study(path, unwatched)
    assert read_study(path, unwatched, found=moved).table.row_count == 40
    data.write_text(moved.read_text().replace("1", "2"))
    with pytest.raises(DataNotFound, match="has changed"):
        read_study(path, unwatched)
    moved.rename(path.with_name("data.csv"))
    assert read_study(path, unwatched).table.source.path == path.with_name("data.csv")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 7', "version 7, from a newer"),
        ("explorer-study", "explorer-model", "not a Descent Explorer study"),
        ('"runs": [', '"runs": [5,', "damaged"),
        ('"epochs": 25', '"epochs": 99999999999', "damaged"),
        ('"method": "batch"', '"method": "magic"', "damaged"),
        ('"target": "price"', '"target": "cost"', "columns that its data lacks"),
    ],
)
def test_a_bad_study_names_its_cause(tmp_path, old, new, cause):
    with zipfile.ZipFile(STUDY_V1) as good, zipfile.ZipFile(tmp_path / "bad.descent", "w") as bad:
        bad.writestr("study.json", good.read("study.json").decode().replace(old, new))
        bad.writestr("data", good.read("data"))
    with pytest.raises(UserError, match=cause):
        read_study(tmp_path / "bad.descent", unwatched)


def test_any_damaged_byte_gives_the_study_or_a_message(tmp_path):
    content, refused = STUDY_V1.read_bytes(), 0
    for at in range(0, len(content), 7):
        (tmp_path / "bad.descent").write_bytes(content[:at] + b"\xa5" + content[at + 1 :])
        try:
            assert len(read_study(tmp_path / "bad.descent", unwatched).runs) == 3
        except UserError:
            refused += 1
    assert refused > 50


def test_a_study_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(study_file, "MAX_MEMBER_BYTES", 100)
    with pytest.raises(UserError, match="unpacks to more"):
        read_study(STUDY_V1, unwatched)
