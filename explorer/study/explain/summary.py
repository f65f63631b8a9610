"""What a reader who fits no models needs first: the question, and how far to trust the answer."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np

from explorer.messages import Message, _, format_number, joined, language, say
from explorer.model.losses.base import EVEN_ODDS
from explorer.model.record import Outcome
from explorer.study.data.dataset import Dataset
from explorer.study.data.filters import worded
from explorer.study.data.terms.transforms import LOG
from explorer.study.explain.effects import subject, with_unit
from explorer.study.explain.metrics import Metrics, in_own_units
from explorer.study.explain.scores import about_unscored, percent
from explorer.study.explain.statistics import ROBUST, diagnosis_of, is_uneven
from explorer.study.run import Moment, Need

_NAMED_FEATURES = 4


def question(target: str, features: Sequence[str]) -> Message:
    """The question that the model answers. `features` has those that matter most first."""
    *others, last = features
    if not others:
        return say("How does {target} vary with {name}?", target=target, name=last)
    if len(features) > _NAMED_FEATURES:
        others = [*features[: _NAMED_FEATURES - 1]]
        last = _("{count} other features", count=len(features) - len(others))
    words = {"target": target, "names": tuple(others), "last": last}
    return say("How does {target} vary with {names} and {last}?", **words)


def provenance(dataset: Dataset, today: date) -> Message:
    from babel.dates import format_date

    table = dataset.table
    day, rows = format_date(today, "long", language()), table.data_count
    words = {"date": day, "file": table.source.name, "rows": rows}
    if not dataset.rows_dropped:
        return say("{date} · From all {rows} rows of {file}", **words)
    used = rows - dataset.rows_dropped
    told = say("{date} · From {used} of the {rows} rows of {file}", used=used, **words)
    if tests := tuple(map(worded, dataset.selection.where)):
        return joined(told, say("· Only where {tests}", tests=tests))
    return told


def typical_error(
    dataset: Dataset, metrics: Metrics, threshold: float = EVEN_ODDS
) -> tuple[Message, list[Message]]:
    """The error to expect on new rows, in the target's own units, and what it means."""
    if dataset.design.loss.classes:
        return _typical_call(dataset, metrics, threshold)
    scores = metrics.train
    basis = say(
        "That is the mean size of the errors on the rows that it was fitted to. On new rows it "
        "may be larger."
    )
    if metrics.cv and metrics.cv.get("mae") is not None:
        scores = metrics.cv
        basis = say("That is the mean size of the errors where each row is predicted from others.")
        if metrics.cv["forward"]:
            basis = say(
                "That is the mean size of the errors where each row is predicted from earlier ones."
            )
    scores, column = in_own_units(scores), dataset.table.column(dataset.selection.target)
    if scores.get("mae") is None:
        return say("The errors are too large to measure."), []
    said = [basis]
    if metrics.holdout and (held := in_own_units(metrics.holdout)["mae"]) is not None:
        amount = with_unit(held, column)
        said.append(say("On the rows kept out of training it is {amount}.", amount=amount))
    said.append(_guessing(dataset))
    if (r2 := scores.get("r2")) is not None and r2 > 0 and dataset.selection.intercept:
        share = format_number(min(100 * r2, 100 if r2 > 1 - 1e-12 else 99.9), 3)
        said.append(say("The model accounts for {share}% of the variance.", share=share))
    if dataset.design.transform:
        said.append(say("The prediction is a median: as many cases fall above it as below."))
    words = {"target": column.name, "amount": with_unit(scores["mae"], column)}
    figure = say("A prediction of {target} is typically off by {amount}.", **words)
    return figure, [*said, *filter(None, [about_unscored(metrics.cv)])]


def _typical_call(
    dataset: Dataset, metrics: Metrics, threshold: float
) -> tuple[Message, list[Message]]:
    scores, basis = metrics.train, say("That is on the rows that it was fitted to.")
    if metrics.cv and metrics.cv["accuracy"] is not None:
        scores, basis = metrics.cv, say("That is where each row is predicted from others.")
    share = float(dataset.train.compressed.mean[-1])
    guess = say(
        "Always guessing “{level}” would be right for {share}.",
        level=dataset.design.class_names[share > 0.5],
        share=percent(max(share, 1 - share)),
    )
    words = {"target": dataset.selection.target, "share": percent(scores["accuracy"])}
    call = say(
        "A row is called “{level}” from a probability of {threshold}.",
        level=dataset.design.class_names[1],
        threshold=threshold,
    )
    said = [basis, call, guess]
    if scores["auc"] is not None:
        said.append(
            say(
                "Of two rows that differ, it ranks them rightly {share} of the time.",
                share=percent(scores["auc"]),
            )
        )
    return say("The model gets {target} right for {share} of rows.", **words), said


def _guessing(dataset: Dataset) -> Message:
    """The mean error of the median, which is the best single guess, or of the median rate."""
    rows, column = dataset.train.rows, dataset.table.column(dataset.selection.target)
    y, exposure, _z, w, *_rest = rows.predicted(rows.every, np.zeros(len(rows)))
    y = rows.design.to_own_units(y)
    if not rows.design.exposure:
        exposure = np.ones(len(y))
    sizes = exposure if w is None else w * exposure
    median = np.quantile(y / exposure, 0.5, method="inverted_cdf", weights=sizes)
    amount = with_unit(float(np.average(np.abs(y - median * exposure), weights=w)), column)
    guess = subject(rows.design, column.name)
    return say(
        "Guessing the same {target} for every row would be off by {amount}.",
        target=guess,
        amount=amount,
    )


def cautions(moment: Moment, warned: Mapping[str, object]) -> list[Message]:
    """How to read the effects. `warned` has the title of each check that warns."""
    dataset = moment.run.dataset
    said = [say("These are associations in this table, not proof that one causes the other.")]
    if len(dataset.features) > 1:
        said.append(say("Each compares rows that are alike in the other features."))
    if dataset.design.loss.classes:
        said.append(say("The differences are averaged over the rows."))
    elif dataset.design.transform not in (None, LOG):
        said.append(say("The differences are those of a typical row."))
    if moment.run.has(Need.SHRINKAGE):
        said.append(say("The penalty shrinks each difference towards 0, so none has an interval."))
    elif not moment.run.has(Need.OPTIMUM):
        said.append(say("The rows are separated, so some of the figures have no limit."))
    elif moment.outcome is not Outcome.CONVERGED:
        said.append(say("The descent has not converged, so the figures are provisional."))
    elif is_uneven(dataset, diagnosis_of(dataset)):
        said.append(ROBUST)
    if warned:
        names = tuple(warned.values())
        said.append(say("Read them with care, as these checks warn: {names}.", names=names))
    return said
