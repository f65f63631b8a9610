"""The Threshold page: the probability from which a row is called positive."""

from collections.abc import Callable

import numpy as np

from explorer.messages import Message, say
from explorer.model.record import Outcome
from explorer.session.core import edits
from explorer.session.pages.effects import validated_on_show
from explorer.session.plots.base import Drag, SliderPlot
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart, Spot
from explorer.study.charts.classes import roc_chart, roc_points, threshold_chart
from explorer.study.explain.scores import Decisions
from explorer.study.run import Moment, Need


def decisions_on_show(study: OpenStudy) -> Decisions | None:
    """The rows' probabilities and classes: validated ones, once θ has converged."""
    if (moment := study.drawn) is None or not study.has(Need.CLASSES):
        return None
    validated = validated_on_show(study) if moment.outcome is Outcome.CONVERGED else None
    return study.cached(Decisions.of, moment, validated)


def threshold_on_show(study: OpenStudy) -> float:
    in_hand = study.view.threshold_in_hand
    return study.document.settings.threshold if in_hand is None else in_hand


class ThresholdPlot(SliderPlot):
    """A plot on which a click or a drag sets the threshold, which needs no training."""

    needs = Need.CLASSES

    def __init__(
        self,
        key: str,
        title: Message,
        chart: Callable[[Decisions, float], Chart],
        threshold_at: Callable[[Decisions, Spot], float],
    ) -> None:
        self.key, self.title, self._chart, self._threshold_at = key, title, chart, threshold_at

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return decisions_on_show(study), threshold_on_show(study)

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart | None:
        decisions = decisions_on_show(study)
        return self._chart(decisions, threshold_on_show(study)) if decisions else None

    def drag(self, study: OpenStudy, start: Spot) -> Drag:
        def move(to: Spot) -> None:
            if decisions := decisions_on_show(study):
                threshold = float(np.clip(self._threshold_at(decisions, to), 0, 1))
                study.look(threshold_in_hand=float(f"{threshold:.2g}"))

        return move

    def let_go(self, study: OpenStudy) -> None:
        if (threshold := study.view.threshold_in_hand) is not None:
            study.look(threshold_in_hand=None)
            study.edit(edits.set_threshold, threshold)
        super().let_go(study)


def _nearest_on_roc(decisions: Decisions, spot: Spot) -> float:
    x, y = roc_points(decisions)[:, 1:]
    return float(decisions.h[np.hypot(x - spot.x, y - spot.y).argmin()])


THRESHOLD_PLOTS = (
    ThresholdPlot("threshold", say("Threshold"), threshold_chart, lambda _all, at: round(at.x, 2)),
    ThresholdPlot("roc", say("ROC curve"), roc_chart, _nearest_on_roc),
)
