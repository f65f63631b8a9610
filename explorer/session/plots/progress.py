"""The plots of how a descent goes: the cost, the slope of J, the α–β map, θ and residuals."""

from functools import partial

from explorer.messages import say
from explorer.progress import Progress
from explorer.session.core.jobs import Task
from explorer.session.plots.base import Control, Frame, Pick, Plot, Toggle, parameter_options
from explorer.session.study import OpenStudy
from explorer.study.charts import diagnostics
from explorer.study.charts.chart import Chart, Mark
from explorer.study.charts.cost import cost_chart, needs_logs
from explorer.study.charts.theta import paths_chart, tangent_chart
from explorer.study.charts.tuning_map import TuningMap, settings_at, tuning_chart
from explorer.study.handout import Answer
from explorer.study.run import Moment, Need, Run

_MAP: Task[Chart] = Task()
_QUICK_TERMS = 200
_RESIDUAL_VIEWS = {
    "fitted": (say("Against predicted"), diagnostics.against_fitted),
    "histogram": (say("Histogram"), diagnostics.histogram),
    "quantiles": (say("Q-Q plot"), diagnostics.quantiles),
}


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


class TangentPlot(Plot):
    needs = Need.SURFACE
    key, title = "tangent", say("Slope of J")

    def controls(self, study: OpenStudy) -> list[Control]:
        if study.drawn is None:
            return []
        names = parameter_options(study)
        tip = say("Each θ moves against its own slope, by α times that slope.")
        closer = say("Zoom in as the steps shrink.")
        return [
            Pick("sliced", say("Parameter"), tip, names, _index(study, study.drawn)),
            Toggle("step_close_up", say("Close-up"), closer),
        ]

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        close_up = study.view.step_close_up
        return tangent_chart(moment, _index(study, moment), aspect, close_up=close_up)


def _index(study: OpenStudy, moment: Moment) -> int:
    return study.view.sliced if study.view.sliced in range(len(moment.theta)) else 1


class TuningMapPlot(Plot):
    needs = Need.QUADRATIC
    key, title = "map", say("α and momentum")

    def applies(self, study: OpenStudy) -> bool:
        return super().applies(study) and not study.hides(Answer.LIMIT)

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return study.preparation.preview, study.document.runs, study.derived(_MAP).pending

    def shown(self, study: OpenStudy, aspect: float) -> Chart | None:
        """The map. With many terms a worker draws it first, which caches its cells."""
        upcoming = study.preparation.preview
        if upcoming and upcoming.has(self.needs) and len(upcoming.dataset.terms) > _QUICK_TERMS:
            frame = study.view.zooms.get(self.key)
            if not study.derived(_MAP).want(
                (TuningMap.of(upcoming), frame), partial(_draw_map, upcoming, frame)
            ):
                return None
        return super().shown(study, aspect)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        upcoming = study.preparation.preview
        mapped = upcoming and upcoming.has(self.needs)
        return tuning_chart(upcoming, study.document.runs) if upcoming and mapped else None

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        chart, document = self.zoomed(study, 1.0), study.document
        if chart and chart.readout and (settings := settings_at(document.settings, chart.x, x, y)):
            study.playback.train([(document.selection, settings)])


def _draw_map(upcoming: Run, frame: Frame | None, progress: Progress) -> Chart:
    chart = tuning_chart(upcoming)
    return chart.framed(*frame) if frame else chart


class PathsPlot(Plot):
    key, title = "paths", say("θ paths")
    exact_mark = Mark.DOTTED

    def controls(self, study: OpenStudy) -> list[Control]:
        tip = say("A run has converged when every θ lies on its dotted line.")
        options = {None: say("All parameters")} | parameter_options(study)
        return [Pick.of(study, "parameter", say("Parameter"), tip, options)]

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        chosen = study.view.parameter
        return paths_chart(moment, chosen if chosen in range(len(moment.theta)) else None)


class ResidualsPlot(Plot):
    needs = Need.AMOUNTS
    key, title = "residuals", say("Residuals")

    def controls(self, study: OpenStudy) -> list[Control]:
        tip = say("Good residuals show no pattern, look like a bell, and lie along the Q-Q line.")
        titles = {kind: title for kind, (title, _chart) in _RESIDUAL_VIEWS.items()}
        return [Pick.of(study, "residuals", say("Residual view"), tip, titles)]

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        return _RESIDUAL_VIEWS.get(study.view.residuals, _RESIDUAL_VIEWS["fitted"])[1](moment)
