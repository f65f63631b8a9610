"""Settings + a bowl → the numbers that a run will use, and what can be said of it beforehand."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.model.bowl import Bowl
from explorer.model.methods import METHODS
from explorer.model.methods.base import Position, Rule
from explorer.model.optimizers import NESTEROV, NEWTON, PLAIN
from explorer.model.penalties import NO_PENALTY
from explorer.model.settings import AUTO, DEFAULT_BATCH_SIZE, Settings
from explorer.model.theory import tuning
from explorer.model.theory.forecast import HORIZON, Forecast, Trajectory
from explorer.model.theory.step_sizes import StepSizes

CONVERGED = 1e-4
SETTLED = 1e-8  # automatic epochs go this far, so that the printed digits agree
MAX_AUTO_EPOCHS = 1_000_000
QUICK_EPOCHS, _QUICK_SECONDS = 100_000, 3.0  # the most that an automatic descent takes
_CAUTION = 2  # where the epochs are a guess
_RISE = 100  # a diverging run goes on until J is this many times its start
_RISE_EPOCHS = 8
_NOISY_EPOCHS = 20, 20_000
_NOISY_ROW_BUDGET = 30_000_000
_NOISY_UPDATE_BUDGET = 300_000  # for the optimizers that cannot take rows in blocks
_SETTLING_EPOCHS = 2_000
_SEPARATED_EPOCHS, _ALL_BUT_FITTED = 1_000, 1e-9  # where J falls for ever: either ends the run
_LOOK_BITS = 7  # a run with no forecast looks 64 times for its arrival, each time the epochs double


class Plan:
    """A run with every “auto” resolved.

    `alpha_limit` and `forecast` are None for an optimizer that has no theory. Where J is not
    quadratic there is no forecast either, and the limit is only a safe one.
    """

    def __init__(self, bowl: Bowl, settings: Settings) -> None:
        rows = bowl.cost.rows
        self.settings = (
            replace(settings, optimizer=PLAIN) if settings.optimizer == AUTO else settings
        )
        self.bowl = bowl
        self.too_slow: Plan | None = None  # the plain loop, where this stands in for it
        self.method = METHODS[settings.method]
        theta = _start(bowl, settings)
        cost = bowl.cost(theta)
        if not math.isfinite(cost):
            raise UserError(say("The start is too far from the data for J to be computed."))
        size = self.method.rows_per_update or len(rows)
        if "batch_size" in self.method.options:
            size = min(len(rows), settings.batch_size or DEFAULT_BATCH_SIZE)
        most = _most_epochs(self.settings, len(rows), size)
        self.sizes = StepSizes(bowl, theta, size, bool(settings.decay), most, CONVERGED)
        self.rule = rule = _rule(self.sizes, settings)
        self.start = Position(rule.optimizer_after(0).start(theta), cost)
        self.alpha_limit: float | None = None
        self.forecast: Forecast | None = None
        if theory := rule.optimizer.theory:
            self.alpha_limit = tuning.alpha_limit(theory, bowl, size, rule.momentum)
        if theory and bowl.quadratic:
            # Exact for a predictable rule. Otherwise it is the drift beneath the noise.
            self.forecast = Forecast(theory, bowl, theta, rule.alpha, rule.momentum)

    @staticmethod
    def of(bowl: Bowl, settings: Settings) -> "Plan":
        """For an automatic descent: the plain loop, else momentum, else Newton's method."""
        plain = Plan(bowl, settings)
        if not settings.automatic or plain.arrives_soon:
            return plain
        optimizer = PLAIN if bowl.quadratic else NESTEROV  # a heavy ball may circle any other J
        plan = Plan(bowl, replace(settings, optimizer=optimizer, momentum=AUTO))
        if not plan.arrives_soon:
            plan = Plan(bowl, replace(settings, optimizer=NEWTON))
        plan.too_slow = plain
        return plan

    @property
    def arrives_soon(self) -> bool:
        most = int(min(QUICK_EPOCHS, _QUICK_SECONDS / self.rule.epoch_seconds))
        if self.forecast:
            return self.forecast.distance(most) <= SETTLED
        # A kink's pull along a flat direction can be any size, so no guess there is safe.
        bowl, optimum = self.bowl, self.bowl.optimum
        if optimum.separation:  # only a θ that has a limit can arrive
            return optimum.separation.rest is None and most >= _SEPARATED_EPOCHS
        if bowl.kinked and optimum.fit.idle.size:
            return False
        likely = self._epochs_for(min(bowl.flattest, float(bowl.curvature[-1])))
        bounded = bowl.cost.loss.most_curvature is not None  # or no α is known to be safe
        return bounded and _CAUTION * likely <= most

    def resolved(self) -> Settings:
        """Settings that give the same rule and start, with no choice left open but the epochs."""
        rule = self.rule
        return replace(
            self.settings,
            alpha=rule.alpha,
            start=tuple(self.start.theta.tolist()),
            batch_size=rule.batch_size if "batch_size" in self.method.options else None,
            momentum=rule.momentum,
            decay=rule.decay,
            lam=AUTO if self.settings.penalty == NO_PENALTY else self.bowl.lam,
        )

    @property
    def at_limit(self) -> bool:
        limit = self.alpha_limit or math.inf
        return self.rule.predictable and math.isclose(self.rule.alpha, limit, rel_tol=1e-12)

    @property
    def past_limit(self) -> bool:
        return self.rule.alpha > (self.alpha_limit or math.inf) and not self.at_limit

    @property
    def local_limit(self) -> float:
        """The α past which θ* itself repels. Unless J is quadratic, it may pass the safe one."""
        return (self.alpha_limit or math.inf) * self.bowl.steepest / float(self.bowl.curvature[0])

    @property
    def must_diverge(self) -> bool:
        return self.past_limit and self.rule.predictable

    @cached_property
    def route(self) -> Trajectory:
        """The forecast, which must exist, at enough epochs to draw it."""
        assert self.forecast is not None
        return Trajectory(self.forecast, self.epochs)

    @cached_property
    def epochs_to_converge(self) -> int | None:
        return self._epochs_to_within(CONVERGED)

    @cached_property
    def epochs_to_settle(self) -> int | None:
        return self._epochs_to_within(SETTLED)

    @cached_property
    def epochs(self) -> int:
        """How many epochs the run takes, unless it overflows, arrives sooner or is stopped."""
        asked = self.settings.epochs
        if asked == AUTO and not self.bowl.optimum.exists:
            return min(_SEPARATED_EPOCHS, self._unforeseen_epochs())
        if self.open_ended:
            return min(MAX_AUTO_EPOCHS, int(float(f"{self.likely_epochs:.2g}")))
        if self.forecast is None:
            return self._unforeseen_epochs() if asked == AUTO else asked
        if not self.rule.predictable:
            return self._noisy_epochs() if asked == AUTO else asked
        most = MAX_AUTO_EPOCHS if asked == AUTO else asked
        if self.past_limit:
            risen = self.forecast.steps_to_exceed(_RISE * self.start.cost)
            return min(most, max(_RISE_EPOCHS, risen or 0))
        if asked != AUTO or self.epochs_to_settle is None:
            return most
        return max(1, min(most, self.epochs_to_settle))

    @property
    def open_ended(self) -> bool:
        """Whether `epochs` is a first guess, which doubles until θ arrives."""
        guessed = self.alpha_limit is not None and self.rule.updates_per_epoch == 1
        guessed &= self.bowl.optimum.exists and not self.bowl.quadratic
        return self.settings.epochs == AUTO and guessed

    @property
    def likely_epochs(self) -> float:
        """A rough guess where there is no forecast: the epochs that a bowl as flat would take."""
        return self._epochs_for(self.bowl.flattest)

    def _epochs_for(self, curvature: float) -> float:
        pull, beta = self.rule.alpha * curvature, self.rule.momentum
        rate = min(pull / (1 - beta), (1 - beta) / 2)
        return _NOISY_EPOCHS[0] - math.log(SETTLED) / max(rate, 1 / HORIZON)

    @property
    def has_time_to_converge(self) -> bool:
        """Whether it will arrive: known from a forecast, or else a cautious guess."""
        if self.forecast is None:
            likely = self.likely_epochs if self.alpha_limit else self._ample_epochs
            return not self.sizes.noisy and likely <= self.sizes.most_epochs
        return self.epochs_to_converge is not None and self.epochs_to_converge <= self.epochs

    def arrived(self, epoch: int, position: Position) -> bool:
        """Whether automatic epochs end here, where no forecast has counted them."""
        if not self.bowl.optimum.exists:
            return position.cost - self.bowl.lowest_cost <= _ALL_BUT_FITTED
        if self.rule.updates_per_epoch > 1 or self.forecast:
            return self.bowl.distance(position.theta) <= CONVERGED
        if epoch % (1 << max(0, epoch.bit_length() - _LOOK_BITS)):  # a look costs two epochs
            return False
        # An adaptive optimizer that goes on for more digits is thrown out again, sooner or later.
        tolerance = SETTLED if epoch < _SETTLING_EPOCHS or self.open_ended else CONVERGED
        return self.bowl.distance(position.theta) <= tolerance

    def drift_distance(self, epochs: int) -> float | None:
        """How far from the optimum θ would be after these epochs without sampling noise."""
        if self.forecast is None:
            return None
        decay = self.rule.decay
        spent = math.log1p(decay * epochs) / decay if decay else epochs
        return self.forecast.distance(spent * self.rule.updates_per_epoch)

    def _epochs_to_within(self, tolerance: float) -> int | None:
        if self.forecast is None or self.at_limit or self.must_diverge:
            return None
        steps = self.forecast.steps_to_within(tolerance)
        if steps is None:
            return None
        epochs, decay = -(-steps // self.rule.updates_per_epoch), self.rule.decay
        return math.ceil(math.expm1(min(60.0, decay * epochs)) / decay) if decay else epochs

    def _noisy_epochs(self) -> int:
        """Epochs until the drift is over, or as long as a decay gains, within a budget."""
        most = self.sizes.most_epochs
        if self.rule.decay or self.epochs_to_converge is None:
            return most
        return min(most, max(_NOISY_EPOCHS[0], self.epochs_to_converge))

    def _unforeseen_epochs(self) -> int:
        most, ample = self.sizes.most_epochs, self._ample_epochs
        return most if self.rule.decay or ample >= most else min(most, int(float(f"{ample:.2g}")))

    @property
    def _ample_epochs(self) -> float:
        return self.rule.optimizer.ample_epochs(self.sizes, self.rule.alpha)


def _most_epochs(settings: Settings, rows: int, batch_size: int) -> int:
    """Automatic epochs may take about the same work, whatever the method."""
    if settings.epochs != AUTO:
        return settings.epochs
    if batch_size == rows and not settings.decay:
        return MAX_AUTO_EPOCHS
    most = min(_NOISY_EPOCHS[1], _NOISY_ROW_BUDGET // rows)
    if settings.optimizer != PLAIN:
        most = min(most, _NOISY_UPDATE_BUDGET * batch_size // rows)
    return max(3, most)


def _rule(sizes: StepSizes, settings: Settings) -> Rule:
    rows = sizes.bowl.cost.rows
    bowl, size, optimizer = sizes.bowl, sizes.batch_size, settings.update_rule
    alpha = None if settings.alpha == AUTO else float(settings.alpha)
    momentum, decay = settings.momentum, settings.decay
    if theory := optimizer.theory:
        if momentum == AUTO:
            momentum = tuning.automatic_momentum(theory, bowl, size, alpha)
        alpha = alpha or tuning.automatic_alpha(theory, bowl, size, momentum, bool(decay))
        if decay == AUTO:
            decay = tuning.automatic_decay(bowl, alpha / (1 - momentum) * len(rows) / size)
    else:
        momentum = tuning.USUAL_MOMENTUM if momentum == AUTO else momentum
        alpha = alpha or optimizer.automatic_alpha(sizes)
        decay = sizes.decay if decay == AUTO else decay
    shuffle = settings.shuffle and size < len(rows)
    return Rule(bowl, optimizer, alpha, float(momentum), size, shuffle, float(decay), settings.seed)


def _start(bowl: Bowl, settings: Settings) -> Floats:
    count = len(bowl.free)
    if settings.start == "random":
        theta = np.random.default_rng(settings.seed).random(count)
    elif settings.start == "zeros":
        theta = np.zeros(count)
    else:
        theta = np.array(settings.start, dtype=float)
        if len(theta) != count:
            raise UserError(
                say(
                    "The start has {given} values, but this model has {needed}, θ₀ included.",
                    given=len(theta),
                    needed=count,
                )
            )
    return np.where(bowl.free, theta, 0.0)
