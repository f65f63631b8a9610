"""Do some features repeat each other? Powers and products always do, so they are not counted."""

from functools import partial

import numpy as np

from explorer.messages import format_number, joined, say
from explorer.study.charts.checks import inflation_chart
from explorer.study.checks.finding import Finding, Idea, Status, plain_terms
from explorer.study.data.dataset import Dataset
from explorer.study.data.shaping import without

LIMIT = 10.0
_EXACT = 1e9
_MOST_IDEAS = 3


def collinearity(dataset: Dataset) -> Finding:
    factors = _inflation(dataset)
    if len(dataset.features) < 2 or not factors:
        sentence = say("This check needs two features, one of them numeric.")
        return Finding(Status.FINE, say("does not apply"), sentence)
    views = {"": partial(inflation_chart, factors=factors, limit=LIMIT)}
    worst, largest = next(iter(factors.items()))
    figure = say(
        "The largest variance inflation factor is {factor}, for {name}.",
        factor=format_number(largest, 3),
        name=worst,
    )
    repeated = tuple(name for name, factor in factors.items() if factor > LIMIT)
    if not repeated:
        sentence = joined(say("Each feature brings information of its own."), figure)
        return Finding(Status.FINE, say("slight"), sentence, views)
    if exact := tuple(name for name in repeated if factors[name] == np.inf):
        sentence = say(
            "These features follow exactly from the others, so least squares gives them no "
            "single coefficient: {names}.",
            names=exact,
        )
    else:
        nearly = say(
            "The other features nearly repeat {names}. Predictions do not suffer, but the "
            "coefficients are unsure and the descent is slow.",
            names=repeated,
        )
        sentence = joined(nearly, figure)
    selection = dataset.selection
    ideas = [
        Idea(say("Leaving out {name}", name=name), without(selection, [name]), "drop", True)
        for name in repeated[:_MOST_IDEAS]
    ]
    ideas.append(Idea(say("A ridge penalty"), selection, "ridge", penalty="ridge"))
    return Finding(Status.WARNING, say("high"), sentence, views, ideas=(*ideas,))


def _inflation(dataset: Dataset) -> dict[str, float]:
    """Each feature's VIF, largest first. A category's counts only if infinite."""
    data = dataset.train.compressed
    owners = {
        place: name
        for name, places in plain_terms(dataset).items()
        for place in places
        if data.varies[place]
    }
    if not owners:
        return {}
    places = [*owners]
    unit = data.centred[:, places] / (data.deviation[places] * np.sqrt(data.weight))
    squares, directions = np.linalg.eigh(unit.T @ unit)
    factors = directions**2 @ (1 / np.maximum(squares, 1e-14))
    found = {}
    for place, factor in zip(places, factors.tolist(), strict=True):
        if factor > _EXACT and dataset.problem.fit.collinear[place]:
            found[owners[place]] = np.inf
        elif owners[place] not in dataset.design.levels:
            found[owners[place]] = factor
    return dict(sorted(found.items(), key=lambda item: -item[1]))
