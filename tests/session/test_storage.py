import json
import os
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

from explorer.exports.files import study_file
from explorer.messages import UserError
from explorer.model.descent import Descent
from explorer.model.settings import Settings
from explorer.progress import Cancelled, unwatched
from explorer.session.core.document import Document
from explorer.session.core.storage import DataNotFound, open_study, read_document, save_study
from explorer.session.core.view_state import ViewState
from explorer.study.data.changes import with_name, without_rows
from explorer.study.data.selection import Selection
from explorer.study.run import Run
from explorer.tables import reader
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from tests.conftest import ROOT
from tests.helpers import csv_text, dataset_of, finished, noisy_line
from tests.released.rewriting import rewritten

STUDY_V1, STUDY_V2, STUDY_V3 = (ROOT / f"tests/fixtures/study-v{n}.descent" for n in (1, 2, 3))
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
        ViewState("model", third="paths", shown=2, statistics=True, log_cost=True, log_epochs=True),
        (),
    )
    chosen = Selection("price", ("area",), holdout=0.2, split="random", seed=3, loss="squared")
    assert opened.document.selection == chosen
    assert [(run.title, run.outcome, run.history.epoch) for run in opened.document.runs] == [
        ("Run 1", "converged", 1877),
        ("adam", "unfinished", 25),
    ]
    assert_allclose(
        opened.document.runs[0].end().coefficients, [-70.4346, 0.0638434, 103.436], 1e-5
    )


@pytest.mark.parametrize(
    ("page", "enlarged", "now"),
    [
        ("compare", "differences", {"page": "models", "differences": True}),
        ("improve", "improve", {"page": "models", "enlarged": "models"}),
        ("penalty", "constraint", {"page": "penalty", "lambda_paths": True}),
        ("coefficients", "statistics", {"page": "effects", "enlarged": "theta"}),
    ],
)
def test_a_version_2_study_opens_on_what_it_showed(tmp_path, page, enlarged, now):
    with zipfile.ZipFile(STUDY_V2) as archive:
        text = archive.read("study.json").decode()
    study = json.loads(text)
    study["view"] |= {"page": page, "enlarged": enlarged}
    path = rewritten(STUDY_V2, tmp_path, "study.json", text, json.dumps(study))
    view = open_study(path, ViewState(), unwatched).view
    assert {key: getattr(view, key) for key in now} == now


def test_a_saved_table_is_beyond_the_reach_of_any_later_reader(document, tmp_path, monkeypatch):
    path = saved(document, tmp_path / "class.descent")
    for name in ("read", "read_table"):
        monkeypatch.delattr(reader, name)
    assert_same_table(read_study(path).table, document.table)


def assert_same_table(found, table):
    assert (found.spec, found.notes, found.suspects) == (table.spec, table.notes, table.suspects)
    assert_array_equal(found.lines, table.lines)
    for one, other in zip(found.columns, table.columns, strict=True):
        assert_equal(vars(one), vars(other))


def assert_comes_back(file, tmp_path):
    table = reader.read_table(Source.of_file(file))
    path = saved(Document(table, Selection(table.names[-1], ())), tmp_path / "s.descent")
    assert_same_table(read_study(path).table, table)


def test_notes_totals_and_levels_come_back_with_the_table(tmp_path):
    rows = "".join(f"0{n}/03/2024;{'ab'[n % 2]};{n},5 kg;{n * n}\n" for n in range(1, 9))
    text = f"Relatório\ndia;loja;peso;y\n{rows}09/03/2024;;x{{0}};3\nTotal;;;207\n"
    (tmp_path / "report.csv").write_text(text, "cp1252")
    assert_comes_back(tmp_path / "report.csv", tmp_path)


@pytest.mark.parametrize("folder", ["awkward", "misread"])
def test_every_reference_table_comes_back_from_a_study(reference, folder, tmp_path):
    compared = 0
    for file in sorted((reference / folder).iterdir()):
        try:
            reader.read_table(Source.of_file(file))
        except UserError:
            continue
        assert_comes_back(file, tmp_path)
        compared += 1
    assert compared > 8


