"""What Qt's wheels expect of a Linux system. run.py reads this before anything is installed."""

import ctypes
import os
from importlib.util import find_spec
from pathlib import Path

# Each library, and its package in Debian and Ubuntu.
_FOR_ANY_WINDOW = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
PACKAGES = _FOR_ANY_WINDOW | {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def missing(wanted: dict[str, str] = PACKAGES) -> dict[str, str]:
    return {library: package for library, package in wanted.items() if not _loads(library)}


def blocking_libraries() -> dict[str, str]:
    """The missing libraries that would abort Qt, which blames xcb-cursor whichever it is."""
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    on_x11 = (os.environ.get("QT_QPA_PLATFORM") or usual) == "xcb"
    pyside = find_spec("PySide6")
    if pyside is None or pyside.origin is None:
        return {}
    # Qt's own file has the last word: a Qt from conda or the system finds libraries elsewhere.
    part = "plugins/platforms/libqxcb.so" if on_x11 else "lib/libQt6Gui.so.6"
    file = Path(pyside.origin).parent / "Qt" / part
    if not file.exists() or _loads(str(file)):
        return {}
    return missing(PACKAGES if on_x11 else _FOR_ANY_WINDOW)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
