"""Does the fit, or a category's coefficient, rest on a few rows?"""

from functools import partial

import numpy as np

from explorer.messages import format_number, joined, listed, say, say_count
from explorer.study.charts.checks import errors_against_leverage
from explorer.study.checks.finding import Evidence, Finding, Idea, Status
from explorer.study.data.dataset import Dataset
from explorer.study.data.notes import counted
from explorer.study.data.shaping import POOL_SIZES, excluding, pooled

_RARE, _MOST_POOLS = 5, 3
_FEW_ROWS = 50  # among fewer, an ordinary row often has a Cook's distance of 0.5


def influence(evidence: Evidence) -> Finding:
    dataset, diagnosis = evidence.dataset, evidence.diagnosis
    limit = 1.0 if dataset.train.count < _FEW_ROWS else 0.5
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
        first_suspect=bool(diagnosis.distances[0] > 1),
        rows=(*rows,),
    )


def rare_categories(dataset: Dataset) -> Finding | None:
    """None where no feature has two of them, so that there is nothing to pool."""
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
