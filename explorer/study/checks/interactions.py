"""Does one feature's effect depend on another?"""

from functools import partial
from itertools import combinations

import numpy as np

from explorer.messages import listed, say
from explorer.study.charts.checks import errors_by_group
from explorer.study.checks.evidence import Evidence
from explorer.study.checks.finding import Finding, Idea, Standing
from explorer.study.data.shaping import interacting

MOST_FEATURES = 20  # the pairs grow with their square
_MOST_LEVELS = 8
_MOST_IDEAS = 2
_MOST_VIEWS = 10


def interactions(evidence: Evidence) -> Finding:
    selection = evidence.dataset.selection
    names = _strongest(evidence)
    columns = {name: evidence.standardized(name) for name in names}
    taken = {frozenset(pair) for pair in selection.interact}
    gains = {}
    for first, second in combinations(names, 2):
        if frozenset((first, second)) not in taken:
            products = columns[first].T[:, None] * columns[second].T
            gains[first, second] = evidence.gain(products.reshape(-1, products.shape[2]).T)
    if not gains:
        return Finding(
            Standing.FINE, say("does not apply"), say("There is no pair of features left to try.")
        )
    pairs = sorted(gains, key=lambda pair: (not gains[pair].counts(len(gains)), -gains[pair].share))
    views = {" × ".join(pair): partial(errors_by_group, pair=pair) for pair in pairs[:_MOST_VIEWS]}
    found = [pair for pair in pairs if gains[pair].counts(len(gains))]
    if not found:
        sentence = say("No feature's effect clearly depends on another.")
        if len(names) < len(evidence.plain):
            sentence = say(
                "Among the {count} features that were tried in pairs, no effect clearly depends "
                "on another.",
                count=len(names),
            )
        return Finding(Standing.FINE, say("none found"), sentence, views)
    ideas = [
        Idea(listed(f"{a} × {b}"), interacting(selection, a, b), (a, b))
        for a, b in found[:_MOST_IDEAS]
    ]
    return Finding(
        Standing.WARNING,
        ideas[0].name,
        say(
            "The effect of {first} depends on {second}, but the model gives it the same effect "
            "everywhere.",
            first=found[0][0],
            second=found[0][1],
        ),
        views,
        ideas=tuple(ideas),
        gain=gains[found[0]].share,
    )


def _strongest(evidence: Evidence) -> list[str]:
    """Those that move the prediction most, in the model's order. Many levels make many terms."""
    dataset = evidence.dataset
    effects = np.abs(dataset.exact.coefficients) * dataset.train.compressed.deviation[:-1]
    sizes = {
        name: effects[places].max()
        for name, places in evidence.plain.items()
        if len(places) < _MOST_LEVELS
    }
    chosen = sorted(sizes, key=lambda name: -sizes[name])[:MOST_FEATURES]
    return [name for name in sizes if name in chosen]
