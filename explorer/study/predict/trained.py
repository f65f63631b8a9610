"""A trained model: all that predicts and all that the model file holds, with no rows."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, say
from explorer.model.inference.statistics import Uncertainty
from explorer.model.linalg.least_squares import Ties
from explorer.model.losses.base import EVEN_ODDS
from explorer.model.record import Outcome
from explorer.model.settings import Settings
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.changes import new_columns
from explorer.study.data.formulas.functions import kind_of
from explorer.study.data.formulas.parser import NewColumn, lineage, parsed
from explorer.study.data.terms.design import Design
from explorer.study.data.terms.kinds import Term
from explorer.study.explain.metrics import Metrics, metrics_from_cost, metrics_of, validate
from explorer.study.explain.statistics import diagnosis_of, errors_of
from explorer.study.explain.verdict import judge
from explorer.study.predict.reading import TrainingFormat, reading_of
from explorer.study.predict.steps import Steps, steps_of
from explorer.study.run import NO_THRESHOLD, Moment, Need
from explorer.tables.options import Kind
from explorer.tables.table import Column

Numbers = tuple[float, ...]
MAX_INTERVAL_TERMS = 300  # the matrix behind intervals grows with the square of the terms
_MOST_TIES = 8
_MOST_SOURCE_LEVELS = 100


@dataclass(frozen=True)
class ScalingRecord:
    method: str
    offset: Numbers
    scale: Numbers


@dataclass(frozen=True)
class ExactAnswer:
    """The optimum in the data's own units. A value is None where J has no minimum."""

    intercept: float | None
    coefficients: tuple[float | None, ...]
    std_errors: tuple[float | None, ...] | None  # None under a penalty
    cost: float
    robust_std_errors: tuple[float | None, ...] | None = None  # where the rows were looked at


@dataclass(frozen=True)
class Training:
    method: str
    alpha: float
    alpha_limit: float | None
    epochs: int
    outcome: Outcome
    cost: float
    rows_used: int
    rows_dropped: int
    rows_held_out: int
    scaling: str
    start: str | Numbers
    seed: int
    degree: int
    holdout: float
    split: str
    batch_size: int
    momentum: float
    shuffle: bool
    decay: float
    optimizer: str
    penalty: str
    lam: float
    loss: str


@dataclass(frozen=True)
class Ranges:
    """The extent of each term over the training rows."""

    low: Numbers
    high: Numbers
    mean: Numbers
    deviation: Numbers | None = None  # the first release did not keep it


@dataclass(frozen=True)
class Interval:
    freedom: int
    residual_deviation: float
    means: Numbers
    whitening: tuple[Numbers, ...]


@dataclass(frozen=True)
class Tie:
    """An equation that every training row meets: Σ factor × term is within `slack` of `value`."""

    factors: Numbers
    value: float
    slack: float


@dataclass(frozen=True)
class Shaping:
    """The selection's shaping, as it was asked for. What was learned from it is in the design."""

    transform: tuple[tuple[str, str], ...] = ()
    power: tuple[tuple[str, int], ...] = ()
    interact: tuple[tuple[str, str], ...] = ()
    calendar: tuple[tuple[str, str], ...] = ()
    baseline: tuple[tuple[str, str], ...] = ()
    categories: tuple[str, ...] = ()
    where: tuple[tuple[str, str, str], ...] = ()
    exclude_lines: tuple[int, ...] = ()
    pool: tuple[tuple[str, int], ...] = ()
    fill: bool = False
    weights: str | None = None
    group: str | None = None
    cross: bool = False


@dataclass(frozen=True)
class SourceColumn:
    """A column of the file that a formula reads."""

    name: str
    kind: Kind
    levels: tuple[str, ...]  # only the commonest; a category's value is its place here
    low: float
    high: float
    typical: float

    @staticmethod
    def of(column: Column, row: int) -> "SourceColumn":
        ends = np.nan_to_num([column.low, column.high]).tolist()
        typical = ends[0] if math.isnan(column.values[row]) else float(column.values[row])
        if not column.levels:
            return SourceColumn(column.name, column.kind, (), ends[0], ends[1], typical)
        counts = np.bincount(column.values[column.values >= 0].astype(np.int64))
        kept = sorted({int(typical), *np.argsort(-counts)[:_MOST_SOURCE_LEVELS].tolist()})
        levels = tuple(column.levels[code] for code in kept)
        return SourceColumn(column.name, Kind.TEXT, levels, 0, len(kept) - 1, kept.index(typical))


