"""python3 run.py [arguments] starts Descent Explorer.

python3 run.py test runs its tests, and python3 run.py bundle builds it for people with no Python.
The first call makes a virtual environment in .venv.
"""

import compileall
import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
import venv
from gettext import gettext as _
from pathlib import Path

# Before any annotation is evaluated. An old Python must also be able to parse the rest.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(_("Descent Explorer needs Python 3.11 or later."))

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
WINDOWS = os.name == "nt"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if WINDOWS else "bin/python")
OLDEST_GLIBC, OLDEST_MACOS = (2, 34), 14  # that PySide6's wheels are built for

# Each has the extra of its own name in pyproject.toml.
CHORES = {"test": ["pytest", "-n", "2"], "bundle": ["bundle"]}
WITHOUT_A_WINDOW = {"train", "predict", "columns", "--help", "-h"}


def check_glibc() -> None:
    """pip would say only that it finds no such version of PySide6."""
    name, version = platform.libc_ver()
    if name == "glibc" and tuple(map(int, version.split(".")[:2])) < OLDEST_GLIBC:
        needs = _("Qt needs glibc 2.34 or later, as in Ubuntu 22.04. This system has %s.")
        sys.exit(needs % version)


def check_macos() -> None:
    version = platform.mac_ver()[0]
    # A Python built with an old SDK reports 10.16 on every later system.
    if version not in ("", "10.16") and int(version.split(".")[0]) < OLDEST_MACOS:
        sys.exit(_("Qt needs macOS 14 or later. This system has %s.") % version)


def install_qt_libraries() -> None:
    """Where this fails, the app itself names what is missing."""
    from explorer.qt_libraries import missing

    packages = list(missing().values())
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if packages and all(map(shutil.which, [*sudo, "apt-get"])):
        tell(_("Qt needs these packages to open a window, so installing: %s") % " ".join(packages))
        subprocess.call([*sudo, "apt-get", "update", "-qq"], stdout=sys.stderr)
        subprocess.call([*sudo, "apt-get", "install", "-y", *packages], stdout=sys.stderr)


def install(extras: str) -> None:
    """Once for each set of extras, and again only when pyproject.toml changes."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{extras}".encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"
    if stamp.exists():
        return
    tell(_("Setting up %s. This happens once, and takes a minute or two.") % ENVIRONMENT)
    if not any(ENVIRONMENT.glob("installed-*")):
        # A copy of an interpreter can lose its shared library. Windows restricts links.
        venv.create(ENVIRONMENT, with_pip=True, symlinks=not WINDOWS)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.check_call([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr)
    # pip compiles all but an editable package, and a launch that must compile is twice as long.
    compileall.compile_dir(ROOT / "explorer", quiet=2)
    stamp.touch()


def hand_over(arguments: list[str]) -> int:
    """Ctrl+C is the app's to handle: the window keeps its study before it closes."""
    command = [str(PYTHON), "-m", *arguments]
    if not WINDOWS:
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda number, frame: None)
    return subprocess.call(command)


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def main(arguments: list[str]) -> int:
    command = arguments[0] if arguments else ""
    check_macos()
    if sys.platform == "linux":
        check_glibc()
        if command not in WITHOUT_A_WINDOW:
            install_qt_libraries()
    try:
        install(f"[{command}]" if command in CHORES else "")
    except subprocess.CalledProcessError:
        sys.exit(_("The set-up failed. The lines above say why."))
    if command in CHORES:
        os.chdir(ROOT)
        return hand_over([*CHORES[command], *arguments[1:]])
    return hand_over(["explorer", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
