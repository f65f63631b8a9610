"""The Compare page: the study's models side by side, and their differences."""

from dataclasses import dataclass, field
from functools import partial

from explorer.messages import say
from explorer.session.core.jobs import Task
from explorer.session.pages.advice import Advice, awaiting
from explorer.session.plots.base import ResultPlot
from explorer.session.study import OpenStudy
from explorer.study.charts.bias_variance import difference_chart
from explorer.study.selection.comparison import Comparison, Contender, entries
from explorer.study.selection.differences import FitErrors, Model, Standing, standings

COMPARISON: Task[dict[Model, Standing]] = Task(say("Comparing"))


@dataclass(frozen=True)
class _Compared:
    """The models compared. Each is validated once, for as long as it is among them."""

    models: tuple[Model, ...]
    records: dict[Model, FitErrors] = field(compare=False)


def comparison_on_show(study: OpenStudy) -> Comparison | None:
    if (upcoming := study.preparation.preview) is None:
        return None
    found = entries(study.document.runs, upcoming)
    models, result = tuple(entry.model for entry in found), study.derived(COMPARISON)
    known = result.key.records if isinstance(result.key, _Compared) else {}
    records = {model: known[model] for model in models if model in known}
    ranked = result.want(_Compared(models, records), partial(standings, models, models[0], records))
    return Comparison((*found,), ranked) if ranked else None


def comparison_advice(study: OpenStudy) -> Advice:
    if comparison := comparison_on_show(study):
        return Advice(comparison.sentence())
    return awaiting(study, COMPARISON)


def restore(study: OpenStudy, entry: Contender) -> None:
    """Bring back a model's columns and settings, and put its run on show."""
    if entry.trained and (run := study.document.run(entry.run.number)):
        study.restore(run)
        study.playback.show(run.number)


DIFFERENCE_PLOT = ResultPlot(
    "differences", say("Difference from the model now chosen"), comparison_on_show, difference_chart
)
