"""A table of 2,000 columns, on every page of the real window. Run this under xvfb-run."""

import time
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer

from explorer.gui.data.workspace import PAGES as DATA_PAGES
from explorer.gui.model.workspace import PAGES as MODEL_PAGES
from explorer.session.files.opening import open_file
from explorer.session.plots import THIRD_PLOTS
from tests.benchmarks.measure import Figure, linear_data
from tests.benchmarks.window import after, opened_window, watch

COLUMNS, ROWS = 2_000, 2_500
THIRDS = [*(plot.key for plot in THIRD_PLOTS), "steps", "runs"]
PLACES = [
    *({"workspace": "descent", "third": key} for key in THIRDS),
    *({"workspace": "data", "data_page": key} for key in DATA_PAGES),
    *({"workspace": "model", "page": key} for key in MODEL_PAGES),
]
PATIENCE = 8  # seconds; a page's work that takes longer is cancelled


def figures(rows, folder):
    path, names = folder / "2000-columns.csv", [*(f"x{n}" for n in range(1, COLUMNS)), "y"]
    if not path.exists():
        table = np.column_stack(linear_data(ROWS, COLUMNS - 1))
        np.savetxt(path, table, "%.3f", ",", header=",".join(names), comments="")
    with opened_window(folder) as window:
        watch(after(2))
        yield from stalls(window, path)


def stalls(window, path):
    session = window.session

    def stall(work, action, patience=np.inf):
        QTimer.singleShot(0, action)
        soon, late = after(0.3), after(patience)
        longest = watch(lambda: late() or (soon() and window.driver.idle)).max()
        assert not session.notice or session.notice.tone != "bad", str(session.notice.message)
        return Figure(f"Longest stall {work}, {COLUMNS:,} columns", longest, " ms", at_most=200)

    def cancel(work):
        start, job = time.perf_counter(), session.jobs.watched
        job.cancel()
        watch(lambda: job not in session.jobs.running)
        seconds = time.perf_counter() - start
        return Figure(f"Cancel {work}, {COLUMNS:,} columns", seconds, " s", at_most=1)

    start = time.perf_counter()
    yield stall("loading and preparing", partial(open_file, session, path))
    whole, study = time.perf_counter() - start, session.study
    study.look(speed="instant")
    study.set("epochs", 200)
    yield stall("training", window.commands["train"].trigger)
    for place in PLACES:
        name = " ▸ ".join(place.values())
        yield stall(f"opening {name}", partial(study.look, **place), PATIENCE)
        if session.jobs.watched:
            yield cancel(f"the work of {name}")
    study.look(workspace="descent")
    yield stall("changing the scaling", partial(study.set, "scaling", "zscore"))
    cancels = []
    for turn in range(1, 9):  # at each stage of the work
        study.set("holdout", turn / 100)
        watch(after(whole * turn / 12))
        if session.jobs.watched:
            cancels.append(cancel("while preparing, at worst"))
    yield max(cancels, key=lambda figure: figure.value)
