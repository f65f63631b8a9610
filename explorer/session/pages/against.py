"""The target against any column of the table."""

from dataclasses import replace

from explorer.messages import _, say
from explorer.session.plots.base import Control, Pick, Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.against import against_chart
from explorer.study.charts.chart import Chart
from explorer.tables.options import Kind


class AgainstPlot(Plot):
    key, title = "against", say("Target against")

    def controls(self, study: OpenStudy) -> list[Control]:
        tip = say("Any column, whether or not it is a feature. A click on a card picks it too.")
        options = {name: name for name in _columns(study)}
        return [Pick("against", say("Column"), tip, options, against_column(study))]

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return study.document.table, study.document.selection, study.preparation.dataset

    def draw(self, study: OpenStudy, aspect: float) -> Chart | None:
        document, name = study.document, against_column(study)
        dataset = study.preparation.dataset
        unwanted = dataset.usable.unwanted if dataset else None
        table, target = document.table, document.selection.target
        most = 30 if (enlarged := study.view.enlarged == self.key) else 10
        chart = against_chart(table, target, name, unwanted, most) if name else None
        more = name and len(table.column(name).levels) > most and not enlarged
        return replace(chart, offer=_("Show more")) if chart and more else chart

    def accept_offer(self, study: OpenStudy) -> None:
        study.look(enlarged=self.key)


def against_column(study: OpenStudy) -> str | None:
    """The column that the user picked, or else the first feature."""
    names = _columns(study)
    wanted = study.view.against, *study.document.selection.features[:1], *names[:1]
    return next((name for name in wanted if name in names), None)


def _columns(study: OpenStudy) -> list[str]:
    table, target = study.document.table, study.document.selection.target
    return [c.name for c in table.columns if c.name != target and c.kind is not Kind.EMPTY]
