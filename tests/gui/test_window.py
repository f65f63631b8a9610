"""What only real widgets can show. Behaviour is tested in tests/session."""

import json
import threading

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, QRect, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLabel,
    QMenu,
    QMenuBar,
    QSplitter,
    QStatusBar,
    QWidget,
)

from explorer.gui import theme
from explorer.gui.controls.dialogs import CloseChoice
from explorer.gui.data.columns import ColumnCards
from explorer.gui.data.reading import ReadingPage
from explorer.gui.data.rows import RowsPanel
from explorer.gui.descent.runs import RunChips, RunsPanel, Timeline
from explorer.gui.model.effects import EffectsPanel, EquationLine
from explorer.gui.model.predict import PredictPanel, SavedModelDialog
from explorer.gui.model.workspace import PAGES
from explorer.gui.preferences import Preferences
from explorer.gui.shell.banners import JobProgress, NoticeBanner, VerdictBanner
from explorer.gui.shell.settings import MorePanel, TrainingPanel
from explorer.gui.shell.side_columns import ColumnsPanel
from explorer.gui.view import Card, View
from explorer.session.core import autosave
from explorer.session.files import exporting
from tests.conftest import ROOT

CTRL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def test_open_train_export_gives_what_the_command_line_gives(at_houses, trained, houses):
    user = at_houses
    user.press("R")
    assert user.verdict.startswith("Converged after 1,877 epochs")
    assert user.find(VerdictBanner).figures.text() == "R² = 0.9713"
    assert [label.text() for label in user.shown(QLabel) if "144.4" in label.text()] == [
        "J = 144.414"
    ]
    equation = user.find(EquationLine).text.plain
    assert equation == "price = −70.4346 + 0.0638434·area + 103.436·bedrooms"
    user.answers.append(user.folder / "model.json")
    user.press("E")
    assert json.loads((user.folder / "model.json").read_text("utf-8")) == trained(houses)
    user.command("copy_equation")
    assert QApplication.clipboard().text().startswith("price = -70.4346")
    assert Preferences().recent == [houses]


@pytest.mark.parametrize(("text", "alpha"), [("1e-12", 1e-12), ("0,01", 0.01), ("20000", 2e4)])
def test_alpha_is_typed_with_either_mark_and_undone_from_its_field(at_houses, text, alpha):
    user, field = at_houses, at_houses.find(TrainingPanel).fields["alpha"]
    field.edit.setFocus()
    user.type(field.edit, text)
    assert user.study.document.settings.alpha == alpha
    assert (field.edit.text(), field.auto.isChecked()) == (text, False)
    user.qtbot.keyClick(field.edit, "Z", CTRL)
    user.settle()
    assert (field.edit.text(), field.auto.isChecked()) == ("0.662126", True)
    user.press("Z", CTRL | SHIFT)
    assert float(field.edit.text().replace("−", "-")) == alpha


def test_the_verdicts_button_mends_the_run(at_houses):
    user, panel = at_houses, at_houses.find(TrainingPanel)
    user.click(panel.normalize)
    user.type(panel.fields["epochs"].edit, "1.000")
    user.press("R")
    assert user.run.history.epoch == 1000
    user.click(user.find(VerdictBanner).strip.button)
    assert (panel.normalize.isChecked(), user.run.outcome) == (True, "converged")


def test_no_message_moves_anything(at_houses):
    user = at_houses

    def layout():
        parts = [*user.window.findChildren(Card), user.find(TrainingPanel), user.find(MorePanel)]
        return [(part.mapTo(user.window, QPoint()), part.size()) for part in parts]

    user.window.showNormal()
    user.window.resize(1280, 720)
    user.settle()
    before = layout()
    for text in ("2", "abc", "1e-9"):
        user.type(user.find(TrainingPanel).fields["alpha"].edit, text)
        user.study.set("epochs", 9)
        user.press("R")
        assert layout() == before
    user.answers.append(user.folder / "s.descent")
    user.press("S")
    assert (user.find(NoticeBanner).isVisible(), layout()) == (True, before)
    user.press(Qt.Key.Key_Escape, Qt.KeyboardModifier.NoModifier)
    assert not user.find(NoticeBanner).isVisible()


