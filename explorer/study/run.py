"""A run, and one moment of it: what every view and export looks at."""

from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field, replace
from enum import Flag, auto
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, UserError, format_number, listed, say, say_count, shortened
from explorer.model.bowl import Bowl
from explorer.model.descent import Descent
from explorer.model.history import History
from explorer.model.losses.base import EVEN_ODDS
from explorer.model.methods.base import Position
from explorer.model.methods.updates import Updates, first_updates
from explorer.model.objective import Objective
from explorer.model.optimizers import PLAIN
from explorer.model.penalties import NO_PENALTY
from explorer.model.plan import CONVERGED, Plan
from explorer.model.record import Outcome
from explorer.model.scaling import SCALINGS
from explorer.model.settings import AUTO, STARTS, Auto, Settings
from explorer.progress import Progress, stage, unwatched
from explorer.study.data.dataset import Dataset, prepare
from explorer.study.data.selection import Selection
from explorer.tables.table import Table

SURFACE_ROWS = 10_000  # where each J takes a pass
_FARTHEST = 1e150
_GLIDING_EPOCHS = 128  # later ones pass too quickly for it to show
NO_THRESHOLD = say("A threshold applies only to a yes/no target.")
OUTCOMES = {
    Outcome.CONVERGED: say("converged"),
    Outcome.UNFINISHED: say("unfinished"),
    Outcome.DIVERGED: say("diverged"),
    Outcome.STOPPED: say("stopped"),
    Outcome.SEPARATED: say("separated"),
    None: say("running"),
}


class Need(Flag):
    """What a plot, check, lesson or export can ask of a run, in place of its loss or penalty."""

    NOTHING = 0
    OPTIMUM = auto()  # J has a minimum, and it is known
    SQUARED_ERROR = auto()  # h is linear in θ, and J takes no pass over the rows
    QUADRATIC = auto()  # J is a smooth bowl, so that theory is exact
    INFERENCE = auto()  # the optimum has standard errors
    SHRINKAGE = auto()  # a penalty pulls θ towards 0
    SPARSITY = auto()  # and holds some θ there
    SURFACE = auto()  # J has a minimum, and is quick enough to work out all around it
    AMOUNTS = auto()  # the target is a quantity, which a prediction can miss by more or less
    CLASSES = auto()  # the target is yes or no, and h a probability
    COUNTS = auto()  # the target's variance should equal its mean


