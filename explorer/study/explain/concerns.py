"""What is wrong with a model whatever its descent did. It comes first in the verdict."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np

from explorer.messages import Message, UserError, format_number, joined, say, say_count, shortened
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.study.data.dataset import Dataset
from explorer.study.data.defaults import costly, giveaways, spare_rows
from explorer.study.data.notes import counted
from explorer.study.data.selection import Selection
from explorer.study.data.shaping import without
from explorer.study.data.usable import wanted_rows
from explorer.study.explain.metrics import Metrics, Scores, metrics_from_cost, validate
from explorer.study.explain.verdict import Fix, Tone, Verdict, judge
from explorer.study.run import Moment, Need
from explorer.tables.table import Table

_NEGLIGIBLE_R2 = 0.01
_CLEAR_R2 = 0.25  # adjusted; from here a fit to a handful of rows is not put down to chance
_CHANCE = 0.05
_SMALL_ROWS, _FEW_TERMS = range(12, 1001), 40
_NAMED = 4  # of the columns whose gaps cost rows


def assess(moment: Moment, metrics: Metrics | None = None) -> Verdict:
    """The whole verdict on a run that has ended. `metrics` may add cross-validated scores."""
    descent, run = judge(moment), moment.run
    if moment.outcome is Outcome.DIVERGED:
        return descent
    concern = about_choices(run.dataset, run.settings)
    if not concern and moment.outcome is Outcome.CONVERGED:
        why = _no_better(moment, metrics or metrics_from_cost(moment))
        concern = Verdict(Tone.WARNING, say("No better than the mean."), why) if why else None
    if not concern:
        return descent
    ending = descent.headline
    if descent.tone is not Tone.GOOD:  # a run that fell short keeps its reason and its button
        ending, concern = descent.sentence, replace(concern, other=descent.fix)
    return replace(concern, detail=joined(concern.detail, ending) if concern.detail else ending)


def about_choices(dataset: Dataset, then: Settings | None = None) -> Verdict | None:
    """What is known before training. With `then`, a fix goes on to train."""
    table, selection = dataset.table, dataset.selection
    return _about_giveaways(dataset, then) or about_gaps(table, selection, then) or _lost(dataset)


def _about_giveaways(dataset: Dataset, then: Settings | None) -> Verdict | None:
    table, selection = dataset.table, dataset.selection
    why = giveaways(table, selection.target)
    ticked = [name for name in selection.features if name in why]
    if not ticked:
        return None
    names = tuple(say("“{name}”", name=shortened(name, 24)) for name in ticked)
    headline = say_count(
        "{names} gives the target away.", "{names} give the target away.", len(names), names=names
    )
    return Verdict(Tone.WARNING, headline, why[ticked[0]], _leaving(selection, ticked, then))


def about_gaps(table: Table, selection: Selection, then: Settings | None = None) -> Verdict | None:
    """The rows that gaps cost, less those with no target. With `then`, a fix goes on to train."""
    gappy = [column for column in map(table.column, selection.inputs) if column.missing]
    if selection.fill or not gappy:
        return None
    wanted = wanted_rows(table, selection) & ~np.isnan(table.column(selection.target).values)
    rows = int(np.count_nonzero(wanted))
    gaps = {column.name: np.flatnonzero(np.isnan(column.values) & wanted) for column in gappy}
    causes = {name: len(gaps[name]) for name in costly(gaps, rows)}
    if not causes:
        return None
    lost = int(np.count_nonzero(np.bincount(np.concatenate([*gaps.values()]))))
    named = counted({shortened(name, 24): causes[name] for name in [*causes][:_NAMED]})
    cause = say("They are missing {columns}.", columns=named)
    if others := len(causes) - len(named):
        cause = say("They are missing {columns} and {others} more.", columns=named, others=others)
    headline = say("Gaps cost {lost} of {rows} rows.", lost=lost, rows=rows)
    fill = Fix(say("Fill the gaps"), then, selection=replace(selection, fill=True))
    return Verdict(Tone.WARNING, headline, cause, fill, _leaving(selection, causes, then))


def _leaving(selection: Selection, names: Collection[str], then: Settings | None) -> Fix | None:
    narrowed = without(selection, names)
    label = say_count("Leave it out", "Leave those {count} out", len(names))
    return Fix(label, then, selection=narrowed) if narrowed.inputs else None


def _lost(dataset: Dataset) -> Verdict | None:
    """Rows lost to a transform. Those with no target teach nothing, so only most of them matter."""
    usable, target = dataset.usable, dataset.table.column(dataset.selection.target)
    if not (dataset.selection.transform or 2 * target.missing > dataset.table.data_count):
        return None
    rows = int(np.count_nonzero(~usable.unwanted))
    lost = int(np.count_nonzero(usable.left_out & ~usable.unwanted))
    blank = int(np.count_nonzero(np.isnan(target.values) & ~usable.unwanted))
    if lost - blank <= spare_rows(rows - blank) and 2 * blank <= rows:
        return None
    headline = say("{dropped} of {rows} rows are left out.", dropped=lost, rows=rows)
    return Verdict(Tone.WARNING, headline, usable.notes[-1])


def _no_better(moment: Moment, metrics: Metrics) -> Message | None:
    if not moment.run.has(Need.SQUARED_ERROR):
        return _no_likelier(moment)
    dataset, train = moment.run.dataset, moment.run.dataset.train
    if train.compressed.through_origin:
        why = say("The rows do not pass through the origin. Turn the intercept on.")
        return why if 2 * moment.misfit > train.about_means.deviation[-1] ** 2 > 0 else None
    unseen, r2 = metrics.cv or metrics.holdout, metrics.train.get("r2")
    if unseen and unseen.get("r2") is not None:
        return _worse_unseen(unseen)
    if r2 is None:
        return None
    if r2 < _NEGLIGIBLE_R2:
        return say("It explains less than 1% of the target's variance.")
    if moment.run.has(Need.INFERENCE) and _by_chance(r2, dataset.problem.fit.rank, train.count):
        return say("Chance alone could give its R² of {r2}.", r2=format_number(r2, 2))
    # Training scores flatter a small table most, and its folds take no time.
    small = train.count in _SMALL_ROWS and len(dataset.terms) <= _FEW_TERMS
    if small and not dataset.problem.dependence.forward:
        with suppress(UserError):
            return _worse_unseen(validate(dataset, replace(moment.run.pinned, folds=None)).scores)
    return None


def _worse_unseen(scores: Scores) -> Message | None:
    if (r2 := scores.get("r2")) is None or r2 > 0:
        return None
    return say("On rows that it has not seen, R² is {r2}.", r2=format_number(r2, 2))


def _no_likelier(moment: Moment) -> Message | None:
    """The likelihood-ratio test of the whole model."""
    from scipy.special import chdtrc

    cost, terms = moment.run.bowl.cost, int(np.count_nonzero(moment.theta[1:]))
    gain = 2 * cost.data.count * max(0.0, moment.run.dataset.problem.flat_cost - moment.misfit)
    chance = not terms or (moment.run.has(Need.INFERENCE) and chdtrc(terms, gain) > _CHANCE)
    return say("Chance alone could give as good a fit.") if chance else None


def _by_chance(r2: float, terms: int, rows: int) -> bool:
    """The F test of the whole model."""
    freedom = rows - terms - 1
    if freedom < 1 or 1 - (1 - r2) * (rows - 1) / freedom >= _CLEAR_R2:
        return False
    from scipy.special import fdtrc

    return bool(fdtrc(terms, freedom, r2 / terms / ((1 - r2) / freedom)) > _CHANCE)
