import csv
import io
import re
import runpy
import subprocess
import sys
from base64 import b64decode
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from explorer.exports.documents import equations
from explorer.exports.documents.command import command_words
from explorer.exports.files.csv_files import save_costs, save_predictions
from explorer.exports.files.model_file import read_model
from explorer.exports.formats import export_model
from explorer.exports.images.picture import save_chart
from explorer.messages import UserError
from explorer.progress import unwatched
from explorer.study.charts.fit import fit_chart
from explorer.study.predict.cases import predict_case
from explorer.study.predict.file_prediction import predict_table
from explorer.study.predict.trained import trained_model
from explorer.study.run import Moment
from explorer.tables.options import Kind, ReadOptions
from explorer.tables.reader import read_table
from explorer.tables.source import Source
from tests.conftest import ROOT
from tests.helpers import dataset_of, finished, houses_dataset, table_of

MODEL_V1 = ROOT / "tests" / "fixtures" / "model-v1.json"
NAMES = ["=1+1", "<i>x</i>", "\"'\\", "$day$ {{7*7}}", '@y"""']
LEVELS = ["+a()", "<script>b", "c\"'\\"]


@pytest.fixture
def hostile(tmp_path):
    """A run with powers, dates and categories, all under names that look like code."""
    random = np.random.default_rng(0)
    with (tmp_path / "data.csv").open("w", newline="") as file:
        rows = (
            [*random.normal(size=2).round(2), LEVELS[n % 3], f"1970-01-{n + 1:02}", random.normal()]
            for n in range(24)
        )
        csv.writer(file).writerows([NAMES, *rows])
    table = read_table(Source.of_file(tmp_path / "data.csv"))
    return finished(dataset_of(table, NAMES[4], NAMES[:4], degree=2), epochs=50).end()


def exported(moment, path):
    export_model(path, moment, trained_model(moment), unwatched)
    return path


def predictions(moment):
    return moment.fitted(moment.run.dataset.train.rows.take(slice(None))[0])


def cells(path, separator=","):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig")), delimiter=separator))


def test_a_model_file_reads_back_whole_and_predicts_alike(hostile, tmp_path):
    model = read_model(exported(hostile, tmp_path / "model.JSON"))
    assert model == trained_model(hostile)
    assert_allclose(predict_table(model, hostile.run.dataset.table).values, predictions(hostile))


def test_a_version_1_model_file_still_opens():
    model = read_model(MODEL_V1)
    case = predict_case(model, {"flipper_length_mm": 240.0, "species": 2})
    assert case.prediction == pytest.approx(
        model.intercept + np.dot(model.coefficients, [0, 1, 240])
    )
    assert case.margin > 1.96 * model.metrics.train["rmse"]
    assert "outside the training range" in str(case.warnings[0])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:300], "damaged"),
        (lambda text: "x,y\n1,2\n", "not a Descent Explorer model"),
        (lambda text: "[1]", "not a Descent Explorer model"),
        (lambda text: '{"a":' * 10**5, "not a Descent Explorer model"),
        (lambda text: text.replace("explorer-model", "other"), "not a Descent Explorer model"),
        (lambda text: text.replace('"version": 1', '"version": 4'), "newer"),
        (lambda text: text.replace('"theta": [', '"theta": [1,'), "do not agree"),
        (lambda text: text.replace('"theta": [', '"theta": [NaN,'), "damaged"),
        (lambda text: text.replace('"theta"', '"other"'), "damaged.*theta"),
        (lambda text: text.replace('"power": 1', '"power": 999'), "do not agree"),
    ],
)
def test_a_bad_model_file_names_its_cause(tmp_path, change, cause):
    (tmp_path / "m.json").write_text(change(MODEL_V1.read_text("utf-8")), "utf-8")
    with pytest.raises(UserError, match=cause):
        read_model(tmp_path / "m.json")


def test_the_script_predicts_alike_when_run_and_when_imported(hostile, tmp_path):
    script = exported(hostile, tmp_path / "model.py")
    printed = subprocess.check_output([sys.executable, script, tmp_path / "data.csv"], text=True)
    assert_allclose(np.array(printed.split(), dtype=float), predictions(hostile))
    predict = runpy.run_path(str(script))["predict"]
    first = cells(tmp_path / "data.csv")[1][:4]
    assert_allclose(predict([first, [0, 0, "new", 1]]), [predictions(hostile)[0], np.nan])


