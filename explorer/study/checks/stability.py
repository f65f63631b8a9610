"""Are the coefficients firm, or do they rest on a few rows or on features that repeat others?"""

from functools import partial

import numpy as np

from explorer.messages import format_number, joined, listed, say, say_count
from explorer.study.charts.diagnostics import errors_against_leverage, inflation_chart
from explorer.study.checks.finding import Evidence, Finding, Idea, Status, plain_terms
from explorer.study.data.dataset import Dataset
from explorer.study.data.notes import counted
from explorer.study.data.shaping import POOL_SIZES, excluding, pooled, without
from explorer.study.explain.statistics import overdispersion

_RARE, _MOST_POOLS = 5, 3
_FEW_ROWS = 50  # among fewer, an ordinary row often has a Cook's distance of 0.5
_MOST_INFLATION = 10.0
_EXACT = 1e9
_MOST_IDEAS = 3


def influence(evidence: Evidence) -> Finding:
    """Does the fit rest on a few rows?"""
    dataset, diagnosis = evidence.dataset, evidence.diagnosis
    spread = overdispersion(dataset) or 1.0  # which swells every row's distance alike
    limit = spread * (1.0 if dataset.train.count < _FEW_ROWS else 0.5)
    views = {"": partial(errors_against_leverage, largest=diagnosis.influential, limit=limit)}
    count = int((diagnosis.distances > limit).sum())
    rows = dataset.train.rows.in_table(diagnosis.influential[: max(1, count)]).tolist()
    lines = tuple(int(dataset.table.lines[row]) for row in rows)
    distance = format_number(float(diagnosis.distances[0]), 3)
    if not count:
        sentence = say(
            "No single row moves the fit much. The largest Cook's distance is {distance}, at "
            "line {lines}.",
            distance=distance,
            lines=lines,
        )
        if diagnosis.lone_rows:
            alone = say_count(
                "But {count} row sets a coefficient by itself, as a category's only row does.",
                "But {count} rows each set a coefficient alone, as a category's only row does.",
                diagnosis.lone_rows,
            )
            sentence = joined(sentence, alone)
        return Finding(Status.FINE, say("none found"), sentence, views, rows=(*rows,))
    sentence = say_count(
        "Line {lines} pulls the fit towards itself: its Cook's distance is {distance}. See "
        "whether it is a mistake before you leave it out.",
        "Lines {lines} pull the fit towards themselves: Cook's distance reaches {distance}. See "
        "whether they are mistakes before you leave them out.",
        count,
        lines=lines,
        distance=distance,
    )
    name = say_count("Leaving out this row", "Leaving out these rows", count)
    return Finding(
        Status.WARNING,
        say_count("line {lines}", "lines {lines}", count, lines=lines),
        sentence,
        views,
        ideas=(Idea(name, excluding(dataset.selection, lines)),),
        first_suspect=bool(diagnosis.distances[0] > spread),
        rows=(*rows,),
    )


def rare_categories(dataset: Dataset) -> Finding | None:
    """Do coefficients rest on rare categories? None where there are no two to pool."""
    found, ideas = {}, []
    for name in dataset.design.levels:
        counts = np.bincount(dataset.values[name][dataset.train.rows.every].astype(np.int64))
        if 2 <= (rare := int((counts < _RARE).sum())) < len(counts):
            found[name] = rare
            pools = {int((counts < n).sum()): n for n in POOL_SIZES[::-1] if n <= counts.max()}
            for least in sorted(pools.values())[:_MOST_POOLS]:
                title = say("Pooling {name} below {least} rows", name=name, least=least)
                ideas.append(Idea(title, pooled(dataset.selection, name, least), name, True))
    if not found:
        return None
    names = sorted(found, key=lambda name: -found[name])[:_MOST_POOLS]
    sentence = say(
        "Some categories have fewer than {least} training rows, so their coefficients are mostly "
        "noise: {columns}.",
        least=_RARE,
        columns=counted(found),
    )
    kept = tuple(idea for idea in ideas if idea.family in names)
    return Finding(Status.WARNING, listed(*names), sentence, ideas=kept)


def collinearity(dataset: Dataset) -> Finding:
    """Do some features repeat each other? Powers and products always do, so they do not count."""
    factors = _inflation(dataset)
    if len(dataset.features) < 2 or not factors:
        sentence = say("This check needs two features, one of them numeric.")
        return Finding(Status.FINE, say("does not apply"), sentence)
    views = {"": partial(inflation_chart, factors=factors, limit=_MOST_INFLATION)}
    worst, largest = next(iter(factors.items()))
    figure = say(
        "The largest variance inflation factor is {factor}, for {name}.",
        factor=format_number(largest, 3),
        name=worst,
    )
    repeated = tuple(name for name, factor in factors.items() if factor > _MOST_INFLATION)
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
