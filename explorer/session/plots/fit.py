"""The plot of the model against the data."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from explorer.messages import Message, say
from explorer.session.editing import by_hand, points
from explorer.session.plots.base import Control, Drag, Pick, Plot, Toggle
from explorer.session.study import OpenStudy
from explorer.study.charts import handles
from explorer.study.charts.chart import Chart, Mark, Spot
from explorer.study.charts.effect import MOST_COLOURS, Effect
from explorer.study.charts.fit import fit_chart
from explorer.study.run import Moment

_SQUARES = say("Draw each error as a square. J is half their mean area.")
_SLIDERS = say("Set each θ by hand, and watch J.")
_POINTS = say("Drag, add and delete points. The file stays as it is.")
_STALE = say("This run used other points or columns. Click to see those now chosen.")
_TOUCHES = (
    Toggle("squares", say("Squares"), _SQUARES, tucked=True),
    Toggle("sliders", say("θ sliders"), _SLIDERS, tucked=True),
    Toggle("editing_points", say("Edit points"), _POINTS, tucked=True),
)


def effect_pick(study: OpenStudy, features: Sequence[str]) -> list[Control]:
    if len(features) < 2:
        return []
    tip = say("See all features at once, or the effect of one with the others at their means.")
    return [Pick.of(study, "effect_of", say("Fit view"), tip, _views((*features,)))]


@lru_cache(maxsize=2)  # every frame asks, and there may be thousands
def _views(features: tuple[str, ...]) -> dict[str | None, Message]:
    effects = {name: say("Effect of {name}", name=name) for name in features}
    return {None: say("Predicted against actual")} | effects


def _colour_pick(study: OpenStudy) -> list[Pick]:
    if study.drawn is None:
        return []
    dataset, options = study.drawn.run.dataset, dict[str | None, object]({None: say("One colour")})
    few = (c.name for c in dataset.table.columns if 1 < len(c.levels) <= MOST_COLOURS)
    options |= {name: name for name in (*dataset.design.levels, *few)}
    tip = say("Colour the points by a category. Along a feature, each level has its own line.")
    pick = Pick.of(study, "colour_by", say("Colour by"), tip, options)
    return [replace(pick, tucked=True)] if len(options) > 1 else []


class ModelAgainstData(Plot):
    def controls(self, study: OpenStudy) -> list[Control]:
        tip = say("Draw each error e = y − h as a line. J is half the mean of their squares.")
        errors = Toggle("errors", say("Errors"), tip)
        features = study.drawn.run.dataset.features if study.drawn else ()
        return [*effect_pick(study, features), errors]


class FitPlot(ModelAgainstData):
    """The fit, whose line and points can be dragged."""

    key, title = "fit", say("Fit")

    def controls(self, study: OpenStudy) -> list[Control]:
        return [*super().controls(study), *_colour_pick(study), *_TOUCHES]

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (study.document.table,)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        return super().draw(study, aspect) or points.bare_chart(study)

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        view, picks = study.view, () if study.view.editing_points else _colour_pick(study)
        by = view.colour_by if any(pick.value for pick in picks) else None
        chart = fit_chart(moment, feature_on_axis(study), errors=view.errors or view.squares, by=by)
        attempt = study.view.lesson
        if attempt and attempt.lesson.hides_exact_fit and not attempt.revealed:
            return replace(chart, series=(*(s for s in chart.series if s.mark is not Mark.DOTTED),))
        return chart

    def zoomed(self, study: OpenStudy, aspect: float) -> Chart | None:
        chart = super().zoomed(study, aspect)
        squared = study.view.squares and study.drawn
        return handles.with_squares(chart, aspect) if chart and squared else chart

    def touchable(self, study: OpenStudy, chart: Chart) -> Chart:
        moment, feature = study.drawn, feature_on_axis(study)
        if _edits_points(study):
            chart = handles.with_movable_points(chart)
        elif study.view.editing_points:
            chart = replace(chart, caption=str(_STALE))
        one_line = not any(pick.value for pick in _colour_pick(study))
        ends = (
            handles.line_handles(Effect(moment, feature), chart)
            if moment and feature and one_line
            else []
        )
        return replace(chart, series=(*chart.series, *ends))

    def drag(self, study: OpenStudy, start: Spot) -> Drag | None:
        moment, feature = study.drawn, feature_on_axis(study)
        if start.handle == handles.POINT:
            return points.drag_point(study, start, feature)
        if not (start.handle == handles.LINE and start.series and moment and feature):
            return None
        effect, x, y = Effect(moment, feature), np.array(start.series.x), np.array(start.series.y)

        def move(to: Spot) -> None:
            y[start.index] = to.y
            by_hand.place(study, moment, handles.theta_through(effect, x, y))

        return move

    def let_go(self, study: OpenStudy) -> None:
        points.drop_point(study)
        super().let_go(study)

    def click_spot(self, study: OpenStudy, spot: Spot) -> None:
        if not study.view.editing_points:
            super().click_spot(study, spot)
        elif not _edits_points(study):
            study.look(by_hand=True)
        elif spot.row is not None:
            self.select_too(study, spot.row)
        elif not spot.handle:
            points.add_point(study, spot, feature_on_axis(study))

    def delete(self, study: OpenStudy, spot: Spot) -> None:
        if _edits_points(study):
            points.delete_points(study, spot)


def feature_on_axis(study: OpenStudy) -> str | None:
    """The feature on the fit's horizontal axis, if there is one."""
    features = study.drawn.run.dataset.features if study.drawn else ()
    if len(features) == 1:
        return features[0]
    return study.view.effect_of if study.view.effect_of in features else None


def _edits_points(study: OpenStudy) -> bool:
    """Whether points can be edited. Those of a run on other points or columns cannot."""
    same = not study.moment or study.document.has_data_of(study.moment.run.dataset)
    return study.view.editing_points and same