def test_every_setting_and_choice_is_written_out(document, tmp_path):
    with zipfile.ZipFile(saved(document, tmp_path / "s.descent")) as archive:
        study = json.loads(archive.read("study.json"))
    for part in (study, *study["runs"]):
        assert part["settings"].keys() == vars(Settings()).keys()
        assert part["selection"].keys() == vars(document.selection).keys()


@pytest.fixture
def large(data, monkeypatch):
    monkeypatch.setattr("explorer.tables.source.HELD_BYTES", 10)
    monkeypatch.setattr(study_file, "_BLOCK_BYTES", 64)
    read = read_document(Source.of_file(data), ReadOptions(), unwatched)
    return replace(read, runs=(finished(dataset_of(read.table), epochs=5),))


def test_a_large_table_outlives_its_file_and_can_be_read_another_way(large, data, tmp_path):
    path = saved(large, tmp_path / "s.descent")
    data.unlink()
    again = read_study(saved(read_study(path), path))
    assert_same_table(again.table, large.table)
    assert again.table.source.content is None
    assert reader.read_table(again.table.source, ReadOptions(last_row=11)).row_count == 10


@pytest.mark.parametrize("refer", [False, True])
@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_text("a,b\n1,2\n3,5\n")])
def test_a_large_table_is_saved_though_its_file_is_lost(large, data, tmp_path, lose, refer):
    lose(data)
    assert not save_study(tmp_path / "s.descent", large, VIEW, refer=refer)
    again = read_study(tmp_path / "s.descent")
    assert_same_table(again.table, large.table)
    assert_array_equal(again.runs[0].end().theta, large.runs[0].end().theta)
    with pytest.raises(UserError, match=r"has changed on disk|no such file"):
        reader.read_table(again.table.source)


def test_a_large_save_reports_progress_and_can_be_cancelled_at_any_point(large, tmp_path):
    path, shares = tmp_path / "a" / "s.descent", []
    save_study(saved(large, path), large, VIEW, shares.append)
    assert len(shares) > 20 and shares == sorted(shares) and shares[-1] == 1
    path.write_text("old")
    for last in shares[::10]:

        def cancel(share, last=last):
            if share >= last:
                raise Cancelled

        with pytest.raises(Cancelled):
            save_study(path, large, VIEW, cancel)
        assert ([*path.parent.iterdir()], path.read_text()) == ([path], "old")


def test_referenced_data_is_checked_and_can_be_found_again(large, data, tmp_path):
    (path := tmp_path / "a" / "s.descent").parent.mkdir()
    save_study(path, large, VIEW, refer=True)
    assert len(read_study(path).runs) == 1
    moved = data.rename(tmp_path / "moved.csv")
    with pytest.raises(DataNotFound, match="no longer at"):
        read_study(path)
    assert len(read_study(path, found=moved).runs) == 1
    moved.rename(path.with_name("data.csv"))
    assert read_study(path).table.source.path == path.with_name("data.csv")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf_8_is_saved_and_kept(large, data, tmp_path):
    odd = data.rename(data.with_name(os.fsdecode(b"pre\xe7o.csv")))
    document = read_document(Source.of_file(odd), ReadOptions(), unwatched)
    save_study(tmp_path / "s.descent", document, VIEW, refer=True)
    assert_same_table(read_study(tmp_path / "s.descent").table, document.table)


def test_a_study_can_refer_to_the_table_in_another(large, data, tmp_path):
    first = read_study(saved(large, tmp_path / "first.descent"))
    data.unlink()
    save_study(tmp_path / "kept.descent", first, VIEW, refer=True)
    assert_same_table(read_study(tmp_path / "kept.descent").table, large.table)


