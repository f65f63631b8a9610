import json
import subprocess
import sys
import threading

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explorer.session.commands import COMMANDS
from explorer.session.core import edits, state
from explorer.session.core.document import MOST_STEPS
from explorer.session.editing.settings import setting_value
from explorer.session.files import opening
from explorer.tables.options import ReadOptions
from tests.conftest import ROOT


def test_open_edit_train_undo_save_and_reopen(at_houses, trained, houses):
    script = at_houses
    script.set(features=("area",))
    script.do("train")
    script.set(alpha=2.0)
    script.do("train")
    assert [run.outcome for run in script.document.runs] == ["converged", "diverged"]
    script.do("undo")
    script.do("undo")
    assert script.verdict.startswith("Converged")
    script.do("save", script.folder / "class.descent")
    script.open(script.folder / "class.descent")
    assert (len(script.document.runs), script.document.settings.alpha) == (1, "auto")
    script.do("export", script.folder / "model.json")
    exported = json.loads((script.folder / "model.json").read_text("utf-8"))
    assert exported == trained(houses, "--features", "area")


def test_a_session_loads_no_qt(houses, tmp_path):
    code = (
        "import sys, pathlib, explorer.session.plots; from tests.session.script import Script\n"
        "s = Script(None); s.open(pathlib.Path(sys.argv[1])); s.do('train'); print(s.verdict)\n"
        "sys.exit('PySide6' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, houses], cwd=ROOT, text=True)
    assert printed.startswith("Converged")


SETTINGS = {
    "alpha": ["auto", 0.1, 5.0, "abc"],
    "epochs": [3, 40],
    "scaling": ["zscore", "none", "minmax"],
    "method": ["sgd", "minibatch", "batch"],
    "optimizer": ["adam", "plain"],
    "momentum": [0.5, 0.0],
    "features": [("area",), (), ("bedrooms", "area")],
    "degree": [1, 2],
    "holdout": [0.0, 0.2],
    "seed": [0, 3],
}
STEPS = st.one_of(
    st.sampled_from([(name, value) for name, values in SETTINGS.items() for value in values]),
    st.sampled_from(["train", "train", "delete_run", "restore_run", "undo", "redo", "sweep"]),
    st.sampled_from(["rename", "retarget", "reread"]),
)


def take(script, step):
    study = script.study
    if isinstance(step, tuple):
        study.set(*step)
    elif step == "rename":
        study.edit(edits.relabel_run, study.view.shown, "mine", True)
    elif step == "retarget":
        study.edit(edits.set_target, "area")
    elif step == "reread":
        opening.open_source(
            script.session, study.document.table.source, ReadOptions(missing=("?",))
        )
    else:
        COMMANDS[step].perform(script.session)
    script.settle()


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, min_size=3, max_size=12))
def test_any_edits_undone_give_back_the_first_document(script, houses, steps):
    script.open(houses)
    script.set(epochs=5)
    script.do("train")
    script.study.undo_list = type(script.study.undo_list)(first := script.document)
    for step in steps:
        take(script, step)
    script.study.typos.clear()
    last, depth = script.document, len(script.study.undo_list.past)
    for _ in range(depth):
        script.study.undo()
    assert (script.document, first.runs[0].history.epoch) == (first, 5)
    for _ in range(depth):
        script.study.redo()
    assert script.document == last


def test_a_deleted_run_comes_back_on_show(at_houses):
    script = at_houses
    script.do("sweep")
    runs = script.document.runs
    script.study.playback.show(2)
    script.do("delete_run")
    assert (script.document.runs, script.run) == (runs[:1] + runs[2:], runs[-1])
    script.do("undo")
    assert (script.document.runs, script.run) == (runs, runs[1])
    script.do("undo")
    assert (script.document.runs, script.document.settings.alpha) == ((), "auto")


def test_typing_is_one_step_of_undo_until_it_ends(at_houses):
    study = at_houses.study
    for value in (0.1, 0.12, 0.125):
        study.set("alpha", value, typing=True)
    study.end_gesture()
    study.set("alpha", 0.3, typing=True)
    assert [document.settings.alpha for document in study.undo_list.past] == ["auto", 0.125]


def test_undo_is_bounded(at_houses):
    for epochs in range(1, MOST_STEPS + 10):
        at_houses.study.set("epochs", epochs)
    assert len(at_houses.study.undo_list.past) == MOST_STEPS


@pytest.mark.parametrize("value", ["abc", 0, -1])
def test_a_bad_alpha_blocks_training_until_it_is_mended(at_houses, value):
    script = at_houses
    script.do("train")
    script.set(alpha=value)
    script.do("train")
    assert "α must be a number above 0" in script.verdict
    assert len(script.document.runs) == 1
    script.do("undo")  # takes back the typo, and not the run before it
    assert script.verdict.startswith("Converged")


def test_a_setting_that_stops_applying_is_reset_with_its_typo(at_houses):
    script = at_houses
    script.set(method="minibatch", momentum=0.9, batch_size="x")
    script.set(method="sgd")
    assert (script.document.settings.momentum, script.study.obstacle) == (0, None)
    assert not setting_value(script.study, "momentum").applies


def test_results_of_other_settings_say_so(at_houses):
    script = at_houses
    script.do("train")
    script.set(features=("area",))
    assert script.verdict.startswith("Run 1 used other settings")
    script.set(features=())
    assert "No feature is chosen" in script.verdict


def test_rows_prepared_for_an_earlier_document_are_dropped(at_houses, monkeypatch):
    prepare, release = state.prepare_fully, threading.Event()

    def slow_for_area(table, selection, progress, draws):
        dataset = prepare(table, selection, lambda share: None, draws)
        if selection.features == ("area",):
            release.wait(30)
        return dataset

    monkeypatch.setattr(state, "prepare_fully", slow_for_area)
    study = at_houses.study
    study.set("features", ("area",))
    study.set("features", ("bedrooms",))
    at_houses.until(lambda: study.preparation.dataset)
    release.set()
    at_houses.settle()
    assert study.preparation.dataset.features == ("bedrooms",)
