"""The plot of the model against the data."""

from dataclasses import replace

from explorer.messages import Message, say
from explorer.session.editing import by_hand
from explorer.session.plots.base import Control, Drag, Pick, Plot, Toggle
from explorer.session.study import OpenStudy
from explorer.study.charts import handles
from explorer.study.charts.chart import Chart, Mark, Spot
from explorer.study.charts.classes import has_boundary
from explorer.study.charts.fit import MOST_COLOURS, Effect, fit_chart
from explorer.study.data.dataset import Dataset
from explorer.study.run import Moment, Need

_SQUARES = say("Draw each error as a square. J is half their mean area.")
_SLIDERS = say("Set each θ by hand, and watch J.")
_POINTS = say("Drag, add and delete points. The file stays as it is.")
_STALE = say("This run used other points or columns. Click to see those now chosen.")
_EDITABLE = Need.SQUARED_ERROR | Need.CLASSES  # either will do
_TOUCHES = {
    Need.SQUARED_ERROR: Toggle("squares", say("Squares"), _SQUARES, tucked=True),
    Need.NOTHING: Toggle("sliders", say("θ sliders"), _SLIDERS, tucked=True),
    _EDITABLE: Toggle("editing_points", say("Edit points"), _POINTS, tucked=True),
}


def effect_pick(study: OpenStudy, dataset: Dataset | None) -> list[Control]:
    if dataset is None or len(dataset.features) < 2:
        return []
    whole = say("Predicted against actual")
    if study.has(Need.CLASSES):
        whole = (
            say("Decision boundary") if has_boundary(dataset) else say("Classes along the score")
        )
    tip = say("See all features at once, or the effect of one with the others at their means.")
    views = {None: whole} | study.cached(_views, dataset.features)
    return [Pick.of(study, "effect_of", say("Fit view"), tip, views)]


def _views(features: tuple[str, ...]) -> dict[str | None, Message]:
    return {name: say("Effect of {name}", name=name) for name in features}


def _colour_pick(study: OpenStudy) -> list[Pick]:
    if study.drawn is None or not study.has(Need.AMOUNTS):  # classes have their own colours
        return []
    dataset, options = study.drawn.run.dataset, dict[str | None, object]({None: say("One colour")})
    few = (c.name for c in dataset.table.columns if 1 < len(c.levels) <= MOST_COLOURS)
    options |= {name: name for name in (*dataset.design.levels, *few)}
    tip = say("Colour the points by a category. Along a feature, each level has its own line.")
    pick = Pick.of(study, "colour_by", say("Colour by"), tip, options)
    return [replace(pick, tucked=True)] if len(options) > 1 else []


class ModelAgainstData(Plot):
    def controls(self, study: OpenStudy) -> list[Control]:
        tip = say("Draw each error e = y − h as a line.")
        errors = [Toggle("errors", say("Errors"), tip)]
        if not (study.has(Need.AMOUNTS) or feature_on_axis(study)):
            errors = []
        return [*effect_pick(study, study.drawn.run.dataset if study.drawn else None), *errors]


class FitPlot(ModelAgainstData):
    """The fit, whose line and points can be dragged."""

    key, title = "fit", say("Fit")
    exact_mark = Mark.DOTTED

    def controls(self, study: OpenStudy) -> list[Control]:
        touches: list[Control] = [
            t for need, t in _TOUCHES.items() if not need or any(map(study.has, need))
        ]
        if study.view.editing_points and (names := by_hand.class_names(study)):
            tip = say("The class of the points that a click adds.")
            titles = {y: say("Add {level}", level=name) for y, name in enumerate(names)}
            touches.insert(0, Pick.of(study, "point_class", say("Class to add"), tip, titles))
        return [*super().controls(study), *_colour_pick(study), *touches]

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (study.document.table,)

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        return super().draw(study, aspect) or by_hand.bare_chart(study)

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        view, picks = study.view, () if study.view.editing_points else _colour_pick(study)
        by = view.colour_by if any(pick.value for pick in picks) else None
        errors = view.errors or _shows_squares(study)
        return fit_chart(moment, feature_on_axis(study), errors=errors, by=by)

    def zoomed(self, study: OpenStudy, aspect: float) -> Chart | None:
        chart = super().zoomed(study, aspect)
        return handles.with_squares(chart, aspect) if chart and _shows_squares(study) else chart

    def touchable(self, study: OpenStudy, chart: Chart) -> Chart:
        moment, feature = study.drawn, feature_on_axis(study)
        if _edits_points(study):
            chart = handles.with_movable_points(chart)
        elif study.view.editing_points:
            chart = replace(chart, caption=str(_STALE))
        ends = []
        if moment and feature and not any(pick.value for pick in _colour_pick(study)):
            ends = handles.line_handles(Effect(moment, feature), chart)
        elif moment and not feature and has_boundary(moment.run.dataset):
            ends = [handles.boundary_handles(moment, chart)]
        return replace(chart, series=(*chart.series, *ends))

    def drag(self, study: OpenStudy, start: Spot) -> Drag | None:
        moment, feature = study.drawn, feature_on_axis(study)
        if start.handle == handles.POINT:
            return by_hand.drag_point(study, start, feature)
        if moment and start.handle == handles.BOUNDARY:
            return lambda to: by_hand.place(
                study, moment, handles.theta_of_boundary(moment, start, to)
            )
        if not (start.handle == handles.LINE and moment and feature):
            return None
        effect = Effect(moment, feature)
        return lambda to: by_hand.place(study, moment, handles.theta_through(effect, start, to))

    def let_go(self, study: OpenStudy) -> None:
        by_hand.drop_point(study)
        super().let_go(study)

    def click_spot(self, study: OpenStudy, spot: Spot) -> None:
        if not study.view.editing_points:
            super().click_spot(study, spot)
        elif not _edits_points(study):
            study.look(by_hand=True)
        elif spot.row is not None:
            self.select_too(study, spot.row)
        elif not spot.handle:
            by_hand.add_point(study, spot, feature_on_axis(study))

    def delete(self, study: OpenStudy, spot: Spot) -> None:
        if _edits_points(study):
            by_hand.delete_points(study, spot)


def feature_on_axis(study: OpenStudy) -> str | None:
    """The feature on the fit's horizontal axis, if there is one."""
    features = study.drawn.run.dataset.features if study.drawn else ()
    if len(features) == 1:
        return features[0]
    return study.view.effect_of if study.view.effect_of in features else None


def _shows_squares(study: OpenStudy) -> bool:
    return bool(study.view.squares and study.drawn) and study.has(Need.SQUARED_ERROR)


def _edits_points(study: OpenStudy) -> bool:
    """Whether points can be edited. Those of a run on other points or columns cannot."""
    same = not study.moment or study.document.has_data_of(study.moment.run.dataset)
    return study.view.editing_points and same and any(map(study.has, _EDITABLE))
