"""Tables that between them call for every loss, a forecast, and categories by the dozen."""

import numpy as np
import pandas as pd


def write_tables(folder):
    """Each file, with the choices that bring out what it is for."""
    random, rows = np.random.default_rng(0), 72
    x, noise, y = random.uniform(1, 9, rows), random.normal(size=rows), random.normal(size=rows)
    shop, years = np.resize([f"shop {n}" for n in range(30)], rows), random.integers(1, 5, rows)
    months = pd.date_range("2019-01-01", periods=rows, freq="MS")
    visits = random.poisson(years * np.exp(x / 4))
    tables = {
        "classes": ({"x": x, "z": noise, "y": np.where(x + 2 * y > 5, "yes", "no")}, {}),
        "counts": ({"x": x, "years": years, "y": visits}, {"loss": "poisson", "exposure": "years"}),
        "months": ({"month": months, "y": np.arange(rows) + 5 * np.sin(months.month) + y}, {}),
        "separated": ({"x": x, "y": (x > 5) * 1}, {}),
        "kinds": ({"x": x, "shop": shop, "y": np.resize([*"abc"], rows)}, {"positive": "b"}),
        "shops": ({"x": x, "shop": shop, "y": x + y}, {"features": ("x", "shop")}),
    }
    for name, (columns, choices) in tables.items():
        pd.DataFrame(columns).to_csv(path := folder / f"{name}.csv", index=False)
        yield path, choices
