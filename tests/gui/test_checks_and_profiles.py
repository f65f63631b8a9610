import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QApplication

from explorer.gui.model.checks import CheckCard, CheckList
from explorer.gui.model.effects import EffectsPanel
from explorer.gui.model.predict import PredictPanel, ProfilesCard
from explorer.gui.view import ViewToggle
from explorer.study.checks import TITLES
from tests.helpers import csv_text, noisy_line


def train_on(user, text, page):
    (user.folder / "t.csv").write_text(text)
    user.open(user.folder / "t.csv")
    user.command("train")
    user.look(workspace="model", page=page)


@pytest.fixture
def text():
    random = np.random.default_rng(0)
    a, b = random.uniform(0, 10, (2, 200))
    flag = (random.random(200) < 0.3) * 1
    y = a * b + 5 * flag + random.normal(size=200)
    return pd.DataFrame({"a": a, "b": b, "flag": flag, "y": y}).to_csv(index=False)


def test_the_check_that_matters_most_opens_and_one_click_mends_it(user, text):
    train_on(user, text, "checks")
    card = user.find(CheckCard)
    assert (card.heading.text(), card.canvas.chart.x.label) == ("Interactions", "a")
    user.click(card.rows[1].button)
    assert user.run.dataset.selection.interact == (("a", "b"),)
    assert user.verdict.startswith("Converged")
    assert not [row for row in card.rows if row.button.isVisible()]
    user.command("undo")
    assert (len(user.study.document.runs), user.study.document.selection.interact) == (1, ())


def test_the_most_influential_row_is_shown_in_the_table(user):
    X, y = noisy_line(60, 2)
    X[12] *= 9
    train_on(user, csv_text(X, y), "checks")
    user.find(CheckList).list.setCurrentRow([*TITLES].index("influence"))
    user.settle()
    user.click(user.find(CheckCard).rows[0].button)
    view = user.study.view
    assert (view.workspace, view.marked_row, view.selected_rows) == ("data", 12, {12})


def test_a_dragged_profile_moves_the_field_the_prediction_and_its_interval(user, text):
    user.window.resize(1280, 720)
    train_on(user, text, "predict")
    form, tiles = user.find(PredictPanel).form, user.find(ProfilesCard).tiles
    before = float(form.answer.text()), form.interval.text()
    assert form.editors[2].text() == "0"
    user.drag(tiles[2].canvas, QPointF(0.1, 0.5), QPointF(0.7, 0.5))
    assert form.editors[2].text() == "1"
    slope = user.study.moment.coefficients[3]
    assert float(form.answer.text()) == pytest.approx(before[0] + slope, abs=1e-3)
    assert form.interval.text() != before[1]

    start = float(form.editors[0].text())
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_Space, Qt.Key.Key_Right, Qt.Key.Key_Space):
        user.qtbot.keyClick(tiles[0].canvas, key)
    user.settle()
    assert start < float(form.editors[0].text()) < start + 1.5


def test_every_field_of_a_wide_model_can_be_reached(user):
    train_on(user, csv_text(*noisy_line(400, 60)), "predict")
    form, profiles = user.find(PredictPanel).form, user.find(ProfilesCard)
    user.click(form.pager.back)
    assert form.editors[-1].accessibleName() == "x60"
    user.type(form.search, "X57")
    (editor,) = form.editors
    before = form.answer.text()
    user.type(editor, "3")
    assert form.answer.text() != before
    assert "x57 = 3" in [tile.title.text() for tile in profiles.tiles]


def test_focus_that_comes_before_the_findings_chooses_no_check(user, text):
    train_on(user, text, "checks")
    checks = user.find(CheckList).list
    with QSignalBlocker(checks):
        checks.setCurrentRow(-1)  # as it is while they are worked out
    QApplication.sendEvent(checks, QFocusEvent(QEvent.Type.FocusIn, Qt.FocusReason.TabFocusReason))
    user.settle()
    assert user.find(CheckCard).heading.text() == "Interactions"


def test_where_profiles_take_pages_the_strongest_come_first(user):
    X = np.random.default_rng(0).normal(size=(200, 20)) * np.arange(20, 0, -1)
    train_on(user, csv_text(X, 3 * X[:, 17] - X[:, 4]), "predict")
    assert [tile.plot.field.name for tile in user.find(ProfilesCard).tiles[:2]] == ["x5", "x18"]


def test_a_penalty_is_given_as_the_reason_for_no_statistics_and_no_interval(user, text):
    train_on(user, text, "effects")
    panel = user.find(EffectsPanel)
    user.study.set("penalty", "ridge")
    user.command("train")
    assert panel.table.model().grid.header == ("term", "effect")
    assert "do not apply" in panel.caption.text()
    user.look(page="predict")
    assert "penalty" in user.find(PredictPanel).form.interval.text()
    user.look(page="effects")
    user.command("undo")
    assert panel.table.model().grid.header == ("term", "effect", "95% from", "95% to", "p")


@pytest.mark.parametrize("quick_terms", [200, 0], ids=["at once", "by a worker"])
def test_one_table_has_the_effects_and_unfolds_to_more(user, text, monkeypatch, quick_terms):
    monkeypatch.setattr("explorer.session.pages.effects._QUICK_TERMS", quick_terms)
    train_on(user, text, "effects")
    frame, model = pd.read_csv(io.StringIO(text)), user.find(EffectsPanel).table.model()
    fit = sm.OLS(frame.pop("y"), sm.add_constant(frame)).fit()

    def shows(title, expected):
        cells = [float(cell.replace("−", "-")) for cell in model.grid.columns[title]]
        return cells == pytest.approx([*expected], rel=5e-3)

    assert shows("effect", fit.params) and "exact" not in model.grid.header
    user.look(epoch=3)  # the intervals are not of this θ, so the one that they are of shows
    assert shows("exact", fit.params) and not shows("effect", fit.params)
    user.click(user.card("theta").findChild(ViewToggle).box)
    assert shows("std. error", fit.bse) and shows("θ (scaled)", user.study.moment.theta)


def test_the_names_of_categories_under_a_small_profile_do_not_touch(user, text):
    frame = pd.read_csv(io.StringIO(text))
    frame.insert(0, "kind", np.resize(["Chinstrap", "Macaroni", "Rockhopper"], len(frame)))
    user.window.resize(1280, 720)
    train_on(user, frame.to_csv(index=False), "predict")
    user.study.set("features", ("kind", "a", "b", "flag"))
    user.command("train")
    canvas = user.find(ProfilesCard).tiles[0].canvas
    (ticks,) = canvas.getAxis("bottom")._tickLevels
    apart = (ticks[1][0] - ticks[0][0]) * canvas.frame_size[0]
    assert max(canvas.fontMetrics().horizontalAdvance(name) for _, name in ticks) < apart