@dataclass(frozen=True)
class Run:
    """One descent on one dataset. It is a value: only its descent's history grows."""

    dataset: Dataset
    settings: Settings
    number: int = 1  # picks its colour
    name: str = ""  # the user's own
    hidden: bool = False
    made: InitVar[Descent | None] = None  # where it has a descent already
    descent: Descent = field(init=False)

    def __post_init__(self, made: Descent | None) -> None:
        object.__setattr__(self, "descent", made or _descent(self.dataset, self.settings))

    def has(self, need: Need) -> bool:
        return need in self._offers

    @cached_property
    def _offers(self) -> Need:
        bowl, loss = self.bowl, self.bowl.cost.loss
        quick = loss.quadratic or bowl.data.count * max(1, len(bowl.free) / 40) <= SURFACE_ROWS
        met = {
            Need.OPTIMUM: bowl.optimum.exists,
            Need.SQUARED_ERROR: bowl.cost.loss.quadratic,
            Need.QUADRATIC: bowl.quadratic,
            Need.INFERENCE: bowl.optimum.exists and not bowl.penalty,
            Need.SHRINKAGE: bool(bowl.penalty),
            Need.SPARSITY: bowl.kinked,
            Need.SURFACE: bowl.optimum.exists and quick,
            Need.AMOUNTS: not loss.classes,
            Need.CLASSES: loss.classes,
            Need.COUNTS: loss.counts,
        }
        return Need(sum(need.value for need, holds in met.items() if holds))

    @property
    def holdout_cost(self) -> Objective | None:
        return self.descent.holdout

    @property
    def plan(self) -> Plan:
        return self.descent.plan

    @property
    def bowl(self) -> Bowl:
        return self.plan.bowl

    @property
    def history(self) -> History:
        return self.descent.history

    @property
    def outcome(self) -> Outcome | None:
        return self.descent.outcome

    @property
    def title(self) -> str:
        return self.name or str(say("Run {number}", number=self.number))

    def title_among(self, runs: Sequence["Run"]) -> str:
        """Its name, or its number and the fewest of its choices that tell it from these others."""
        told: list[str] = []
        alike = [run for run in runs if run.number != self.number]
        for place, (choice, words) in enumerate(self._choices):
            still = [run for run in alike if run._choices[place][0] == choice]
            if len(still) < len(alike):
                told, alike = [*told, str(words)], still
        return self.name or f"{self.number}: {' · '.join(told) or self._describe_alpha()}"

    @cached_property
    def _choices(self) -> list[tuple[object, object]]:
        """What may differ between runs, weightiest first: each as asked for, and in words."""
        settings, rule, dataset = self.settings, self.plan.rule, self.dataset
        selection, method, start = dataset.selection, self.plan.method.title, settings.start
        terms = tuple(term.name for term in dataset.terms)
        beta = say("β {beta}", beta=format_number(rule.momentum, 3))
        start_name = STARTS.get(str(start)) or say("by hand")
        return [
            (selection.target_name, shortened(selection.target_name, 20)),
            (dataset.problem.loss, dataset.problem.loss.title),
            (selection.degree, say("degree {degree}", degree=selection.degree)),
            (terms, shortened(", ".join(terms), 24)),
            (dataset.rows_key, say_count("{count} row", "{count} rows", dataset.train.count)),
            ((settings.penalty, self.bowl.lam), self.describe_penalty() or say("no penalty")),
            (settings.scaling, SCALINGS[settings.scaling].title),
            (rule.optimizer, rule.optimizer.title),
            (settings.method, method),
            (settings.batch_size, say("{rows} rows a batch", rows=rule.batch_size)),
            (settings.momentum, beta if rule.momentum else say("no momentum")),
            (settings.alpha, self._describe_alpha()),
            (settings.decay, say("decay {decay}", decay=format_number(rule.decay, 3))),
            (start, say("start {start}", start=start_name)),
            (settings.seed, say("seed {seed}", seed=str(settings.seed))),
            (settings.epochs, say_count("{count} epoch", "{count} epochs", self.plan.epochs)),
        ]

    def _describe_alpha(self) -> Message:
        return say("α {alpha}", alpha=format_number(self.plan.rule.alpha, 3))

    @property
    def optimum(self) -> Floats:
        """The θ* that it ends at, of many. Under a kink that is known only at the end."""
        return self._final_optimum if self.outcome and self.bowl.kinked else self._optimum

    @property
    def exact(self) -> Floats:
        """θ* in the data's own units. Under separation its limit, and NaN where it has none."""
        separation = self.bowl.optimum.separation
        return separation.limits if separation else self.bowl.scaling.unscale(self.optimum)

    @cached_property
    def _optimum(self) -> Floats:
        return self.bowl.optimum.near(self.plan.start.theta)

    @cached_property
    def _final_optimum(self) -> Floats:
        return self.bowl.optimum.near(self.history.latest[1].theta)

    @property
    def cost_key(self) -> tuple[object, ...]:
        """A key shared by runs whose J can be compared. A penalty is on θ, so scaling counts."""
        penalty = self.bowl.penalty
        return self.dataset.rows_key, penalty, penalty and self.settings.scaling

    @property
    def pinned(self) -> Settings:
        """Its settings, with λ as it was chosen, so that a variation need not choose it again."""
        return replace(self.settings, lam=self.bowl.lam) if self.bowl.penalty else self.settings

    @property
    def descended(self) -> Settings:
        """Its settings, naming any optimizer that stood in for the plain loop."""
        if (plan := self.plan).too_slow is None:
            return self.settings
        momentum: Auto | float = AUTO if plan.rule.momentum else 0.0
        return replace(self.settings, optimizer=plan.settings.optimizer, momentum=momentum)

    def describe_penalty(self) -> Message | None:
        if (penalty := self.bowl.penalty) is None:
            return None
        return say("{penalty} λ {lam}", penalty=penalty.title, lam=format_number(self.bowl.lam, 3))

    def describe(self) -> Message:
        """Its settings in a few words."""
        rule, selection = self.plan.rule, self.dataset.selection
        parts = [
            self._describe_alpha(),
            SCALINGS[self.settings.scaling].title,
            self.plan.method.title,
        ]
        if self.plan.settings.optimizer != PLAIN:
            parts.insert(0, rule.optimizer.title)
        if penalty := self.describe_penalty():
            parts.insert(0, penalty)
        if "batch_size" in self.plan.method.options:
            parts.append(say("{rows} rows a batch", rows=rule.batch_size))
        if rule.momentum:
            parts.append(say("β {beta}", beta=format_number(rule.momentum, 5)))
        if rule.decay:
            parts.append(say("decay {decay}", decay=format_number(rule.decay, 3)))
        if selection.degree > 1:
            parts.append(say("degree {degree}", degree=selection.degree))
        return listed(*parts)

    def labelled(self, name: str, hidden: bool) -> "Run":
        return Run(self.dataset, self.settings, self.number, name, hidden, self.descent)

    def at_threshold(self, threshold: float) -> "Run":
        """The same descent: a threshold changes only what its probabilities are called."""
        settings = replace(self.settings, threshold=threshold)
        return Run(self.dataset, settings, self.number, self.name, self.hidden, self.descent)

    def extended(self, last_epoch: int) -> "Run":
        """A copy that can go on to a later epoch. This one stays as it is, for undo."""
        descent, settings = self.descent.forked(), replace(self.descended, epochs=last_epoch)
        descent.extend(last_epoch)
        return Run(self.dataset, settings, self.number, self.name, self.hidden, descent)

    def races(self, other: "Run") -> bool:
        """Whether it is another run, on show, from the same start down the same bowl."""
        alike = self.bowl is other.bowl and self.descent.last_epoch == other.descent.last_epoch
        same_start = alike and np.array_equal(self.plan.start.theta, other.plan.start.theta)
        return same_start and self != other and not self.hidden

    def near(self, epoch: float) -> "Moment":
        """What a frame can show of this point in time: early epochs glide into the next."""
        history = self.history
        whole = history.nearest_quick(int(epoch))
        glides = whole < epoch < whole + 1 <= min(_GLIDING_EPOCHS, history.epoch)
        if glides and history.nearest_quick(whole + 1) == whole + 1:
            return Moment(self, whole, glide=epoch - whole)
        return Moment(self, whole)

    def end(self) -> "Moment":
        return Moment(self, self.history.epoch)


