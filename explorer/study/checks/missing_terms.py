"""Does the model lack a term: a column that is left out, a curve, or an interaction?"""

from functools import partial

from explorer.messages import listed, say, say_count
from explorer.study.charts.diagnostics import (
    errors_against_column,
    errors_against_term,
    errors_by_group,
)
from explorer.study.checks.finding import (
    Evidence,
    Finding,
    Idea,
    Status,
    plain_terms,
    rescalings,
    target_rescalings,
)
from explorer.study.data.selection import MAX_DEGREE
from explorer.study.data.shaping import as_categories, interacting, powered
from explorer.study.selection.improve.space import MOST_PAIRED, Use
from explorer.tables.options import Kind

_MOST_IDEAS = 2  # of each check: an idea costs a pass over the rows
_MOST_VIEWS = 10


def left_out(evidence: Evidence) -> Finding:
    dataset, space = evidence.dataset, evidence.space
    columns = {name: dataset.table.column(name) for name in space.others}
    tried = {
        name: evidence.formula.using(space.forms(name)[0])
        for name, column in columns.items()
        if column.kind is not Kind.DATE and space.forms(name)  # dates have a check of their own
    }
    if not tried:
        sentence = say("The model has every column that could fairly be a feature.")
        return Finding(Status.FINE, say("none"), sentence)
    gains = evidence.gains({name: [formula] for name, formula in tried.items()})
    views = {n: partial(errors_against_column, column=columns[n]) for n in [*gains][:_MOST_VIEWS]}
    if not (useful := tuple(name for name in gains if gains[name])):
        sentence = say("No column that is left out clearly explains the errors.")
        return Finding(Status.FINE, say("none of use"), sentence, views)
    ideas = (
        Idea(
            say("Adding {name}", name=name), space.selection(tried[name], evidence.fit.scale), name
        )
        for name in useful[:_MOST_IDEAS]
    )
    sentence = say(
        "The errors go with {names}, which the model lacks. A column helps only if it is known "
        "before the target is.",
        names=useful,
    )
    brief = say_count("{names}", "{count} columns", len(useful), names=useful)
    return Finding(Status.WARNING, brief, sentence, views, ideas=(*ideas,), gain=gains[useful[0]])


def curvature(evidence: Evidence) -> Finding:
    dataset, formula, plain = evidence.dataset, evidence.formula, plain_terms(evidence.dataset)
    tried = {name: _curves(evidence, name) for name in plain if name not in dataset.design.levels}
    if not tried:
        sentence = say("Every feature is a category, so there is no line that could bend.")
        return Finding(Status.FINE, say("does not apply"), sentence)
    gains = evidence.gains({name: [*map(formula.using, uses)] for name, uses in tried.items()})
    views = {name: partial(errors_against_term, place=plain[name][0]) for name in gains}
    if not (bent := tuple(name for name in gains if gains[name])):
        sentence = say("The errors show no clear bend against any feature.")
        return Finding(Status.FINE, say("no bend"), sentence, views)
    selection, ideas = dataset.selection, []
    for name in bent[:_MOST_IDEAS]:
        ideas += rescalings(selection, name, name)
        for use in tried[name]:
            title = say("A curve of degree {degree} in {name}", degree=use.degree, name=name)
            changed = powered(selection, name, use.degree)
            if use.coded:
                title = say("Treating {name} as categories", name=name)
                changed = as_categories(selection, name)
            ideas.append(Idea(title, changed, name))
    return Finding(
        Status.WARNING,
        say_count("{names} bends", "{count} features bend", len(bent), names=bent),
        say(
            "The errors bend against {names}: the model is too high over one part of the range "
            "and too low over another.",
            names=bent,
        ),
        views,
        ideas=(*ideas, *target_rescalings(evidence.dataset)),
        gain=gains[bent[0]],
    )


def _curves(evidence: Evidence, name: str) -> list[Use]:
    """The next two degrees, as a square cannot follow an S; then categories, as for an hour."""
    use = evidence.formula.by_column[name]
    degrees = range(use.degree + 1, min(use.degree + 2, MAX_DEGREE) + 1)
    coded = [each for each in evidence.space.forms(name) if each.coded]
    return [*(use._replace(degree=degree) for degree in degrees), *coded]


def interactions(evidence: Evidence) -> Finding:
    formula, plain = evidence.formula, plain_terms(evidence.dataset)
    tried = [p for p in evidence.fit.new_pairs() if {*p} <= plain.keys()]
    if not tried:
        sentence = say("There is no pair of features left to try.")
        return Finding(Status.FINE, say("does not apply"), sentence)
    gains = evidence.gains({pair: [formula.pairing(pair)] for pair in tried})
    views = {" × ".join(p): partial(errors_by_group, pair=p) for p in [*gains][:_MOST_VIEWS]}
    if not (found := [pair for pair in gains if gains[pair]]):
        sentence = say("No feature's effect clearly depends on another.")
        if len(plain) > MOST_PAIRED:
            sentence = say(
                "Among the {count} features that were tried in pairs, no effect clearly depends "
                "on another.",
                count=MOST_PAIRED,
            )
        return Finding(Status.FINE, say("none found"), sentence, views)
    ideas = tuple(
        Idea(listed(f"{a} × {b}"), interacting(evidence.dataset.selection, a, b), (a, b))
        for a, b in found[:_MOST_IDEAS]
    )
    sentence = say(
        "The effect of {first} depends on {second}, but the model gives it the same effect "
        "everywhere.",
        first=found[0][0],
        second=found[0][1],
    )
    return Finding(
        Status.WARNING, ideas[0].name, sentence, views, ideas=ideas, gain=gains[found[0]]
    )
