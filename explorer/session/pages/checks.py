"""The Checks page: the check on show, its plot, and its remedies."""

from functools import partial
from typing import Any

from explorer.messages import joined, say
from explorer.session.core.jobs import Task
from explorer.session.pages.advice import APPLY_TIP, Advice
from explorer.session.plots.base import Control, Pick, Plot
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.checks import Suggestion, most_pressing, run_checks, suggest
from explorer.study.checks.finding import Finding
from explorer.study.explain.verdict import Fix
from explorer.study.run import Moment, Need

_FINDINGS: Task[dict[str, Finding]] = Task(say("Checking"))
_REMEDIES: Task[dict[str, list[Suggestion]]] = Task(say("Trying remedies"))


def findings_on_show(study: OpenStudy) -> dict[str, Finding]:
    if study.drawn is None:
        return {}
    dataset, findings = study.drawn.run.dataset, study.derived(_FINDINGS)
    if dataset is not findings.key:
        study.derived(_REMEDIES).forget()
    return findings.want(dataset, partial(run_checks, study.drawn.run)) or {}


def check_on_show(study: OpenStudy) -> str | None:
    """The key of the check that the user chose, or else of the one that matters most."""
    findings = findings_on_show(study)
    if not findings:
        return None
    return study.view.check if study.view.check in findings else most_pressing(findings)


def finding_on_show(study: OpenStudy) -> Finding | None:
    return findings_on_show(study).get(check_on_show(study) or "")


def check_advice(study: OpenStudy) -> list[Advice]:
    """What the check found, then each remedy."""
    if study.drawn is None:
        return []
    run, key = study.drawn.run, check_on_show(study)
    if key is None:
        return _retry(study, _FINDINGS) or [Advice(say("Checking…"))]
    findings, model = findings_on_show(study), (run.dataset, run.settings)
    suggestions = study.derived(_REMEDIES).want(model, partial(suggest, *model, findings))
    finding = findings[key]
    sentence = finding.sentence
    if run.has(Need.SHRINKAGE):
        sentence = joined(sentence, say("This is of the fit without the penalty."))
    found = [Advice(sentence)]
    if rows := finding.rows:
        show = partial(study.show_table, selected_rows=frozenset(rows), marked_row=rows[0])
        found = [Advice(sentence, say("Show in the table"), None, show)]
    if suggestions is None:
        waiting = _retry(study, _REMEDIES) or [Advice(say("Trying remedies…"))]
        return found + waiting if finding.ideas else found
    return found + [
        Advice(each.sentence, each.fix.label, APPLY_TIP, partial(_apply, study, each.fix))
        if each.fix
        else Advice(each.sentence)
        for each in suggestions[key]
    ]


def _retry(study: OpenStudy, task: Task[Any]) -> list[Advice]:
    result = study.derived(task)
    cause = say("Checking was cancelled.") if result.cancelled else result.refusal
    return [Advice(cause, say("Check again"), None, partial(study.retry, task))] if cause else []


def _apply(study: OpenStudy, fix: Fix) -> None:
    if study.drawn:
        study.playback.apply(study.drawn.run, fix)
        study.look(check=None, check_view=None)


class CheckPlot(Plot):
    key, title = "check", say("Checks")

    def controls(self, study: OpenStudy) -> list[Control]:
        finding = finding_on_show(study)
        if finding is None or len(finding.views) < 2:
            return []
        titles = {key: finding.view_titles.get(key, key) for key in finding.views}
        tip = say("Choose what the plot shows. The most telling comes first.")
        return [Pick.of(study, "check_view", say("View of this check"), tip, titles)]

    def watches(self, study: OpenStudy) -> tuple[object, ...]:
        return (finding_on_show(study),)

    def chart(self, study: OpenStudy, moment: Moment, aspect: float) -> Chart | None:
        finding = finding_on_show(study)
        return finding.chart(moment.run, study.view.check_view) if finding else None
