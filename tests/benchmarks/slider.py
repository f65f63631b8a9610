"""Frames a second while the λ slider is dragged on Ames, at 1280 × 720. Needs a display."""

import time
from itertools import count
from pathlib import Path

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from explorer.gui.model.choose import PenaltyControls
from explorer.gui.plots.plot_card import PlotCard
from explorer.session.files.opening import open_file
from tests.benchmarks.measure import Figure
from tests.benchmarks.touch import LEFT, NONE
from tests.benchmarks.window import after, opened_window, watch

AMES = Path(__file__).parents[3] / "shared" / "reference" / "published" / "ames_train.csv"
SECONDS = 5


def figures(rows, folder):
    if not AMES.exists():
        print("The λ slider is skipped: ../shared/reference is absent.")
        return
    with opened_window(folder) as window:
        open_file(window.session, AMES)
        watch(lambda: window.driver.idle)
        study = window.session.study
        study.look(workspace="model", page="penalty")
        study.set("features", study.document.table.names[1:-1])
        study.set("transform", (("SalePrice", "log"),))
        study.set("fill", True)
        study.set("scaling", "zscore")
        for penalty in ("lasso", "ridge"):
            study.set("penalty", penalty)
            watch(lambda: window.driver.idle)
            frames, seconds = _drag(window)
            work = f"dragging λ under {penalty}, {len(study.preparation.dataset.terms)} terms"
            yield Figure(f"Frames while {work}", frames / SECONDS, " a second", at_least=30)
            yield Figure("Processor time for each", 1000 * seconds / frames, " ms", at_most=33)


def _drag(window):
    """The frames that showed something new in the plot that had fewest, and the CPU's seconds."""
    slider, turn = window.findChild(PenaltyControls).slider, count()
    painted = {card.canvas: [] for card in window.findChildren(PlotCard) if card.isVisible()}
    assert len(painted) == 4
    for canvas, charts in painted.items():

        def count_frames(event, canvas=canvas, charts=charts):
            type(canvas).paintEvent(canvas, event)
            if not charts or charts[-1] is not canvas.chart:
                charts.append(canvas.chart)

        canvas.paintEvent = count_frames

    def send(kind, button, buttons):
        at = QPointF(slider.x_of(abs(next(turn) % 100 - 50) + 45), 10)  # where every plot moves
        event = QMouseEvent(kind, at, at, button, buttons, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(slider, event)

    start = time.process_time()
    send(QEvent.Type.MouseButtonPress, LEFT, LEFT)
    watch(after(SECONDS), lambda: send(QEvent.Type.MouseMove, NONE, LEFT))
    seconds = time.process_time() - start
    send(QEvent.Type.MouseButtonRelease, LEFT, NONE)
    return min(map(len, painted.values())), seconds