def test_keys_reach_each_workspace_and_every_card_fills_its_own(at_houses):
    user = at_houses
    user.look(page="predict")
    for key, workspace in zip("123", ("data", "descent", "model"), strict=True):
        user.press(key)
        assert user.study.view.workspace == workspace
        cards = user.shown(Card)
        assert len(cards) > 1
        for card in cards:
            area = card.width() * card.height()
            user.click(card.enlarge)
            assert (user.shown(Card), card.width() * card.height() > 1.5 * area) == ([card], True)
            user.click(card.enlarge)
            assert user.shown(Card) == cards
    user.press("T")
    assert user.find(RowsPanel).isVisible()


def test_splitters_and_the_third_view_are_remembered(at_houses, houses):
    user = at_houses
    user.pick(user.card("surface").heading, "steps")
    splitter = user.card("fit").parentWidget()
    assert isinstance(splitter, QSplitter)
    splitter.moveSplitter(220, 1)
    user.quit()
    user.start()
    user.open(houses)
    assert user.card("fit").width() == pytest.approx(220, abs=12)
    assert user.card("steps").isVisible()


def test_runs_are_picked_renamed_hidden_and_deleted(at_houses):
    user = at_houses
    user.command("sweep")
    user.command("runs")
    tree = user.find(RunsPanel).tree
    tree.topLevelItem(1).setText(0, "crawl")
    tree.topLevelItem(2).setCheckState(0, Qt.CheckState.Unchecked)
    user.look(enlarged=None)
    labels = {series.label for series in user.card("cost").canvas.chart.series}
    assert ("crawl" in labels, any(label.startswith("3:") for label in labels)) == (True, False)
    user.find(RunChips).list.setCurrentRow(1)
    user.command("delete_run")
    assert [run.number for run in user.study.document.runs] == [1, 3, 4, 5]
    assert tree.topLevelItemCount() == user.find(RunChips).list.count() == 4


def test_scalings_are_compared_in_one_click(at_houses):
    at_houses.command("scalings")
    cards = sorted(at_houses.shown(Card), key=Card.x)
    titles = [card.canvas.chart.title for card in cards if hasattr(card, "canvas")]
    assert titles == ["not normalized", "min-max"]


def test_more_holds_the_settings_that_apply(at_houses):
    user, more = at_houses, at_houses.find(MorePanel)
    user.click(more.fold.box)

    def shown():
        return {name for name, field in more.fields.items() if field.isVisible()} - {"loss"}

    usual = {"degree", "intercept", "penalty", "holdout", "start", "optimizer", "method", "seed"}
    assert shown() == usual
    user.pick(more.fields["method"].choice, "sgd")
    assert shown() == usual | {"shuffle", "decay"}
    user.command("model")
    assert shown() == {"degree", "intercept", "penalty", "holdout", "split", "folds"}
    more.fields["holdout"].box.setValue(20)
    user.settle()
    assert user.study.preparation.dataset.holdout.count == 1


def test_momentum_is_an_optimizer_whose_beta_is_typed_from_0(at_houses):
    user, fields = at_houses, at_houses.find(MorePanel).fields
    user.look(more=True)
    user.pick(fields["optimizer"].choice, "momentum")
    assert user.study.preparation.preview.plan.rule.momentum > 0
    beta = fields["momentum"].edit
    beta.setFocus()
    user.type(beta, "0")
    assert beta.isVisible()
    user.type(beta, "0.5")
    assert (user.study.document.settings.momentum, fields["optimizer"].choice.value) == (
        0.5,
        "momentum",
    )
    fields["optimizer"].choice.setFocus()
    user.pick(fields["optimizer"].choice, "auto")
    assert user.study.document.settings.automatic and not beta.isVisible()


def test_model_folds_the_descent_away_and_names_runs_by_their_model(at_houses):
    user, panel = at_houses, at_houses.find(TrainingPanel)
    for degree in (1, 2):
        user.study.set("degree", degree)
        user.command("train")
    user.command("model")
    assert user.find(RunChips).list.item(1).text() == "2: area, bedrooms, degree 2"
    assert not panel.slider.isVisible() and not user.shown(Timeline)
    user.command("back")  # θ is no longer the run's last, which must not go unseen
    assert user.shown(Timeline)
    user.click(panel.fold.box)
    assert panel.slider.isVisible()


