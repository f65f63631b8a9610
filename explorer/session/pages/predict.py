"""The Predict page: the answer for a typed case, its place on the fit, and its profiles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.messages import Message, UserError, listed, say, shortened
from explorer.session.plots.base import Drag, Plot
from explorer.session.plots.fit import ModelAgainstData, feature_on_axis
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart, Spot, notice_chart
from explorer.study.charts.fit import fit_chart
from explorer.study.charts.profile import forecast_chart, profile_chart
from explorer.study.predict.cases import (
    Case,
    Field,
    case_fields,
    completed,
    interval_sentence,
    predict_case,
    strongest_first,
    typical_row,
)
from explorer.study.predict.trained import TrainedModel, model_on_show
from explorer.study.run import Moment, Need
from explorer.tables.options import Kind


@dataclass(frozen=True)
class CaseAnswer:
    caption: Message
    model: TrainedModel | None = None
    fields: Sequence[Field] = ()
    case: Case | None = None
    interval: Message | None = None
    refusal: Message | None = None

    @cached_property
    def strongest_first(self) -> Sequence[Field]:
        return strongest_first(self.model, self.fields) if self.model else ()


def answer(model: TrainedModel, needed: Sequence[Field], typed: Mapping[str, str]) -> CaseAnswer:
    """Predict a typed case. A field that was not typed takes its usual value."""
    caption = say("predicted {target}", target=shortened(model.target))
    if model.design.positive is not None:
        caption = listed(model.design.response(shortened(model.target)))
    try:
        given = {field.name: np.array([float(_value(field, typed))]) for field in needed}
        values = {name: float(value[0]) for name, value in completed(model, needed, given).items()}
        for name in (name for name, value in values.items() if np.isnan(value)):
            raise UserError(say("These values give “{name}” none that the model knows.", name=name))
        case = predict_case(model, values, needed)
    except UserError as error:
        return CaseAnswer(caption, model, needed, refusal=error.message)
    return CaseAnswer(caption, model, needed, case, interval_sentence(model, case))


def answer_on_show(study: OpenStudy) -> CaseAnswer:
    """The answer for the typed case. It is cached, as every profile asks."""
    if (moment := study.usable) is None:
        return CaseAnswer(say("Train a model first. A run that diverged predicts nothing."))
    return study.cached(_answer_at, study, moment, study.view.typed_case, also=moment.outcome)


def _answer_at(study: OpenStudy, moment: Moment, typed: Mapping[str, str]) -> CaseAnswer:
    return answer(*study.cached(_model_and_fields, moment, also=moment.outcome), typed)


def _model_and_fields(moment: Moment) -> tuple[TrainedModel, list[Field]]:
    needed = case_fields(model := model_on_show(moment))
    if model.ties:  # the columns' means need not make a row that the data supports
        row = typical_row(moment.run.dataset)
        needed = [replace(f, typical=row.get(f.name, f.typical), real=True) for f in needed]
    return model, needed


def forecasts(study: OpenStudy) -> bool:
    """Whether the model needs only a date, so that the page shows the dates to come."""
    columns = study.moment.run.dataset.table.columns if study.moment else ()
    dated = any(each.kind is Kind.DATE for each in columns)  # else the model need not be made yet
    return bool(dated and (model := answer_on_show(study).model) and model.steps)


def type_value(study: OpenStudy, name: str, text: str) -> None:
    study.look(typed_case={**study.view.typed_case, name: text})


def text_of(field: Field, typed: Mapping[str, str]) -> str:
    text = typed.get(field.name)
    if field.levels:
        return text if text in field.levels else field.levels[int(field.typical)]
    return field.example if text is None else text


def _value(field: Field, typed: Mapping[str, str]) -> float:
    if field.name not in typed:
        return field.start
    text = text_of(field, typed)
    return field.levels.index(text) if field.levels else field.parse(text)


class ProfilePlot(Plot):
    def __init__(self, field: Field) -> None:
        self.field = field
        self.key, self.title = f"profile {field.name}", listed(field.name)

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart | None:
        answer, dataset = answer_on_show(study), moment.run.dataset
        if not (answer.model and answer.case):
            return None
        rows = dataset.train.sample.rows
        y = dataset.train.rows.predicted(rows, np.zeros(len(rows))).y
        target = np.quantile(dataset.design.to_own_units(y), [0.01, 0.99])
        target = target if study.has(Need.AMOUNTS) else np.array([0.0, 1.0])
        return profile_chart(
            answer.model, answer.case, answer.fields, self.field, target, moment.run.number
        )

    def drag(self, study: OpenStudy, start: Spot) -> Drag:
        return lambda spot: self.click(study, spot.x, spot.y)

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        type_value(study, self.field.name, self.field.nearest(x))


class PredictionPlot(ModelAgainstData):
    key, title = "prediction", say("The new case")

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        case = answer_on_show(study).case
        return fit_chart(moment, feature_on_axis(study), errors=study.view.errors, case=case)


class ForecastPlot(Plot):
    key, title = "forecast", say("Forecast")

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart | None:
        if not ((model := answer_on_show(study).model) and model.steps):
            return notice_chart(str(self.title), "")
        try:
            return forecast_chart(moment, model, model.steps.next(study.view.steps_ahead))
        except UserError as error:
            return notice_chart(str(self.title), str(error.message))
