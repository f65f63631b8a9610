"""The same data raw and normalized, side by side."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.gui import saving
from explorer.gui.panels.dialog import SideDialog
from explorer.gui.plots.canvas import Canvas
from explorer.gui.state import State
from explorer.gui.widgets import STRETCH, card, column, holding, icon_button, label, row
from explorer.messages import _
from explorer.study.charts.chart import Chart
from explorer.study.charts.surface import scaling_charts
from explorer.study.data.dataset import Dataset


class ScalingsDialog(SideDialog):
    def __init__(self, state: State, dataset: Dataset) -> None:
        super().__init__(_("Compare scalings"))
        self._state, self._dataset = state, dataset
        self.canvases: list[Canvas] = []
        explanation = _(
            "Each surface is drawn true to shape, with the path forecast from zeros at the "
            "automatic α. The condition number is the steepest curvature over the flattest: "
            "1 is a round bowl, and a large one is a long trough that needs many epochs."
        )
        cards = row(*map(self._card, scaling_charts(dataset, 1.0)))
        layout = column(label(explanation, wrap=True), cards, self.buttons, margin=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.size_in_lines(64, 28)

    def _card(self, chart: Chart) -> QWidget:
        canvas = Canvas(chart.title)
        canvas.draw(chart)
        self.canvases.append(canvas)
        save = icon_button(
            "image-outline",
            _("Save this plot as PNG or SVG"),
            lambda: saving.export_chart(self._state, canvas.chart or chart),
        )
        caption = label(chart.caption, wrap=True)
        caption.setMinimumHeight(2 * self.fontMetrics().height())
        layout = column(row(label(chart.title, "title"), STRETCH, save), canvas, caption, margin=6)
        layout.setStretch(1, 1)
        return card(holding(layout))

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._draw)  # once the canvases have their new shape

    def _draw(self) -> None:
        charts = scaling_charts(self._dataset, self.canvases[-1].aspect)
        for canvas, chart in zip(self.canvases, charts, strict=True):
            canvas.draw(chart)