@pytest.mark.parametrize("page", ["models", "predict"])
def test_no_notice_covers_a_button(at_houses, page):
    user = at_houses
    user.window.showNormal()
    user.window.resize(1280, 720)
    for degree in range(1, 9):
        user.study.set("degree", degree)
        user.study.set("epochs", 5)
        user.command("train")
    user.look(workspace="model", page=page, selected_rows=frozenset({1}))
    user.command("copy_command")
    (notice,) = user.shown(NoticeBanner)

    def box(widget):
        return QRect(widget.mapTo(user.window, QPoint()), widget.size())

    others = [each for each in user.shown(QAbstractButton) if not notice.isAncestorOf(each)]
    assert not [each.text() for each in others if box(each).intersects(box(notice))]


def test_export_has_few_entries_and_no_command_is_in_two_menus(at_houses):
    menus = {menu.title(): menu for menu in at_houses.window.findChildren(QMenu)}
    assert len([each for each in menus["&Export"].actions() if not each.isSeparator()]) <= 8
    entries = [each.text() for menu in menus.values() for each in menu.actions() if each.text()]
    assert [text for text in entries if entries.count(text) > 1] in ([], ["As the system"] * 2)


def test_under_a_native_menu_bar_progress_is_in_the_window(user, monkeypatch):
    monkeypatch.setattr(QMenuBar, "isNativeMenuBar", lambda bar: True)
    user.window.restyle()
    user.until(lambda: user.window.findChild(QStatusBar))
    assert user.window.statusBar().findChild(JobProgress)


def test_files_can_be_dropped_and_read_again_with_a_preview(user):
    (user.folder / "t.csv").write_text("x,y\n1,2\n-5,3\n2,5\n3,6\n")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(user.folder / "t.csv"))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, *buttons))
    user.settle()
    user.command("reading")
    page = user.find(ReadingPage)
    user.type(page.options.markers["missing"], "-5\r")
    assert page.result.rows.model().index(1, 0).data() == ""
    user.look(data_page="overview")
    rows, cards = user.find(RowsPanel).rows.model(), user.find(ColumnCards).list.model()
    assert rows.index(1, 1).data(Qt.ItemDataRole.FontRole).strikeOut()
    assert cards.glance(0).sentence == "x: number; 1 – 3; 1 gap; r = 0.96"


def test_a_case_is_typed_for_a_run_and_for_a_model_file(at_houses):
    user = at_houses
    user.press("R")
    user.look(workspace="model", page="predict")
    form = user.find(PredictPanel).form
    user.type(form.editors[0], "4000")
    assert (form.answer.text(), "outside" in form.warning.text()) == ("495.247", True)
    user.open(ROOT / "tests" / "fixtures" / "model-v1.json")
    form = user.find(SavedModelDialog).form
    before = form.answer.text()
    user.pick(form.editors[0], "Gentoo")
    assert float(form.answer.text()) > float(before)


def test_long_names_stay_apart_and_markup_stays_text(user):
    names = [f"<i>Temperatura</i> {kind} do dia na cidade de São Paulo (C)" for kind in "ABC"]
    (user.folder / "t.csv").write_text(
        ",".join(names) + ",<b>y\n1,2,4,2\n2,7,1,5\n3,1,1,6\n", "utf-8"
    )
    user.open(user.folder / "t.csv")
    user.look(asking=False)
    user.press("R")
    views = [{"third": key} for key in ("paths", "steps", "runs")] + [{"workspace": "data"}]
    for view in views + [{"workspace": "model", "page": page} for page in PAGES]:
        user.look(**view)
        for label in user.window.findChildren(QLabel):
            if "<i>" in label.text() or "<b>y" in label.text():
                assert label.textFormat() == Qt.TextFormat.PlainText
    features, table = user.find(ColumnsPanel).features, user.find(EffectsPanel).table
    assert len({features.topLevelItem(n).text(0) for n in range(3)}) == 3
    assert len({table.model().index(n, 0).data()[3:] for n in (1, 2, 3)}) == 3


def test_closing_asks_before_it_loses_runs(at_houses, monkeypatch, houses):
    monkeypatch.setattr(autosave, "kept_folder", lambda: houses / "studies")
    at_houses.press("R")
    at_houses.answers += [CloseChoice.CANCEL, CloseChoice.DISCARD]
    assert not at_houses.window.close()
    assert at_houses.answers == [CloseChoice.DISCARD]
    assert at_houses.window.close()


