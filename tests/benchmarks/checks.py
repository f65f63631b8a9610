import numpy as np
import statsmodels.api as sm

from explorer.model.settings import Settings
from explorer.study.checks import run_checks, suggest
from explorer.study.data.dataset import prepare
from explorer.study.data.defaults import choose
from explorer.study.data.shaping import transformed
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.benchmarks.measure import best, ratio, table_file


def figures(rows, folder):
    rows //= 10
    table = read_table(Source.of_file(table_file(folder, rows)))
    selection = choose(table)
    A = sm.add_constant(np.array([column.values for column in table.columns[:-1]]).T)
    y = table.columns[-1].values

    def ours(selection=selection):
        dataset = prepare(table, selection)
        suggest(dataset, Settings(), run_checks(dataset))

    def theirs(method):
        return lambda: sm.OLS(y, A).fit(method, cov_type="HC3").bse

    bent = transformed(selection, selection.features[0], "sqrt")
    checked, mended, *peers = best(
        ours, lambda: ours(bent), theirs("pinv"), theirs("qr"), repeats=3
    )
    work = f"The exact fit and every check against statsmodels' OLS with HC3, {rows:,} × 10"
    yield ratio(work, checked, min(peers), at_most=1)
    yield ratio("The same, where a feature bends and its remedies are measured", mended, min(peers))
