"""What goes into the bundle, and what stays out."""

import re
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.depend.bindepend import get_imports, resolve_library_path

Entry = tuple[str, str, str]  # as PyInstaller lists a file: its place, its source and its kind

NAME = "descent-explorer"
ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "bundle"

_BESIDE = "assets/*.py", "assets/*/*.svg", "assets/*/*.p[on]*", "data/*.*", "docs/*.md"
_FOR_PYTHON_ONLY = "scikit-learn"  # the estimator's, which a bundle cannot offer
# readline is under the GPL, and nothing here prompts.
_UNUSED_MODULES = ("readline", "tkinter", "PySide6.QtNetwork", "PySide6.QtTest")
# Plugins that would bring GTK, QML or a network stack, and Qt's words in languages that we lack.
_UNUSED_QT = re.compile(
    r"PySide6/(Qt/)?("
    r"plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|plugins/.*q(gtk3|pdf|tvirtualkeyboard|eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc)"
    r"|translations/(?!qtbase_pt_BR)"
    r"|opengl32sw)"
)
# Qt links to these. They only dispatch to a graphics driver, so they suit any machine.
_GL_DISPATCH = ("libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libGLdispatch.so.0")


def dependencies() -> dict[str, metadata.Distribution]:
    """All that the app requires, directly or not."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [NAME]
    while waiting:
        for line in metadata.requires(waiting.pop()) or ():
            wanted = Requirement(line)
            name = canonicalize_name(wanted.name)
            needed = not wanted.marker or wanted.marker.evaluate({"extra": ""})
            if needed and name not in found and name != _FOR_PYTHON_ONLY:
                found[name] = metadata.distribution(name)
                waiting.append(name)
    return found


def excluded_modules() -> list[str]:
    """pandas imports whatever it finds, so a developer's tools would be bundled too."""
    wanted = {NAME, "pyinstaller", *dependencies()}
    strangers = [
        module
        for module, owners in metadata.packages_distributions().items()
        if wanted.isdisjoint(map(canonicalize_name, owners))
    ]
    return [*strangers, *_UNUSED_MODULES]


def own_modules() -> list[str]:
    """Commands and child processes are imported by name, which no analysis can follow."""
    files = (path.relative_to(ROOT).with_suffix("") for path in (ROOT / "explorer").rglob("*.py"))
    return [".".join(file.parts).removesuffix(".__init__") for file in files]


def compiled_helpers() -> list[str]:
    """A package compiled by mypyc imports a module with a random name."""
    files = (file for each in dependencies().values() for file in each.files or ())
    return [
        ".".join(f.parts).partition("__mypyc.")[0] + "__mypyc"
        for f in files
        if "__mypyc." in f.name
    ]


def own_data() -> list[tuple[str, str]]:
    """Each file, and its folder in the bundle."""
    places = [
        (file, file.parent.relative_to(ROOT))
        for file in (ROOT / "explorer").rglob("*.*")
        if file.suffix not in (".py", ".pyc")
    ]
    for pattern in _BESIDE:
        places += [
            (file, "explorer" / file.parent.relative_to(ROOT)) for file in ROOT.glob(pattern)
        ]
    # The app reads its version here. The other records of an install name the builder's folders.
    about = WORK / "METADATA"
    about.write_text(f"Metadata-Version: 2.1\nName: {NAME}\nVersion: {metadata.version(NAME)}\n")
    places.append((about, Path(f"descent_explorer-{metadata.version(NAME)}.dist-info")))
    return [(str(file), str(folder)) for file, folder in places]


def system_libraries() -> list[tuple[str, str]]:
    """Besides those that PyInstaller takes by itself, which include the X11 helpers."""
    if sys.platform != "linux":
        return []
    return [(path, ".") for name in _GL_DISPATCH if (path := resolve_library_path(name))]


def in_use(files: list[Entry]) -> list[Entry]:
    """Without the unused parts of Qt, and the libraries that only they link to."""
    kept = [entry for entry in files if not _UNUSED_QT.match(Path(entry[0]).as_posix())]
    dropped = _linked(set(files) - set(kept))
    orphans = dropped - _linked(entry for entry in kept if Path(entry[0]).name not in dropped)
    return [entry for entry in kept if Path(entry[0]).name not in orphans]


def _linked(files: Iterable[Entry]) -> set[str]:
    binaries = (source for _, source, kind in files if kind in ("BINARY", "EXTENSION"))
    return {Path(name).name for source in binaries for name, _ in get_imports(source)}


def windows_icon() -> str:
    """PyInstaller makes the executable's icon from a PNG."""
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    drawing = QImageReader(str(ROOT / "assets" / "icons" / "uirapuru.svg"))
    drawing.setScaledSize(QSize(256, 256))
    picture = str(WORK / "icon.png")
    drawing.read().save(picture)
    return picture
