"""Predict with 2,000 features, in the real window. With no display, run this under xvfb-run."""

import numpy as np
from PySide6.QtCore import QTimer

from explorer.gui.model.predict import PredictPanel, ProfilesCard
from explorer.session.files.opening import open_file
from tests.benchmarks.measure import Figure, linear_data
from tests.benchmarks.window import after, opened_window, watch

FEATURES = 2_000


def figures(rows, folder):
    path, names = folder / "wide.csv", [*(f"x{n}" for n in range(FEATURES)), "y"]
    table = np.column_stack(linear_data(300, FEATURES))
    np.savetxt(path, table, "%.3f", ",", header=",".join(names), comments="")
    with opened_window(folder) as window:
        yield from stalls(window, path)


def stalls(window, path):
    def stall(work, action):
        QTimer.singleShot(0, action)
        soon = after(0.3)
        late = watch(lambda: soon() and window.driver.idle).max()
        return Figure(f"Longest stall {work}, {FEATURES:,} features", late, " ms", at_most=200)

    open_file(window.session, path)
    watch(lambda: window.driver.idle)
    study = window.session.study
    study.set("epochs", 50)
    study.look(speed="instant")
    window.commands["train"].trigger()
    watch(lambda: window.driver.idle)
    yield stall("opening Predict", lambda: study.look(workspace="model", page="predict"))
    form, profiles = window.findChild(PredictPanel).form, window.findChild(ProfilesCard)
    yield stall("turning to the last fields", form.pager.back.click)
    yield stall("typing in one", lambda: form.editors[-1].insert("1"))
    yield stall("finding a field", lambda: form.search.setText("x19"))
    yield stall("dragging a profile", lambda: profiles.tiles[0].plot.click(study, 10, 0))
    yield stall("enlarging the profiles", profiles.enlarge.click)
