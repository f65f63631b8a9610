"""python3 run.py [arguments] starts Descent Explorer; python3 run.py test runs its tests.

The first call makes a virtual environment in .venv.
"""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from gettext import gettext as _
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# Qt's wheels expect these of a Linux system: each library, and its Debian package.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "X11-xcb": "libx11-xcb1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "glib-2.0": "libglib2.0-0",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-randr": "libxcb-randr0",
    "xcb-shape": "libxcb-shape0",
    "xcb-sync": "libxcb-sync1",
    "xcb-xfixes": "libxcb-xfixes0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
}


def install_qt_libraries() -> None:
    missing = [name for name in QT_LIBRARIES if not ctypes.util.find_library(name)]
    if not missing:
        return
    packages = [QT_LIBRARIES[name] for name in missing]
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if all(map(shutil.which, [*sudo, "apt-get"])):
        tell(_("Qt needs these packages to open a window, so installing: %s") % " ".join(packages))
        subprocess.call([*sudo, "apt-get", "update", "-qq"], stdout=sys.stderr)
        if not subprocess.call([*sudo, "apt-get", "install", "-y", *packages], stdout=sys.stderr):
            return
    names = " ".join(f"lib{name}" for name in missing)
    tell(_("Qt needs these libraries to open a window. Please install: %s") % names)


def install(extras: str) -> None:
    """Once for each set of extras, and again only when pyproject.toml changes."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + f"{ROOT}{extras}".encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:16]}"
    if stamp.exists():
        return
    tell(_("Setting up %s. This happens once, and takes a minute or two.") % ENVIRONMENT)
    if not any(ENVIRONMENT.glob("installed-*")):
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.check_call([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr)
    stamp.touch()


def tell(text: str) -> None:
    print(text, file=sys.stderr)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036  (this script runs before anything checks)
        sys.exit(_("Descent Explorer needs Python 3.11 or later."))
    command = arguments[0] if arguments else ""
    if sys.platform == "linux" and command not in {"train", "predict", "columns", "--help", "-h"}:
        install_qt_libraries()
    try:
        install("[test]" if command == "test" else "")
    except subprocess.CalledProcessError:
        sys.exit(_("The set-up failed. The lines above say why."))
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "2", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "explorer", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