def test_a_study_whose_file_has_changed_opens_with_its_choices_on_the_new_rows(large, data):
    table = without_rows(with_name(large.table, "x2", "age"), [0])
    chosen = Selection("x1", ("age",), degree=2, exclude_lines=(3,))
    old = replace(large, table=table, selection=chosen, settings=Settings(alpha=0.25))
    save_study(path := data.with_name("s.descent"), old, VIEW, refer=True)
    data.write_text(csv_text(*noisy_line(55, seed=1)))
    opened = open_study(path, ViewState(), unwatched)
    new = opened.document
    assert (new.table.row_count, new.runs, new.settings) == (55, (), old.settings)
    assert new.selection == replace(chosen, exclude_lines=())
    assert "on the new rows" in str(opened.doubts[0])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": ', '"version": 7', "from a newer"),
        ("explorer-study", "explorer-model", "not a Descent Explorer study"),
        ('"runs": [', '"runs": [5,', "damaged"),
        ('"epochs": 25', '"epochs": 99999999999', "damaged"),
        ('"seed": 0', '"seed": -1', "damaged"),
        ('"method": "batch"', '"method": "magic"', "damaged"),
    ],
)
@pytest.mark.parametrize("study", [STUDY_V1, STUDY_V2, STUDY_V3], ids=["v1", "v2", "v3"])
def test_a_bad_study_names_its_cause(tmp_path, study, old, new, cause):
    with pytest.raises(UserError, match=cause):
        read_study(rewritten(study, tmp_path, "study.json", old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("arrays/0", "arrays/none"),
        ("arrays/1", "arrays/2"),
        ('"rows": 5', '"rows": 50'),
        ("64", "32"),
    ],
)
def test_arrays_that_do_not_fit_are_damage(tmp_path, old, new):
    with pytest.raises(UserError, match="damaged"):
        read_study(rewritten(STUDY_V2, tmp_path, "study.json", old, new))


@pytest.mark.parametrize(
    ("study", "runs"), [(STUDY_V1, 3), (STUDY_V2, 2), (STUDY_V3, 2)], ids=["v1", "v2", "v3"]
)
def test_any_damaged_byte_gives_the_study_or_a_message(tmp_path, study, runs):
    content, refused = study.read_bytes(), 0
    for at in range(0, len(content), len(content) // 120):
        (tmp_path / "bad.descent").write_bytes(content[:at] + b"\xa5" + content[at + 1 :])
        try:
            assert len(read_study(tmp_path / "bad.descent").runs) == runs
        except UserError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"target": "price"', '"target": "cost"'),
        ('"table/0"', '"table/2"'),
        ('"kind": "text"', '"kind": "number"'),
        ('"kind": "number"', '"kind": "text"'),
        ('"position": 1', '"position": 9'),
        ('"suspects": [', '"suspects": [[99, ["", "", "", ""]], '),
        ('"template": "', '"template": "{count:>999999999999}'),
        ('"template": "', '"template": "{absent}'),
        ('"reading": {\n              ', '"reading": {"magic": 1,'),
    ],
)
def test_a_table_that_no_reading_could_give_is_damage(tmp_path, old, new):
    with pytest.raises(UserError, match="damaged"):
        read_study(rewritten(STUDY_V3, tmp_path, "study.json", old, new))


@pytest.mark.parametrize(
    "limit",
    [
        "exports.files.study_file.MAX_INDEX_BYTES",
        "exports.files.study_file.MAX_ARRAY_BYTES",
        "tables.limits.MAX_FILE_BYTES",
    ],
)
def test_a_study_that_unpacks_too_large_is_refused(monkeypatch, limit):
    monkeypatch.setattr(f"explorer.{limit}", 100)
    with pytest.raises(UserError, match="unpacks to more"):
        read_study(STUDY_V3)


def test_a_hold_out_with_a_seed_below_zero_is_damage(document, tmp_path):
    chosen = replace(document.selection, holdout=0.2, split="random", seed=77)
    path = saved(replace(document, selection=chosen), tmp_path / "s.descent")
    with pytest.raises(UserError, match=r"damaged.*seed"):
        read_study(rewritten(path, tmp_path, "study.json", '"seed": 77', '"seed": -1'))


def test_a_study_that_could_not_be_opened_is_not_written(document, tmp_path, monkeypatch):
    monkeypatch.setattr(study_file, "MAX_INDEX_BYTES", 100)
    with pytest.raises(UserError, match="unpacks to more"):
        saved(document, tmp_path / "s.descent")
