import csv
import io
import json
import os
import signal
import subprocess
import sys

import pandas as pd
import pytest
import statsmodels.formula.api as smf

from explorer.cli import train

COMMAND = [sys.executable, "-m", "explorer"]


def rows_of(text, separator=","):
    return list(csv.reader(io.StringIO(text), delimiter=separator))


@pytest.fixture
def write(tmp_path):
    def call(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return call


def test_train_prints_a_summary_and_logs_to_standard_error(cli, houses):
    result = cli("train", houses, "--log-every")
    assert "price = −70.4346 + 0.0638434·area + 103.436·bedrooms" in result.stdout
    assert "Converged" in result.stdout
    assert [line.split(":")[0] for line in result.stderr.splitlines()[:3]] == [
        "epoch 0",
        "epoch 50",
        "epoch 100",
    ]


def test_the_model_file_holds_the_run(trained, houses):
    model = trained(
        houses, "--alpha", "0,1", "--epochs", 1000, "--start", "zeros", "--target", " PRICE"
    )
    assert (model["format"], model["version"]) == ("descent-explorer-model", 3)
    assert model["theta"] == pytest.approx([228.6023, 112.8616, 193.2010], abs=5e-5)
    assert model["scaling"] == {"method": "minmax", "offset": [1416, 2], "scale": [1584, 2]}
    assert model["training"]["alpha_limit"] == pytest.approx(1.32425, rel=1e-5)
    assert model["optimum"]["intercept"] == pytest.approx(-70.4346, abs=5e-5)
    assert model["metrics"]["holdout"] is None
    assert model["notes"][0].startswith("Unfinished after 1,000 epochs")


def test_a_diverged_run_exits_3_and_leaves_the_old_model(cli, houses, write):
    out = write("model.json", "old")
    result = cli("train", houses, "--alpha", 1.4, "--out", out, "--json")
    assert (result.returncode, result.stdout, out.read_text()) == (3, "", "old")
    assert "1.32425" in result.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--alpha abc", "“abc” is not a number"),
        ("--alpha -1", "α must be"),
        ("--epochs 0", "Epochs must be"),
        ("--degree 11", "degree must be"),
        ("--holdout 20", "fraction"),
        ("--target cost", "no column “cost”"),
        ("--batch-size 4", "batch size does not apply"),
        ("--no-shuffle", "Shuffling does not apply"),
        ("--decay 0.1", "decay of α does not apply"),
        ("--method sgd --momentum 0.9", "Momentum does not apply"),
        ("--momentum 1", "below 1"),
        ("--out model.txt", ".json, .csv, .xlsx, .py, .html"),
        ("--out no/such/model.json", "no such file or folder"),
        ("--type area=colour", "COL=number"),
    ],
)
def test_bad_usage_exits_2_with_the_cause(cli, houses, flags, cause):
    result = cli("train", houses, *flags.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_input_is_never_written_over(cli, write):
    data = write("data.csv", "x,y\n1,2\n2,5\n")
    assert "input itself" in cli("train", data, "--out", data).stderr
    assert data.read_text() == "x,y\n1,2\n2,5\n"


def test_predict_matches_by_name_and_keeps_every_row(cli, write, tmp_path):
    data = write("data.csv", "x,kind,y\n1,a,3\n2,a,5\n1,b,13\n3,b,17\n")
    cli("train", data, "--features", "x", "kind", "--out", tmp_path / "m.json")
    new = write("new.csv", "code;KIND;x\n007;B ;2,5\n008;c;1,5\n009;a;\n010;a;9,5\n")
    result = cli("predict", tmp_path / "m.json", new)
    rows = rows_of(result.stdout, ";")
    assert rows[0] == ["code", "KIND", "x", "predicted y"]
    assert [(row[0], row[2]) for row in rows[1:]] == [
        ("007", "2,5"),
        ("008", "1,5"),
        ("009", ""),
        ("010", "9,5"),
    ]
    assert [row[3] and round(float(row[3].replace(",", ".")), 5) for row in rows[1:]] == [
        16,
        "",
        "",
        20,
    ]
    for told in ("unseen in training: c", "2 rows have no prediction", "1 row lies outside"):
        assert told in result.stderr
    assert (
        "needs the column “kind”"
        in cli("predict", tmp_path / "m.json", write("x.csv", "x\n1\n")).stderr
    )


@pytest.mark.parametrize(
    ("training", "flags", "new", "expected"),
    [
        ("k,y\nred,1\nblue,5\nred,1\n", ["--features", "k"], "k\nblue\nred\n", [5, 1]),
        ("k,y\n1,1\n2,5\n3,2\n", ["--features", "k", "--type", "k=text"], "k\n3\n2\n", [2, 5]),
        ("d,y\n2024-01-01,0\n2024-01-11,10\n", [], "d\n21/01/2024\n", [20]),
        ("x,y\n1,1\n2,4\n3,9\n", ["--degree", "2", "--scaling", "zscore"], "x\n5\n", [25]),
        ("d,y\n13/01/2024,0\n23/01/2024,10\n", [], "d\n02/01/2024\n", [-11]),
        ("x;y\n1,5;3\n2,5;5\n", [], "x\n1.200\n", [2400]),
        ("x;y\n1,5;3\n2,5;5\n", [], "x\n1.25\n", [2.5]),
        ("x,y\n1,2\n2,4\n-9,1\n", ["--missing=-9"], "x\n-9\n3\n", [None, 6]),
        ("x;y\n1.200;12\n800;8\n", [], "x\n1.500\n", [15]),
        ("x,y\n1,2\n2,4\n", [], "firm,x\nShell,1\nBP,2\nTotal,3\n", [2, 4, 6]),
        ("x,y\n1,2\n2,4\n", [], "x,t\n1,5\n2,6\n3,7\n4,8\n10,26\n", [2, 4, 6, 8, 20]),
        ("x,y\n1,2\n2,4\n", [], "x,t\n1,5\n2,6,9\n3,7\n4,8\n", [2, None, 6, 8]),
        ("1,2\n2,4\n4,8\n", [], "3\n5\n", [6, 10]),
        ("2023,2024\n1,2\n2,4\n4,8\n", ["--header-row", "1"], "2023\n3\n5\n", [6, 10]),
    ],
)
def test_predict_reads_a_few_rows_as_training_did(
    cli, write, tmp_path, training, flags, new, expected
):
    cli("train", write("data.csv", training), *flags, "--out", tmp_path / "m.json")
    result = cli("predict", tmp_path / "m.json", write("new.csv", new))
    assert [
        float(row[-1].replace(",", ".")) if row[-1] else None for row in rows_of(result.stdout)[1:]
    ] == pytest.approx(expected, abs=1e-4)


def test_a_far_off_held_out_row_leaves_a_model_that_loads(cli, write, tmp_path):
    data = write("data.csv", "x,y\n1,1\n2,2\n3,3.5\n1e300,4\n")
    cli("train", data, "--holdout", 0.25, "--split", "last", "--out", tmp_path / "m.json")
    assert cli("predict", tmp_path / "m.json", data).returncode == 0


def test_columns_shows_how_a_file_was_read(cli, write):
    data = write("data.csv", "Title\na;b;c\n1,5;x;\n-999;y;\n")
    found = json.loads(cli("columns", data, "--json", "--missing=-999").stdout)
    assert (found["separator"], found["decimal"], found["header_row"]) == (";", ",", 2)
    assert [(c["type"], c["missing"], c["max"]) for c in found["columns"]] == [
        ("number", 1, 1.5),
        ("text", 0, None),
        ("empty", 2, None),
    ]
    assert "separator: semicolon" in cli("columns", data).stdout


def test_an_unexpected_fault_is_logged_and_not_shown_raw(cli, houses, monkeypatch, private_home):
    monkeypatch.setattr(train, "prepared_run", lambda *arguments: 1 / 0)
    result = cli("train", houses)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "ZeroDivisionError" in (private_home / "errors.log").read_text()


def test_no_command_imports_qt(houses, tmp_path):
    code = (
        "import sys; from explorer.cli.main import run; data = sys.argv[1];"
        "commands = [['train', data, '--out', 'm.json'], ['train', data, '--out', 'm.html'],"
        "['predict', 'm.json', data], ['columns', data]];"
        "sys.exit(any(map(run, commands)) or 'PySide6' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", code, houses], cwd=tmp_path) == 0


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")
def test_ctrl_c_ends_cleanly_and_writes_nothing(houses, tmp_path):
    flags = ["--epochs", "10000000", "--log-every", "1000000", "--out", tmp_path / "m.json"]
    with subprocess.Popen(
        [*COMMAND, "train", houses, *flags],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().splitlines()[-1] == "Interrupted."
    assert (process.returncode, [*tmp_path.iterdir()]) == (130, [])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")
def test_a_closed_pipe_ends_quietly(houses):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*COMMAND, "train", houses], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


def test_robust_errors_are_printed(cli):
    table = pd.read_csv("data/engel.csv")
    oracle = smf.ols(f"{table.columns[1]} ~ {table.columns[0]}", table).fit()
    model = json.loads(cli("train", "data/engel.csv", "--json").stdout)
    assert model["optimum"]["robust_std_errors"] == pytest.approx(oracle.HC3_se.tolist(), rel=1e-8)
    printed = cli("train", "data/engel.csv").stdout
    for figure in (
        f" {oracle.HC3_se.iloc[1]:.3g} ",
        f"AIC: {oracle.aic:.1f}",
        f"F: {oracle.fvalue:.4g}",
    ):
        assert figure in printed
