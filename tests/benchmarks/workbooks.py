"""Reading a workbook, against pandas with the same library; and what a stray cell costs."""

import pandas as pd
import xlsxwriter

from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.benchmarks.measure import best, linear_data, ratio

ROWS = 50_000


def workbook_file(folder, rows, stray=False):
    path = folder / f"{rows}{'-stray' * stray}.xlsx"
    X, y = linear_data(rows, 10)
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, [*(f"x{n}" for n in range(10)), "y"])
        for row in range(rows):
            sheet.write_row(row + 1, 0, [*X[row].round(4).tolist(), round(y[row], 4)])
        if stray:
            sheet.write("XFD1048576", "end")
    return path


def figures(rows, folder):
    def reading(path):
        return lambda: read_table(Source.of_file(path))

    large = workbook_file(folder, ROWS)
    times = best(reading(large), lambda: pd.read_excel(large, engine="calamine"), repeats=2)
    yield ratio(f"Read an .xlsx of {ROWS:,} × 11, against read_excel with calamine", *times)
    times = best(*(reading(workbook_file(folder, 1_000, stray)) for stray in (True, False)))
    yield ratio("Read 1,000 rows with a cell in XFD1048576, against without", *times, at_most=1.5)
