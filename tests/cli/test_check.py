"""Each slip is written as a student's plain loop, and `check` must name it."""

import json

import numpy as np
import pandas as pd
import pytest

from explorer.messages import UserError
from explorer.study.homework.trace import read_trace
from tests.helpers import csv_text

SLIPS = [
    "sum-not-mean",
    "cost-not-halved",
    "wrong-sign",
    "not-simultaneous",
    "no-intercept",
    "stale-gradient",
    "intercept-penalized",
    "other-scaling",
]
SCALED = {
    "minmax": lambda X: (X - X.min(0)) / (X.max(0) - X.min(0)),
    "zscore": lambda X: (X - X.mean(0)) / X.std(0),
    "zscore-sample": lambda X: (X - X.mean(0)) / X.std(0, ddof=1),
    "mean": lambda X: (X - X.mean(0)) / (X.max(0) - X.min(0)),
    "none": lambda X: X,
}


class Homework:
    def __init__(self, cli, folder, seed, loss="squared"):
        self.cli, self.folder, self.logistic = cli, folder, loss == "logistic"
        self.random = random = np.random.default_rng(seed)
        rows, features = random.integers(20, 60), random.integers(1, 4)
        self.X = random.normal(2, 1, (rows, features)) * random.uniform(0.5, 2, features)
        self.y = self.X @ random.uniform(1, 3, features) + 3 + random.normal(0, 2, rows)
        if self.logistic:
            self.y = 1.0 * (self.y + random.normal(0, 3, rows) > np.quantile(self.y, 0.35))
        (folder / "table.csv").write_text(csv_text(self.X, self.y))

    @np.errstate(all="ignore")
    def loop(self, slip=None, alpha=0.1, lam=0.0, scaling="minmax", start=0, epochs=60, bits="d"):
        """Rows of J and θ, from the start."""
        X, y = SCALED["zscore" if slip == "other-scaling" else scaling](self.X), self.y.astype(bits)
        X, m = np.c_[np.ones(len(y)), X].astype(bits), len(y)
        theta = first = (np.zeros(X.shape[1]) + start).astype(bits)
        spared = np.r_[slip == "intercept-penalized", np.ones(len(theta) - 1)].astype(bits)

        def h(theta):
            return 1 / (1 + np.exp(-X @ theta)) if self.logistic else X @ theta

        def gradient(theta):
            total = X.T @ (h(theta) - y) + lam * spared * theta
            return total if slip == "sum-not-mean" else total / m

        rows = []
        for _ in range(epochs + 1):
            p = h(theta)
            each = -y * np.log(p) - (1 - y) * np.log(1 - p) if self.logistic else (p - y) ** 2 / 2
            J = (each.sum() + lam * (spared * theta**2).sum() / 2) / m
            rows.append([2 * J if slip == "cost-not-halved" else J, *theta])
            step = alpha * gradient(first if slip == "stale-gradient" else theta)
            if slip == "no-intercept":
                step[0] = 0
            if slip == "not-simultaneous":
                theta = theta.copy()
                for j in range(len(theta)):
                    theta[j] -= alpha * gradient(theta)[j]
            else:
                theta = theta + step if slip == "wrong-sign" else theta - step
        return np.array(rows, dtype=float)

    def check(self, text, *flags, asked=("--alpha", 0.1, "--start", "zeros")):
        (trace := self.folder / "trace.txt").write_text(text, encoding="utf-8")
        table = self.folder / "table.csv"
        result = self.cli("check", table, trace, "--target", "y", *asked, *flags, "--json")
        found = json.loads(result.stdout or pytest.fail(result.stderr))
        assert result.returncode == (0 if found["matches"] else 4)
        assert found["matches"] == (found["epoch"] is None)
        return found["cause"], found["epoch"]


def as_table(rows, spec=""):
    header = ["epoch", "J", *(f"theta{j}" for j in range(rows.shape[1] - 1))]
    lines = [[str(k), *(format(v, spec) for v in row)] for k, row in enumerate(rows.tolist())]
    return "\n".join(map(",".join, [header, *lines]))