def test_closing_can_wait_for_an_export(at_houses, monkeypatch):
    user, release, export = at_houses, threading.Event(), exporting.export_model
    monkeypatch.setattr("explorer.session.session._GRACE_SECONDS", 0.01)
    monkeypatch.setattr(
        exporting, "export_model", lambda *a, **k: release.wait(30) and export(*a, **k)
    )
    user.press("R")
    user.answers += [user.folder / "model.json", CloseChoice.WAIT]
    user.window.commands["export"].trigger()
    assert not user.window.close()
    release.set()
    user.until(lambda: not user.window.isVisible())
    assert (user.folder / "model.json").exists()
    user.start()
    buttons = user.window.findChildren(QAbstractButton)
    user.click(next(button for button in buttons if button.text() == "Continue the last study"))
    assert user.run.outcome == "converged"


def test_language_and_theme_change_with_the_study_open(at_houses):
    user = at_houses
    user.press("R")
    Preferences().set("language", "pt_BR")
    Preferences().set("theme", "dark")
    user.window.restyle()
    user.qtbot.wait(50)
    assert user.window.commands["train"].text() == "Treinar"
    assert user.find(Timeline).epoch.locale().groupSeparator() == "."
    assert "−70,4346" in user.find(EquationLine).text.plain
    paper = user.card("cost").canvas.backgroundBrush().color().name()
    assert paper == theme.current()["card"] == "#22252a"


def test_tab_reaches_every_control_in_reading_order_and_each_has_a_name(at_houses):
    user = at_houses
    user.press("R")
    user.look(more=True, third="paths")
    user.until(lambda: not user.window.findChild(QTimer, "tab order").isActive())
    names = []
    for _ in range(150):
        QWidget.focusNextChild(user.window)
        focused = user.window.focusWidget()
        names.append(focused.accessibleName() or getattr(focused, "text", focused.objectName)())
    assert all(names)
    route = ["Target", "Features", "Normalize", "Learning rate α", "Epochs", "Method", "Seed"]
    route += ["Fit", "Cost J per epoch", "Third view", "θ paths", "Timeline"]
    names = names[names.index("Target") :]
    assert sorted(route, key=names.index) == route


def test_views_that_fail_as_they_appear_do_not_crash_the_window(at_houses):
    class Faulty(View):
        def inputs(self):
            raise ValueError

    page = QWidget()
    at_houses.qtbot.addWidget(page)
    for _ in range(3):
        Faulty(at_houses.window.driver).setParent(page)
    with at_houses.qtbot.captureExceptions() as raised:
        page.show()
    page.hide()
    assert [kind for kind, *_ in raised] == [ValueError] * 3


def test_no_page_widens_a_window_that_takes_half_a_screen(at_houses):
    user, window = at_houses, at_houses.window
    user.study.set("penalty", "ridge")
    user.command("train")
    window.showNormal()
    window.resize(960, 700)
    for page in PAGES:
        user.look(workspace="model", page=page)
        for _level in range(30):  # a request for room climbs one parent in each pass
            user.frame()
        assert window.width() == 960, page


def test_the_predict_page_asks_before_it_uses_a_run_of_other_choices(at_houses, houses):
    user, path = at_houses, at_houses.folder / "predicted.csv"
    user.command("train")
    user.study.set("degree", 2)
    user.look(workspace="model", page="predict")
    user.answers += [houses, path]
    user.click(user.find(PredictPanel).form._file)
    assert "other choices" in user.notice and not path.exists()
    user.session.notice.action()
    user.settle()
    assert path.exists()


def test_the_links_under_the_runs_are_whole_or_else_a_menu(at_houses):
    user = at_houses
    user.window.resize(1280, 720)
    user.look(third="runs")
    panel = user.find(RunsPanel)
    assert panel.compare.isVisible() and not panel.links.isVisible()
    user.look(enlarged="runs")
    assert panel.links.isVisible() and not panel.compare.isVisible()
    assert panel.links.width() >= panel.links.sizeHint().width()


def test_a_click_on_a_value_to_predict_from_lets_typing_replace_it(at_houses):
    user = at_houses
    user.command("train")
    user.look(workspace="model", page="predict")
    area = user.find(PredictPanel).form.editors[0]
    area.setFocus(Qt.FocusReason.MouseFocusReason)
    user.qtbot.mouseClick(area, Qt.MouseButton.LeftButton)
    user.qtbot.keyClicks(area, "1650")
    assert area.text() == "1650"
