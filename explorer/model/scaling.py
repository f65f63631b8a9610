"""x′ = (x − offset) / scale, with both taken from the training rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import Message, say
from explorer.model.linalg.compress import Compressed


@dataclass(frozen=True)
class ScalingMethod:
    title: Message
    formula: Message
    offset_and_scale: Callable[[Compressed], tuple[Floats, Floats]]


RAW = "none"
SCALINGS = {
    "minmax": ScalingMethod(
        say("min-max"),
        say("x′ = (x − min) / (max − min)"),
        lambda data: (data.low, data.high - data.low),
    ),
    "zscore": ScalingMethod(
        say("z-score"),
        say("x′ = (x − mean) / standard deviation"),
        lambda data: (data.mean, data.deviation),
    ),
    "zscore-sample": ScalingMethod(
        say("z-score with n − 1"),
        say("x′ = (x − mean) / sample standard deviation"),
        lambda data: (data.mean, data.deviation * np.sqrt(data.count / max(1, data.count - 1))),
    ),
    "mean": ScalingMethod(
        say("mean normalization"),
        say("x′ = (x − mean) / (max − min)"),
        lambda data: (data.mean, data.high - data.low),
    ),
    RAW: ScalingMethod(
        say("not normalized"),
        say("x′ = x"),
        lambda data: (np.zeros_like(data.low), np.ones_like(data.low)),
    ),
}


@dataclass(frozen=True, eq=False)
class Scaling:
    method: str
    offset: Floats
    scale: Floats
    constant: Ints | None = None  # the θ that stay at 0: of constant columns, or a missing θ₀

    @staticmethod
    def fit(method: str, data: Compressed) -> "Scaling":
        offset, scale = SCALINGS[method].offset_and_scale(data)
        varies = data.varies[:-1]
        if data.through_origin:  # any offset would be an intercept, and the ranges take in 0
            wider = replace(data, low=np.minimum(data.low, 0), high=np.maximum(data.high, 0))
            scale = np.where(varies, SCALINGS[method].offset_and_scale(wider)[1][:-1], 1)
            return Scaling(method, 0 * scale, scale, np.flatnonzero(np.append(True, ~varies)))
        # A constant column comes out as zeros under every method, so its θ never moves.
        offset, scale = (
            np.where(varies, offset[:-1], data.low[:-1]),
            np.where(varies, scale[:-1], 1),
        )
        return Scaling(method, offset, scale, None if varies.all() else np.flatnonzero(~varies) + 1)

    def design(self, X: Floats) -> Floats:
        """The scaled rows behind a first column of ones."""
        design = np.empty((len(X), len(self.scale) + 1))
        design[:, 0] = 1.0
        np.divide(X - self.offset, self.scale, out=design[:, 1:])
        return self._zeroed(design)

    def stand_ins(self, data: Compressed) -> tuple[Floats, Floats]:
        """R's rows, scaled: they give the same eᵀe and Xᵀe as the rows that it is of."""
        ones, shift = data.R[:, :1], data.centre - np.append(self.offset, 0.0)
        with np.errstate(over="ignore"):  # held-out rows may lie anywhere
            columns = (data.R[:, 1:] + ones * shift) / np.append(self.scale, 1.0)
        X = np.ascontiguousarray(np.hstack([ones, columns[:, :-1]]))
        return self._zeroed(X), np.ascontiguousarray(columns[:, -1])

    def _zeroed(self, design: Floats) -> Floats:
        if self.constant is not None:
            design[:, self.constant] = 0.0
        return design

    def predict(self, X: Floats, theta: Floats) -> Floats:
        return self.design(X) @ theta

    def unscale(self, theta: Floats) -> Floats:
        """The intercept and coefficients, in the data's own units, of the same model."""
        coefficients = theta[1:] / self.scale
        return np.concatenate([[theta[0] - coefficients @ self.offset], coefficients])
