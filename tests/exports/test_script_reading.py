"""The exported script reads files as `predict` does."""

import gzip
import json
import runpy
import subprocess
import sys
import zipfile
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from xlsxwriter import Workbook

from explorer.exports.documents.script import model_script
from explorer.exports.formats import export_model
from explorer.messages import set_language
from explorer.progress import unwatched
from explorer.study.predict.file_prediction import predict_file, predict_table
from explorer.study.predict.trained import trained_model
from explorer.tables.options import Kind, ReadOptions
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.exports.spreadsheets.tables import fit
from tests.helpers import dataset_of, finished

BRAZILIAN = "Relatório\n\nárea;dia;cidade;y\n(m²);;;(R$)\n{}\nFonte: IBGE\n"
OLD = "1.200,5;13/01/2024;Belém;3\n950;01/02/2024;Rio;5\n80,25;05/03/2024;rio ;4\n7;6/3/2024;Rio;9"


def script_of(path, features=None, options=None, **shape):
    moment, model = fit(path, features, options, **shape)
    export_model(path.with_name("model.py"), moment, model, unwatched)
    script = runpy.run_path(str(path.with_name("model.py")))
    return (
        model,
        moment.run.dataset.table,
        lambda file: script["predict"](script["read_file"](file)),
    )


def assert_reads_alike(path, features=None, options=None):
    """The file itself, then one that differs by a byte, and so must be found out again."""
    model, table, script = script_of(path, features, options)
    expected = predict_table(model, table).values
    assert len(set(expected[np.isfinite(expected)])) > 2
    assert_allclose(script(path), expected, rtol=1e-10)
    if path.suffix in (".csv", ".arff"):
        path.write_bytes(path.read_bytes() + b"\n")
        assert_allclose(script(path), expected, rtol=1e-10)


@pytest.fixture
def brazilian(tmp_path):
    (tmp_path / "old.csv").write_text(BRAZILIAN.format(OLD), "cp1252")
    return tmp_path / "old.csv"


def test_next_months_file_is_read_as_the_first_was(brazilian, tmp_path):
    model, _, script = script_of(brazilian, ["área", "dia", "cidade"])
    new = tmp_path / "new.csv"
    new.write_text(BRAZILIAN.format("1.300;02/03/2024;BELÉM;\n\n;04/03/2024;Rio;"), "cp1252")
    days = (datetime(2024, 3, 2) - datetime(1970, 1, 1)).days
    expected = model.intercept + np.dot(model.coefficients, [1300, days, 0])
    assert_allclose(script(new), [expected, np.nan])

    new.write_text("Cidade,dia,área\nBelém,2024-03-02,1300.000\n", "utf-8")  # plain, and reordered
    assert_allclose(script(new), [expected])


@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_run_alone_it_prints_predictions_or_names_the_columns(brazilian, houses, language):
    set_language(language)
    model, table, _ = script_of(brazilian, ["área", "dia"])
    command = [sys.executable, "-I", brazilian.with_name("model.py")]
    printed = subprocess.check_output([*command, brazilian], text=True).split()
    assert_allclose(np.array(printed, float), predict_table(model, table).values)
    refused = subprocess.run([*command, houses], capture_output=True, encoding="utf-8")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.endswith(": ['área', 'dia']\n")


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        ("R$ 1.234,50|(R$ 7,00)|R$ -|12,00-|−3,5", {}),
        ("1,234.5|12,34,567|1'000|.5|1e3|n/a", {}),
        ("12%|7.5 %|-3%|0%", {}),
        ("5 kg|7 kg|9.5 kg|11|3 lb", {}),
        ("1.2K|3M|950|$2.5B", {}),
        ("12.3*|14 [a]|15.5 (est.)|7|8|9|10|11", {}),
        ("1:05:30|0:59:01.5|26:00:00|2h30", {}),
        ("23°33'S|10°15'30\"N|5°01'S", {}),
        ("1|-999|3|x|8", {"missing": ("-999",), "zero": ("x",)}),
        ("3 Feb 2024|March 4, 2024|2024-Q3|5 de agosto de 2023|Jan-24|2024/05", {}),
        ("01/13/24 5:30 PM|02/03/24|2024-03-01T10:00:00-03:00|Tue, Mar 5 2024", {}),
        ("20240110|20240229|20231231", {"kinds": {"x": Kind.DATE}}),
        ("45301|45302.5|45400", {"kinds": {"x": Kind.DATE}}),
        ("a|A|b|c|NA|N/A", {"exact_text": True}),
    ],
)
def test_cells_in_each_spelling(tmp_path, cells, options):
    rows = (f"{cell}\t{n * n}\n" for n, cell in enumerate(cells.split("|") * 3))
    (tmp_path / "t.csv").write_text("x\ty\n" + "".join(rows), "utf-8")
    assert_reads_alike(tmp_path / "t.csv", ["x"], ReadOptions(**options))


