"""The training and the validated error, drawn alike against λ, the degree or the rows."""

from collections.abc import Callable

import numpy as np

from explorer.arrays import Floats
from explorer.messages import _, format_number, say
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Mark, Series
from explorer.study.charts.palette import Ink
from explorer.study.data.dataset import Dataset

VALIDATED = 2  # an ink
_TALLEST = 3  # times the least validated error, or the target's spread if that is more


def error_curves(
    x: Floats, training: Floats, validated: Floats, name: Callable[[int], object]
) -> tuple[Series, Series]:
    def tip(at: int) -> str:
        return str(
            say(
                "{place}: {training} in training, {validated} validated",
                place=name(at),
                training=format_number(training[at], 4),
                validated=format_number(validated[at], 4),
            )
        )

    return (
        Series(x, training, Mark.DASHED, Ink.TEXT, _("training"), tip=tip),
        Series(x, validated, Mark.LINE, VALIDATED, _("validated"), tip=tip),
    )


def error_axis(dataset: Dataset, training: Floats, validated: Floats) -> Axis:
    """An error that has exploded leaves by the top, or it would flatten all the others."""
    loss = dataset.design.loss
    spread = loss.judged((2 * dataset.problem.flat_cost) ** 0.5)
    least = float(validated.min())
    tallest = max(_TALLEST * least if least < np.inf else 0.0, 1.1 * spread)
    errors = np.fmin(np.append(training, validated), tallest)
    unit = f" ({dataset.response})" * loss.judge.in_units
    return Axis.around(f"{loss.judge.title}{unit}", errors)
