"""A loss is one file and one line, as docs/architecture.md says."""

import shutil
import subprocess
import sys

import pandas as pd
import statsmodels.api as sm
from numpy.testing import assert_allclose

from tests.conftest import ROOT

LOSS = """
import numpy as np

from explorer.messages import say
from explorer.model.losses.base import MAE, RMSE, Loss
from explorer.notation import Operator


class Share(Loss):
    name, title, formula = "share", say("Fractional logit"), "log(1 + eᶻ) − yz"
    python = "np.logaddexp(0, z) - y * z"
    scores, most_curvature = (RMSE, MAE), 0.25
    hypothesis = Operator("σ({0})", "σ({0})", "1/(1+EXP(-{0}))", "1 / (1 + np.exp(-{0}))")

    def predict(self, z):
        return (1 + np.tanh(z / 2)) / 2

    def linked(self, h):
        return np.log(h / (1 - h))

    def value(self, y, z):
        return np.logaddexp(0, z) - y * z

    def curvature(self, z):
        return self.predict(z) * self.predict(-z)
"""
EXPORT = """
import explorer

model = explorer.train("t.csv", "y", loss="share", folds=3)
for suffix in ("json", "csv", "xlsx", "py", "html"):
    model.save(f"m.{suffix}")
print(explorer.__file__, model.outcome, model.intercept, *model.coefficients, sep="\\n")
"""


def test_it_trains_plots_and_exports_with_no_other_edit(tmp_path):
    package = shutil.copytree(ROOT / "explorer", tmp_path / "explorer")
    (package / "model" / "losses" / "share.py").write_text(LOSS, "utf-8")
    with (package / "model" / "losses" / "__init__.py").open("a", encoding="utf-8") as listing:
        listing.write("from .share import Share; LOSSES['share'] = Share()\n")
    frame = pd.DataFrame({"x": range(30), "y": [(n + n * n % 7 + 1) / 40 for n in range(30)]})
    frame.to_csv(tmp_path / "t.csv", index=False)

    def printed(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()

    used, outcome, *theta = printed("-c", EXPORT)
    assert (used, outcome) == (str(package / "__init__.py"), "converged")
    fit = sm.GLM(frame.y, sm.add_constant(frame.x), sm.families.Binomial()).fit()
    assert_allclose([*map(float, theta)], fit.params, 1e-6)
    assert_allclose([*map(float, printed("m.py", "t.csv"))], fit.mu, 1e-6)
    assert (tmp_path / "m.html").read_text("utf-8").count("<img") >= 5
