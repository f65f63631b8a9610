"""The exported script agrees with `predict` row for row, or refuses the file."""

import json
import re
import runpy
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from explorer.exports.documents.script import model_script
from explorer.messages import set_language
from explorer.study.predict.file_prediction import predict_file
from explorer.study.predict.trained import trained_model
from explorer.tables.options import ReadOptions
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.helpers import dataset_of, finished

NUMBERS = ["12", "7.5", "-3", "0", "1e2", " 4 ", "", "NA", "1.200", "950"]
ODD_NUMBERS = ["5%", "$1,000", "1,5", "1.200,5", "(7)", "3 kg", "-999", "1.2K", "x", "-"]
DAYS = ["2024-03-02", "2024-01-13 10:30", "2023-12-31", ""]
ODD_DAYS = ["02/03/2024", "02/03/2024", "01/13/2024", "March 4, 2024", "20240110"]
CITIES = ["Rio", "rio ", "Belém", "BELÉM", "Natal", "", "NA"]


def trained_on(folder, text, features, **shape):
    (folder / "old.csv").write_text(text, "utf-8")
    dataset = dataset_of(read_table(Source.of_file(folder / "old.csv")), "y", features, **shape)
    model = trained_model(finished(dataset).end())
    (folder / "model.py").write_text(model_script(model, dataset), "utf-8")
    return model, runpy.run_path(str(folder / "model.py"))


def sales(separator=","):
    rows = [
        [
            repr(n * n % 17 + 0.5),
            f"2024-01-{n + 1:02}",
            ("Rio", "Belém")[n % 3 > 0],
            str(n * 7 % 11),
        ]
        for n in range(20)
    ]
    text = "\n".join(map(separator.join, [["área", "dia", "cidade", "y"], *rows]))
    brazilian = re.sub(r"2024-01-(..)", r"\1/01/2024", text.replace(".", ","))
    return brazilian if separator == ";" else text


def both(model, script, path):
    """The script's predictions and the app's. The first is None where the script refuses."""
    try:
        made = script["predict"](script["read_file"](path))
    except ValueError:
        return None, None
    return made, predict_file(model, Source.of_file(path), ReadOptions()).values


@pytest.mark.parametrize("fill", [False, True])
@pytest.mark.parametrize("trained_with", [",", ";"])
def test_it_agrees_with_predict_or_refuses(tmp_path, fill, trained_with):
    model, script = trained_on(tmp_path, sales(trained_with), ["área", "dia", "cidade"], fill=fill)
    cells = (NUMBERS * 4 + ODD_NUMBERS, DAYS * 6 + ODD_DAYS, CITIES)
    agreed = []

    @settings(max_examples=40)
    @given(st.lists(st.tuples(*map(st.sampled_from, cells)), min_size=1, max_size=4), st.booleans())
    def check(rows, semicolons):
        lines = [("área", "dia", "cidade", "id"), *((*row, "7") for row in rows)]
        quoted = ([f'"{cell}"' if "," in cell else cell for cell in line] for line in lines)
        text = "\n".join(map(",;"[semicolons].join, quoted))
        (tmp_path / "new.csv").write_text(text, "utf-8")
        made, expected = both(model, script, tmp_path / "new.csv")
        if made is not None:
            assert len(made) == len(rows)
            assert_allclose(made, expected, rtol=1e-9, err_msg=text)
            agreed.append(text)

    check()
    assert len(agreed) >= 10


@pytest.mark.parametrize("cell", ["5%", '"$1,000"', "-999", "3 acres"])
def test_a_cell_that_is_not_plain_is_refused_even_where_gaps_are_filled(tmp_path, cell):
    _, script = trained_on(tmp_path, sales(), ["área"], fill=True)
    (tmp_path / "new.csv").write_text(f"área,y\n12,1\n{cell},1\n", "utf-8")
    with pytest.raises(ValueError, match="Cannot read this cell: área"):
        script["read_file"](tmp_path / "new.csv")


@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_run_alone_it_prints_a_line_for_each_row_or_points_to_predict(tmp_path, houses, language):
    set_language(language)
    model, _ = trained_on(tmp_path, sales(";"), ["área", "cidade"])
    (tmp_path / "new.csv").write_text("cidade;área\nBelém;2,5\nRio;\nBelém;4\n", "utf-8")
    command = [sys.executable, "-I", tmp_path / "model.py"]
    printed = subprocess.check_output([*command, tmp_path / "new.csv"], text=True).splitlines()
    assert printed[1] == ""
    expected = model.intercept + model.coefficients[0] * np.array([2.5, 4])
    assert_allclose(np.array(printed[::2], float), expected)
    refused = subprocess.run([*command, houses], capture_output=True, encoding="utf-8")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "['área', 'cidade']" in refused.stderr
    assert "descent-explorer predict" in refused.stderr


def test_a_file_with_no_header(tmp_path):
    (tmp_path / "old.csv").write_text("1.5,2\n2,5\n4,6\n5,9\n")
    dataset = dataset_of(read_table(Source.of_file(tmp_path / "old.csv")))
    model = trained_model(finished(dataset).end())
    (tmp_path / "model.py").write_text(model_script(model, dataset), "utf-8")
    made, expected = both(model, runpy.run_path(str(tmp_path / "model.py")), tmp_path / "old.csv")
    assert len(made) == 4
    assert_allclose(made, expected)


def test_published_files(reference, tmp_path):
    agreed = 0
    for entry in json.loads((reference / "published" / "manifest.json").read_text("utf-8")):
        path = reference / "published" / entry["file"]
        table = read_table(Source.of_file(path))
        dataset = dataset_of(table, str(entry["target"]), [*map(str, entry["features"])])
        model = trained_model(finished(dataset, epochs=1).end())
        (tmp_path / "model.py").write_text(model_script(model, dataset), "utf-8")
        made, expected = both(model, runpy.run_path(str(tmp_path / "model.py")), path)
        if made is not None:
            assert_allclose(made, expected, err_msg=path.name)
            agreed += 1
    assert agreed
