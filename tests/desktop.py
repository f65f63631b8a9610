"""A real X server, and a keyboard to use on it."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

needs_a_desktop = pytest.mark.skipif(
    not all(map(shutil.which, ["Xvfb", "xdotool"])), reason="needs Xvfb and xdotool"
)


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return result


class Desktop:
    def __init__(self, display):
        self.variables = {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}

    def xdotool(self, *arguments):
        environment = os.environ | self.variables
        done = subprocess.run(["xdotool", *arguments], env=environment, capture_output=True)
        return done.stdout.decode().split()

    def focus(self, title):
        window = wait_for(lambda: self.xdotool("search", "--onlyvisible", "--name", title))[0]
        self.xdotool("windowfocus", "--sync", window)
        time.sleep(0.5)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def save_as(self, title, path):
        self.focus(title)
        self.xdotool("type", path)
        self.press("Return")


@contextmanager
def new_desktop():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Desktop(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()
