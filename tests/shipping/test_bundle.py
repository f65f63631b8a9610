"""The archive that `python3 run.py bundle` built, unpacked elsewhere and run with no Python.

It takes minutes to build, so these run only with BUNDLE=1.
"""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from explorer.exports.formats import FORMATS
from explorer.model import background
from tests.conftest import ROOT
from tests.desktop import new_desktop, wait_for
from tests.model.descents import assert_same_run, descent_of

pytestmark = pytest.mark.skipif(
    not os.environ.get("BUNDLE") or sys.platform != "linux",
    reason="needs Linux, python3 run.py bundle, and BUNDLE=1",
)
PENGUINS = ROOT / "data" / "penguins.csv", "--target", "body_mass_g"


@pytest.fixture(scope="module")
def archive():
    (built,) = (ROOT / "dist").glob("*.tar.xz")
    return built


@pytest.fixture(scope="module")
def folder(archive, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("Área de trabalho")
    subprocess.run(["tar", "-xf", archive], cwd=elsewhere, check=True)
    return elsewhere / "descent-explorer"


@pytest.fixture
def bare(tmp_path):
    """The whole environment: an empty path and an empty home."""
    return {"PATH": str(tmp_path / "nothing"), "HOME": str(tmp_path), "LANG": "C.UTF-8"}


@pytest.fixture
def app(folder, bare, tmp_path):
    def call(*arguments, **variables):
        command = [folder / "descent-explorer", *arguments]
        result = subprocess.run(command, env=bare | variables, cwd=tmp_path, capture_output=True)
        logs = [log.read_text("utf-8") for log in tmp_path.rglob("errors.log")]
        assert (result.returncode, logs) == (0, []), result.stderr.decode()
        return result.stdout.decode()

    return call


@pytest.fixture
def workbook(houses, tmp_path):
    book = openpyxl.Workbook()
    header, *rows = (line.split(",") for line in houses.read_text().split())
    for row in (header, *([float(cell) for cell in row] for row in rows)):
        book.active.append(row)
    book.save(tmp_path / "houses.xlsx")
    return tmp_path / "houses.xlsx"


def test_the_window_reads_a_workbook_trains_and_exports_a_report(folder, bare, workbook, tmp_path):
    command = [folder / "descent-explorer", workbook]
    with (
        new_desktop() as desktop,
        subprocess.Popen(command, env=bare | desktop.variables, cwd=tmp_path) as window,
    ):
        try:
            desktop.focus("houses.xlsx")
            desktop.press("ctrl+r")
            wait_for(lambda: [*tmp_path.rglob("*.descent")])  # kept when a run ends
            desktop.press("ctrl+e")
            desktop.save_as("Export", tmp_path / "report.html")
            wait_for((tmp_path / "report.html").exists)
            loaded = re.findall(r" (/.*\.so.*)", Path(f"/proc/{window.pid}/maps").read_text())
            window.send_signal(signal.SIGINT)
            assert window.wait(60) == 0
        finally:
            window.kill()
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "0.0638434" in report
    assert "data:image/svg+xml" in report
    carried = {path for path in loaded if re.search(r"python|Qt6|xcb-(cursor|icccm|keysyms)", path)}
    assert any("xcb-cursor" in path for path in carried)
    assert [path for path in carried if not Path(path).is_relative_to(folder)] == []


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_export_finds_its_late_imports(app, tmp_path, suffix):
    app("train", *PENGUINS, "--epochs", "20", "--out", f"model{suffix}")
    assert (tmp_path / f"model{suffix}").stat().st_size > 200


def test_it_answers_as_the_source_does(app, trained, workbook):
    for arguments in ([workbook], [*PENGUINS, "--optimizer", "adam", "--epochs", "50"]):
        frozen = json.loads(app("train", *arguments, "--json"))
        assert frozen["theta"] == pytest.approx(trained(*arguments)["theta"], rel=1e-9)


def test_it_reads_every_format(app, tmp_path):
    frame = pd.DataFrame({"x": [1.5, 2, 4], "town": ["a", "b", "a"], "day": pd.Timestamp(0)})
    frame.to_stata(tmp_path / "t.dta", write_index=False)
    frame.to_json(tmp_path / "t.json", orient="records", date_format="iso")
    frame.to_html(tmp_path / "t.html", index=False)
    pyreadstat.write_sav(frame, tmp_path / "t.sav")
    head = "@relation r\n@attribute x real\n@attribute town {a,b}\n@attribute day date\n@data\n"
    (tmp_path / "t.arff").write_text(head + frame.to_csv(index=False, header=False))
    for suffix in ("dta", "json", "html", "sav", "arff"):
        columns = json.loads(app("columns", f"t.{suffix}", "--json"))["columns"]
        found = [(column["type"], column["max"]) for column in columns]
        assert found == [("number", 4), ("text", None), ("date", 0)], suffix
    assert "1500-01-01" in app("columns", ROOT / "tests/fixtures/workbooks/types.parquet")


def test_it_speaks_portuguese_and_reads_its_files(app, cases):
    assert "Convergiu" in app("train", cases / "cp1252.csv", LANG="pt_BR.UTF-8")


def test_a_child_process_serves(folder, bare, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(folder / "descent-explorer"))
    monkeypatch.setenv("PATH", bare["PATH"])
    monkeypatch.setattr(
        background, "_burst", lambda descent: None
    )  # so that only a child can finish
    descent, alone = descent_of(method="sgd", epochs=30), descent_of(method="sgd", epochs=30)
    deadline = time.monotonic() + 60
    background.finish_in_background(descent, lambda: time.monotonic() < deadline)
    alone.finish()
    assert_same_run(descent, alone)


def test_it_is_small_and_carries_its_notices(archive, folder):
    assert archive.stat().st_size < 150e6
    notices = (folder / "THIRD-PARTY-NOTICES.txt").read_text("utf-8")
    for wanted in ("GNU LESSER GENERAL PUBLIC LICENSE", "NumPy Developers", "libxcb-cursor.so.0"):
        assert wanted in notices
    assert not [*folder.rglob("*readline*")]  # which would put the whole under the GPL


def test_the_menu_entry_points_to_where_the_folder_lies(folder, tmp_path):
    variables = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    subprocess.run([folder / "add-to-menu.sh"], env=variables, check=True)
    entry = (tmp_path / "applications" / "descent-explorer.desktop").read_text("utf-8")
    assert f'Exec="{folder}/descent-explorer" %f\n' in entry
    assert Path(re.search("Icon=(.*)", entry)[1]).is_file()