def test_a_cell_that_it_cannot_read_is_named_even_if_it_is_filled(brazilian, tmp_path, capsys):
    _, _, script = script_of(brazilian, ["área"], fill=True)
    (tmp_path / "new.csv").write_text("área;y\n12;1\n3 acres;1\n", "utf-8")
    assert np.isfinite(script(tmp_path / "new.csv")).all()
    assert "'área' = '3 acres'" in capsys.readouterr().err


def test_a_workbook(tmp_path):
    with Workbook(
        tmp_path / "t.xlsx", {"default_date_format": "dd/mm/yy", "date_1904": True}
    ) as book:
        book.add_worksheet("Cover").write("A1", "Notes")
        sheet = book.add_worksheet("Data")
        sheet.write_row("B3", ["site", "day", "open", "size", "y"])
        for row, site in ((3, "north"), (7, "south")):
            sheet.merge_range(row, 1, row + 3, 1, site)
        for n in range(8):
            sheet.write_row(3 + n, 2, [datetime(2024, 1, 1 + n, n), n % 3 == 0, 1.234 + n, n * n])
    assert_reads_alike(tmp_path / "t.xlsx", ["site", "day", "open", "size"])


def test_stata_arff_and_archives(brazilian, tmp_path):
    frame = pd.DataFrame({"x": np.float32([3.1, 2, 7, 9]), "k": [*"abab"], "y": [1.0, 5, 2, 8]})
    frame.astype({"k": "category"}).to_stata(tmp_path / "t.dta", write_index=False)
    top = "@relation t\n@attribute x real\n@attribute 'k' {a,b}\n@attribute y real\n@data\n"
    (tmp_path / "t.arff").write_text(top + frame.to_csv(header=False, index=False))
    for name in ("t.dta", "t.arff"):
        assert_reads_alike(tmp_path / name, ["x", "k"])
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(brazilian.read_bytes()))
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.write(brazilian, "old.csv")
    for name in ("t.csv.gz", "t.zip"):
        assert_reads_alike(tmp_path / name, ["área", "dia"])


def test_once_the_file_has_changed_the_script_finds_columns_by_name(brazilian, tmp_path):
    moment, model = fit(brazilian, ["área"])
    table = moment.run.dataset.table
    brazilian.write_text("área;y\n1.200,5;3\n", "cp1252")
    export_model(tmp_path / "model.py", moment, model, unwatched)
    script = runpy.run_path(str(tmp_path / "model.py"))
    made = script["predict"](script["read_file"](brazilian))
    assert_allclose(made, predict_table(model, table).values[:1])


def test_published_files(reference, tmp_path):
    for entry in json.loads((reference / "published" / "manifest.json").read_text("utf-8")):
        path = reference / "published" / entry["file"]
        table = read_table(Source.of_file(path))
        dataset = dataset_of(table, str(entry["target"]), [*map(str, entry["features"])])
        model = trained_model(finished(dataset, epochs=1).end())
        (tmp_path / "model.py").write_text(model_script(model, dataset), "utf-8")
        script = runpy.run_path(str(tmp_path / "model.py"))
        expected = predict_file(model, Source.of_file(path), ReadOptions()).values
        assert_allclose(script["predict"](script["read_file"](path)), expected, err_msg=path.name)
