"""What workers find out about how models do on new rows. Nothing starts until a view asks."""

from functools import partial
from typing import Any

from explorer.messages import say
from explorer.model.settings import AUTO, Settings
from explorer.session.core.jobs import Derived, Jobs
from explorer.study.data.dataset import Dataset
from explorer.study.explain.metrics import CrossValidation, cross_validate
from explorer.study.run import Run
from explorer.study.selection.bias_variance import Degrees, Learning, by_degree, by_rows
from explorer.study.selection.differences import Model, Record, Standing, standings
from explorer.study.selection.lambda_path import Strengths
from explorer.study.selection.outliers import Strays, strays_of
from explorer.study.selection.scores import as_validated


class Choosing:
    def __init__(self, jobs: Jobs) -> None:
        self.validation: Derived[CrossValidation] = Derived(jobs, say("Validating"))
        self.sweep: Derived[Strengths] = Derived(jobs, say("Working out the penalty"))
        self.rivals: Derived[dict[Model, Standing]] = Derived(jobs, say("Comparing"))
        self.degrees: Derived[Degrees] = Derived(jobs, say("Trying each degree"))
        self.learning: Derived[Learning] = Derived(jobs, say("Validating"))
        self._strays: Derived[Strays | None] = Derived(jobs, None)
        self._records: dict[Model, Record] = {}

    def validated(self, run: Run) -> CrossValidation | None:
        model = run.dataset, as_validated(run.settings, run.bowl.lam)
        return self.validation.want(model, partial(cross_validate, *model))

    def strengths(self, dataset: Dataset, settings: Settings, start: bool) -> Strengths | None:
        model = dataset, as_validated(settings, AUTO)
        if model != self.sweep.key and not start:
            self.sweep.forget()
            return None
        return self.sweep.want(model, partial(Strengths.of, *model))

    def standings(self, models: tuple[Model, ...]) -> dict[Model, Standing] | None:
        """Against the first. A model is validated once, for as long as it is among them."""
        if models != self.rivals.key:
            self._records = {each: self._records[each] for each in models if each in self._records}
        return self.rivals.want(models, partial(standings, models, models[0], self._records))

    def by_degree(self, run: Run) -> Degrees | None:
        model = run.dataset, as_validated(run.settings, run.bowl.lam)
        return self.degrees.want(model, partial(by_degree, *model))

    def by_rows(self, run: Run) -> Learning | None:
        model = run.dataset, as_validated(run.settings, run.bowl.lam)
        return self.learning.want(model, partial(by_rows, *model))

    def strays(self, dataset: Dataset, settings: Settings, lam: float) -> Strays | None:
        model = dataset, as_validated(settings, lam)
        return self._strays.want(model, partial(strays_of, *model))

    @property
    def _parts(self) -> list[Derived[Any]]:
        return [part for part in vars(self).values() if isinstance(part, Derived)]

    def resume(self) -> None:
        for part in self._parts:
            if part.cancelled:
                part.forget()

    def close(self) -> None:
        self._records = {}
        for part in self._parts:
            part.forget()
