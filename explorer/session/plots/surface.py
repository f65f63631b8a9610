"""The cost surface. A click starts a run from that spot."""

from explorer.messages import say
from explorer.model.scaling import SCALINGS
from explorer.session.plots.plot import Control, Pick, Plot, Toggle
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.surface import natural_pair, plane_of, scaling_chart, surface_chart
from explorer.study.explain.coefficients import parameter_names
from explorer.study.run import Moment, Run

CURVATURE = -1  # in place of a parameter: the flattest and steepest directions


class SurfacePlot(Plot):
    key, title = "surface", say("Surface")

    def controls(self, study: OpenStudy) -> list[Control]:
        if study.drawn is None:
            return []
        tip = say(
            "The bluer, the lower J. Hover to read it, or click to start a run from that spot."
        )
        names = dict(enumerate(parameter_names(study.drawn.run)))
        across, up = _pair(study, study.drawn.run) or (CURVATURE, None)
        options = {CURVATURE: say("Flattest and steepest")} | names
        controls: list[Control] = [Pick("across", say("Horizontal axis"), tip, options, across)]
        if up is not None and len(names) > 2:
            del names[across]
            controls.append(Pick("up", say("Vertical axis"), tip, names, up))
        tip = say("Frame only the latest steps and the optimum.")
        return [*controls, Toggle("close_up", say("Close-up"), tip)]

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (study.revision(),)

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        plane, runs = plane_of(moment.run, _pair(study, moment.run)), study.document.runs
        return surface_chart(moment, plane, runs, aspect=aspect, close_up=study.view.close_up)

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        if moment := study.drawn:
            theta = plane_of(moment.run, _pair(study, moment.run)).theta_at(x, y)
            study.playback.train_from(moment.run, theta.tolist())


class ScalingPlot(Plot):
    """The surface under one scaling, true to shape."""

    def __init__(self, scaling: str) -> None:
        self._scaling = scaling
        self.key, self.title = f"scaling {scaling}", SCALINGS[scaling].title

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (study.preparation.dataset,)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        dataset = study.preparation.dataset
        return scaling_chart(dataset, self._scaling, aspect) if dataset else None


def _pair(study: OpenStudy, run: Run) -> tuple[int, int] | None:
    across, up, parameters = study.view.across, study.view.up, range(len(run.optimum))
    if across == CURVATURE:
        return None
    if across is None or across not in parameters:
        return natural_pair(run)
    return across, up if up is not None and up in parameters and up != across else int(across == 0)
