import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose

from explorer.model.linalg import factoring
from explorer.progress import Cancelled

X = np.random.default_rng(0).normal(size=(30, 12))


def children():
    return [each for each in psutil.Process().children() if factoring.__name__ in each.cmdline()]


@pytest.fixture(autouse=True)
def everything_is_large(monkeypatch):
    monkeypatch.setattr(factoring, "LARGE", 1)
    monkeypatch.setattr(factoring, "_PIECE_CELLS", 50)


def test_one_child_gives_the_answers_of_the_plain_calls_and_ends_with_the_work():
    def answers():
        R = factoring.triangular_factor(X)
        return (
            *factoring.svd(X),
            *factoring.eigh(X.T @ X),
            factoring.singular_values(X),
            factoring.orthonormal(X),
            factoring.pivots(X),
            factoring.back_substitute(R, X.T),
            factoring.back_substitute(R, np.empty((12, 0))),
        )

    plain = answers()
    assert children() == []
    with factoring.cancellable(lambda: None):
        for found, expected in zip(answers(), plain, strict=True):
            assert_allclose(found, expected, atol=1e-12, strict=True)
        assert len(children()) == 1
    assert children() == []


def test_cancelling_ends_the_child_in_the_middle_of_its_work():
    def check():
        if children():
            raise Cancelled

    with pytest.raises(Cancelled), factoring.cancellable(check):
        factoring.svd(X)
    assert children() == []


def test_a_failure_is_that_of_the_plain_call(capfd):
    with pytest.raises(np.linalg.LinAlgError), factoring.cancellable(lambda: None):
        factoring.back_substitute(np.zeros((3, 3)), np.eye(3))
    assert capfd.readouterr().err == ""
