# PyInstaller's recipe. python3 run.py bundle runs it.
import sys

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from bundle import contents, notices

found = Analysis(
    [contents.ROOT / "explorer" / "__main__.py"],
    pathex=[contents.ROOT],
    binaries=contents.system_libraries(),
    datas=contents.own_data() + collect_data_files("chardet"),
    hiddenimports=[
        *contents.own_modules(),
        *contents.compiled_helpers(),
        *collect_submodules("chardet"),
        # Compiled modules import these, and no analysis can follow that.
        *collect_submodules("pyreadstat"),
        "narwhals.stable.v2",
        "matplotlib.dates",
    ],
    excludes=contents.excluded_modules(),
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
)
files = contents.in_use(found.binaries + found.datas)
notices.write([*files, *found.pure], contents.WORK / "THIRD-PARTY-NOTICES.txt")

# On Windows, a program either prints to a terminal or opens without one.
programs = {contents.NAME: True}
icon = None
if sys.platform == "win32":
    programs["Descent Explorer"] = False
    icon = contents.windows_icon()
modules = PYZ(found.pure)
executables = [
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in programs.items()
]
COLLECT(*executables, files, name=contents.NAME)
