"""The real window, on the display in use. With none, run this under xvfb-run."""

import os
import subprocess
import sys
import time
from itertools import count

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from explorer.gui import dialogs
from explorer.gui.app import create_application, open_window
from explorer.gui.panels.timeline import Timeline
from explorer.gui.panels.training import TrainingPanel
from explorer.gui.plots.cost import CostPlot
from tests.benchmarks.measure import Figure, best, ratio, table_file

SHOWN = """
import os
while not window.windowHandle().isExposed():
    app.processEvents()
app.processEvents()
os._exit(0)
"""
BARE = "import pyqtgraph as pg; app = pg.mkQApp(); window = pg.PlotWidget(); window.show()"
OURS = "from explorer.gui.app import *; app = create_application(); window = open_window()"
TICK = 0.010


def figures(rows, folder):
    for name in ("CONFIG", "DATA", "STATE"):
        os.environ[f"XDG_{name}_HOME"] = str(folder / "home")
    launches = (
        lambda c=c: subprocess.check_call([sys.executable, "-c", c + SHOWN]) for c in (OURS, BARE)
    )
    yield ratio("Launch against a bare pyqtgraph window", *best(*launches), at_most=1.75)
    large, medium = table_file(folder, rows), table_file(folder, rows // 10)
    app = create_application()
    window = open_window()
    window.showNormal()
    window.resize(1280, 720)
    try:
        yield from stalls(window, large, folder, rows)
        yield from frame_rates(window, medium, rows // 10)
    finally:
        window.close()
        app.quit()


def watch(done, each_tick=lambda: None):
    """Runs the event loop until `done`, and gives how late each tick of a timer was."""
    loop, timer = (
        QEventLoop(),
        QTimer(interval=int(TICK * 1000), timerType=Qt.TimerType.PreciseTimer),
    )
    times = [time.perf_counter()]

    def tick():
        times.append(time.perf_counter())
        each_tick()
        if done():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return np.maximum(np.diff(times) - TICK, 0) * 1000


def after(seconds):
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def stalls(window, path, folder, rows):
    state = window.state

    def idle():
        return state.idle

    def stall(work):
        late = watch(idle)
        assert not state.notice or state.notice.tone != "bad", str(state.notice.message)
        return Figure(f"Longest stall while {work}", late.max(), " ms", at_most=200)

    def cancel(work, wait):
        watch(after(wait))
        start = time.perf_counter()
        state.jobs.watched.cancel()
        watch(idle)
        return Figure(f"Cancel while {work}", time.perf_counter() - start, " s", at_most=1)

    watch(after(1))
    window.opener.open(path)
    yield stall(f"loading and preparing {rows:,} rows")
    window.opener.open(path)
    yield cancel("loading", rows / 5e6)
    state.desk.setup.select(holdout=0.2)
    yield stall("preparing them with a hold-out")
    state.look(table_on_show=True)
    yield stall("opening their table")
    state.desk.setup.select(degree=3)
    yield cancel("preparing", rows / 2e7)
    state.desk.setup.select(degree=1, holdout=0.0)
    state.desk.runs.set_speed("instant")
    window.commands.train.trigger()
    watch(idle)
    dialogs.ask_open = lambda *arguments: path
    dialogs.ask_save = lambda *arguments: folder / "predictions.csv"
    window.commands.predict.trigger()
    yield stall("predicting them")
    window.commands.predict.trigger()
    yield cancel("predicting", rows / 5e6)
    (folder / "predictions.csv").unlink()
    state.tell(None)

    state.desk.setup.set("method", "sgd")
    window.commands.train.trigger()
    watch(after(rows / 5e6))
    start = time.perf_counter()
    window.commands.stop.trigger()
    watch(lambda: state.desk.runs.all[-1].outcome)
    yield Figure(
        "Stop within an epoch of SGD on them", time.perf_counter() - start, " s", at_most=1
    )


def frame_rates(window, path, rows):
    state = window.state
    window.opener.open(path)
    watch(lambda: state.idle)
    canvas, painted = window.findChild(CostPlot).canvas, []
    paint = canvas.paintEvent

    def count_frames(event):
        paint(event)
        if not painted or painted[-1] != id(canvas.chart):  # only frames that show something new
            painted.append(id(canvas.chart))

    canvas.paintEvent = count_frames

    def frames(work, each_tick=lambda: None):
        painted.clear()
        late = watch(after(5), each_tick)
        return Figure(f"Frames while {work}", len(painted) / 5, " a second", at_least=30), late

    state.desk.setup.set("alpha", 1e-6)  # θ is still on its way, so that every plot moves
    state.desk.setup.set("epochs", 10_000_000)
    state.desk.runs.set_speed("instant")
    window.commands.train.trigger()
    watch(after(0.5))
    figure, late = frames(f"training {rows:,} rows at full speed")
    yield figure
    yield Figure(
        "Lateness of a timer meanwhile, 95th percentile", np.percentile(late, 95), " ms", at_most=50
    )
    window.commands.stop.trigger()
    watch(lambda: state.idle)
    timeline, alpha = window.findChild(Timeline).slider, window.findChild(TrainingPanel).slider
    turn = count()
    yield frames(
        "scrubbing that run", lambda: timeline.setValue(next(turn) * 997 % timeline.maximum())
    )[0]
    state.desk.setup.set("epochs", "auto")
    yield frames("dragging α", lambda: alpha.setSliderPosition(50 + next(turn) % 300))[0]
