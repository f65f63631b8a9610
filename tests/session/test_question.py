"""From a table with no plain target to an exported model that matches the choices."""

import json

import numpy as np
import pytest

from explorer.session.commands import COMMANDS
from explorer.session.files.opening import open_source
from explorer.session.pages import question
from explorer.session.pages.lessons import take_on_open_table
from explorer.session.pages.verdict import apply_fix, headline
from explorer.study.explain.verdict import Tone
from explorer.study.lessons import LESSONS
from explorer.tables.options import Kind, ReadOptions


@pytest.fixture
def asked(script, tmp_path):
    a, b, c = np.random.default_rng(0).integers(1, 900, (3, 40))
    rows = np.column_stack([np.arange(40), a, b, 2 * a + c, 4 * a + 2 * c, c % 3 + 2007])
    header = "id,a,b,mass,grams,year"
    np.savetxt(path := tmp_path / "t.csv", rows, "%d", ",", header=header, comments="")
    script.open(path)
    return script


def test_a_plain_target_is_not_asked_for(script, houses):
    script.open(houses)
    assert not question.on_show(script.study)


def test_nothing_trains_until_the_question_is_answered(asked):
    assert question.on_show(asked.study)
    assert question.options(asked.document.table) == ("grams", "a", "mass", "b", "year", "id")
    assert not any(COMMANDS[name].enabled(asked.session) for name in ("train", "step", "sweep"))
    asked.study.playback.toggle()
    take_on_open_table(asked.session, LESSONS[0])
    asked.settle()
    assert not asked.document.runs and "Choose the target first" in asked.notice
    asked.answer("mass")
    assert asked.document.selection.features == ("a", "b", "year")
    assert not COMMANDS["undo"].enabled(asked.session)
    asked.do("train")
    assert headline(asked.study).tone is Tone.GOOD


def test_the_question_waits_through_the_data_workspace_and_a_saved_study(asked, tmp_path):
    asked.do("reading")
    assert not question.on_show(asked.study)
    assert asked.verdict.startswith("What do you want to predict?")
    asked.do("descent")
    asked.do("save", path := tmp_path / "t.descent")
    asked.answer("a")
    asked.open(path)
    assert question.on_show(asked.study)


def test_a_reading_that_loses_the_target_asks_again(asked):
    asked.answer("mass")
    source = asked.document.table.source
    open_source(asked.session, source, ReadOptions(kinds={"id": Kind.TEXT}))
    asked.settle()
    assert not asked.study.view.asking
    open_source(asked.session, source, ReadOptions(kinds={"mass": Kind.DATE}))
    asked.settle()
    assert asked.study.view.asking


def test_a_ticked_giveaway_is_named_before_and_after_training(asked):
    asked.answer("mass")
    asked.set(features=("a", "grams"))
    assert asked.verdict.startswith("“grams” gives the target away.")
    asked.do("train")
    assert headline(asked.study).tone is Tone.WARNING
    assert asked.verdict.startswith("“grams” gives the target away.")
    apply_fix(asked.study)
    asked.settle()
    assert (asked.run.dataset.features, headline(asked.study).tone) == (("a",), Tone.GOOD)


@pytest.mark.parametrize("change", [{"target": "b"}, {"features": ("a",)}, {"epochs": 5}])
def test_a_model_of_other_choices_is_exported_only_when_confirmed(asked, tmp_path, change):
    asked.answer("mass")
    asked.do("train")
    asked.answer(change["target"]) if "target" in change else asked.set(**change)
    asked.do("copy_equation")
    asked.do("export", path := tmp_path / "model.json")
    assert not (path.exists() or asked.clipboard)
    assert "Run 1, which predicts “mass”" in asked.notice
    asked.session.notice.action()
    asked.settle()
    assert json.loads(path.read_text("utf-8"))["features"] == ["a", "b", "year"]
