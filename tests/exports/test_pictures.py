import subprocess
import sys

import matplotlib
import pytest

from explorer.exports.images.picture import chart_image, save_chart
from explorer.study.charts.axis import Axis
from explorer.study.charts.chart import Chart

# Two letters that DejaVu Sans lacks and STIX, which matplotlib brings too, has.
SCRIPT_A, SCRIPT_C = "\U0001d49c", "\U0001d49e"


def named(name):
    return Chart("Fit", Axis(name, 0, 1), Axis("y", 0, 1), ())


def test_the_users_own_settings_change_nothing():
    plain = chart_image(named("x"), "png")
    own = {"text.usetex": True, "savefig.bbox": "tight", "font.family": "serif", "axes.grid": False}
    with matplotlib.rc_context(own):
        assert chart_image(named("x"), "png") == plain
        assert matplotlib.rcParams["text.usetex"]


def test_another_font_is_used_for_letters_that_the_usual_one_lacks(tmp_path):
    assert save_chart(named(SCRIPT_A), tmp_path / "a.png") is None
    assert (tmp_path / "a.png").read_bytes() != chart_image(named(SCRIPT_C), "png")


@pytest.mark.parametrize(("name", "warns"), [("a.png", True), ("a.svg", False)])
def test_letters_that_no_font_has_are_named(tmp_path, name, warns):
    warning = save_chart(named("price \U00016800"), tmp_path / name)
    assert ("has the letters \U00016800," in str(warning)) == warns


def test_a_backend_that_a_notebook_names_does_not_stop_an_export(tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "module://matplotlib_inline.backend_inline")
    (tmp_path / "t.csv").write_text("x \U00016800,y\n1,2\n2,3\n3,5\n", "utf-8")
    command = "train", tmp_path / "t.csv", "--epochs", "1", "--out", tmp_path / "a.gif"
    code = (
        "from explorer.study.charts import film; film.FRAMES = 2\n"
        "from explorer.__main__ import main; raise SystemExit(main())"
    )
    done = subprocess.run([sys.executable, "-c", code, *command], capture_output=True)
    assert done.returncode == 0
    assert b"No font on this computer" in done.stderr
