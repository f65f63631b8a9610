"""What workers find out about how models do on new rows. Nothing starts until a view asks."""

from functools import partial

from explorer.messages import say
from explorer.model.settings import AUTO, Settings
from explorer.session.derived import Derived
from explorer.session.jobs import Jobs
from explorer.study.choosing.scores import as_validated
from explorer.study.choosing.strengths import Strengths
from explorer.study.data.dataset import Dataset
from explorer.study.explain.validated import CrossValidation, cross_validate
from explorer.study.run import Run


class Choosing:
    def __init__(self, jobs: Jobs) -> None:
        self.validation: Derived[CrossValidation] = Derived(jobs, say("Validating"))
        self.sweep: Derived[Strengths] = Derived(jobs, say("Working out the penalty"))
        self._parts = self.validation, self.sweep

    def validated(self, run: Run) -> CrossValidation | None:
        model = run.dataset, as_validated(run.settings, run.bowl.lam)
        return self.validation.want(model, partial(cross_validate, *model))

    def strengths(self, dataset: Dataset, settings: Settings, start: bool) -> Strengths | None:
        model = dataset, as_validated(settings, AUTO)
        if model != self.sweep.key and not start:
            self.sweep.forget()
            return None
        return self.sweep.want(model, partial(Strengths.of, *model))

    def resume(self) -> None:
        for part in self._parts:
            if part.cancelled:
                part.forget()

    def close(self) -> None:
        for part in self._parts:
            part.forget()