def prepared_run(table: Table, selection: Selection, settings: Settings, progress: Progress) -> Run:
    """A run at epoch 0."""
    share = 1.0 if settings.penalty == NO_PENALTY else 0.4
    dataset = prepare(table, selection, stage(progress, 0, share))
    if settings.threshold != EVEN_ODDS and not dataset.design.loss.classes:
        raise UserError(NO_THRESHOLD)
    return planned_run(dataset, settings, stage(progress, share, 1))


def planned_run(dataset: Dataset, settings: Settings, progress: Progress) -> Run:
    """`Run(dataset, settings)`, for a worker: it can be watched and cancelled."""
    descent = _descent(dataset, settings, progress)
    descent.last_epoch = descent.plan.epochs  # slow with many terms, so not left to the window
    return Run(dataset, settings, made=descent)


def _descent(dataset: Dataset, settings: Settings, progress: Progress = unwatched) -> Descent:
    """Plan a descent. Its held-out J has no penalty, which says nothing of predictions."""
    plan = dataset.problem.plan(settings, progress)
    cost = plan.bowl.cost
    held = (None if cost.penalty else dataset.supported) or dataset.holdout
    if held is None:
        return Descent(plan)
    return Descent(plan, Objective.of(cost.loss, held.rows, held.compressed, cost.scaling))


