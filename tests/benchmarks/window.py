"""The real window, on the display in use. With none, run this under xvfb-run."""

import os
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from threadpoolctl import threadpool_limits

from explorer.child import ONE_BLAS_THREAD
from explorer.gui.app import create_application, open_window
from explorer.gui.controls import dialogs
from explorer.gui.descent.runs import Timeline
from explorer.gui.plots.plot_card import PlotCard
from explorer.gui.shell.settings import TrainingPanel
from explorer.session.files.opening import open_file
from tests.benchmarks.measure import Figure, best, process, ratio, table_file

HOUSES = Path(__file__).parents[2] / "data" / "houses.csv"
TICK = 0.010


def figures(rows, folder):
    large, medium = table_file(folder, rows), table_file(folder, rows // 10)
    with opened_window(folder) as window:
        yield from stalls(window, large, folder, rows)
        yield from frame_rates(window, medium, rows // 10)
        yield long_run(window)


def of_classes(rows, folder):
    """Logistic regression, whose every epoch is a pass over the rows."""
    large, small = (table_file(folder, count, classes=True) for count in (rows, rows // 100))
    with opened_window(folder) as window:
        session, train = window.session, window.commands["train"].trigger

        def idle():
            return window.driver.idle

        open_file(session, small)
        watch(idle)
        frames = frame_counter(window)
        session.study.set("epochs", 100_000)
        watch(idle)
        train()
        yield frames(f"logistic regression plays on {rows // 100:,} rows")[0]
        window.commands["stop"].trigger()
        open_file(session, large)
        yield Figure(
            f"Longest stall while {rows:,} rows open", watch(idle).max(), " ms", at_most=200
        )
        session.study.set("degree", 2)
        watch(after(rows / 2e6))
        start = time.perf_counter()
        session.jobs.watched.cancel()
        watch(idle)
        yield Figure("Cancel while finding θ*", time.perf_counter() - start, " s", at_most=1)
        session.study.set("degree", 1)
        session.study.set("epochs", 1000)
        watch(idle)
        train()
        late = watch(after(rows / 2e6))
        yield Figure("Longest stall while training", late.max(), " ms", at_most=200)
        start = time.perf_counter()
        window.commands["stop"].trigger()
        watch(lambda: session.study.document.runs[-1].outcome)
        yield Figure("Stop while training", time.perf_counter() - start, " s", at_most=1)


@contextmanager
def opened_window(folder):
    for name in ("CONFIG", "DATA", "STATE"):
        os.environ[f"XDG_{name}_HOME"] = str(folder / "home")
    # As the app does at its start, which is too late here for a BLAS that is loaded.
    os.environ.update(ONE_BLAS_THREAD)
    threadpool_limits(1, "blas")
    app, window = create_application(), open_window()
    window.showNormal()
    window.resize(1280, 720)
    try:
        yield window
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
    session = window.session

    def idle():
        return window.driver.idle

    def stall(work):
        late = watch(idle)
        assert not session.notice or session.notice.tone != "bad", str(session.notice.message)
        return Figure(f"Longest stall while {work}", late.max(), " ms", at_most=200)

    def cancel(work, wait):
        watch(after(wait))
        start = time.perf_counter()
        session.jobs.watched.cancel()
        watch(idle)
        return Figure(f"Cancel while {work}", time.perf_counter() - start, " s", at_most=1)

    watch(after(1))
    open_file(session, path)
    yield stall(f"loading and preparing {rows:,} rows")
    open_file(session, path)
    yield cancel("loading", rows / 5e6)
    session.study.set("holdout", 0.2)
    yield stall("preparing them with a hold-out")
    session.study.look(workspace="data")
    yield stall("opening their table")
    session.study.set("degree", 3)
    yield cancel("preparing", rows / 2e7)
    session.study.set("degree", 1)
    session.study.set("holdout", 0.0)
    session.study.look(speed="instant")
    window.commands["train"].trigger()
    watch(idle)
    dialogs.ask_open = lambda *arguments: path
    dialogs.ask_save = lambda *arguments: folder / "predictions.csv"
    window.commands["predict"].trigger()
    yield stall("predicting them")
    window.commands["predict"].trigger()
    yield cancel("predicting", rows / 5e6)
    (folder / "predictions.csv").unlink()
    session.tell(None)

    session.study.set("method", "sgd")
    window.commands["train"].trigger()
    watch(after(rows / 5e6))
    start = time.perf_counter()
    window.commands["stop"].trigger()
    watch(lambda: session.study.document.runs[-1].outcome)
    yield Figure(
        "Stop within an epoch of SGD on them", time.perf_counter() - start, " s", at_most=1
    )


def frame_counter(window):
    canvas, painted = next(c for c in window.findChildren(PlotCard) if c.key == "cost").canvas, []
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

    return frames


def frame_rates(window, path, rows):
    session = window.session
    open_file(session, path)
    watch(lambda: window.driver.idle)
    frames = frame_counter(window)
    session.study.set("alpha", 1e-6)  # θ is still on its way, so that every plot moves
    session.study.set("epochs", 10_000_000)
    session.study.look(speed="instant")
    window.commands["train"].trigger()
    watch(after(0.5))
    figure, late = frames(f"training {rows:,} rows at full speed")
    yield figure
    yield Figure(
        "Lateness of a timer meanwhile, 95th percentile", np.percentile(late, 95), " ms", at_most=50
    )
    window.commands["stop"].trigger()
    watch(lambda: window.driver.idle)
    timeline, alpha = window.findChild(Timeline).slider, window.findChild(TrainingPanel).slider
    turn = count()
    yield frames(
        "scrubbing that run", lambda: timeline.setValue(next(turn) * 997 % timeline.maximum())
    )[0]
    session.study.set("epochs", "auto")
    yield frames("dragging α", lambda: alpha.setSliderPosition(50 + next(turn) % 300))[0]


def long_run(window):
    """The command line's time is net of its start, which a run of one epoch measures."""
    session, epochs = window.session, 3_000_000
    open_file(session, HOUSES)
    watch(lambda: window.driver.idle)
    session.study.set("alpha", 1e-6)
    session.study.set("epochs", epochs)

    def in_window():
        window.commands["train"].trigger()
        watch(lambda: not session.study.playback.active)

    def command(count):
        return lambda: process(
            "-m", "explorer", "train", HOUSES, "--alpha", 1e-6, "--epochs", count
        )

    ours, whole, start = best(in_window, command(epochs), command(1), repeats=3)
    work = f"{epochs:,} epochs at instant speed against the command line"
    return ratio(work, ours, whole - start, at_most=1.5)
