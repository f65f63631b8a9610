import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from explorer.child import FLAG, Child, Gone

ECHO = """
import os, stat, sys
def serve(link):
    import explorer.model.background
    from threadpoolctl import threadpool_info
    print("noise", flush=True)
    assert not stat.S_ISFIFO(os.fstat(0).st_mode)  # on Windows, loading SciPy would hang
    link.send([sorted(sys.modules), [pool["num_threads"] for pool in threadpool_info()]])
    while not isinstance(message := link.receive(), str):
        link.send(message)
"""


@pytest.fixture
def child(tmp_path, monkeypatch):
    (tmp_path / "echo.py").write_text(ECHO)
    monkeypatch.syspath_prepend(tmp_path)
    with Child("echo") as child:
        yield child


def test_a_child_is_light_ignores_ctrl_c_and_returns_arrays_whole(child):
    modules, threads = child.receive(30)
    assert not {"pandas", "PySide6", "scipy"} & {*modules}
    assert {*threads} <= {1}
    assert child.receive(0) is None
    if os.name == "posix":
        child.process.send_signal(signal.SIGINT)
    message = {"wide": np.random.default_rng(0).random((3, 50_000)).T, "none": np.empty((2, 0))}
    child.send(message)
    np.testing.assert_equal(child.receive(30), message)
    child.send("enough")
    with pytest.raises(Gone):
        child.receive(30)
    assert child.process.wait(30) == 0


def test_a_child_ends_when_its_parents_pipe_closes(child):
    child.receive(30)
    child.hang_up()
    assert child.process.wait(30) == 0


def test_a_bundle_starts_itself(monkeypatch):
    def refuse(command, **options):
        raise OSError(command)

    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(subprocess, "Popen", refuse)
    with pytest.raises(Gone) as gone:
        Child("explorer.model.background")
    assert gone.value.__cause__.args[0] == [sys.executable, FLAG, "explorer.model.background"]
