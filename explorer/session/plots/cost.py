"""The plot of J against the epoch."""

from explorer.messages import say
from explorer.session.plots.base import Control, Plot, Toggle
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart, Mark
from explorer.study.charts.cost import cost_chart, needs_logs
from explorer.study.handout import Answer
from explorer.study.run import Moment, Run


class CostPlot(Plot):
    key, title = "cost", say("Cost J per epoch")
    skips_frames, exact_mark = True, Mark.DOTTED

    def controls(self, study: OpenStudy) -> list[Control]:
        costs = say(
            "A logarithmic axis shows the last small gains as clearly as the first big ones."
        )
        epochs = say("A logarithmic axis spreads out the first epochs, where most happens.")
        left = say("What is left above the lowest J. Steady convergence is a straight line.")
        gap = Toggle("gap", say("J − J*"), left, tucked=True)
        if study.view.gap:  # it is always logarithmic, and straight only on even epochs
            return [Toggle("gap_log_epochs", say("log epochs"), epochs), gap]
        run, upcoming = study.drawn and study.drawn.run, _upcoming(study)
        if run and upcoming and run.cost_key != upcoming.cost_key:
            run = upcoming
        logs = bool(run and needs_logs(run, study.document.runs))
        return [
            Toggle("log_cost", say("log J"), costs, unset=logs),
            Toggle("log_epochs", say("log epochs"), epochs, unset=logs),
            gap,
        ]

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return _upcoming(study), study.revision()

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        view = study.view
        return cost_chart(
            study.moment and moment,
            study.document.runs,
            _upcoming(study),
            log_cost=view.log_cost,
            log_epochs=view.gap_log_epochs if view.gap else view.log_epochs,
            gap=view.gap,
            forecast=not study.hides(Answer.FORECAST),
        )


def _upcoming(study: OpenStudy) -> Run | None:
    """The run that Train would start, unless one like it has been made already."""
    made = any(run.outcome and study.matches(run) for run in study.document.runs)
    return None if made and study.moment else study.preparation.preview
