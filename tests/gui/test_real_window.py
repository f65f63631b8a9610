"""The offscreen platform hides missing X11 libraries, so one test opens the real thing."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["Xvfb", "xdotool"])), reason="needs Xvfb and xdotool"
)


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return result


def test_open_train_export_and_quit_by_keyboard(display, houses, tmp_path, private_home):
    environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}

    def xdotool(*arguments):
        done = subprocess.run(["xdotool", *arguments], env=environment, capture_output=True)
        return done.stdout.decode().split()

    def focus(title):
        window = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", title))[0]
        xdotool("windowfocus", "--sync", window)
        time.sleep(0.5)

    command = [sys.executable, "-m", "explorer", houses]
    with subprocess.Popen(command, env=environment, cwd=tmp_path) as app:
        try:
            focus("houses.csv")
            xdotool("key", "ctrl+r")
            wait_for(lambda: [*private_home.rglob("*.descent")])  # kept when a run ends
            xdotool("key", "Tab", "Tab")  # to the filter, as a text field must not swallow it
            xdotool("key", "ctrl+e")
            focus("Export")
            xdotool("type", tmp_path / "theta")
            xdotool("key", "Return")
            wait_for((tmp_path / "theta.json").exists)
            focus("houses.csv")
            xdotool("key", "ctrl+q")
            assert app.wait(60) == 0
        finally:
            app.kill()
    model = json.loads((tmp_path / "theta.json").read_text("utf-8"))
    assert model["coefficients"] == pytest.approx([0.0638434, 103.436], rel=1e-6)
