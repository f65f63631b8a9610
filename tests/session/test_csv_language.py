import subprocess
import sys

import pytest

from explorer.exports.files.csv_files import Dialect
from explorer.messages import set_language
from explorer.session.files.exporting import export_table
from tests.conftest import ROOT

HOUSES = ROOT / "data" / "houses.csv"


def test_the_windows_tables_have_headers_in_its_language_that_excel_can_read(script, tmp_path):
    script.open(HOUSES)
    script.do("train")
    set_language("pt_BR")
    script.do("export_theta", tmp_path / "t.csv")
    script.do("export_costs", tmp_path / "c.csv")
    script.do("predict", HOUSES, tmp_path / "p.csv")
    theta, costs, predicted = (
        (tmp_path / f"{n}.csv").read_text("utf-8").split("\n") for n in "tcp"
    )
    assert theta[0].startswith("\ufefftermo,θ normalizado,coeficiente,")
    assert theta[1].endswith(",convergiu")
    assert costs[0] == "\ufeffépoca,custo"
    assert ",previsto: " in predicted[0]


def test_the_command_line_writes_the_same_headers_in_any_language(tmp_path, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "pt_BR")
    out = tmp_path / "t.csv"
    subprocess.run([sys.executable, "-m", "explorer", "train", HOUSES, "--out", out], check=True)
    assert out.read_text("utf-8").startswith("term,theta_scaled,coefficient,")


@pytest.mark.parametrize(("cell", "row"), [("1.5", "1.5,2"), ("1,5", "1,5;2")])
def test_pasted_cells_are_saved_with_a_separator_that_a_spreadsheet_splits_at(script, cell, row):
    script.clipboard = f"x\ty\n{cell}\t2\n3\t5\n4\t9\n"
    script.do("paste")
    script.do("train")
    script.answers.append(script.folder / "rows.csv")
    export_table(script.session, script.document.table)
    script.do("export_theta", script.folder / "t.csv")
    script.do("export_costs", script.folder / "c.csv")
    texts = [(script.folder / f"{name}.csv").read_text("utf-8") for name in ("rows", "t", "c")]
    assert (texts[0].split("\n")[1], "\t" in "".join(texts)) == (row, False)


@pytest.mark.parametrize(
    ("flags", "marked"),
    [([], False), (["--interact", "area", "bedrooms"], True)],
)
def test_our_own_signs_bring_a_byte_order_mark(cli, tmp_path, flags, marked):
    cli("train", HOUSES, "--features", "area", "bedrooms", *flags, "--out", tmp_path / "t.csv")
    text = (tmp_path / "t.csv").read_text("utf-8")
    assert (text.startswith("\ufeffterm,"), text.isascii()) == (marked, not marked)


def test_a_sign_far_down_a_file_brings_the_mark_too(tmp_path):
    Dialect().save(tmp_path / "t.csv", [[["a"]], "1\n" * 9, [["€ 2"]], [["é"]]])
    assert (tmp_path / "t.csv").read_text("utf-8") == "\ufeffa\n" + "1\n" * 9 + "€ 2\né\n"
