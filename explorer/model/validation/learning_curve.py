"""The training and the validated error against the number of training rows, in one more pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from explorer.arrays import Floats
from explorer.model.linalg.compress import compress_parts, merged
from explorer.model.rows import BLOCK_ROWS
from explorer.model.validation.by_folds import ByFolds
from explorer.model.validation.folds import Folds, squared_errors
from explorer.model.validation.scheme import Block, Scheme
from explorer.progress import Progress, stage, unwatched

_POINTS = 12


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Errors at each number of training rows. The last is that of the whole folds."""

    rows: Floats  # that a fit had, on average
    training_mse: Floats
    validated_mse: Floats  # always on the same rows: all of each fold


def learning_curve(
    validation: ByFolds, lam: float, progress: Progress = unwatched
) -> LearningCurve:
    """Each fit has a random share of its usual training rows, and each share holds the last."""
    folds, rows, scheme = validation.folds, validation.rows, validation.scheme
    fewest = min(part.count for part in folds.parts)
    shares = np.unique(np.geomspace(1, fewest, _POINTS).round()) / fewest
    bands = compress_parts(
        rows, _bands(scheme, shares), scheme.parts * len(shares), stage(progress, 0, 0.5)
    )
    grown = [
        accumulate(bands[first : first + len(shares)], lambda *both: merged(both))
        for first in range(0, len(bands), len(shares))
    ]
    sums = np.zeros((len(shares), 4))
    for size, parts in enumerate(zip(*grown, strict=True)):
        for train, held in zip(Folds(scheme, parts).training(), folds.held, strict=True):
            progress(0.5 + 0.5 * size / len(shares))
            fit = validation.fit(train, np.array([lam]))[:2]
            squares = (squared_errors(each, *fit)[0] for each in (train, held))
            sums[size] += train.count, train.weight, *squares
    counts, weights, training, validated = sums.T
    validated /= sum(held.weight for held in folds.held)
    validated[-1] = validation.curve(np.array([lam])).mse[0]  # less any unsupported rows
    return LearningCurve(counts / scheme.folds, training / weights, validated)


def _bands(scheme: Scheme, shares: Floats) -> Iterator[Block]:
    """Each part's rows, shuffled, and cut where each share ends."""
    labels = scheme.each_row()
    random = np.random.default_rng([scheme.seed, 4])
    for part in range(scheme.parts):
        own = random.permutation(np.flatnonzero(labels == part))
        ends = np.floor(shares * len(own) + 0.5).astype(int).tolist()
        for band, (first, end) in enumerate(pairwise([0, *ends])):
            members = np.sort(own[first:end])
            for start in range(0, len(members), BLOCK_ROWS):
                yield part * len(shares) + band, members[start : start + BLOCK_ROWS]
