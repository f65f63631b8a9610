"""Check my numbers: what the user's own program printed, against the settings now chosen."""

from pathlib import Path

from explorer.messages import language, say
from explorer.messages.course import course
from explorer.progress import Progress
from explorer.session.core.jobs import Task
from explorer.session.core.view_state import DESCENT
from explorer.session.plots.base import ResultPlot
from explorer.session.session import Session
from explorer.session.study import OpenStudy
from explorer.study.charts.chart import Chart
from explorer.study.charts.cost import homework_chart
from explorer.study.explain.verdict import Tone, Verdict
from explorer.study.homework.diagnosis import TraceDiagnosis, diagnose
from explorer.study.homework.trace import read_trace, text_of
from explorer.tables.source import Source

_CHECK: Task[tuple[TraceDiagnosis, Chart]] = Task(say("Checking"))


def is_checking(study: OpenStudy) -> bool:
    return study.view.workspace == DESCENT and (study.view.enlarged or "").startswith("homework")


def checked(study: OpenStudy) -> tuple[TraceDiagnosis, Chart] | None:
    run, text = study.preparation.preview, study.view.printed
    if run is None or not text.strip():
        study.derived(_CHECK).forget()
        return None

    def work(progress: Progress) -> tuple[TraceDiagnosis, Chart]:
        any_start = run.settings.start == "random"  # no student can know ours
        found = diagnose(run.dataset, run.settings, read_trace(text), progress, any_start)
        return found, homework_chart(found)

    return study.derived(_CHECK).want((run, text, language(), course()), work)


def homework_verdict(study: OpenStudy) -> Verdict:
    if result := checked(study):
        found = result[0]
        return Verdict(Tone.GOOD if found.matches else Tone.WARNING, found.headline, found.detail)
    if refusal := study.obstacle or study.derived(_CHECK).refusal:
        return Verdict(Tone.BAD, say("Cannot check."), refusal)
    if study.derived(_CHECK).pending:
        return Verdict(Tone.NEUTRAL, say("Checking…"))
    how = say("Choose the features, the scaling and α as in your program. No code is run.")
    return Verdict(Tone.NEUTRAL, say("Paste or drop what your program printed."), how)


def take_file(session: Session, path: Path) -> None:
    study = session.current
    session.jobs.start(
        say("Reading"),
        lambda progress: text_of(Source.of_file(path)),
        lambda text: study.look(printed=text),
    )


HOMEWORK_PLOT = ResultPlot("homework plot", say("Your numbers and ours"), checked, lambda r: r[1])
