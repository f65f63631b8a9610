"""New rows are read on the scale that the model was trained on, however they are written."""

import csv
import io
import json

import openpyxl
import pytest

AMOUNTS = [10, 25, 5, 40, 15, 30]


@pytest.fixture
def predicted(cli, tmp_path):
    """Trains y = 2x + 1, where x is one of the amounts, and gives the x that each new cell had."""

    def write(name, cells, *more):
        rows = [["x", "y"], *zip(cells, *more or [[0] * len(cells)], strict=True)]
        if not isinstance(cells[0], float):
            with (path := tmp_path / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
            return path
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        for cell in workbook.active["A"]:
            cell.number_format = "0%"
        workbook.save(path := tmp_path / f"{name}.xlsx")
        return path

    def call(spell, new, *flags, edit=None):
        old = write("old", [*map(spell, AMOUNTS)], [2 * amount + 1 for amount in AMOUNTS])
        done = cli("train", old, "--features", "x", "--out", path := tmp_path / "m.json", *flags)
        assert done.returncode == 0, done.stderr
        call.model = json.loads(path.read_text("utf-8"))
        if edit:
            edit(call.model)
            path.write_text(json.dumps(call.model))
        done = cli("predict", path, write("new", new))
        call.told = done.stderr
        answers = [row[-1] for row in csv.reader(io.StringIO(done.stdout))][1:]
        return [round((float(answer) - 1) / 2, 3) if answer else None for answer in answers]

    return call


@pytest.mark.parametrize(
    ("spell", "new", "amounts"),
    [
        ("{}%".format, [0.2, 0.35], [20, 35]),
        (lambda amount: amount / 100, ["20%", "35%"], [20, 35]),
        (lambda amount: amount / 100, [0.2, 0.35], [20, 35]),
        (str, [0.2, 0.35], [20, 35]),
        (lambda amount: str(amount / 100), ["20%"], [20]),
        ("{} kg".format, ["300 g", "2 m"], [0.3, None]),
        ("{} K".format, ["20 K", "0.03M"], [20, 30]),
        (lambda amount: str(1000 * amount), ["20 K"], [20]),
        (str, ["0:20:00"], [None]),
        ("{}K".format, ["20 K", "30 K"], [20, 30]),
        ("{}°S".format, ["20 S"], [20]),
        ("{}:00".format, ["20:00", "0:12:30"], [20, 12.5]),
    ],
)
def test_new_rows_take_the_training_scale(predicted, spell, new, amounts):
    assert predicted(spell, new) == amounts


def test_a_released_model_of_small_percentages_is_known_by_its_note(predicted):
    def as_released(model):
        del model["reading"]["columns"]

    assert predicted(lambda amount: f"{amount / 100}%", [0.002], edit=as_released) == [20]


def test_bare_fractions_for_a_model_of_points_are_noted(predicted):
    assert predicted("{}%".format, ["0.2"]) == [0.2]
    assert "looks like fractions" in predicted.told


def test_marks_for_zero_last(predicted):
    assert predicted(str, ["-", "20"], "--zero=-") == [0, 20]


def test_categories_keep_their_spelling(predicted):
    codes = dict(zip(AMOUNTS, ["AA", "Aa", "NA", "EU", "AS", "SA"], strict=True))
    flags = "--exact-text", "--read", "x=na-code"
    assert predicted(codes.get, ["Aa", "AA", "NA", "aA"], *flags) == [25, 10, 5, None]
