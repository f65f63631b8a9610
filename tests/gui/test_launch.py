"""What a fresh process has done by the time that its window is on show."""

import json
import os
import subprocess
import sys

import pytest
from qtawesome import IconicFont

from explorer.child import ONE_BLAS_THREAD
from explorer.gui import theme

IN_PLACE_OF_THE_EVENT_LOOP = """
import json, sys
from PySide6.QtWidgets import QApplication
from explorer.__main__ import main

def report(app):
    loaded = [*sys.modules]
    import scipy.linalg, threadpoolctl
    pools = [pool for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas"]
    print(json.dumps([loaded, [pool["num_threads"] for pool in pools]]))

QApplication.exec = report
main()
"""
SLOW_TO_LOAD = {"chardet", "jinja2", "matplotlib", "pandas", "pyqtgraph", "scipy", "sklearn"}


def test_the_window_waits_for_no_heavy_library_and_each_blas_has_one_thread():
    environment = os.environ | dict.fromkeys(ONE_BLAS_THREAD, "2")
    command = [sys.executable, "-c", IN_PLACE_OF_THE_EVENT_LOOP]
    loaded, threads = json.loads(subprocess.check_output(command, env=environment))
    assert "explorer.gui.shell.window" in loaded
    assert not SLOW_TO_LOAD & {*loaded}
    assert set(threads) <= {1}
    assert threads or sys.platform == "darwin"  # Apple's BLAS does not report its threads


def test_the_icon_font_is_not_installed_for_the_user(qapp, monkeypatch):
    monkeypatch.setattr(IconicFont, "_install_fonts", lambda *given: pytest.fail("installed"))
    assert theme._icon_font.__wrapped__().fontname["mdi6"]