@dataclass(frozen=True)
class Moment:
    """A run at one point of its descent."""

    run: Run
    epoch: int
    update: int = 0  # how many updates into the next epoch
    glide: float = 0.0  # for plots in motion: the share of the straight way to the next epoch's θ

    @property
    def whole(self) -> "Moment":
        return replace(self, glide=0.0) if self.glide else self

    @cached_property
    def position(self) -> Position:
        """The position at the end of `epoch`, before any further update."""
        return self.run.history.at(self.epoch)

    @cached_property
    def updates(self) -> Updates:
        return first_updates(self.run.plan.rule, self.position, self.epoch)

    @cached_property
    def theta(self) -> Floats:
        theta: Floats = self.updates.thetas[self.update] if self.update else self.position.theta
        if self.glide:
            return theta + self.glide * (self.run.history.at(self.epoch + 1).theta - theta)
        return theta

    @cached_property
    def cost(self) -> float:
        return self.run.bowl.cost(self.theta) if self.update or self.glide else self.position.cost

    @property
    def misfit(self) -> float:
        """The cost less any penalty."""
        return self.run.bowl.cost.misfit(self.theta) if self.run.bowl.penalty else self.cost

    @cached_property
    def coefficients(self) -> Floats:
        """θ in the data's own units, intercept first."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self.run.bowl.scaling.unscale(self.theta)

    @property
    def outcome(self) -> Outcome:
        """How the run would have ended, had it ended here."""
        ending = self.run.outcome
        if ending is Outcome.DIVERGED or self.run.plan.must_diverge:
            return Outcome.DIVERGED
        if ending is not None and self.epoch == self.run.history.epoch:
            return ending
        arrived = self.run.bowl.distance(self.theta) <= CONVERGED
        return Outcome.CONVERGED if arrived else Outcome.STOPPED

    def beside(self, other: Run) -> "Moment":
        """Where another run is meanwhile. Once this one has ended, that is at its own end."""
        if self.run.outcome and self.epoch == self.run.history.epoch:
            return other.end()
        return other.near(self.epoch + self.glide)

    @np.errstate(over="ignore", invalid="ignore")
    def scores(self, X: Floats) -> Floats:
        """The linear predictor z, for views. Exports use the scaled θ, which keeps more digits."""
        return X @ self.coefficients[1:] + float(self.coefficients[0])

    def fitted(self, X: Floats) -> Floats:
        """The hypothesis h at these rows."""
        return self.run.bowl.cost.loss.predict(self.scores(X))

    def next_update(self) -> "Moment | None":
        """One update on; None if that ends the epoch, or is past those that can be replayed."""
        per_epoch = self.run.plan.rule.updates_per_epoch
        if self.update + 1 >= per_epoch or self.update + 1 >= self.updates.count:
            return None
        return replace(self, update=self.update + 1)

    @np.errstate(over="ignore", invalid="ignore")
    def next_theta(self) -> Floats:
        """θ after one more update, by the run's own rule."""
        rule, position = self.run.plan.rule, self.position
        if rule.updates_per_epoch > 1:
            following: Floats = self.updates.thetas[min(self.update + 1, self.updates.count)]
            return following
        gradient = rule.objective.value_and_gradient(position.theta)[1]
        theta: Floats = rule.optimizer_after(self.epoch).update(position.state, gradient).theta
        return np.clip(np.nan_to_num(theta), -_FARTHEST, _FARTHEST)


@dataclass(frozen=True)
class Exact(Moment):
    """An exact answer, for the plots that take a moment. No descent ends in it."""

    given: tuple[float, ...] = ()

    @cached_property
    def theta(self) -> Floats:
        return np.array(self.given)
