import threading

import numpy as np
import pytest

from explorer.gui.model.choose import ModelCard, ModelsPanel
from explorer.gui.shell.banners import JobProgress
from explorer.session.pages.effects import validated_on_show
from explorer.session.pages.models import SEARCH
from tests.helpers import csv_text


def page_on(user, signal=1):
    random = np.random.default_rng(0)
    X = random.uniform(1, 9, (200, 2))
    y = signal * X[:, 0] * X[:, 1] + random.normal(size=200)
    (user.folder / "t.csv").write_text(csv_text(X, y))
    user.open(user.folder / "t.csv")
    user.look(workspace="model", page="models")
    return user.find(ModelsPanel)


def buttons(user):
    return [line.button.text() for line in user.shown(ModelCard)]


def test_nothing_changes_until_a_pick_and_one_undo_takes_it_back(user):
    page = page_on(user)
    before = user.study.document
    assert user.study.derived(SEARCH).key is None
    user.click(page.status.button)
    assert (user.study.document, buttons(user)) == (before, ["In use", "Use this"])
    assert page.lines[1].changes.text() == "• Add x1 × x2"
    user.click(page.lines[1].button)
    assert user.run.dataset.selection.interact == (("x1", "x2"),)
    assert user.verdict.startswith("Converged") and buttons(user) == ["In use", "Use this"]
    assert [line.title.text() for line in page.lines] == ["Run 1", "Before the search"]
    promised = user.study.derived(SEARCH).value.candidates[0].trial.rmse
    user.look(page="effects")
    assert validated_on_show(user.study).rmse == pytest.approx(promised)
    user.look(page="models")
    user.command("undo")
    assert (user.study.document, buttons(user)) == (before, ["In use", "Use this"])
    user.study.set("degree", 2)
    user.settle()
    assert (buttons(user), page.status.button.text()) == (["In use"], "Search for better ones")


def test_noise_is_called_noise(user):
    page = page_on(user, signal=0)
    user.click(page.status.button)
    assert "than its mean" in page.status.text.text() and buttons(user) == ["In use"]


def test_cancel_ends_the_search(user, monkeypatch):
    def endless(dataset, settings, progress):
        while not threading.Event().wait(0.001):
            progress(0.5)

    monkeypatch.setattr("explorer.session.pages.models.improve", endless)
    page = page_on(user)
    page.status.button.click()
    user.until(lambda: page.status.button.text() == "Cancel")
    user.click(page.status.button)
    assert (page.status.button.text(), user.session.jobs.running) == ("Search for better ones", [])


def test_the_progress_bar_is_on_the_screen(user):
    user.window.resize(1280, 720)
    user.frame()
    assert user.window.rect().contains(user.find(JobProgress).geometry())
