import json

import pytest
from numpy.testing import assert_array_equal
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QToolButton

from explorer.gui.panels.banners import NoticeBanner, VerdictBanner
from explorer.gui.panels.columns import ColumnsPanel
from explorer.gui.panels.model import ModelPanel
from explorer.gui.panels.more import MorePanel
from explorer.gui.panels.reading import ReadingDialog
from explorer.gui.panels.table import TablePanel
from explorer.gui.panels.training import TrainingPanel
from explorer.gui.preferences import Preferences
from explorer.study import study
from tests.helpers import finished, houses_dataset


def verdict(user):
    return user.find(VerdictBanner).strip.accessibleName()


def test_open_train_export_gives_what_the_command_line_gives(at_houses, trained, houses):
    user = at_houses
    user.press("R")
    assert verdict(user).startswith("Converged after 1,877 epochs")
    equation = user.find(ModelPanel).equation.text()
    assert equation == "price = −70.4346 + 0.0638434·area + 103.436·bedrooms"
    user.answers.append(user.folder / "model.json")
    user.press("E")
    assert json.loads((user.folder / "model.json").read_text("utf-8")) == trained(houses)
    assert "epoch 1,877" in user.notice
    user.window.commands.copies[0].trigger()
    assert QApplication.clipboard().text().startswith("price = -70.4346")
    assert Preferences().recent == [houses]


@pytest.mark.parametrize(("text", "alpha"), [("1e-12", 1e-12), ("0,01", 0.01), ("0.25", 0.25)])
def test_alpha_is_typed_with_either_mark(at_houses, text, alpha):
    field = at_houses.find(TrainingPanel).alpha
    at_houses.type(field.edit, text)
    assert at_houses.desk.setup.settings.alpha == alpha
    assert (field.edit.text(), field.auto.isChecked()) == (text, False)


@pytest.mark.parametrize("text", ["abc", "0", "-1"])
def test_a_bad_alpha_blocks_training_until_it_is_mended(at_houses, text):
    user, panel = at_houses, at_houses.find(TrainingPanel)
    user.press("R")
    user.type(panel.alpha.edit, text)
    user.press("R")
    assert "α must be a number above 0" in verdict(user)
    assert len(user.desk.runs.all) == 1
    user.click(panel.alpha.auto)
    assert verdict(user).startswith("Converged")


@pytest.mark.parametrize(
    ("field", "text", "headline"), [("alpha", "2", "Diverged"), ("epochs", "50", "Unfinished")]
)
def test_the_verdicts_button_mends_the_run(at_houses, field, text, headline):
    user = at_houses
    user.type(getattr(user.find(TrainingPanel), field).edit, text)
    user.press("R")
    assert verdict(user).startswith(headline)
    assert user.window.commands.export.isEnabled() == (headline != "Diverged")
    user.click(user.find(VerdictBanner).strip.button)
    assert verdict(user).startswith("Converged")


def test_raw_features_are_offered_normalization(at_houses):
    user, panel = at_houses, at_houses.find(TrainingPanel)
    user.click(panel.normalize)
    user.type(panel.epochs.edit, "1.000")
    user.press("R")
    assert user.run.history.epoch == 1000
    user.click(user.find(VerdictBanner).strip.button)
    assert (panel.normalize.isChecked(), user.run.outcome) == (True, "converged")


def test_step_pause_and_resume_give_the_same_result(at_houses):
    user, commands = at_houses, at_houses.window.commands
    user.desk.runs.set_speed("slow")
    for epoch in (1, 2):
        commands.step.trigger()
        user.until(lambda epoch=epoch: f"Paused. Epoch {epoch} " in verdict(user))
    assert commands.train.text() == "Resume"
    user.desk.runs.set_speed("fast")
    user.press("R")
    assert_array_equal(user.run.history.costs, finished(houses_dataset()).history.costs)


def test_stopping_or_opening_another_file_mid_run_is_safe(at_houses, cases):
    user = at_houses
    for leave in (lambda: user.command("stop"), lambda: user.open(cases / "bom.csv")):
        runs = user.desk.runs
        runs.set_speed("slow")
        user.window.commands.train.trigger()
        user.until(lambda runs=runs: runs.player and user.window.commands.stop.isEnabled())
        leave()
        assert runs.all[-1].outcome == "stopped"
    assert user.desk.setup.selection.target == "peso"