@dataclass(frozen=True)
class TrainedModel:
    """A model that predicts with no rows.

    Its fields are the model file's keys, with `design` spread among them. A change to any of these
    types needs a default, or a migration in `exports/files/model_file.py`.
    """

    target: str
    features: tuple[str, ...]
    design: Design
    theta: Numbers
    scaling: ScalingRecord
    intercept: float
    coefficients: Numbers
    optimum: ExactAnswer
    training: Training
    metrics: Metrics
    notes: tuple[str, ...]
    ranges: Ranges
    interval: Interval | None
    reading: TrainingFormat
    shape: Shaping
    ties: tuple[Tie, ...] = ()  # a row that breaks one has no prediction
    threshold: float = EVEN_ODDS
    formulas: dict[str, str] = field(default_factory=dict)  # those that the terms need, in order
    sources: tuple[SourceColumn, ...] = ()
    steps: Steps | None = None  # where it needs only a date

    def at_threshold(self, threshold: float) -> "TrainedModel":
        Settings.declarations()["threshold"].check(threshold)
        if self.design.positive is None:
            raise UserError(NO_THRESHOLD)
        return replace(self, threshold=threshold)

    @property
    def doubt(self) -> Message | None:
        """Why its predictions may not be the best fit's."""
        if self.training.outcome is Outcome.SEPARATED:
            return say(
                "This model's training rows were separated, so some of its predictions are far "
                "surer than they should be. Train it with ridge."
            )
        unfinished = say(
            "This model's training ended before it converged, so its predictions may be far from "
            "the best fit's. Train it to the end, and save it again."
        )
        return None if self.training.outcome is Outcome.CONVERGED else unfinished

    @property
    def fitted_name(self) -> str:
        """What the intercept and the coefficients give, such as log(price)."""
        return self.design.fitted_name(self.target)

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.design.terms

    @cached_property
    def new(self) -> tuple[NewColumn, ...]:
        kinds, new = {source.name: source.kind for source in self.sources}, []
        for name, text in self.formulas.items():
            new.append(parsed(name, text, kinds))
            kinds[name] = kind_of(new[-1].tree)
        return (*new,)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The file's own columns that a prediction needs."""
        return tuple(n for n in lineage(self.new, self.design.columns) if n not in self.formulas)

    @cached_property
    def support(self) -> Ties:
        factors = np.reshape([tie.factors for tie in self.ties], (-1, len(self.terms))).T
        return Ties(factors, *np.reshape([(t.value, t.slack) for t in self.ties], (-1, 2)).T)

    @cached_property
    def uncertainty(self) -> Uncertainty | None:
        """What intervals need. They are the optimum's, so a θ that is short of it has none."""
        if not (kept := self.interval) or self.training.outcome is not Outcome.CONVERGED:
            return None
        means, whitening = np.array(kept.means), np.array(kept.whitening)
        rows, origin = self.training.rows_used, self.design.through_origin
        return Uncertainty(rows, kept.freedom, kept.residual_deviation, means, whitening, origin)


def trained_model(moment: Moment, progress: Progress = unwatched) -> TrainedModel:
    """The model at the end of the moment's epoch. It reads the rows, for MAE, folds and HC3."""
    moment = Moment(moment.run, moment.epoch)
    if moment.outcome is Outcome.DIVERGED:
        raise UserError(say("This run diverged, so it has no model to export. Lower α and retry."))
    run, metrics = moment.run, metrics_of(moment, stage(progress, 0, 0.2))
    if run.settings.validates:
        validated = validate(run.dataset, run.pinned, stage(progress, 0.2, 0.6))
        metrics = replace(metrics, cv=validated.scores_at(run.settings.threshold))
    model = _model(moment, metrics)
    if not run.has(Need.INFERENCE):
        return model
    found = diagnosis_of(run.dataset, stage(progress, 0.6, 1))
    robust = _defined(found.robust_std_errors) if found else (None,) * len(model.theta)
    return replace(model, optimum=replace(model.optimum, robust_std_errors=robust))


def model_on_show(moment: Moment) -> TrainedModel:
    """The model at once, to predict from. It has no HC3, and few of its scores."""
    return _model(moment, metrics_from_cost(moment))


