"""The check on show, and what can be done about it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from explorer.messages import Message, joined, say
from explorer.session.core.view_state import DATA, OVERVIEW
from explorer.session.study import OpenStudy
from explorer.study.checks import most_pressing
from explorer.study.checks.finding import Finding
from explorer.study.explain.remedies import Fix

APPLY_TIP = say("Change the model and train it again. Undo takes this back.")


@dataclass(frozen=True)
class Offer:
    sentence: Message
    button: Message | None = None
    tip: Message | None = None
    act: Callable[[], object] | None = None


def findings_on_show(study: OpenStudy) -> dict[str, Finding]:
    return (study.drawn and study.checking.findings(study.drawn.run)) or {}


def check_on_show(study: OpenStudy) -> str | None:
    """The user's choice, or else the one that matters most."""
    findings = findings_on_show(study)
    if not findings:
        return None
    return study.view.check if study.view.check in findings else most_pressing(findings)


def finding_on_show(study: OpenStudy) -> Finding | None:
    return findings_on_show(study).get(check_on_show(study) or "")


def offers(study: OpenStudy) -> list[Offer]:
    """What the check found, then each remedy."""
    if study.drawn is None:
        return []
    run, key = study.drawn.run, check_on_show(study)
    suggestions, obstacle = study.checking.suggestions(run), study.checking.obstacle
    retry = [Offer(obstacle, say("Check again"), None, partial(_retry, study))] if obstacle else []
    if key is None:
        return retry or [Offer(say("Checking…"))]
    finding = findings_on_show(study)[key]
    sentence = finding.sentence
    if run.bowl.penalty:
        sentence = joined(sentence, say("This is of the fit without the penalty."))
    found = [Offer(sentence)]
    if finding.rows:
        found = [Offer(sentence, say("Show in the table"), None, partial(_show, study, finding))]
    if suggestions is None:
        return found + (retry or [Offer(say("Trying remedies…"))] if finding.ideas else [])
    return found + [
        Offer(each.sentence, each.fix.label, APPLY_TIP, partial(_apply, study, each.fix))
        if each.fix
        else Offer(each.sentence)
        for each in suggestions[key]
    ]


def _retry(study: OpenStudy) -> None:
    study.checking.resume()
    study.touch()


def _show(study: OpenStudy, finding: Finding) -> None:
    rows = finding.rows
    study.look(
        selected_rows=frozenset(rows),
        marked_row=rows[0],
        workspace=DATA,
        data_page=OVERVIEW,
        enlarged=None,
    )


def _apply(study: OpenStudy, fix: Fix) -> None:
    if study.drawn:
        study.playback.apply(study.drawn.run, fix)
        study.look(check=None, check_view=None)
