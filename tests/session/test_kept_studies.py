"""One piece of work is one kept study, and no window loses another's."""

import os

import pytest

from explorer.model.descent import Descent
from explorer.progress import unwatched
from explorer.session.core import storage
from explorer.session.core.autosave import kept_studies
from explorer.session.core.view_state import ViewState
from tests.session.script import Script


def kept():
    """The file's name and the seed of each run, for each kept study from the latest."""
    documents = (storage.open_study(p, ViewState(), unwatched).document for p in kept_studies())
    return [(d.table.source.name, [run.settings.seed for run in d.runs]) for d in documents]


def train(script, seed):
    script.set(seed=seed, epochs=5)
    script.do("train")


def close(script):
    assert script.session.unkept_work() is None
    script.session.close()


@pytest.fixture
def other(script):
    """A second window."""
    made = Script(script.folder)
    yield made
    made.session.close()


def test_reloading_goes_on_with_one_kept_study(at_houses, cases):
    train(at_houses, 1)
    at_houses.open(cases / "bom.csv")
    train(at_houses, 2)
    for _ in range(11):
        at_houses.do("reload")
    assert kept() == [("bom.csv", [2]), ("houses.csv", [1])]


def test_no_work_is_deleted_to_make_room(script, houses):
    for seed in range(13):
        script.open(houses)
        train(script, seed)
    assert sorted(kept()) == [("houses.csv", [seed]) for seed in range(13)]


def test_going_on_with_a_kept_study_makes_no_copy_of_it(at_houses):
    train(at_houses, 0)
    at_houses.do("save", at_houses.folder / "s.descent")
    for seed in (1, 2, 3):
        at_houses.open(at_houses.folder / "s.descent")
        at_houses.open(kept_studies()[0])
        at_houses.open(kept_studies()[0])
        train(at_houses, seed)
    assert kept() == [("houses.csv", [0, 1, 2, 3])]


@pytest.mark.parametrize("idle_made_it", [True, False])
def test_closing_an_idle_window_leaves_the_runs_of_the_other(at_houses, other, idle_made_it):
    train(at_houses, 1)
    other.open(kept_studies()[0])
    idle, busy = (at_houses, other) if idle_made_it else (other, at_houses)
    train(busy, 2)
    close(busy)
    idle.do("model")
    close(idle)
    assert kept() == [("houses.csv", [1, 2])]


def test_two_windows_that_both_work_on_a_study_keep_one_each(at_houses, other):
    train(at_houses, 1)
    other.open(kept_studies()[0])
    for script, seed in ((at_houses, 2), (other, 3), (at_houses, 4), (other, 5)):
        train(script, seed)
    close(other)
    close(at_houses)
    assert sorted(kept()) == [("houses.csv", [1, 2, 4]), ("houses.csv", [1, 3, 5])]


def test_a_study_that_was_offered_opens_after_another_window_went_on_with_it(at_houses, other):
    train(at_houses, 1)
    (offered,) = kept_studies()
    other.open(offered)
    train(other, 2)
    at_houses.open(offered)
    assert len(at_houses.document.runs) == 2


def test_keeping_a_new_run_gathers_neither_the_others_nor_the_table_again(at_houses, monkeypatch):
    for seed in range(5):
        train(at_houses, seed)
    asked, record = set(), Descent.record
    monkeypatch.setattr(Descent, "record", lambda self: asked.add(self) or record(self))
    monkeypatch.delattr(storage, "saved_table")
    train(at_houses, 5)
    assert (asked, kept()) == ({at_houses.run.descent}, [("houses.csv", [*range(6)])])


@pytest.fixture
def large(script, houses, monkeypatch):
    monkeypatch.setattr("explorer.tables.source.HELD_BYTES", 10)
    (path := script.folder / "big.csv").write_bytes(houses.read_bytes())
    script.open(path)
    train(script, 1)
    return path


def add_a_row(path):
    path.write_text(path.read_text().strip() + "\n1800,3,350\n")
    os.utime(path, (1, 1))


def test_closing_keeps_the_table_of_a_large_file_that_has_changed(script, large):
    add_a_row(large)
    close(script)
    assert kept() == [("big.csv", [1])]


def test_a_kept_study_on_new_rows_does_not_replace_the_one_with_the_runs(script, other, large):
    close(script)
    (old,), rows = kept_studies(), large.read_bytes()
    add_a_row(large)
    other.open(old)
    assert (other.document.table.row_count, other.document.settings.seed) == (6, 1)
    find = other.session.notice.action
    train(other, 2)
    (copy := large.with_name("copy.csv")).write_bytes(rows)
    other.answers.append(copy)
    find()
    other.settle()
    assert (other.document.table.row_count, other.run.settings.seed) == (5, 1)


def test_saving_says_that_a_large_file_is_gone_and_still_holds_its_table(script, large):
    large.unlink()
    script.do("save", script.folder / "s.descent")
    assert "changed or gone" in script.notice
    script.open(script.folder / "s.descent")
    assert (script.document.table.row_count, script.run.history.epoch) == (5, 5)
