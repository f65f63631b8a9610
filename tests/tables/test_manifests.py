import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from explorer.tables.options import Kind, ReadOptions
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.tables.reading import notes

ROOT = Path(__file__).parents[2]
FOLDERS = (ROOT / "tests/fixtures/cases", ROOT.parent / "shared/reference/published")
ENTRIES = [
    pytest.param(folder, entry, id=entry["file"])
    for folder in FOLDERS
    if folder.is_dir()
    for entry in json.loads((folder / "manifest.json").read_text("utf-8"))
]


def open_table(path, **options):
    return read_table(Source.of_file(path), ReadOptions(**options))


def assert_fit(features, target, expected):
    rows = np.column_stack([*features, target])
    rows = rows[~np.isnan(rows).any(axis=1)]
    spread = rows[:, :-1].std(axis=0)
    fit = LinearRegression().fit(rows[:, :-1] / spread, rows[:, -1])
    assert len(rows) == expected["rows_used"]
    assert fit.coef_ / spread == pytest.approx(expected["coefficients"], rel=1e-6, abs=1e-12)
    assert fit.intercept_ == pytest.approx(expected["intercept"], rel=1e-6, abs=1e-12)


@pytest.mark.parametrize(("folder", "entry"), ENTRIES)
def test_each_entry_gives_its_fit(folder, entry):
    table = open_table(folder / entry["file"])
    wanted = [*entry["features"], entry["target"]]
    *features, target = (table.column(str(name)).values for name in wanted)
    assert_fit(features, target, entry)
    assert {name for name in wanted if isinstance(name, str)} <= set(table.names)


def test_categories_give_their_fit(reference):
    entries = json.loads((reference / "published/manifest.json").read_text("utf-8"))
    expected = next(entry for entry in entries if "with_categories" in entry)["with_categories"]
    table = open_table(reference / "published/insurance.csv")
    features = [table.column(name).values for name in ("age", "bmi", "children")]
    for column in map(table.column, ("sex", "smoker", "region")):
        features += [column.values == level for level in range(1, len(column.levels))]
    assert_fit(features, table.column("charges").values, expected)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("GLB_AIRS_stacked.csv", "Another table starts on line 28"),
        ("Consumo_cerveja.csv", "25.461 was read as separating thousands"),
        ("bcdata.sgs.24363.csv", "day first"),
        ("Financial_Sample.csv", "53 dashes, read as 0"),
        ("co2_annmean_mlo.csv", "Skipped 55 lines"),
    ],
)
def test_judgements_in_published_files_are_noted(reference, name, said):
    assert said in notes(open_table(reference / "published" / name))


@pytest.mark.parametrize(
    "name", ["Advertising.csv", "winequality-red.csv", "housing.csv", "penguins.csv"]
)
def test_clean_published_files_have_no_notes(reference, name):
    assert notes(open_table(reference / "published" / name)) == ""


def test_only_the_cases_with_a_judgement_have_notes(cases):
    noted = {path.name: said for path in cases.glob("*.csv") if (said := notes(open_table(path)))}
    assert "read as cp1252" in noted.pop("cp1252.csv")
    assert "read as utf-16" in noted.pop("utf16_tabs.csv")
    assert noted == {
        "title_row.csv": "Skipped 1 line above the table, which starts on line 2.",
        "padded_thousands_percent.csv": (
            "Percentages in “Promo Share” were read as points: 12% is 12."
        ),
    }


def test_the_layout_tells_what_was_found(cases):
    layout = open_table(cases / "utf16_tabs.csv").layout
    assert (layout.encoding, layout.separator, layout.decimal) == ("utf-16", "\t", ",")
    assert open_table(cases / "title_row.csv").layout.header_row == 2


def test_gaps_are_counted_by_column(cases):
    table = open_table(cases / "missing_cell.csv")
    assert [(c.kind, c.missing) for c in table.columns] == [
        ("number", 1),
        ("number", 1),
        ("text", 1),
    ]
    assert (table.column("y").low, table.column("y").high) == (4.2, 22.3)
    assert table.column("note").kind is Kind.TEXT