def _model(moment: Moment, metrics: Metrics) -> TrainedModel:
    run, dataset = moment.run, moment.run.dataset
    data, scaling = dataset.train.about_means, run.bowl.scaling
    exact, fit = _defined(run.exact), dataset.problem.fit
    notes = list(dataset.notes)
    if moment.outcome is not Outcome.CONVERGED:
        notes.append(judge(moment).sentence)
    table, used = dataset.table, lineage(new_columns(dataset.table), dataset.design.columns)
    formulas = {new.name: new for new in new_columns(table) if new.name in used}
    own = [name for name in used if name not in formulas]
    sources = (table.column(n) for n in own if any(n in new.reads for new in formulas.values()))
    return TrainedModel(
        target=dataset.selection.target,
        features=dataset.selection.features,
        design=dataset.design,
        theta=_numbers(moment.theta),
        scaling=ScalingRecord(scaling.method, _numbers(scaling.offset), _numbers(scaling.scale)),
        intercept=float(moment.coefficients[0]),
        coefficients=_numbers(moment.coefficients[1:]),
        optimum=ExactAnswer(
            exact[0],
            exact[1:],
            None if run.has(Need.SHRINKAGE) else _defined(errors_of(dataset)),
            run.bowl.lowest_cost,
        ),
        training=_training(moment),
        metrics=metrics,
        notes=tuple(note.english for note in notes),
        ranges=Ranges(
            *(_numbers(v[:-1]) for v in (data.low, data.high, data.mean, data.deviation))
        ),
        interval=_interval(Uncertainty.of(fit))
        if run.has(Need.INFERENCE | Need.SQUARED_ERROR)
        else None,
        reading=reading_of(table, own),
        formulas={name: new.text for name, new in formulas.items()},
        sources=tuple(SourceColumn.of(column, dataset.typical) for column in sources),
        steps=steps_of(dataset, own),
        shape=Shaping(
            **{key.name: getattr(dataset.selection, key.name) for key in fields(Shaping)}
        ),
        ties=() if run.has(Need.SHRINKAGE) else _ties(fit.ties),
        threshold=run.settings.threshold,
    )


def _training(moment: Moment) -> Training:
    run, dataset = moment.run, moment.run.dataset
    rule, settings, selection = run.plan.rule, run.settings, dataset.selection
    return Training(
        method=settings.method,
        alpha=rule.alpha,
        alpha_limit=run.plan.alpha_limit,
        epochs=moment.epoch,
        outcome=moment.outcome,
        cost=moment.cost,
        rows_used=dataset.train.count,
        rows_dropped=dataset.rows_dropped,
        rows_held_out=dataset.holdout.count if dataset.holdout else 0,
        scaling=settings.scaling,
        start=settings.start,
        seed=settings.seed,
        degree=selection.degree,
        holdout=selection.holdout,
        split="last" if dataset.problem.dependence.forward else "random",
        batch_size=rule.batch_size,
        momentum=rule.momentum,
        shuffle=rule.shuffle,
        decay=rule.decay,
        optimizer=run.plan.settings.optimizer,
        penalty=settings.penalty,
        lam=run.bowl.lam,
        loss=dataset.design.loss.name,
    )


def _ties(ties: Ties) -> tuple[Tie, ...]:
    """The ties to store. Many become two random mixes, which a row that breaks any breaks too."""
    factors, values, slack = ties.factors, ties.values, ties.slack
    if len(values) > _MOST_TIES:
        sizes = np.where(slack > 0, slack, 1e-6)[:, None]
        mixes = np.random.default_rng(0).uniform(1e-6, 2e-6, (len(values), 2)) / sizes
        factors, values, slack = factors @ mixes, values @ mixes, slack @ mixes
    return tuple(map(Tie, map(_numbers, factors.T), values.tolist(), slack.tolist()))


def _interval(sure: Uncertainty | None) -> Interval | None:
    if sure is None or len(sure.means) > MAX_INTERVAL_TERMS:
        return None
    whitening = tuple(map(_numbers, sure.whitening))
    return Interval(sure.freedom, sure.residual_deviation, _numbers(sure.means), whitening)


def _defined(errors: Floats) -> tuple[float | None, ...]:
    return tuple(error if math.isfinite(error) else None for error in errors.tolist())


def _numbers(values: Floats) -> Numbers:
    return tuple((values + 0.0).tolist())  # adding zero turns −0.0 into 0.0
