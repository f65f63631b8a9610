"""Each θ by epoch, with its exact value as a guide."""

from collections.abc import Callable

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, at_most, distinct_names, joined, say
from explorer.model.scaling import RAW
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series, level_line
from explorer.study.charts.cost import epoch_axis
from explorer.study.data.terms import symbol
from explorer.study.explain.coefficients import parameter_names, term_names
from explorer.study.run import Moment, Need

_MOST_PATHS = 8
_TRAIL_POINTS = 300


def trail(moment: Moment) -> tuple[Ints, Floats]:
    """Epochs up to the moment's, and θ at each."""
    epochs, thetas = moment.run.history.trail(moment.epoch, _TRAIL_POINTS)
    return np.append(epochs, moment.epoch), np.vstack([thetas, moment.position.theta])


def paths_chart(moment: Moment, parameter: int | None = None) -> Chart:
    run = moment.run
    epochs, thetas = trail(moment)
    names, known = parameter_names(run), run.has(Need.OPTIMUM)
    caption = _("Dotted lines are the exact values.") if known else ""
    shown = [parameter] if parameter is not None else list(range(len(names)))
    if len(shown) > _MOST_PATHS:
        travel = np.abs(run.optimum - run.plan.start.theta)
        shown = sorted(np.argsort(-travel)[:_MOST_PATHS].tolist())
        farthest = say(
            "These {shown} of {total} have farthest to go.", shown=len(shown), total=len(names)
        )
        caption = f"{caption} {farthest}"

    def tip(index: int) -> Callable[[int], str]:
        def words(at: int) -> str:
            values = {"epoch": int(epochs[at]), "value": float(thetas[at, index])}
            told = say("{name}, epoch {epoch}: {value}", name=names[index], **values)
            exact = say("(exact {exact})", exact=float(run.optimum[index]))
            return str(joined(told, exact) if known else told)

        return words

    last_epoch = max(1, run.descent.last_epoch)
    series = []
    bare = term_names(run)
    short = distinct_names([bare[index] for index in shown], at_most(28 if len(shown) <= 3 else 13))
    for ink, (index, name) in enumerate(zip(shown, short, strict=True), start=1):
        label = f"{symbol(index)} {name}"
        series += [
            *[level_line([0, last_epoch], run.optimum[index], ink)] * known,
            Series(
                epochs, thetas[:, index], Mark.LINE, ink, label, tag=symbol(index), tip=tip(index)
            ),
        ]
    label = _("θ") if run.settings.scaling == RAW else _("θ (scaled)")
    y = Axis.around(label, thetas[:, shown], run.optimum[shown] * known)
    return Chart(_("θ paths"), epoch_axis(last_epoch, log=True), y, tuple(series), caption)