def as_log(rows, every=10, spec=".5f"):
    """As the Coursera labs print it: J after the update, counted from 0."""
    costs = [*enumerate(rows[1:, 0])][::every]
    return "\n".join(f"Iteration {k:4}: Cost {J:{spec}}" for k, J in costs)


def as_list(rows):
    return str(rows[:, 0].tolist())


@pytest.fixture(params=["squared", "logistic"])
def make(request, cli, tmp_path):
    return lambda seed: Homework(cli, tmp_path, seed, request.param)


@pytest.mark.parametrize("slip", [None, *SLIPS])
def test_each_slip_is_named_and_a_right_loop_is_not(make, slip):
    for seed, write in enumerate([as_table, as_log, as_list, lambda rows: as_table(rows, ".4f")]):
        work = make(seed)
        lam = 3.0 if slip == "intercept-penalized" or seed == 3 else 0.0
        flags = ("--penalty", "ridge", "--lambda", lam) if lam else ()
        cause, epoch = work.check(write(work.loop(slip, lam=lam)), *flags)
        assert cause == slip and (epoch is None) == (slip is None)
        if write is as_table and slip:
            assert epoch == {"cost-not-halved": 0, "stale-gradient": 2}.get(slip, 1)


@pytest.mark.parametrize("scaling", SCALED)
def test_a_right_loop_is_never_accused(make, scaling):
    for seed, alpha in enumerate([0.1, 5.0, 300.0]):  # the last two overflow, or are chaotic
        work = make(seed)
        asked = "--scaling", scaling, "--alpha", alpha, "--start", "zeros"
        rows = work.loop(alpha=alpha, scaling=scaling, epochs=200)
        mixed = np.c_[rows[:-1, 0], rows[1:, 1:]]  # J before the update, and θ after it
        texts = as_table(rows), as_table(mixed, ".3g"), as_log(rows, 50, ".2e"), as_list(rows[1:])
        for text in texts:
            assert work.check(text, asked=asked) == (None, None)


def test_single_precision_and_an_unnumbered_stride_are_no_slips(make):
    work = make(0)
    assert work.check(as_table(work.loop(bits=np.float32))) == (None, None)
    assert work.check(as_list(work.loop(epochs=500)[::50])) == (None, None)


@pytest.mark.parametrize("write", [as_table, as_log, lambda rows: as_table(rows, ".3f")])
def test_another_alpha_or_start_is_named_or_else_taken_as_meant(make, write):
    work = make(1)
    faster, elsewhere = write(work.loop(alpha=0.37, epochs=200)), work.loop(start=0.731, epochs=200)
    assert work.check(faster)[0] == "other-alpha"
    assert work.check(write(elsewhere))[0] == "other-start"
    assert work.check(faster, asked=()) == (None, None)
    assert work.check(write(elsewhere), asked=("--alpha", 0.1)) == (None, None)


def test_where_nothing_fits_it_does_not_guess(make):
    work = make(2)
    rows = work.loop()
    rows[37:, 0] += 0.0003
    assert work.check(as_table(rows[:, :1], ".4f")) == (None, 37)
    assert work.check(as_table(rows[:, :1], ".2f"))[0] is None
    rows[1:, 0] = work.random.uniform(0, rows[0, 0], 60)
    assert work.check(as_table(rows[:, :1])) == (None, 1)