def test_no_csv_cell_is_a_formula(hostile, tmp_path):
    table = hostile.run.dataset.table
    save_predictions(predict_table(trained_model(hostile), table), tmp_path / "p.csv", unwatched)
    theta, predicted = cells(exported(hostile, tmp_path / "t.csv")), cells(tmp_path / "p.csv")
    assert (theta[2][0], predicted[0][0], predicted[1][2]) == ("'=1+1", "'=1+1", "'+a()")
    assert not [cell for row in theta + predicted for cell in row if re.match(r"[=+@]|'-\d", cell)]


def test_csv_follows_the_source_and_says_which_epoch_it_holds(tmp_path):
    run = finished(dataset_of(table_of("x;y\n1,5;2\n2,5;5\n4;6\n5;9\n"), holdout=0.25), epochs=9)
    save_costs(Moment(run, 4), tmp_path / "costs.csv", unwatched)
    header, *rows = cells(tmp_path / "costs.csv", ";")
    assert header == ["epoch", "cost", "holdout_cost"]
    assert [float(row[1].replace(",", ".")) for row in rows] == run.history.costs[:5].tolist()
    slope = cells(exported(Moment(run, 4), tmp_path / "theta.csv"), ";")[2]
    assert slope[2] == repr(float(Moment(run, 4).coefficients[1])).replace(".", ",")
    assert slope[-2:] == ["4", "stopped"]


def test_the_report_stands_alone_and_keeps_names_as_text(hostile, tmp_path):
    html = exported(hostile, tmp_path / "report.html").read_text("utf-8")
    assert "&lt;i&gt;x&lt;/i&gt;" in html
    assert "{{7*7}}" in html
    assert not re.search(r"<i>|<script|https?:", html)
    plots = [ElementTree.fromstring(b64decode(svg)) for svg in re.findall(r'base64,([^"]+)', html)]
    assert len(plots) == 6
    assert any(f"actual {NAMES[4]}" in "".join(plot.itertext()) for plot in plots)


def test_a_plot_saves_as_png_and_svg(hostile, tmp_path):
    chart = fit_chart(hostile, NAMES[3], errors=True)
    for name in ("plot.png", "plot.svg"):
        save_chart(chart, tmp_path / name)
    with Image.open(tmp_path / "plot.png") as image:
        assert (213, 94, 0, 255) in {colour for _, colour in image.getcolors(10**6)}
    assert NAMES[3] in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()


def test_copied_equations_hold_every_digit_and_escape_names(hostile):
    model = replace(trained_model(hostile), intercept=-1.5e-07)
    digits = [repr(abs(value)) for value in model.coefficients]
    assert all(number in equations.plain_equation(model) for number in digits)
    assert equations.plain_equation(model).startswith("'@y")
    latex = equations.latex_equation(model)
    assert r"= -1.5 \times 10^{-7}" in latex
    assert r"\text{\$day\$ \{\{7*7\}\}}^{2}" in latex
    assert r"\textbackslash{}" in latex


@pytest.mark.parametrize(
    "settings",
    [
        {"seed": 3},
        {"alpha": 0.01, "epochs": 9, "start": (-1.0, 2.0, 3.5), "scaling": "zscore", "seed": 3},
        {
            "method": "minibatch",
            "batch_size": 2,
            "momentum": "auto",
            "decay": 0.1,
            "shuffle": False,
            "epochs": 9,
            "seed": 3,
        },
    ],
)
def test_the_copied_command_repeats_the_run(tmp_path, trained, settings):
    path = tmp_path / "my data.csv"
    path.write_text("-x\tk\t-y\n" + "".join(f"{n * n % 7}\t{n % 2}\t{n}\n" for n in range(-1, 12)))
    options = ReadOptions(separator="\t", missing=("-1",), kinds={"k": Kind.TEXT})
    dataset = dataset_of(
        read_table(Source.of_file(path), options), "-y", ["-x", "k"], holdout=0.2, seed=3
    )
    run = finished(dataset, **settings)
    for moment in (run.end(), Moment(run, 5)):
        assert trained(*command_words(moment)[1:])["theta"] == moment.theta.tolist()


def test_a_diverged_run_exports_no_model():
    with pytest.raises(UserError, match="diverged"):
        trained_model(Moment(finished(houses_dataset(), alpha=2.0), 1))