def test_results_of_other_settings_say_so(at_houses):
    user = at_houses
    user.press("R")
    features = user.find(ColumnsPanel).features
    features.topLevelItem(1).setCheckState(0, Qt.CheckState.Unchecked)
    user.settle()
    assert verdict(user).startswith("Run 1 used other settings")
    features.topLevelItem(0).setCheckState(0, Qt.CheckState.Unchecked)
    user.settle()
    assert "No feature is chosen" in verdict(user)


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
    user, desk = at_houses, at_houses.desk
    user.press("R")
    if content is not None:
        (user.folder / "bad.csv").write_bytes(content)
    user.open(user.folder / "bad.csv")
    assert cause in user.notice
    assert user.find(NoticeBanner).isVisible()
    assert user.desk is desk
    user.click(user.find(NoticeBanner).findChild(QToolButton))
    assert not user.find(NoticeBanner).isVisible()


def test_an_unwritable_path_is_named(at_houses):
    at_houses.press("R")
    at_houses.answers.append(at_houses.folder / "absent" / "model.json")
    at_houses.press("E")
    assert "Could not write" in at_houses.notice


def test_files_can_be_dropped_and_cells_pasted(user, houses):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(houses))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, *buttons))
    user.settle()
    assert user.desk.setup.table.row_count == 5
    QApplication.clipboard().setText("dose\tefeito\n1,5\t2\n2,5\t5\n")
    user.command("paste")
    assert user.desk.setup.table.column("dose").values.tolist() == [1.5, 2.5]


def test_reading_options_preview_and_then_reread(user):
    (user.folder / "t.csv").write_text("x,y\n1,2\n-5,3\n2,5\n3,6\n")
    user.open(user.folder / "t.csv")
    user.command("reading")
    dialog = user.find(ReadingDialog)
    user.type(dialog.missing, "-5")
    assert dialog.rows.model().index(1, 0).data() == ""
    assert user.desk.setup.dataset.rows_dropped == 0
    dialog.accept()
    user.settle()
    user.command("table")
    panel = user.find(TablePanel)
    assert panel.rows.model().index(1, 1).data(Qt.ItemDataRole.FontRole).strikeOut()
    assert [panel.columns.model().index(0, n).data() for n in (1, 2, 3, 5)] == [
        "number",
        "1",
        "1 – 3",
        "0.96",
    ]


def test_settings_that_do_not_apply_are_disabled(at_houses):
    user, more = at_houses, at_houses.find(MorePanel)
    user.click(more.fold)

    def enabled():
        return [w.isEnabled() for w in (more.batch_size, more.momentum, more.shuffle, more.decay)]

    assert enabled() == [False, True, False, False]
    user.type(more.momentum.edit, "0,9")
    user.pick(more.method, "sgd")
    assert (enabled(), user.desk.setup.settings.momentum) == ([False, False, True, True], 0)


def test_markup_in_names_stays_text(user):
    (user.folder / "t.csv").write_text("<i>x</i>,age<30 & <b>y\n1,2\n2,5\n3,6\n")
    user.open(user.folder / "t.csv")
    user.press("R")
    for panel in ("model", "statistics", "steps", "predict", "runs", "notes"):
        user.look(panel=panel, plot="paths")
        for label in user.window.findChildren(QLabel):
            if "<i>" in label.text() or "<b>y" in label.text():
                assert label.textFormat() == Qt.TextFormat.PlainText
    assert "<i>x</i>" in user.find(ModelPanel).equation.text()


@pytest.mark.parametrize(
    ("error", "told"), [(KeyError("x"), "unexpected"), (MemoryError(), "memory")]
)
def test_a_fault_is_explained_and_the_window_stays_usable(
    at_houses, houses, monkeypatch, private_home, error, told
):
    def fail(*arguments):
        raise error

    user = at_houses
    with monkeypatch.context() as patch:
        patch.setattr(study, "choose", fail)
        user.open(houses)
    assert told in user.notice
    if told == "unexpected":
        user.click(user.find(NoticeBanner).strip.button)
        assert "KeyError" in QApplication.clipboard().text()
        assert "KeyError" in (private_home / "errors.log").read_text()
    user.press("R")
    assert user.run.outcome == "converged"
