"""Frames a second while the line, or a point, is dragged with real pointer events."""

import math
from itertools import count

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from explorer.gui.plots.plot_card import PlotCard
from explorer.session.files.opening import open_file
from tests.benchmarks.measure import Figure, linear_data
from tests.benchmarks.window import after, opened_window, watch

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
SECONDS = 3


def figures(rows, folder):
    with opened_window(folder) as window:
        yield from drags(window, folder)


def drags(window, folder):
    session = window.session
    for rows, target in (1_000, 50), (1_000_000, 30):
        path = folder / f"line-{rows}.csv"
        X, y = linear_data(rows, 1)
        np.savetxt(path, np.column_stack([X, y]), "%.4f", ",", header="x,y", comments="")
        open_file(session, path)
        watch(lambda: window.driver.idle)
        session.study.look(workspace="descent", third="surface", editing_points=True)
        canvas = next(c for c in window.findChildren(PlotCard) if c.key == "fit").canvas
        for handle in ("line", "point"):
            watch(lambda: window.driver.idle)
            rate = _frames(canvas, handle)
            work = f"Frames while dragging a {handle}, {rows:,} rows"
            yield Figure(work, rate, " a second", at_least=target)


def _frames(canvas, handle):
    series = next(each for each in canvas.chart.series if each.handle == handle)
    start, turn, painted = QPointF(*canvas.chart.places(series)[:, 0]), count(), []

    def send(kind, place, button, buttons):
        at = QPointF(canvas.pixel_of(place))
        event = QMouseEvent(kind, at, at, button, buttons, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(canvas.viewport(), event)

    def move():
        angle = next(turn) / 10
        place = QPointF(0.5 + 0.3 * math.cos(angle), 0.5 + 0.3 * math.sin(angle))
        send(QEvent.Type.MouseMove, place, NONE, LEFT)

    def count_frames(event):
        type(canvas).paintEvent(canvas, event)
        if not painted or painted[-1] is not canvas.chart:  # only frames that show something new
            painted.append(canvas.chart)

    canvas.paintEvent = count_frames
    send(QEvent.Type.MouseButtonPress, start, LEFT, LEFT)
    watch(after(SECONDS), move)
    send(QEvent.Type.MouseButtonRelease, start, LEFT, NONE)
    return len(painted) / SECONDS
