"""Would a feature do better as a curve?"""

from functools import partial

import numpy as np

from explorer.messages import say, say_count
from explorer.study.charts.checks import errors_against_term
from explorer.study.checks.evidence import Evidence, Gain
from explorer.study.checks.finding import Finding, Idea, Standing, rescalings, target_rescalings
from explorer.study.data.selection import MAX_DEGREE, Selection
from explorer.study.data.shaping import powered

_MOST_MENDED = 2  # features at a time: each idea costs a pass over the rows


def curvature(evidence: Evidence) -> Finding:
    selection = evidence.dataset.selection
    tried = {name: _gains(evidence, name) for name in evidence.plain if evidence.is_numeric(name)}
    if not tried:
        sentence = say("Every feature is a category, so there is no line that could bend.")
        return Finding(Standing.FINE, say("does not apply"), sentence)
    tests = sum(map(len, tried.values()))
    gains = {
        name: max((gain.share for gain in found if gain.counts(tests)), default=0.0)
        for name, found in tried.items()
    }
    names = sorted(gains, key=lambda name: -gains[name])
    views = {name: partial(errors_against_term, place=evidence.plain[name][0]) for name in names}
    bent = tuple(name for name in names if gains[name])
    if not bent:
        sentence = say("The errors show no clear bend against any feature.")
        return Finding(Standing.FINE, say("no bend"), sentence, views)
    ideas = [idea for name in bent[:_MOST_MENDED] for idea in _ideas(selection, name)]
    return Finding(
        Standing.WARNING,
        say_count("{names} bends", "{count} features bend", len(bent), names=bent),
        say(
            "The errors bend against {names}: the model is too high over one part of the range "
            "and too low over another.",
            names=bent,
        ),
        views,
        ideas=(*ideas, *target_rescalings(selection)),
        gain=gains[bent[0]],
    )


def _higher_degrees(selection: Selection, name: str) -> range:
    """The next two, as a square alone cannot follow an S."""
    degree = dict(selection.power).get(name, selection.degree)
    return range(degree + 1, min(degree + 2, MAX_DEGREE) + 1)


def _gains(evidence: Evidence, name: str) -> list[Gain]:
    degrees = _higher_degrees(evidence.dataset.selection, name)
    powers = np.vander(evidence.standardized(name)[:, 0], degrees.stop, increasing=True)
    return [evidence.gain(np.asfortranarray(powers[:, degrees.start : k + 1])) for k in degrees]


def _ideas(selection: Selection, name: str) -> list[Idea]:
    """The simplest first."""
    powers = [
        Idea(
            say("A curve of degree {degree} in {name}", degree=degree, name=name),
            powered(selection, name, degree),
            name,
        )
        for degree in _higher_degrees(selection, name)
    ]
    return [*rescalings(selection, name, name), *powers]
