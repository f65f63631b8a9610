"""What workers find out about the model on show. Nothing starts until a view asks for it."""

from functools import partial

from explorer.messages import Message, say
from explorer.model.inference.diagnosis import Diagnosis
from explorer.session.core.jobs import Derived, Jobs
from explorer.study.checks import run_checks
from explorer.study.checks.finding import Finding
from explorer.study.checks.trials import Suggestion, suggest
from explorer.study.explain.statistics import diagnosis_of
from explorer.study.run import Run


class Checking:
    def __init__(self, jobs: Jobs) -> None:
        self._diagnosis: Derived[Diagnosis | None] = Derived(jobs, None)
        self._findings: Derived[dict[str, Finding]] = Derived(jobs, say("Checking"))
        self._suggestions: Derived[dict[str, list[Suggestion]]] = Derived(
            jobs, say("Trying remedies")
        )

    def diagnosis(self, run: Run) -> Diagnosis | None:
        return self._diagnosis.want(run.dataset, partial(diagnosis_of, run.dataset))

    def findings(self, run: Run) -> dict[str, Finding] | None:
        if run.dataset is not self._findings.key:
            self._suggestions.forget()
        return self._findings.want(run.dataset, partial(run_checks, run.dataset))

    def suggestions(self, run: Run) -> dict[str, list[Suggestion]] | None:
        if (findings := self.findings(run)) is None:
            return None
        key = run.dataset, run.settings
        return self._suggestions.want(key, partial(suggest, *key, findings))

    @property
    def obstacle(self) -> Message | None:
        """Why what was asked for is not coming."""
        if self._findings.cancelled or self._suggestions.cancelled:
            return say("Checking was cancelled.")
        return self._findings.refusal or self._suggestions.refusal

    def resume(self) -> None:
        for part in (self._findings, self._suggestions):
            if part.value is None:
                part.forget()

    def close(self) -> None:
        for part in (self._diagnosis, self._findings, self._suggestions):
            part.forget()
