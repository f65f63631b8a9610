"""The cross-validated scores of a model's exact answer, on its training rows."""

from dataclasses import dataclass

from explorer.model.settings import Settings
from explorer.model.validation.base import FoldErrors
from explorer.model.validation.scheme import LeaveOneOut
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.explain.metrics import Scores, Validated, finite_scores


@dataclass(frozen=True, eq=False)
class CrossValidation:
    folds: int | LeaveOneOut
    forward: bool
    fitted: FoldErrors  # on the fitted scale, such as log(price)
    own: FoldErrors  # in the target's own units; the same object where it has no transform

    @property
    def scores(self) -> Validated:
        fitted, original = _scores(self.fitted), _scores(self.own)
        original_if_other = None if self.own is self.fitted else original
        return Validated(fitted.r2, fitted.rmse, fitted.mae, original_if_other, folds=self.folds)


def cross_validate(
    dataset: Dataset, settings: Settings, progress: Progress = unwatched
) -> CrossValidation:
    """With the usual ten folds if the settings name none. The hold-out takes no part."""
    problem, transform = dataset.problem, dataset.design.transform
    lam = problem.lam(settings, stage(progress, 0, 0.3))
    validation = problem.validation(settings, stage(progress, 0.3, 0.6))
    own = fitted = validation.errors(lam, stage(progress, 0.6, 0.8 if transform else 1))
    if transform:
        own = validation.errors(lam, stage(progress, 0.8, 1), transform.back)
    return CrossValidation(validation.scheme.name, validation.scheme.forward, fitted, own)


def _scores(errors: FoldErrors) -> Scores:
    return finite_scores(errors.r2, errors.rmse, errors.mae)
