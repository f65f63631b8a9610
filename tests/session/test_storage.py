import zipfile
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from explorer.exports.files import study_file
from explorer.exports.files.study_file import DataNotFound
from explorer.messages import UserError
from explorer.model.descent import Descent
from explorer.model.settings import Settings
from explorer.progress import unwatched
from explorer.session.core.view_state import ViewState
from explorer.session.files.storage import open_study, read_document, save_study
from explorer.study.data.selection import Selection
from explorer.study.run import Run
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from tests.conftest import ROOT
from tests.helpers import csv_text, dataset_of, finished, noisy_line

STUDY_V1, STUDY_V2 = (ROOT / "tests" / "fixtures" / f"study-v{n}.descent" for n in (1, 2))
VIEW = ViewState(workspace="model", shown=4, errors=True)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data.csv").write_text(csv_text(*noisy_line(40)))
    return tmp_path / "data.csv"


@pytest.fixture
def document(data):
    read = read_document(Source.of_file(data), ReadOptions(missing=("?!",)), unwatched)
    plain, held = dataset_of(read.table), dataset_of(read.table, holdout=0.2, degree=2, seed=5)
    stopped = Run(plain, Settings(), 9, "=my <run>", hidden=True)
    stopped.descent.advance(17)
    stopped.descent.stop()
    runs = (
        finished(plain, 1),
        finished(plain, 2, alpha=5.0),
        finished(plain, 3, alpha=1e200),
        finished(held, 4, method="minibatch", momentum="auto", decay="auto", epochs=30, seed=5),
        finished(held, 5, optimizer="adam", epochs=50, seed=5),
        stopped,
    )
    return replace(read, runs=runs, settings=Settings(alpha=0.25))


def saved(document, path):
    path.parent.mkdir(exist_ok=True)
    save_study(path, document, VIEW)
    return path


def read_study(path, found=None):
    return open_study(path, ViewState(), unwatched, found).document


def facts(run):
    return (
        run.title,
        run.hidden,
        run.settings,
        run.dataset.selection,
        run.outcome,
        run.history.epoch,
    )


def test_a_study_reopens_whole_without_its_data_file(document, data, tmp_path):
    path = saved(document, tmp_path / "class.descent")
    data.unlink()
    again = open_study(path, ViewState(), unwatched)
    assert (again.view, again.doubts, again.document.settings) == (VIEW, (), document.settings)
    for run, restored in zip(document.runs, again.document.runs, strict=True):
        assert facts(restored) == facts(run)
        assert_array_equal(restored.history.costs, run.history.costs)


def test_a_study_shows_its_results_with_no_replay_on_another_random_stream(
    document, tmp_path, monkeypatch
):
    path = saved(document, tmp_path / "class.descent")
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed: np.random.Generator(np.random.SFC64(1))
    )
    monkeypatch.delattr(Descent, "advance")
    again = open_study(path, ViewState(), unwatched)
    assert again.doubts == ()
    for run, restored in zip(document.runs, again.document.runs, strict=True):
        assert restored.dataset.rows_key == run.dataset.rows_key
        assert_array_equal(restored.end().theta, run.end().theta)
        assert_array_equal(restored.history.curve().values, run.history.curve().values)


def test_a_version_2_study_still_opens():
    opened = open_study(STUDY_V2, ViewState(), unwatched)
    assert (opened.view, opened.doubts) == (
        ViewState(workspace="model", third="paths", shown=2),
        (),
    )
    assert opened.document.selection == Selection("price", ("area",), holdout=0.2, seed=3)
    assert [(run.title, run.outcome, run.history.epoch) for run in opened.document.runs] == [
        ("Run 1", "converged", 1877),
        ("adam", "unfinished", 25),
    ]
    assert_allclose(
        opened.document.runs[0].end().coefficients, [-70.4346, 0.0638434, 103.436], 1e-5
    )


def test_a_table_that_no_longer_gives_the_saved_cost_is_reported(tmp_path):
    changed = rewritten(STUDY_V2, tmp_path, "data", "2104,3,400", "2104,3,900")
    (doubt, *_rest) = open_study(changed, ViewState(), unwatched).doubts
    assert "Run 1 no longer ends at its saved J" in str(doubt)


def rewritten(study, folder, member, old, new):
    with zipfile.ZipFile(study) as good, zipfile.ZipFile(folder / "bad.descent", "w") as bad:
        assert old.encode() in good.read(member)
        for name in good.namelist():
            content = good.read(name)
            bad.writestr(
                name, content.replace(old.encode(), new.encode()) if name == member else content
            )
    return folder / "bad.descent"


def test_referenced_data_is_checked_and_can_be_found_again(data, tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.tables.source.HELD_BYTES", 10)
    path = saved(
        read_document(Source.of_file(data), ReadOptions(), unwatched), tmp_path / "a" / "s.descent"
    )
    assert read_study(path).table.row_count == 40
    moved = data.rename(tmp_path / "moved.csv")
    with pytest.raises(DataNotFound, match="no longer at"):
        read_study(path)
    assert read_study(path, found=moved).table.row_count == 40
    data.write_text(moved.read_text().replace("1", "2"))
    with pytest.raises(DataNotFound, match="has changed"):
        read_study(path)
    moved.rename(path.with_name("data.csv"))
    assert read_study(path).table.source.path == path.with_name("data.csv")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": ', '"version": 7', "from a newer"),
        ("explorer-study", "explorer-model", "not a Descent Explorer study"),
        ('"runs": [', '"runs": [5,', "damaged"),
        ('"epochs": 25', '"epochs": 99999999999', "damaged"),
        ('"method": "batch"', '"method": "magic"', "damaged"),
        ('"target": "price"', '"target": "cost"', "columns that its data lacks"),
    ],
)
@pytest.mark.parametrize("study", [STUDY_V1, STUDY_V2], ids=["v1", "v2"])
def test_a_bad_study_names_its_cause(tmp_path, study, old, new, cause):
    with pytest.raises(UserError, match=cause):
        read_study(rewritten(study, tmp_path, "study.json", old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("arrays/0", "arrays/none"),
        ("arrays/1", "arrays/2"),
        ('"held": 1', '"held": 2'),
        ("64", "32"),
    ],
)
def test_arrays_that_do_not_fit_are_damage(tmp_path, old, new):
    with pytest.raises(UserError, match="damaged"):
        read_study(rewritten(STUDY_V2, tmp_path, "study.json", old, new))


@pytest.mark.parametrize(("study", "runs"), [(STUDY_V1, 3), (STUDY_V2, 2)], ids=["v1", "v2"])
def test_any_damaged_byte_gives_the_study_or_a_message(tmp_path, study, runs):
    content, refused = study.read_bytes(), 0
    for at in range(0, len(content), len(content) // 120):
        (tmp_path / "bad.descent").write_bytes(content[:at] + b"\xa5" + content[at + 1 :])
        try:
            assert len(read_study(tmp_path / "bad.descent").runs) == runs
        except UserError:
            refused += 1
    assert refused > 50


def test_a_study_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(study_file, "MAX_MEMBER_BYTES", 100)
    with pytest.raises(UserError, match="unpacks to more"):
        read_study(STUDY_V1)
