"""Settings + a bowl → the numbers that a run will use, and what can be said of it beforehand."""

import math
from functools import cached_property

import numpy as np

from explorer.arrays import Floats
from explorer.messages import UserError, say
from explorer.model import tuning
from explorer.model.bowl import Bowl
from explorer.model.forecast import Forecast, Route
from explorer.model.methods import METHODS
from explorer.model.methods.base import Position, Rule
from explorer.model.rows import Rows
from explorer.model.settings import AUTO, DEFAULT_BATCH_SIZE, Settings

CONVERGED = 1e-4
SETTLED = 1e-8  # automatic epochs go this far, so that the printed digits agree
MAX_AUTO_EPOCHS = 1_000_000
_RISE = 100  # a diverging run goes on until J is this many times its start
_RISE_EPOCHS = 8
_NOISY_EPOCHS = 20, 20_000
_NOISY_ROW_BUDGET = 30_000_000


class Plan:
    def __init__(self, bowl: Bowl, rows: Rows, settings: Settings) -> None:
        self.settings = settings
        self.bowl = bowl
        self.method = METHODS[settings.method]
        self.rule = _rule(bowl, rows, settings)
        self.alpha_limit = tuning.alpha_limit(bowl, self.rule.batch_size, self.rule.momentum)
        theta = _start(bowl, settings)
        self.start = Position(theta, np.zeros_like(theta), bowl.cost(theta))
        if not math.isfinite(self.start.cost):
            raise UserError(say("The start is too far from the data for J to be computed."))
        # Exact for a predictable rule. Otherwise it is the drift beneath the noise.
        self.forecast = Forecast(bowl, theta, self.rule.alpha, self.rule.momentum)

    @property
    def at_limit(self) -> bool:
        return self.rule.predictable and math.isclose(
            self.rule.alpha, self.alpha_limit, rel_tol=1e-12
        )

    @property
    def past_limit(self) -> bool:
        return self.rule.alpha > self.alpha_limit and not self.at_limit

    @property
    def must_diverge(self) -> bool:
        return self.past_limit and self.rule.predictable

    @cached_property
    def route(self) -> Route:
        return Route(self.forecast, self.epochs)

    @cached_property
    def epochs_to_converge(self) -> int | None:
        return self._epochs_to_within(CONVERGED)

    @cached_property
    def epochs_to_settle(self) -> int | None:
        return self._epochs_to_within(SETTLED)

    @cached_property
    def epochs(self) -> int:
        """How many epochs the run takes, unless it overflows or is stopped."""
        asked = self.settings.epochs
        if not self.rule.predictable:
            return self._noisy_epochs() if asked == AUTO else asked
        most = MAX_AUTO_EPOCHS if asked == AUTO else asked
        if self.past_limit:
            risen = self.forecast.steps_to_exceed(_RISE * self.start.cost)
            return min(most, max(_RISE_EPOCHS, risen or 0))
        if asked != AUTO or self.epochs_to_settle is None:
            return most
        return max(1, min(most, self.epochs_to_settle))

    def drift_distance(self, epochs: int) -> float:
        """How far from the optimum θ would be after these epochs without sampling noise."""
        decay = self.rule.decay
        spent = math.log1p(decay * epochs) / decay if decay else epochs
        return self.forecast.distance(spent * self.rule.updates_per_epoch)

    def _epochs_to_within(self, tolerance: float) -> int | None:
        if self.rule.predictable and (self.at_limit or self.past_limit):
            return None
        steps = self.forecast.steps_to_within(tolerance)
        if steps is None:
            return None
        epochs, decay = -(-steps // self.rule.updates_per_epoch), self.rule.decay
        return math.ceil(math.expm1(min(60.0, decay * epochs)) / decay) if decay else epochs

    def _noisy_epochs(self) -> int:
        """Until the drift is over, or for as long as a decay gains, within a budget of work."""
        fewest, most = _NOISY_EPOCHS
        most = max(3, min(most, _NOISY_ROW_BUDGET // len(self.rule.rows)))
        if self.rule.decay or self.epochs_to_converge is None:
            return most
        return min(most, max(fewest, self.epochs_to_converge))


def _rule(bowl: Bowl, rows: Rows, settings: Settings) -> Rule:
    method = METHODS[settings.method]
    size = method.rows_per_update or len(rows)
    if "batch_size" in method.options:
        size = min(len(rows), settings.batch_size or DEFAULT_BATCH_SIZE)
    alpha = None if settings.alpha == AUTO else float(settings.alpha)
    momentum = settings.momentum
    if momentum == AUTO:
        momentum = tuning.automatic_momentum(bowl, size, alpha)
    alpha = alpha or tuning.automatic_alpha(bowl, size, momentum, bool(settings.decay))
    decay = settings.decay
    if decay == AUTO:
        decay = tuning.automatic_decay(bowl, alpha / (1 - momentum) * len(rows) / size)
    shuffle = settings.shuffle and size < len(rows)
    return Rule(bowl, rows, alpha, float(momentum), size, shuffle, float(decay), settings.seed)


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
