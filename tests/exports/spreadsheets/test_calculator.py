import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm

from explorer.exports.formats import export_model
from explorer.messages import set_language
from explorer.progress import unwatched
from explorer.study.predict.cases import predict_case
from tests.exports.spreadsheets.tables import assert_shows, fit, save_csv

LEVELS = ["=1+1", "<r><t>b</t></r>", "@a", "TRUE", "?*"]
SIZES = np.arange(1.0, 21)
Y = 30 + SIZES + 3 * np.sin(SIZES)


def calculator(tmp_path, rows, **choices):
    moment, model = fit(save_csv(tmp_path / "t.csv", rows), **choices)
    export_model(tmp_path / "c.xlsx", moment, model, unwatched)
    return tmp_path / "c.xlsx", model


def line():
    return [["size", "y"], *zip(SIZES.tolist(), Y.tolist(), strict=True)]


def every_cell(path, **options):
    book = openpyxl.load_workbook(path, **options)
    return {(at, c.coordinate): c for at, sheet in enumerate(book) for row in sheet for c in row}


def test_the_interval_is_that_of_statsmodels_and_follows_the_input(calc, tmp_path):
    set_language(calc.language)
    path, _ = calculator(tmp_path, line(), epochs="auto", transform={"y": "log"})
    steps = [("put", 0, "C9", [[50]]), ("read", 0, "C4:C6"), ("read", 0, "F9")]
    steps += [("put", 0, "C9", [["many"]]), ("read", 0, "C4:C6"), ("read", 0, "F9")]
    answer, (remark,), none, (need,) = calc.open(path, *steps)
    exact = sm.OLS(np.log(Y), sm.add_constant(SIZES)).fit().get_prediction([1, 50])
    assert answer == pytest.approx(np.exp([*exact.predicted_mean, *exact.conf_int(True)[0]]))
    assert "extrapola" in remark
    assert none == ["—"] * 3
    assert need == ("Precisa de um número." if calc.comma else "Needs a number.")


def test_the_interval_of_an_inverse_turns_round_and_may_have_no_end(calc, tmp_path):
    path, model = calculator(tmp_path, line(), epochs="auto", transform={"y": "inverse"})
    steps = [
        step for size in (5, 48) for step in (("put", 0, "C9", [[size]]), ("read", 0, "C5:C6"))
    ]
    near, far = calc.open(path, *steps)
    assert_shows(near, predict_case(model, {"size": 5.0}).interval)
    assert far == [pytest.approx(predict_case(model, {"size": 48.0}).interval[0]), "∞"]


def test_users_text_stays_text_and_every_category_is_found(calc, tmp_path):
    rows = [["=A1", "y"], *([LEVELS[n % 5], float(n * n)] for n in range(20))]
    path, model = calculator(tmp_path, rows, features=["=A1"])
    cells = every_cell(path).values()
    assert {"=A1", *LEVELS} <= {cell.value for cell in cells if cell.data_type == "s"}
    formulas = " ".join(cell.value for cell in cells if cell.data_type == "f")
    assert not [text for text in LEVELS[:3] if text in formulas]
    (rule,) = openpyxl.load_workbook(path).active.data_validations.dataValidation
    assert (rule.type, str(rule.sqref)) == ("list", "C9")

    levels = model.design.levels["=A1"]
    typed = [*levels, " @A ", "??"]
    steps = [("put", 1, "B5:B11", [[level] for level in typed])]
    steps += [("type", 1, "C3", "=1=1"), ("paste", 1, "B12", "C3")]
    listed, made = calc.open(
        path, *steps, ("read", 3, rule.formula1.partition("!")[2]), ("read", 1, "A5:A12")
    )
    assert tuple(listed) == levels
    each = {level: predict_case(model, {"=A1": at}).prediction for at, level in enumerate(levels)}
    assert_shows(made, [*each.values(), each["@a"], np.nan, each["TRUE"]])


def test_an_input_names_the_unit_that_it_takes(tmp_path):
    rows = [["load", "lap", "y"], *([f"{n} kg", f"1:{n * n:02}:30", n % 3] for n in range(1, 8))]
    cells = every_cell(calculator(tmp_path, rows, features=["load", "lap"])[0])
    assert [cells[0, "B9"].value, cells[1, "C4"].value] == ["load (kg)", "lap (seconds)"]


def test_every_saved_answer_is_what_a_recalculation_gives(calc, tmp_path):
    rows = [["k", *line()[0]], *([LEVELS[n % 2], *row] for n, row in enumerate(line()[1:]))]
    path, _ = calculator(
        tmp_path, rows, epochs="auto", features=["k", "size"], interact=[("k", "size")]
    )
    saved = every_cell(path, data_only=True)
    places = [at for at, cell in every_cell(path).items() if cell.data_type == "f" and at[0] != 1]
    assert len(places) > 15
    made = calc.open(path, *(("read", *place) for place in places))
    assert [value or 0 for (value,) in made] == pytest.approx([saved[p].value or 0 for p in places])


def test_dates_before_1900_are_typed_as_text_and_never_become_a_day_that_excel_lacks(
    calc, tmp_path
):
    days = np.datetime64("1880-01-01") + 431 * np.arange(20)
    rows = [["day", "y"], *zip(map(str, days), Y.tolist(), strict=True)]
    path, model = calculator(tmp_path, rows, features=["day"], calendar=[("day", "weekday")])
    cells = every_cell(path, data_only=True)
    assert cells[0, "D9"].value == "1880-01-01"
    assert cells[3, "B5"].value > 60
    typed = ["1850-12-31", "1900-02-28", "1888-02-29 18:00", "1899-02-29", "1880", "31/12/1850"]
    steps = [("put", 1, "B5:B11", [[cell] for cell in [*typed, 45301]]), ("read", 1, "A5:A11")]
    (made,) = calc.open(path, *steps)
    since_1970 = np.array([*typed[:3], "2024-01-10"], "M8[m]").astype(float) / 1440
    *early, late = (predict_case(model, {"day": day}).prediction for day in since_1970)
    assert_shows(made, [*early, np.nan, np.nan, np.nan, late])


@pytest.mark.parametrize("fill", [False, True])
def test_a_code_for_missing_is_a_gap_in_its_own_column_only(calc, tmp_path, fill):
    rows = [["balance", *line()[0]], *([n % 7 * 500 - 1400, *r] for n, r in enumerate(line()[1:]))]
    rows[3][1] = rows[9][1] = -999
    path, model = calculator(tmp_path, rows, features=["balance", "size"], fill=fill)
    steps = [("put", 1, "B5:C7", [[-999, 5], [100, -999], [100, ""]]), ("read", 1, "A5:A7")]
    ((negative, coded, blank),) = calc.open(path, *steps)
    assert_shows([negative], [predict_case(model, {"balance": -999.0, "size": 5.0}).prediction])
    assert coded == blank and (coded != "—") == fill
