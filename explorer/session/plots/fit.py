"""The model against the data."""

from explorer.messages import say
from explorer.session.plots.plot import Control, Pick, Plot, Toggle
from explorer.session.predicting import answer_on_show
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.fit import fit_chart
from explorer.study.run import Moment


class FitPlot(Plot):
    key, title = "fit", say("Fit")

    def controls(self, study: OpenStudy) -> list[Control]:
        tip = say("Draw each error e = y − h as a line. J is half the mean of their squares.")
        errors = Toggle("errors", say("Errors"), tip)
        features = study.drawn.run.dataset.features if study.drawn else ()
        if len(features) < 2:
            return [errors]
        tip = say("See all features at once, or the effect of one with the others at their means.")
        effects = {name: say("Effect of {name}", name=name) for name in features}
        options = {None: say("Predicted against actual")} | effects
        return [Pick.of(study, "effect_of", say("Fit view"), tip, options), errors]

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        return fit_chart(moment, _feature(study, moment), errors=study.view.errors)


class PredictionPlot(FitPlot):
    key, title = "prediction", say("The new case")

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart:
        case = answer_on_show(study).case
        return fit_chart(moment, _feature(study, moment), errors=study.view.errors, case=case)


def _feature(study: OpenStudy, moment: Moment) -> str | None:
    return study.view.effect_of if study.view.effect_of in moment.run.dataset.features else None
