"""What `train` and `explorer.train` give with few flags or none."""

import numpy as np
import pandas as pd
import pytest

import explorer


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 3)).round(3), columns=[*"abc"])
    return frame.assign(mass=(3 * frame.a + random.normal(size=60)).round(3))


def saved(frame, tmp_path):
    frame.to_csv(path := tmp_path / "table.csv", index=False)
    return path


def test_a_last_column_that_is_assumed_is_named(frame, cli, tmp_path):
    assert "The target is “mass”" in cli("train", saved(frame, tmp_path)).stderr
    assert not cli("train", saved(frame, tmp_path), "--target", "mass").stderr
    with pytest.warns(UserWarning, match="The target is “mass”"):
        explorer.train(frame)


def test_an_unfair_last_column_stops_with_the_candidates(frame, cli, tmp_path):
    frame["year"] = [2007, 2008, 2009] * 20
    result = cli("train", saved(frame, tmp_path))
    assert result.returncode == 2
    assert "--target" in result.stderr and "“mass”, “a”, “c”, “b”." in result.stderr
    with pytest.raises(ValueError, match=r"target= in Python.*“mass”"):
        explorer.train(frame)


def test_dummies_are_features(frame):
    dummies = pd.get_dummies(frame.assign(town=[*"nse"] * 20), drop_first=True)
    model = explorer.train(dummies, "mass")
    assert model.to_dict()["features"] == ["a", "b", "c", "town_n", "town_s"]


def test_a_doubtful_model_is_said_first_in_every_face(frame, cli, tmp_path):
    frame["grams"] = 1000 * frame.mass
    flags = saved(frame, tmp_path), "--target", "mass", "--features", "a", "grams"
    assert cli("train", *flags).stdout.startswith("“grams” gives the target away.")
    assert "gives the target away" in cli("train", *flags, "--json").stderr
    with pytest.warns(UserWarning, match="^“grams” gives the target away"):
        explorer.train(frame, "mass", ["a", "grams"])


@pytest.mark.parametrize(("flags", "doubted"), [([], False), (["--epochs", 2], True)])
def test_predict_says_when_its_model_is_unfinished(houses, cli, tmp_path, flags, doubted):
    cli("train", houses, *flags, "--out", model := tmp_path / "model.json")
    assert ("ended before it converged" in cli("predict", model, houses).stderr) == doubted
