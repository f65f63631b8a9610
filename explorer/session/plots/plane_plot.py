"""What the plots of J over a plane of θ share: the choice of that plane."""

from explorer.messages import Message, say
from explorer.session.plots.plot import Control, Pick, Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.plane import Plane
from explorer.study.charts.surface import CURVATURE, FLOOR, VALLEY, View, natural_pair, plane_of
from explorer.study.explain.coefficients import parameter_names
from explorer.study.run import Run

_VIEWS = {
    VALLEY: say("Start to optimum"),
    FLOOR: say("Valley floor"),
    CURVATURE: say("Flattest and steepest"),
}


class PlanePlot(Plot):
    tip: Message

    def controls(self, study: OpenStudy) -> list[Control]:
        if study.drawn is None:
            return []
        names, view = (
            dict(enumerate(parameter_names(study.drawn.run))),
            _view(study, study.drawn.run),
        )
        across, up = view if isinstance(view, tuple) else (view, None)
        controls: list[Control] = [
            Pick("across", say("Horizontal axis"), self.tip, _VIEWS | names, across)
        ]
        if up is not None and len(names) > 2:
            others = {index: name for index, name in names.items() if index != across}
            controls.append(Pick("up", say("Vertical axis"), self.tip, others, up))
        return controls

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (study.revision(),)

    def accept_offer(self, study: OpenStudy) -> None:
        study.look(across=FLOOR)

    def plane(self, study: OpenStudy, run: Run) -> Plane:
        return plane_of(run, _view(study, run))

    def on_floor(self, study: OpenStudy) -> bool:
        return study.view.across == FLOOR


def _view(study: OpenStudy, run: Run) -> View:
    across, up, parameters = study.view.across, study.view.up, range(len(run.optimum))
    if across in _VIEWS:
        return across
    if across is None or across not in parameters:
        return natural_pair(run)
    return across, up if up is not None and up in parameters and up != across else int(across == 0)
