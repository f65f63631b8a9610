"""Frame rates of runs in play under each third view, at 1280 × 720. Needs a display."""

from itertools import count

import numpy as np

from explorer.gui.plots.plot_card import PlotCard
from explorer.session.files.opening import open_file, open_sample
from explorer.study.data.samples import SAMPLES
from tests.benchmarks.measure import Figure, linear_data
from tests.benchmarks.window import after, opened_window, watch


def figures(rows, folder):
    with opened_window(folder) as window:
        yield from in_play(window)
        yield first_map(window, folder)


def rate(window, key, work, start, each_tick=lambda: None):
    """Of the frames that show something new in this view, over three seconds."""
    window.session.study.look(third=key)
    watch(lambda: window.driver.idle)
    canvas = next(card for card in window.findChildren(PlotCard) if card.key == key).canvas
    paint, painted = canvas.paintEvent, []

    def count_frames(event):
        paint(event)
        if not painted or painted[-1] is not canvas.chart:
            painted.append(canvas.chart)

    canvas.paintEvent = count_frames
    start()
    watch(after(3), each_tick)
    del canvas.paintEvent
    window.commands["stop"].trigger()
    return Figure(f"Frames while {work}", len(painted) / 3, " a second", at_least=30)


def in_play(window):
    session, commands = window.session, window.commands
    for command, what in (("train", "the first sample plays"), ("race", "six runs race")):
        for key in ("surface", "bowl", "tangent"):
            open_sample(session, SAMPLES[0])
            watch(lambda: window.driver.idle)
            yield rate(window, key, f"{what}, with the {key}", commands[command].trigger)
    turns = count()

    def turn():
        session.study.look(turn=float(next(turns)))

    yield rate(window, "bowl", "the bowl turns, with six paths", lambda: None, turn)


def first_map(window, folder):
    path, session = folder / "forty.csv", window.session
    np.savetxt(path, np.column_stack(linear_data(1000, 40)), delimiter=",")
    open_file(session, path)
    watch(lambda: window.driver.idle)
    session.study.set("features", session.study.document.table.names[:-1])
    watch(lambda: window.driver.idle)
    session.study.look(third="map")
    late = watch(after(1)).max()
    return Figure("Longest stall while the α–β map of 40 features opens", late, " ms", at_most=200)
