"""The model against the data."""

from explorer.gui.choices import Choice
from explorer.gui.plots.plot import Plot
from explorer.gui.state import State
from explorer.gui.widgets import check_box
from explorer.messages import _, say
from explorer.study.charts.chart import Chart
from explorer.study.charts.fit import fit_chart
from explorer.study.predict.prediction import Case
from explorer.study.run import Moment


class FitPlot(Plot):
    def __init__(self, state: State) -> None:
        tip = _("See all features at once, or the effect of one with the others at their means.")
        view = Choice(_("Fit view"), tip, lambda value: state.touch())
        view.setMinimumContentsLength(19)
        errors = check_box(
            _("Errors"),
            _("Draw each error e = y − h as a line. J is half the mean of their squares."),
            lambda on: state.touch(),
        )
        super().__init__(state, _("Fit"), view, errors, titled=True)
        self._view, self._errors = view, errors

    def options(self) -> tuple[object, ...]:
        return self._view.value, self._errors.isChecked(), self._case()

    def chart(self, moment: Moment) -> Chart:
        features = moment.run.dataset.features
        effects = {name: say("Effect of {name}", name=name) for name in features}
        self._view.offer({None: _("Predicted against actual")} | effects)
        self._view.setVisible(len(features) > 1)
        case = self._case()
        if case and {*case.values} != {*features}:  # the panel has yet to follow a change of run
            case = None
        return fit_chart(moment, self._view.value, errors=self._errors.isChecked(), case=case)

    def _case(self) -> Case | None:
        return self.desk.case if self.desk.panel == "predict" else None
