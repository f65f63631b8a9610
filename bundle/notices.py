"""The notices that the licences of the bundled software require, from what was really bundled."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from bundle.contents import ROOT, Entry, dependencies

_TEXTS = ROOT / "bundle" / "third-party"
_COMMON_LICENCES = Path("/usr/share/common-licenses")
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.(pyc?|pyi)$)", re.IGNORECASE)

Notice = tuple[str, str]  # a title and its text


def write(bundled: Iterable[Entry], path: Path) -> None:
    entries = list(bundled)
    sources = {Path(source).resolve() for _, source, _ in entries if source}
    prefixes = (Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve())
    system = [
        Path(source)
        for _, source, kind in entries
        if kind == "BINARY" and not any(map(Path(source).resolve().is_relative_to, prefixes))
    ]
    notices = [*_kept_here(), _python(), *_packages(sources), *_system_libraries(system)]
    pages = (f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}\n" for title, text in notices)
    path.write_text("\n".join(pages), encoding="utf-8")


def _kept_here() -> Iterator[Notice]:
    """The wheels of Qt and of the icon fonts lack their licences."""
    qt = metadata.version("PySide6-Essentials")
    yield "Third-party software in Descent Explorer", _read(_TEXTS / "preface.txt").format(qt=qt)
    for name in ("LGPL-3.0", "GPL-3.0", "Apache-2.0"):
        yield name, _read(_TEXTS / f"{name}.txt")


def _python() -> Notice:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = (_read(file) for folder in folders for file in folder.glob("LICENSE*.txt"))
    return f"Python {platform.python_version()}", next(texts, "https://docs.python.org/license")


def _packages(sources: set[Path]) -> Iterator[Notice]:
    for package in [*dependencies().values(), metadata.distribution("pyinstaller")]:
        files = [Path(str(file.locate())).resolve() for file in package.files or ()]
        if not sources.isdisjoint(files):
            about = package.metadata
            named = about.get_all("License-Expression") or about.get_all("License") or []
            texts = [_read(file) for file in files if _LICENCE_FILE.match(file.name)]
            yield f"{package.name} {package.version}", "\n\n".join(dict.fromkeys(named + texts))


def _system_libraries(libraries: list[Path]) -> Iterator[Notice]:
    """Debian and Ubuntu keep each package's notice. Elsewhere the builder must add them."""
    owned: dict[str, list[str]] = {}
    for library in sorted(libraries):
        owned.setdefault(_debian_package(library), []).append(library.name)
    if unknown := owned.pop("", None):
        print("No licence was found for these libraries:", *unknown, file=sys.stderr)
        yield "Other libraries of the building system", "\n".join(unknown)
    cited: set[str] = set()
    for package, names in owned.items():
        text = _read(Path("/usr/share/doc", package, "copyright"))
        cited.update(re.findall(rf"{_COMMON_LICENCES}/([\w.-]*\w)", text))
        yield f"{package}: {', '.join(names)}", text
    for file in sorted(filter(Path.is_file, map(_COMMON_LICENCES.joinpath, cited))):
        yield str(file), _read(file)


def _debian_package(library: Path) -> str:
    if not shutil.which("dpkg-query"):
        return ""
    # By name, as dpkg may know it under /lib or /usr/lib.
    search = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
    return subprocess.run(search, capture_output=True, text=True).stdout.partition(":")[0]


def _read(file: Path) -> str:
    return file.read_text("utf-8", errors="replace")
