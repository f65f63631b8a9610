"""Each θ by epoch."""

from explorer.gui.choices import Choice
from explorer.gui.plots.plot import Plot
from explorer.gui.state import State
from explorer.messages import _
from explorer.study.charts.chart import Chart
from explorer.study.charts.paths import paths_chart
from explorer.study.explain.coefficients import parameter_names
from explorer.study.run import Moment


class PathsPlot(Plot):
    def __init__(self, state: State) -> None:
        tip = _("A run has converged when every θ lies on its dotted line.")
        which = Choice(_("Parameter"), tip, lambda value: state.touch())
        which.setMinimumContentsLength(16)
        super().__init__(state, _("θ paths"), which)
        self._which = which

    def options(self) -> tuple[object, ...]:
        return (self._which.value,)

    def chart(self, moment: Moment) -> Chart:
        self._which.offer(
            {None: _("All parameters")} | dict(enumerate(parameter_names(moment.run)))
        )
        return paths_chart(moment, self._which.value)
