from dataclasses import replace

import numpy as np
import pandas as pd
import statsmodels.api as sm

from explorer.model.settings import Settings
from explorer.progress import unwatched
from explorer.study.data.changes import with_formula
from explorer.study.data.request import requested
from explorer.study.run import prepared_run
from tests.benchmarks.measure import best, ratio
from tests.helpers import table_of

FORMULAS = {
    "a / b": lambda a, b: a / b,
    "log(a) + sqrt(b) * 2": lambda a, b: np.log(a) + np.sqrt(b) * 2,
    "a / b^2 >= 0.1 and b < 50": lambda a, b: ((a / b**2 >= 0.1) & (b < 50)).astype(float),
    "if(a > 30, a - b, 0)": lambda a, b: np.where(a > 30, a - b, 0),
}


def figures(rows, folder):
    yield from formulas(rows)
    yield many_levels(rows // 100)


def formulas(rows):
    """Ours is the whole of adding the column: parsing, gaps, and its range."""
    values, small = np.random.default_rng(0).uniform(1, 99, (2, rows)), table_of("a,b\n1,2\n3,5\n")
    columns = tuple(replace(c, values=v) for c, v in zip(small.columns, values, strict=True))
    table = replace(small, columns=columns, lines=np.arange(rows) + 2)
    for text, plain in FORMULAS.items():
        works = lambda t=text: with_formula(table, "c", t), lambda f=plain: f(*values)
        assert np.allclose(works[0]().column("c").values, works[1]())
        yield ratio(f"`{text}` against numpy, {rows:,} rows", *best(*works), at_most=2)


def many_levels(rows, levels=300):
    """Each side starts from a table in memory. Ours ends with a converged descent."""
    random = np.random.default_rng(0)
    codes, x = random.integers(levels, size=rows), random.normal(size=rows)
    y = random.normal(size=levels)[codes] + x + random.normal(size=rows)
    frame = pd.DataFrame({"town": [f"town {code:03}" for code in codes], "x": x, "y": y})
    table, frame = table_of(frame.to_csv(index=False)), frame.astype({"town": "category"})

    def ours():
        run = prepared_run(table, requested(table, "y", ["x", "town"]), Settings(), unwatched)
        run.descent.finish()
        return run.end().coefficients

    def theirs(method="qr"):
        X = pd.get_dummies(frame[["x", "town"]], drop_first=True, dtype=float).to_numpy()
        return sm.OLS(y, np.column_stack([np.ones(rows), X]), hasconst=True).fit(method).params

    assert np.allclose(ours(), theirs(), atol=1e-5)
    own, *others = best(ours, theirs, lambda: theirs("pinv"), repeats=2)
    work = f"statsmodels' faster method against ours, {levels} levels on {rows:,} rows"
    return ratio(work, min(others), own, at_least=1)
