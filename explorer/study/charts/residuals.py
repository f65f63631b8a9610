"""Three looks at what the model leaves unexplained."""

import numpy as np

from explorer.arrays import Floats, Ints
from explorer.messages import _, say
from explorer.model.linalg.compress import length
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart, Mark, Series, level_line
from explorer.study.charts.palette import Ink
from explorer.study.charts.points import (
    fewest_on_top,
    row_tip,
    sample_caption,
    sampling_caption,
    scatter,
)
from explorer.study.data.sampling import MOST_POINTS
from explorer.study.run import Moment, Need


def against_fitted(moment: Moment) -> Chart:
    dataset = moment.run.dataset
    points = scatter(
        moment, lambda X, y, rows: (moment.fitted(X), residuals_of(moment, X, y, rows))
    )
    fitted = np.concatenate([np.ravel(series.x) for series in points])
    return Chart(
        _("Residuals against predicted"),
        Axis.around(str(say("predicted {target}", target=dataset.response)), fitted),
        Axis.around(residual_label(moment), 0.0, *(series.y for series in points)),
        (level_line(fitted, 0.0, Ink.TEXT), *fewest_on_top(points)),
        sampling_caption(dataset),
    )


def histogram(moment: Moment) -> Chart:
    residuals = _residuals(moment)
    x = Axis.around(residual_label(moment), residuals)
    bins = int(np.clip(np.sqrt(len(residuals)) * 1.5, 5, 40))
    counts, places = np.histogram(x.place(residuals), bins, (0.0, 1.0))
    outline = np.repeat([x.value_at(place) for place in places], 2)
    heights = np.concatenate([[0], np.repeat(counts, 2), [0]])
    return Chart(
        _("Histogram of residuals"),
        x,
        Axis.around(_("training rows"), heights),
        (
            Series(outline, heights, Mark.AREA, Ink.POINTS, opacity=0.45),
            Series(outline, heights, Mark.THIN, Ink.POINTS),
        ),
        sample_caption(len(residuals), moment.run.dataset.train.count),
    )


def quantiles(moment: Moment) -> Chart:
    from scipy.special import ndtri

    dataset, train = moment.run.dataset, moment.run.dataset.train
    residuals = _residuals(moment)[:MOST_POINTS]
    count, order = len(residuals), np.argsort(residuals)
    normal = ndtri(np.arange(1, count + 1) / (count + 1))
    spread = length(residuals - residuals.mean()) / np.sqrt(count)
    ends = normal[[0, -1]]
    rows, y = train.sample.rows[order], train.sample.y[order]
    tip = row_tip(dataset, rows, y, moment.fitted(train.sample.X[order]))
    line = Series(ends, residuals.mean() + spread * ends, Mark.DASHED, Ink.TEXT, _("if normal"))
    points = Series(normal, residuals[order], Mark.POINTS, Ink.POINTS, "", 0.7, tip=tip, rows=rows)
    return Chart(
        _("Q-Q plot of residuals"),
        Axis.around(_("normal quantile"), normal),
        Axis.around(residual_label(moment), residuals, line.y),
        (points, line),
        sample_caption(count, train.count),
    )


def _residuals(moment: Moment) -> Floats:
    rows, X, y = moment.run.dataset.train.sample
    return np.clip(np.nan_to_num(residuals_of(moment, X, y, rows)), -1e300, 1e300)


def residuals_of(moment: Moment, X: Floats, y: Floats, rows: Ints) -> Floats:
    """y − h. Under weights it is scaled to a row of average weight, which should look even."""
    train, h = moment.run.dataset.train, moment.fitted(X)
    errors = (y - h) / np.sqrt(np.maximum(h, 1e-12)) if moment.run.has(Need.COUNTS) else y - h
    if (w := train.rows.of(rows).weights(slice(None))) is None:
        return errors
    return errors * np.sqrt(w * (train.count / train.compressed.weight))


def residual_label(moment: Moment) -> str:
    if moment.run.has(Need.COUNTS):
        return _("Pearson residual")
    return _("weighted residual") if moment.run.dataset.selection.weights else _("residual y − h")
