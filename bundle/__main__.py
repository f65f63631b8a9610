"""python3 run.py bundle: a folder that runs with no Python, and an archive of it, in dist/."""

import platform
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from bundle.contents import NAME, ROOT, WORK

DIST = ROOT / "dist"


def main() -> None:
    pyinstaller = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    places = ["--distpath", str(DIST), "--workpath", str(WORK)]
    if subprocess.call([*pyinstaller, *places, str(ROOT / "bundle" / "app.spec")], cwd=ROOT):
        sys.exit("The build failed. The lines above say why.")
    folder = DIST / NAME
    shutil.copy(WORK / "THIRD-PARTY-NOTICES.txt", folder)
    if sys.platform == "linux":
        shutil.copy(ROOT / "assets" / "icons" / "uirapuru.svg", folder / f"{NAME}.svg")
        for name in (f"{NAME}.desktop", "add-to-menu.sh"):
            shutil.copy(ROOT / "bundle" / name, folder)
    archive = pack(folder)
    print(f"{folder}\n{archive} ({archive.stat().st_size / 1e6:.0f} MB)")


def pack(folder: Path) -> Path:
    system = f"{platform.system()}-{platform.machine()}".lower()
    stem = DIST / f"{NAME}-{version(NAME)}-{system}"
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(stem), "zip", folder.parent, folder.name))
    # A zip would lose the links, and gzip is a quarter larger. Higher presets take minutes.
    with tarfile.open(f"{stem}.tar.xz", "w:xz", preset=2) as archive:
        archive.add(folder, folder.name)
    return Path(f"{stem}.tar.xz")


if __name__ == "__main__":
    main()
