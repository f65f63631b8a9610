"""One feature's profile in Predict. A drag or a click types its value."""

import numpy as np

from explorer.messages import listed
from explorer.session.pages.predict import answer_on_show, type_value
from explorer.session.plots.base import Drag, Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart, Spot
from explorer.study.charts.profile import profile_chart
from explorer.study.predict.fields import Field
from explorer.study.run import Moment


class ProfilePlot(Plot):
    def __init__(self, field: Field) -> None:
        self.field = field
        self.key, self.title = f"profile {field.name}", listed(field.name)

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart | None:
        answer, dataset = answer_on_show(study), moment.run.dataset
        if not (answer.model and answer.case):
            return None
        target = np.quantile(dataset.design.to_own_units(dataset.train.sample_y), [0.01, 0.99])
        return profile_chart(answer.model, answer.case, self.field, target, moment.run.number)

    def drag(self, study: OpenStudy, start: Spot) -> Drag:
        return lambda spot: self.click(study, spot.x, spot.y)

    def click(self, study: OpenStudy, x: float, y: float) -> None:
        type_value(study, self.field.name, self.field.nearest(x))
