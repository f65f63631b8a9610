import subprocess
import sys

from explorer.messages import set_language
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
