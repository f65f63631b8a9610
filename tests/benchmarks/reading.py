"""Reading and predicting, each against a bare `read_csv` of the same file."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from explorer.study.data.defaults import choose
from explorer.study.data.notes import about_reading
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.benchmarks.measure import best, process, ratio, table_file

READ_ROWS = 1_000_000


def figures(rows, folder):
    count = min(rows, READ_ROWS)
    for work, path, target in (
        (f"clean numbers, {count:,} × 11", table_file(folder, count), 2.5),
        (f"ids, dates and currency, {count:,} × 7", orders_file(folder, count), 3),
        ("5,000 × 2,000", wide_file(folder), 3),
    ):
        times = best(partial(_read, path), partial(pd.read_csv, path))
        yield ratio(f"Reading against a bare `read_csv`: {work}", *times, at_most=target)


def choosing_defaults(rows, folder):
    count = min(rows, READ_ROWS)
    for shape, path in (
        (f"{count:,} × 11", table_file(folder, count)),
        (f"ids, dates and currency, {count:,} × 7", orders_file(folder, count)),
        ("5,000 × 2,000", wide_file(folder)),
    ):
        choosing = partial(_choose_afresh, _read(path))
        times = best(choosing, partial(_read, path))
        yield ratio(f"Choosing the defaults against reading: {shape}", *times, at_most=0.2)


def _choose_afresh(table):
    table = replace(table)  # nothing is cached for a copy
    list(about_reading(table, choose(table)))


def predicting(rows, folder):
    path, model, out = table_file(folder, rows), folder / "model.json", folder / "predicted.csv"
    process("-m", "explorer", "train", table_file(folder, 1000), "--out", model)
    bare = "import pandas, sys; pandas.read_csv(sys.argv[1])"
    ours = partial(process, "-m", "explorer", "predict", model, path, "--out", out)
    times = best(ours, partial(process, "-c", bare, path), repeats=3)
    out.unlink()
    work = f"`predict --out` against a bare `read_csv`, whole process, {rows:,} × 11"
    yield ratio(work, *times, at_most=4)


def _read(path):
    return read_table(Source.of_file(path))


def orders_file(folder, rows):
    """Every id differs, and so does nearly every time and amount."""
    path = folder / f"orders-{rows}.csv"
    if not path.exists():
        random = np.random.default_rng(0)
        seconds = random.integers(1_400_000_000, 1_700_000_000, rows)
        times = pd.to_datetime(seconds, unit="s")
        columns = {
            "order id": [f"ORD-{number:08}" for number in random.permutation(rows)],
            "placed": times,
            "due": times.normalize().strftime("%d/%m/%Y"),
            "region": random.choice(["north", "south", "east", "west"], rows),
            "units": random.integers(1, 50, rows),
            "weight": random.uniform(0, 100, rows).round(3),
            "price": [f"${cents / 100:,.2f}" for cents in random.integers(100, 10**7, rows)],
        }
        pd.DataFrame(columns).to_csv(path, index=False)
    return path


def wide_file(folder):
    path = folder / "5000-by-2000.csv"
    if not path.exists():
        block = np.random.default_rng(0).normal(size=(500, 2000)).round(4).tolist()
        text = "".join(",".join(map(str, row)) + "\n" for row in block)
        path.write_text(",".join(f"x{n}" for n in range(2000)) + "\n" + text * 10)
    return path
