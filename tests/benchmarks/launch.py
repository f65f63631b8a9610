"""From the start of a process to its window, as the X server sees it. Run this under xvfb-run."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.measure import ratio

BARE = "import pyqtgraph as pg; app = pg.mkQApp(); w = pg.PlotWidget(); w.show(); app.exec()"
ROOT = Path(__file__).parents[2]
SUBSTRUCTURE_NOTIFY, MAP_NOTIFY = 1 << 19, 19
REPEATS = 9


def figures(rows, folder):
    environment = os.environ | {
        f"XDG_{name}_HOME": str(folder / "launch") for name in ("CONFIG", "DATA", "STATE")
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # pip has compiled the bare window's modules
    launches, screen = (["-m", "explorer"], ["-c", BARE]), Screen()
    times = [[screen.launch(each, environment) for each in launches] for _ in range(REPEATS)]
    ours, bare = map(min, zip(*times, strict=True))
    yield ratio("Launch against a bare pyqtgraph window", ours, bare, at_most=1.5)


class Screen:
    """Hears of each window that is mapped."""

    def __init__(self):
        self.x11 = x11 = ctypes.CDLL("libX11.so.6")
        x11.XOpenDisplay.restype = x11.XDefaultRootWindow.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(x11.XOpenDisplay(None))
        if not self.display:
            raise RuntimeError("There is no X display")
        root = ctypes.c_void_p(x11.XDefaultRootWindow(self.display))
        x11.XSelectInput(self.display, root, ctypes.c_long(SUBSTRUCTURE_NOTIFY))

    def launch(self, arguments, environment):
        self.x11.XSync(self.display, True)  # discards the events so far
        event, start = (ctypes.c_int * 48)(), time.perf_counter()
        with subprocess.Popen([sys.executable, *arguments], env=environment, cwd=ROOT) as child:
            while event[0] != MAP_NOTIFY:
                if self.x11.XPending(self.display):
                    self.x11.XNextEvent(self.display, event)
                elif child.poll() is None:
                    time.sleep(0.002)
                else:
                    raise RuntimeError(f"{arguments} showed no window")
            seconds = time.perf_counter() - start
            child.kill()
        return seconds
