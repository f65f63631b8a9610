"""The plot of the check on show."""

from explorer.messages import say
from explorer.session.pages.checks import finding_on_show
from explorer.session.plots.base import Control, Pick, Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.checks.finding import Finding
from explorer.study.run import Moment


class CheckPlot(Plot):
    key, title = "check", say("Checks")

    def controls(self, study: OpenStudy) -> list[Control]:
        finding = finding_on_show(study)
        return [_pick(study, finding)] if finding and len(finding.views) > 1 else []

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (finding_on_show(study),)

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart | None:
        finding = finding_on_show(study)
        return finding.chart(moment.run, study.view.check_view) if finding else None


def _pick(study: OpenStudy, finding: Finding) -> Pick:
    titles = {key: finding.view_titles.get(key, key) for key in finding.views}
    tip = say("Choose what the plot shows. The most telling comes first.")
    return Pick.of(study, "check_view", say("View of this check"), tip, titles)
