"""What workers find out about the model on show. Nothing starts until a view asks for it."""

from functools import partial

from explorer.model.diagnosis import Diagnosis
from explorer.session.derived import Derived
from explorer.session.jobs import Jobs
from explorer.study.explain.statistics import diagnosis_of
from explorer.study.run import Run


class Checking:
    def __init__(self, jobs: Jobs) -> None:
        self._diagnosis: Derived[Diagnosis | None] = Derived(jobs, None)

    def diagnosis(self, run: Run) -> Diagnosis | None:
        return self._diagnosis.want(run.dataset, partial(diagnosis_of, run.dataset))

    def close(self) -> None:
        self._diagnosis.forget()
