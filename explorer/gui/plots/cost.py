"""J per epoch."""

from explorer.gui.plots.plot import Plot
from explorer.gui.state import State
from explorer.gui.widgets import check_box
from explorer.messages import _
from explorer.study.charts.chart import Chart
from explorer.study.charts.cost import cost_chart
from explorer.study.run import Moment, Run


class CostPlot(Plot):
    def __init__(self, state: State) -> None:
        log_cost = check_box(
            _("log J"),
            _("A logarithmic axis shows the last small gains as clearly as the first big ones."),
            lambda on: state.look(log_cost=on),
        )
        log_epochs = check_box(
            _("log epochs"),
            _("A logarithmic axis spreads out the first epochs, where most happens."),
            lambda on: state.look(log_epochs=on),
        )
        super().__init__(state, _("Cost J per epoch"), log_cost, log_epochs, titled=True)
        self._log_cost, self._log_epochs = log_cost, log_epochs

    def options(self) -> tuple[object, ...]:
        desk = self.desk
        return desk.log_cost, desk.log_epochs, self._upcoming(), desk.runs.revision()

    def chart(self, moment: Moment) -> Chart:
        desk = self.desk
        self._log_cost.setChecked(desk.log_cost)
        self._log_epochs.setChecked(desk.log_epochs)
        return cost_chart(
            desk.runs.moment,
            desk.runs.all,
            self._upcoming(),
            log_cost=desk.log_cost,
            log_epochs=desk.log_epochs,
        )

    def _upcoming(self) -> Run | None:
        """The run that Train would start, unless one like it has been made already."""
        setup, runs = self.desk.setup, self.desk.runs
        return (
            None if any(run.outcome and setup.matches(run) for run in runs.all) else setup.preview
        )
