"""What every plot has: a title or controls, a canvas, a legend, and a way to save it."""

from html import escape

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from explorer.gui import saving, theme
from explorer.gui.plots.canvas import Canvas
from explorer.gui.state import State
from explorer.gui.view import View
from explorer.gui.widgets import STRETCH, column, icon_button, label, row
from explorer.messages import _, shortened
from explorer.study.charts.chart import Chart, Mark
from explorer.study.run import Moment

_KEYS = {
    Mark.DASHED: "– –",
    Mark.DASH_DOT: "–·–",
    Mark.DOTTED: "····",
    Mark.SEGMENTS: "│",
    Mark.POINTS: "●",
    Mark.TRIANGLES: "▲",
    Mark.CROSS: "✕",
    Mark.STAR: "★",
    Mark.THIN: "─",
}


def legend(chart: Chart) -> str:
    """As rich text under the plot, where it hides no data."""
    colour = theme.current().plots.colour
    entries = [
        f'<span style="color: {colour(series.ink)}">{_KEYS.get(series.mark, "━")}</span>&nbsp;'
        + escape(shortened(series.label, 32)).replace(" ", "&nbsp;")
        for series in chart.series
        if series.label
    ]
    return "&nbsp;&nbsp; ".join([*entries, escape(chart.caption)])


class Plot(View):
    """A subclass gives its controls, the `options` that they set, and the `chart` for them."""

    def __init__(self, state: State, name: str, *controls: QWidget, titled: bool = False) -> None:
        super().__init__(state)
        heading = [label(name, "title")] if titled else []
        save = icon_button("image-outline", _("Save this plot as PNG or SVG"), self._save)
        header = row(
            *heading,
            *([STRETCH] if titled else []),
            *controls,
            *([] if titled else [STRETCH]),
            save,
        )
        header.setContentsMargins(6, 1, 2, 0)
        self.canvas = Canvas(name)
        self.canvas.row_picked.connect(lambda at: state.look(marked_row=at, table_on_show=True))
        self._legend = label(role="caption", wrap=True, rich=True)
        self._legend.setContentsMargins(6, 0, 6, 0)
        layout = column(header, self.canvas, self._legend, gap=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def options(self) -> tuple[object, ...]:
        return ()

    def chart(self, moment: Moment) -> Chart:
        raise NotImplementedError

    def inputs(self) -> tuple[object, ...]:
        return self.desk.moment, self.canvas.size(), self.canvas.aspect, *self.options()

    def refresh(self) -> None:
        moment = self.desk.moment
        if moment:
            chart = self.chart(moment)
            self.canvas.draw(chart)
            self._legend.setText(legend(chart))
        elif not self.desk.setup.pending:
            self.release()
        self.canvas.getPlotItem().setVisible(self.canvas.chart is not None)

    def release(self) -> None:
        self.canvas.chart = None
        self._legend.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.state.touch()

    def _save(self) -> None:
        if self.canvas.chart:
            saving.export_chart(self.state, self.canvas.chart)
