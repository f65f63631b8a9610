"""How far a run should have got after some time on screen. Pace never changes a result.

Most of a descent happens in its first epoch, so time is shared out by what there is to see: mostly
by how far the fit moves, a little by how far θ moves, and a little by the count of epochs.
"""

from collections.abc import Sequence

import numpy as np

from explorer.arrays import Floats
from explorer.messages import say
from explorer.model.descent import Descent
from explorer.study.run import Moment, Run

INSTANT = "instant"
# The seconds that a whole run takes to play.
SPEEDS = {
    "slow": (say("Slow"), 16.0),
    "normal": (say("Normal"), 4.0),
    "fast": (say("Fast"), 1.0),
    INSTANT: (say("Instant"), 0.0),
}
_FIT_SHARE, _THETA_SHARE, _EPOCHS_SHARE = 0.7, 0.18, 0.12
_EASE = 0.4  # the time left goes as this power of the way left, so the last stretch is slow
_KNOTS = 120
_SCOUT_SECONDS = 0.04
_FINE_EPOCHS = np.linspace(0, 1, 33)[:-1] + np.arange(8)[:, None]  # easing shows within these


class Pace:
    """A map between the share of the playing time that has gone and an epoch with a fraction.

    Several runs get one pace, which lingers wherever any of them moves.
    """

    def __init__(self, descents: Sequence[Descent]) -> None:
        ways = [_way(descent) for descent in descents]
        last = max(1.0, *(float(epochs[-1]) for epochs, _thetas in ways))
        spread = _FINE_EPOCHS.ravel(), np.geomspace(1, last, _KNOTS)
        epochs = np.unique(np.concatenate([*spread, *(knots for knots, _thetas in ways)]))
        self._epochs = epochs = np.append(epochs[epochs < last], last)
        shares = _EPOCHS_SHARE * len(ways) * np.log1p(epochs) / np.log1p(last)
        for descent, (knots, thetas) in zip(descents, ways, strict=True):
            fits = thetas @ descent.plan.bowl.X.T
            for weight, points in ((_FIT_SHARE, fits), (_THETA_SHARE, thetas)):
                gone = np.interp(epochs, knots, _gone(points, descent.plan.past_limit))
                shares += weight * (1 - (1 - gone) ** _EASE)
        self._shares = np.maximum.accumulate(shares / shares[-1])

    def epoch_at(self, share: float) -> float:
        return float(np.interp(share, self._shares, self._epochs))

    def share_at(self, epoch: float) -> float:
        return float(np.interp(epoch, self._epochs, self._shares))

    def after(self, epoch: float, seconds: float, speed: str) -> float:
        """The epoch due so many seconds after this one."""
        duration = SPEEDS[speed][1]
        return self.epoch_at(self.share_at(epoch) + seconds / duration if duration else 1.0)


def frames(
    run: Run, count: int, until: int | None = None, concurrent: Sequence[Run] = ()
) -> list[Moment]:
    """A finished run as it plays, in even steps of time from its start to `until` or its end."""
    pace = Pace([each.descent for each in (run, *concurrent)])
    last = run.history.epoch if until is None else until
    shares = np.linspace(0, pace.share_at(last), count)[:-1]
    return [*(run.near(pace.epoch_at(share)) for share in shares), Moment(run, last)]


def _way(descent: Descent) -> tuple[Floats, Floats]:
    """Some epochs of the whole descent, and θ at each. What is still to come is foreseen."""
    plan = descent.plan
    if descent.outcome is None and plan.forecast and plan.rule.predictable:
        later = np.geomspace(1, descent.last_epoch, _KNOTS // 2).round()
        first = np.arange(float(min(_KNOTS // 2, descent.last_epoch)))
        ahead = np.union1d(first, later)
        return ahead, plan.forecast.thetas(ahead)
    if descent.outcome is None:  # a copy runs ahead, for a moment
        descent = descent.forked()
        descent.advance(descent.last_epoch, _SCOUT_SECONDS)
    last, position = descent.history.latest
    kept, thetas = descent.history.trail(last, _KNOTS)
    epochs, thetas = np.append(kept, last).astype(float), np.vstack([thetas, position.theta])
    if descent.outcome:
        return epochs, thetas
    optimum = plan.bowl.optimum.near(position.theta)
    return np.append(epochs, descent.last_epoch), np.vstack([thetas, optimum])


def _gone(points: Floats, blows_up: bool) -> Floats:
    """The share of a path that is behind each of its points."""
    points = points - points[0]
    points = points / (np.abs(points).max() or 1.0)
    steps = np.diff(points, axis=0)
    if blows_up:  # the plots widen to follow it, so a step counts against the extent so far
        extents = np.maximum.accumulate(np.abs(points[1:]).max(axis=1))
        steps = steps / np.maximum(extents, 1e-300)[:, None]
    gone = np.append(0.0, np.cumsum(np.linalg.norm(steps, axis=1)))
    return gone / gone[-1] if gone[-1] else gone
