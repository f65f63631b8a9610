"""The whole trip, from other people's files to the model file, against independent answers."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

NIST = ["Filip", "Longley", "Norris", "Pontius", *(f"Wampler{n}" for n in range(1, 6))]


def estimates(part):
    return np.array([part["intercept"], *part["coefficients"]], dtype=float)


def check_manifest(folder, trained):
    for entry in json.loads((folder / "manifest.json").read_text(encoding="utf-8")):
        flags = ["--target", entry["target"], "--features", *entry["features"], "--epochs", 1]
        model = trained(folder / entry["file"], *flags)
        assert model["training"]["rows_used"] == entry["rows_used"], entry["file"]
        assert_allclose(
            estimates(model["optimum"]), estimates(entry), 1e-6, 1e-12, err_msg=entry["file"]
        )


def test_the_small_cases(cases, trained):
    check_manifest(cases, trained)


def test_the_published_files(reference, trained):
    check_manifest(reference / "published", trained)


@pytest.mark.parametrize(
    ("file", "told"),
    [
        ("missing_cell.csv", "2 rows were left out"),
        ("constant_column.csv", "Left out (constant): “zeros”, “sevens”"),
        ("constant_target.csv", "R² is undefined"),
        ("collinear.csv", "the same information"),
        ("padded_thousands_percent.csv", "%"),
    ],
)
def test_the_model_file_notes_what_it_should(cases, trained, file, told):
    model = trained(cases / file)
    assert told in " ".join(model["notes"])
    assert model["training"]["outcome"] == "converged"


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("Advertising.csv", "sales"),
        ("winequality-red.csv", "quality"),
        ("housing.csv", "median_house_value"),
        ("penguins.csv", "body_mass_g"),
    ],
)
def test_defaults_converge(reference, trained, file, target):
    model = trained(reference / "published" / file, "--target", target)
    assert model["training"]["outcome"] == "converged"
    assert_allclose(estimates(model), estimates(model["optimum"]), rtol=1e-5)


def test_momentum_crosses_the_housing_valley_in_a_few_thousand_epochs(reference, trained):
    training = trained(reference / "published" / "housing.csv", "--momentum", "auto")["training"]
    assert training["outcome"] == "converged"
    assert training["epochs"] < 5000


def test_the_first_course_exercise(reference, trained):
    flags = ["--scaling", "none", "--alpha", 0.01, "--epochs", 1500, "--start", "zeros"]
    one = trained(reference / "published" / "ex1data1.txt", *flags)
    assert_allclose(one["theta"], [-3.6303, 1.1664], atol=5e-5)
    two = trained(reference / "published" / "ex1data2.txt")
    assert [f"{value:.6g}" for value in estimates(two)] == ["89597.9", "139.211", "-8738.02"]


def test_categories_on_the_insurance_file(reference, trained):
    manifest = json.loads((reference / "published" / "manifest.json").read_text(encoding="utf-8"))
    (entry,) = (each["with_categories"] for each in manifest if "with_categories" in each)
    features = ["age", "bmi", "children", "sex", "smoker", "region"]
    model = trained(reference / "published" / "insurance.csv", "--features", *features)
    assert_allclose(estimates(model["optimum"]), estimates(entry), rtol=1e-9)


@pytest.mark.parametrize("name", NIST)
def test_six_digits_on_nist(reference, trained, name):
    certified = json.loads((reference / "nist" / "certified.json").read_text())[name]
    flags = ["--target", "y", "--degree", certified["degree"] or 1, "--optimizer", "newton"]
    model = trained(reference / "nist" / f"{name}.csv", *flags)
    optimum = model["optimum"]
    assert_allclose(estimates(optimum), estimates(certified), rtol=1e-6)
    assert_allclose(estimates(model), estimates(optimum), rtol=1e-13)
    errors = np.array([certified["intercept_std_error"], *certified["std_errors"]], dtype=float)
    assert_allclose(optimum["std_errors"], errors, rtol=1e-6, atol=0 if errors.any() else 1e-6)
