"""The offscreen platform hides missing X11 libraries, so one test opens the real thing."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from tests.desktop import needs_a_desktop, new_desktop, wait_for


def has_converged(kept_study):
    with zipfile.ZipFile(kept_study) as archive:
        return b'"converged"' in archive.read("study.json")


@needs_a_desktop
def test_open_train_export_and_quit_by_keyboard(houses, tmp_path, private_home):
    command = [sys.executable, "-m", "explorer", houses]
    with (
        new_desktop() as desktop,
        subprocess.Popen(command, env=os.environ | desktop.variables, cwd=tmp_path) as app,
    ):
        try:
            desktop.focus("houses.csv")
            desktop.press("ctrl+r")
            wait_for(lambda: any(map(has_converged, private_home.rglob("[0-9]*.descent"))))
            desktop.press("Tab", "Tab")  # to the filter, as a text field must not swallow it
            desktop.press("ctrl+e")
            desktop.save_as("Export", tmp_path / "theta")
            wait_for((tmp_path / "theta.json").exists)
            desktop.focus("houses.csv")
            desktop.press("ctrl+q")
            assert app.wait(60) == 0
        finally:
            app.kill()
    model = json.loads((tmp_path / "theta.json").read_text("utf-8"))
    assert model["coefficients"] == pytest.approx([0.0638434, 103.436], rel=1e-6)