def test_two_slips_at_once_and_the_words(cli, tmp_path):
    work = Homework(cli, tmp_path, 0)
    rows = work.loop("wrong-sign")
    rows[:, 0] *= 2
    assert work.check(as_table(rows)) == ("wrong-sign", 0)
    told = cli("check", tmp_path / "table.csv", tmp_path / "trace.txt", "--alpha", 0.1).stdout
    assert all(words in told for words in ("uphill", "twice", "θ ← θ + (α / m) Xᵀe", "epoch 0"))
    (tmp_path / "trace.txt").write_text(as_table(np.ones((3, 9))))
    result = cli("check", tmp_path / "table.csv", tmp_path / "trace.txt")
    assert result.returncode == 2 and "prints 8 θ" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "epoch,J,theta0,theta1\n0,1500.5,1,-2\n50,3.25,3,4.5",
        "Iteração;Custo J;θ₀;θ₁\r\n0;1.500,5;1;−2\r\n50;3,25;3;4,5\r\n",
        'J,w,b,iter\n"1500,5",-2,1,0\n"3,25","4,5",3,50',
        "   epoch    cost  theta_0  theta_1\n0   0  1500.5  1  -2\n1  50  3.25  3  4.5",
        "| step | loss | theta 0 | theta 1 |\n|--|--|--|--|\n|0|1500.5|1|-2|\n|50|3.25|3|4.5|",
        "Iteration 0: Cost 1.5005e+03 dj_dw: -6.5e+02, dj_db: 4 w: -2, b: 1\n"
        "Iteration 50: Cost 3.25 dj_dw: 1, dj_db: 2 w: 4.5, b: 3\n(w,b) found: (9, 9)",
        "Running 100 iterations\nEpoch [0/100], Loss: 1,500.5, theta = [ 1. -2.]\n"
        "Epoch [50/100], Loss: 3.25, theta = [3.  4.5]\nFinal cost 7",
        "Cost after iteration 0: 1500.5\ntheta: [[1]\n [-2]]\n"
        "Cost after iteration 50: 3.25\ntheta: [[3]\n [4.5]]",
        '{"epoch": 0, "J": 1500.5, "theta": [1, -2]}\n{"epoch": 50, "J": 3.25, "theta": [3, 4.5]}',
        "época 0: J(θ) = 1.500,5 theta[0] = 1 theta[1] = -2\n"
        "época 50: J(θ) = 3,25 theta[0] = 3 theta[1] = 4,5",
    ],
)
def test_the_usual_spellings(text):
    costs, thetas = read_trace(text).parts
    assert (costs.epochs.tolist(), costs.values.tolist()) == ([0, 50], [1500.5, 3.25])
    assert (thetas.places.tolist(), thetas.values.tolist()) == ([0, 1, 0, 1], [1, -2, 3, 4.5])
    assert costs.slack.tolist() == [0.05, 0.005]


@pytest.mark.parametrize(
    "text",
    [
        "9.5\n4.25\n3",
        "J\n9,5\n4,25\n3\n",
        "9.5, 4.25, 3",
        "[np.float64(9.5), np.float64(4.25), np.float64(3.0)]",
        "[9.5 4.25\n 3. ... 1.1 1.  0.9]",
        "J_history = [9.5, 4.25, 3]",
        "cost: 9.5\ncost: 4.25\ncost: 3",
        "0 9.5\n1 4.25\n2 3",
        ",J\n0,9.5\n1,4.25\n2,3",
        "Iteration 0: 9.5\nIteration 1: 4.25\nIteration 2: 3",
        "[1] 9.5\n[1] 4.25\n[1] 3",
    ],
)
def test_bare_lists(text):
    trace = read_trace(text)
    assert (trace.epochs.tolist(), trace.costs.values.tolist()) == ([0, 1, 2], [9.5, 4.25, 3])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No J or θ"),
        ("Traceback, in line 3", "No J or θ"),
        ("epoch,J\n0,2\n1,1\n0,2", "one run"),
        ("epoch,J\nnan,2", "whole numbers"),
        ("epoch,J\n0,2\n5000000,1", "1,000,000"),
        ("0 1 2\n1 2 3", "Name the columns"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(UserError, match=cause):
        read_trace(text)


def test_a_workbook_is_a_trace_too(cli, tmp_path):
    work = Homework(cli, tmp_path, 0)
    rows = pd.DataFrame({"epoch": range(61), "J": work.loop("wrong-sign")[:, 0]})
    rows.to_excel(book := tmp_path / "trace.xlsx", index=False)
    assert "uphill" in cli("check", tmp_path / "table.csv", book, "--alpha", 0.1).stdout
