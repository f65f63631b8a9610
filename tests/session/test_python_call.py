"""The Python call that the window copies, run as a notebook would run it."""

import pytest
from numpy.testing import assert_array_equal

from explorer.session.editing.columns import rename_column


def repeated_theta(script):
    script.do("copy_python")
    names = {}
    exec(script.clipboard, names)
    return names["model"].to_dict()["theta"]


@pytest.mark.filterwarnings("ignore:Unfinished")
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"penalty": "lasso", "optimizer": "nesterov", "folds": "loo", "scaling": "zscore"},
        {"method": "sgd", "shuffle": False, "epochs": 7, "seed": 4, "holdout": 0.2},
        {"optimizer": "adam", "epochs": 40, "penalty": "ridge", "lam": 0.25},
    ],
)
def test_it_gives_the_same_theta(at_houses, settings):
    at_houses.set(**settings)
    at_houses.do("train")
    assert_array_equal(repeated_theta(at_houses), at_houses.run.end().theta)


@pytest.mark.filterwarnings("ignore:Unfinished")
def test_it_ends_at_the_epoch_on_show_and_uses_the_files_names(at_houses):
    rename_column(at_houses.session, "area", "size")
    at_houses.settle()
    at_houses.do("train")
    at_houses.study.playback.seek(9)
    assert_array_equal(repeated_theta(at_houses), at_houses.study.moment.theta)
    assert "epochs=9" in at_houses.clipboard
