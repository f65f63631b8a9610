"""run.py, and the start of the app on a system that lacks something."""

import ast
import os
import runpy
import subprocess
import sys

import pytest

from tests.conftest import ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="is about Linux")


@pytest.fixture
def launcher():
    return runpy.run_path(str(ROOT / "run.py"))["main"].__globals__


def test_an_old_python_reaches_the_version_message(monkeypatch):
    tree = ast.parse((ROOT / "run.py").read_text("utf-8"), feature_version=(3, 6))
    monkeypatch.setattr(sys, "version_info", (3, 6, 15))
    defined = {"__file__": "run.py"}
    with pytest.raises(SystemExit, match=r"3\.11 or later"):
        exec(compile(tree, "run.py", "exec"), defined)
    assert "install" not in defined


@on_linux
def test_an_old_glibc_is_named(launcher, monkeypatch):
    monkeypatch.setattr("platform.libc_ver", lambda: ("glibc", "2.31"))
    with pytest.raises(SystemExit, match=r"glibc 2\.34 .* has 2\.31"):
        launcher["main"](["train"])


def test_an_old_macos_is_named(launcher, monkeypatch):
    monkeypatch.setattr("platform.mac_ver", lambda: ("13.6.1", (), "arm64"))
    with pytest.raises(SystemExit, match=r"macOS 14 .* has 13\.6\.1"):
        launcher["check_macos"]()


@on_linux
def test_the_glibc_that_is_asked_for_is_the_one_that_pyside_is_built_for(launcher):
    from importlib.metadata import distribution

    wheel = distribution("PySide6-Essentials").read_text("WHEEL")
    if "x86_64" not in wheel:
        pytest.skip("the figure is that of x86-64")
    assert "manylinux_{}_{}_".format(*launcher["OLDEST_GLIBC"]) in wheel


@on_linux
def test_the_environment_links_to_its_interpreter(launcher, tmp_path, monkeypatch):
    monkeypatch.setattr("venv.EnvBuilder._setup_pip", lambda *ignored: None)
    monkeypatch.setattr("subprocess.check_call", lambda *words, **options: None)
    launcher["ENVIRONMENT"] = tmp_path
    launcher["install"]("")
    assert (tmp_path / "bin" / "python").is_symlink()


@on_linux
def test_the_app_takes_the_place_of_the_launcher_and_so_gets_its_signals(tmp_path):
    (tmp_path / "app.py").write_text("import os; print(os.getpid())")
    start = (
        f"import runpy, sys; hand_over = runpy.run_path({str(ROOT / 'run.py')!r})['hand_over'];"
        "hand_over.__globals__['PYTHON'] = sys.executable; hand_over(['app'])"
    )
    command = [sys.executable, "-c", start]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert int(process.stdout.read()) == process.pid


@on_linux
def test_missing_x11_libraries_are_named_with_their_packages(tmp_path):
    for name in ("libxcb-icccm.so.4", "libxcb-keysyms.so.1"):
        (tmp_path / name).touch()  # found first, and unusable
    lacking = os.environ | {"LD_LIBRARY_PATH": str(tmp_path), "QT_QPA_PLATFORM": "xcb"}
    command = [sys.executable, "-m", "explorer"]
    result = subprocess.run(command, env=lacking, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.endswith("sudo apt install libxcb-icccm4 libxcb-keysyms1\n")

    check = "from explorer.qt_libraries import blocking_libraries; assert not blocking_libraries()"
    elsewhere = lacking | {"QT_QPA_PLATFORM": "wayland"}
    subprocess.run([sys.executable, "-c", check], env=elsewhere, cwd=ROOT, check=True)
