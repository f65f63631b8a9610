"""What the model leaves unexplained."""

from explorer.gui.choices import Choice
from explorer.gui.plots.plot import Plot
from explorer.gui.state import State
from explorer.messages import _
from explorer.study.charts.chart import Chart
from explorer.study.charts.residuals import RESIDUAL_CHARTS
from explorer.study.run import Moment


class ResidualsPlot(Plot):
    def __init__(self, state: State) -> None:
        tip = _("Good residuals show no pattern, look like a bell, and lie along the Q-Q line.")
        titles = {index: title for index, (title, _chart) in enumerate(RESIDUAL_CHARTS)}
        kind = Choice(_("Residual view"), tip, lambda value: state.touch(), titles).snug()
        super().__init__(state, _("Residuals"), kind)
        self._kind = kind

    def options(self) -> tuple[object, ...]:
        return (self._kind.value,)

    def chart(self, moment: Moment) -> Chart:
        return RESIDUAL_CHARTS[self._kind.currentIndex()][1](moment)
