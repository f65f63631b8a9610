"""A study's models side by side, on rows that none has seen, in the target's own units."""

import operator
from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, _, format_number, say, say_count, shown_name
from explorer.model.losses.base import Loss, root_mean_square
from explorer.model.settings import Settings
from explorer.progress import Progress, in_turn, stage, unwatched
from explorer.study.data.changes import as_read
from explorer.study.data.dataset import Dataset
from explorer.study.explain.metrics import as_validated, in_own_units, part_scores
from explorer.study.explain.shape import shaping_of
from explorer.study.run import Run
from explorer.study.selection.judge import ROUNDING, Trial, stretches

_FEWEST_SHARED = 5

Model = tuple[Dataset, Settings]  # as `as_validated` gives them, with a number for λ
_NAMED_FEATURES, _NAMED_LETTERS = 3, 24


@dataclass(frozen=True, eq=False)
class FitErrors:
    """Training and out-of-fold errors of one model's exact fit."""

    dataset: Dataset
    trial: Trial
    training_error: float | None

    @staticmethod
    def of(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> "FitErrors":
        trial = Trial.of(dataset, settings, stage(progress, 0, 0.8))
        bowl = dataset.problem.bowl_for(settings, stage(progress, 0.8, 0.9))
        scores = part_scores(dataset.train, bowl, bowl.optimum.theta, stage(progress, 0.9, 1))
        return FitErrors(dataset, trial, in_own_units(scores).get(dataset.design.loss.judge.name))


@dataclass(frozen=True)
class Difference:
    """Another model's validated error less the chosen model's, on the rows that both predict."""

    value: float
    margin: float  # of a 95% interval
    rows: int
    same_rows: bool
    score: Message  # that the two are compared by

    @property
    def clear(self) -> bool:
        return abs(self.value) > self.margin


@dataclass(frozen=True)
class Standing:
    record: FitErrors | None
    difference: Difference | None = None
    objection: Message | None = None  # why there is no difference


def standings(
    models: Sequence[Model], known: MutableMapping[Model, FitErrors], progress: Progress = unwatched
) -> dict[Model, Standing]:
    """How each model stands against the first. Errors that are not yet `known` are added there."""
    found, chosen = dict[Model, Standing](), models[0]
    for model, report in in_turn(models, progress):
        try:
            if model not in known:
                known[model] = FitErrors.of(*model, report)
            report(1.0)
            if model == chosen or chosen not in known:
                objection = found[chosen].objection if found else None
                found[model] = Standing(known[model], objection=objection)
            else:
                found[model] = Standing(known[model], _against(known[model], known[chosen]))
        except UserError as error:
            found[model] = Standing(known.get(model), objection=error.message)
    return found


def _against(first: FitErrors, second: FitErrors) -> Difference:
    """The first's error less the second's. Raises UserError where they cannot be compared."""
    other_model, chosen = first.dataset, second.dataset
    theirs, ours = first.trial.validated, second.trial.validated
    theirs, ours = theirs.beside(ours), ours.beside(theirs)
    tables = other_model.table, chosen.table
    if operator.ne(*([id(c.values) for c in t.columns[: len(as_read(t).columns)]] for t in tables)):
        raise UserError(say("the table had other points"))
    target, other = (each.table.column(each.selection.target) for each in (chosen, other_model))
    if target.values is not other.values and not np.array_equal(target.values, other.values, True):
        raise UserError(say("it predicts “{name}”", name=other.name))
    if len({frozenset(each.design.class_names) for each in (chosen, other_model)}) > 1:
        raise UserError(say("it predicts “{name}”", name=other_model.response))
    if other_model.selection.weights != chosen.selection.weights:
        raise UserError(say("their rows have other weights"))
    if theirs.forward != ours.forward:
        raise UserError(say("only one is validated forward in time"))
    predicted = ~np.isnan([theirs.errors, ours.errors])
    both, counts = predicted.all(axis=0), predicted.sum(axis=1)
    shared = int(np.count_nonzero(both))
    if shared < max(_FEWEST_SHARED, counts.min() / 2):
        raise UserError(say("they share too few rows"))
    value, margin = _difference(theirs.errors[both], ours.errors[both], ours.forward, ours.loss)
    if not np.isfinite([value, margin]).all():
        raise UserError(say("an error is too large to compute"))
    if abs(value) <= ROUNDING * (target.high - target.low):
        value = margin = 0.0
    return Difference(value, margin, shared, bool(shared == counts.max()), ours.loss.judge.title)


@np.errstate(all="ignore")
def _difference(first: Floats, second: Floats, in_time: bool, loss: Loss) -> tuple[float, float]:
    """The difference in the loss's score and its margin, paired row by row."""
    from scipy.special import stdtrit

    sizes = root_mean_square(first), root_mean_square(second)
    # A row's pull on an RMSE, to first order. Their mean is half of that RMSE.
    pulls = [
        e * (e / (2 * size)) if size else e for e, size in zip((first, second), sizes, strict=True)
    ]
    gaps = pulls[0] - pulls[1]
    gaps = stretches(gaps) if in_time else gaps
    error = root_mean_square(gaps - gaps.mean()) / np.sqrt(len(gaps) - 1)
    half, middle = float(stdtrit(len(gaps) - 1, 0.975) * error) / 2, sum(sizes) / 2
    margin = loss.judged(middle + half) - loss.judged(middle - half)
    return loss.judged(sizes[0]) - loss.judged(sizes[1]), margin


@dataclass(frozen=True)
class Contender:
    model: Model
    run: Run  # the latest that trained it, or else the one that Train would start
    trained: bool

    @property
    def title(self) -> str:
        return self.run.title if self.trained else _("Not trained yet")


def entries(runs: Sequence[Run], upcoming: Run) -> list[Contender]:
    """Each model once, with the upcoming run's first. All take the folds of that run."""

    def entry(run: Run, trained: bool) -> Contender:
        settings = as_validated(run.settings, run.bowl.lam, folds_of=upcoming.settings)
        return Contender((run.dataset, settings), run, trained)

    found = [entry(upcoming, False), *(entry(run, True) for run in runs)]
    return [*{each.model: each for each in found}.values()]


@dataclass(frozen=True)
class Comparison:
    entries: tuple[Contender, ...]  # the one now chosen is first
    standings: Mapping[Model, Standing]

    @property
    def in_order(self) -> list[Contender]:
        """The entries as they were made, so that restoring one moves none."""
        return sorted(self.entries, key=lambda entry: (not entry.trained, entry.run.number))

    @property
    def target(self) -> str:
        return self.entries[0].run.dataset.selection.target

    def sentence(self) -> Message | None:
        if len(self.entries) < 2:
            return None
        found = [(self.standings[entry.model].difference, entry) for entry in self.entries]
        others = [(gap, entry) for gap, entry in found if gap]
        if not others:
            return say("No other model can be compared with the one now chosen.")
        if better := [(gap.value, entry.title) for gap, entry in others if -gap.value > gap.margin]:
            return say("{run} is clearly better than the model now chosen.", run=min(better)[1])
        if all(gap.clear for gap, _entry in others):
            return say("The model now chosen is clearly the best.")
        return say("No model is clearly better than the one now chosen.")


def worded(standing: Standing) -> Message:
    if standing.objection:
        return say("not comparable: {why}", why=standing.objection)
    if (gap := standing.difference) is None:
        return say("now chosen")
    words = {
        "value": "+" * (gap.value > 0) + format_number(gap.value, 3),
        "score": gap.score,
        "margin": format_number(gap.margin, 2),
    }
    if gap.same_rows:
        return say("{score} {value} ± {margin}", **words)
    return say("{score} {value} ± {margin} on {rows} shared rows", rows=gap.rows, **words)


def descriptions(runs: Sequence[Run]) -> list[str]:
    """Name each run by what sets its model apart from the others."""
    traits = [_traits(run) for run in runs]
    features = [run.dataset.selection.inputs for run in runs]
    common_traits, common = (set.intersection(*map(set, each)) for each in (traits, features))
    found = []
    for own, names in zip(traits, features, strict=True):
        parts = [str(say_count("{count} feature", "{count} features", len(names)))]
        extra = tuple(name for name in names if name not in common)
        if len(names) <= _NAMED_FEATURES and sum(map(len, names)) <= _NAMED_LETTERS:
            parts, extra = [*map(shown_name, names)], ()
        parts += [trait for trait in own if trait not in common_traits]
        if 0 < len(extra) <= _NAMED_FEATURES:
            parts.append(str(say("with {names}", names=extra)))
        found.append(", ".join(parts))
    return found


def _traits(run: Run) -> list[str]:
    selection = run.dataset.selection
    traits: list[object] = [say("for {target}", target=run.dataset.response)]
    traits += [run.dataset.design.loss.title, run.describe_penalty()]
    if selection.degree > 1:
        traits.append(say("degree {degree}", degree=selection.degree))
    alone = replace(selection, interact=())  # a product is told once, and not by each column
    for name in selection.columns if selection.shaped else ():
        shape = shaping_of(alone, name)
        if shape and str(shape) != selection.target_name:
            traits.append(shape if name in str(shape) else f"{name}: {shape}")
    traits += [" × ".join(pair) for pair in selection.interact]
    if selection.cross:
        traits.append(say("cross terms"))
    if not selection.intercept:
        traits.append(say("no intercept"))
    if selection.fill:
        traits.append(say("gaps filled"))
    if count := len(selection.exclude_lines):
        traits.append(say_count("{count} row excluded", "{count} rows excluded", count))
    if selection.holdout:
        share = format_number(100 * selection.holdout, 3) + "%"
        traits.append(say("hold-out {share}", share=share))
    return [str(trait) for trait in traits if trait]
