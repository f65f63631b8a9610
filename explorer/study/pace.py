"""How far a run should have got after some time on screen. Pace never changes a result."""

import math

from explorer.messages import say

INSTANT = "instant"
# The seconds that a whole run takes to play.
SPEEDS = {
    "slow": (say("Slow"), 16.0),
    "normal": (say("Normal"), 4.0),
    "fast": (say("Fast"), 1.0),
    INSTANT: (say("Instant"), 0.0),
}
_LINGER = 3  # epochs; the curve is about linear over the first few, and exponential after


def paced(epoch: float, last_epoch: int, seconds: float, speed: str) -> float:
    """The epoch due `seconds` after `epoch`. Early epochs, where most happens, go slowly."""
    duration = SPEEDS[speed][1]
    if not duration:
        return last_epoch
    rate = math.log1p(last_epoch / _LINGER) / duration
    return min(last_epoch, (epoch + _LINGER) * math.exp(min(50.0, rate * seconds)) - _LINGER)
