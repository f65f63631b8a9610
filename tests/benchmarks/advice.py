"""A user who presses every button: the error before and after, on rows that the app never sees."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from explorer.model.settings import Settings
from explorer.study.checks import run_checks, suggest
from explorer.study.data.dataset import prepare
from explorer.study.explain.metrics import validate
from explorer.study.predict.file_prediction import predict_table
from explorer.study.predict.trained import trained_model
from explorer.study.run import Run
from explorer.study.selection.bias_variance import by_degree
from explorer.study.selection.improve.search import improve
from tests.benchmarks.measure import Figure
from tests.conftest import ROOT
from tests.helpers import dataset_of, finished, table_of

REFERENCE = ROOT.parent / "shared" / "reference"
TABLES = {
    "penguins": (ROOT / "data" / "penguins.csv", "body_mass_g"),
    "Engel": (ROOT / "data" / "engel.csv", "foodexp"),
    "insurance": (REFERENCE / "published" / "insurance.csv", "charges"),
    "advertising": (REFERENCE / "published" / "Advertising.csv", "sales"),
    "Hitters": (REFERENCE / "textbook" / "Hitters.csv", "Salary"),
    "Titanic": (REFERENCE / "glm" / "titanic_train.csv", "Survived"),
}
SERIES = "trend", "levelling off", "random walk"
MOST_STEPS = 12


@dataclass
class Walk:
    judged: list  # the validated error at the start and after each step
    before: float
    after: float


def series(kind, days=730):
    random, t = np.random.default_rng(len(kind)), np.arange(days)
    level = {
        "trend": 3 * t,
        "levelling off": 3000 * np.tanh(t / 300),
        "random walk": 60 * random.normal(size=days).cumsum(),
    }[kind]
    day = pd.date_range("2021-01-01", periods=days)
    warmth = 20 - 8 * np.cos(t / 58.1) + random.normal(0, 3, days)
    y = 5000 + level + 600 * (day.day_of_week > 4) - 9 * (warmth - 24) ** 2
    return pd.DataFrame(
        {"day": day, "warmth": warmth.round(1), "y": (y + random.normal(0, 300, days)).round()}
    )


def walks(name, folds=None):
    """On Titanic's 179 unseen rows, luck alone moves the log loss by 4%, so it is dealt thrice."""
    return [walk(name, folds, seed) for seed in range(3 if name == "Titanic" else 1)]


def walk(name, folds, seed):
    if name in SERIES:
        frame, target, features = series(name), "y", ["day", "warmth"]
    else:
        path, target = TABLES[name]
        frame, features = (
            pd.read_csv(path).dropna(subset=target).sample(frac=1, random_state=seed),
            None,
        )
    seen, unseen = frame[: -len(frame) // 5], frame[-len(frame) // 5 :]
    dataset = dataset_of(table_of(seen.to_csv(index=False)), target, features)
    settings = Settings(folds=folds)
    first, judged = (dataset, settings), [validate(dataset, settings).error]
    while len(judged) <= MOST_STEPS and (step := next(offers(dataset, settings), None)):
        dataset, settings = prepare(dataset.table, step[0]), step[1]
        judged.append(validate(dataset, settings).error)
    new = table_of(unseen.to_csv(index=False))
    models = (trained_model(finished(d, **vars(s)).end()) for d, s in (first, (dataset, settings)))
    h, y = (
        np.array([predict_table(model, new).values for model in models]),
        unseen[target].to_numpy(),
    )
    both = ~np.isnan(h).any(axis=0)
    assert both.mean() > 0.9
    if dataset.design.loss.classes:
        return Walk(judged, *-np.log(np.where(y, h, 1 - h))[:, both].mean(axis=1))
    return Walk(judged, *np.sqrt(((y - h)[:, both] ** 2).mean(axis=1)))


def offers(dataset, settings):
    """What each button would do: those of the checks, the degree's, then the search's best."""
    for suggestions in suggest(dataset, settings, run_checks(Run(dataset, settings))).values():
        yield from ((each.fix.selection, each.fix.settings) for each in suggestions if each.fix)
    if (degrees := by_degree(dataset, settings)).improves:
        yield dataset.selection.changed(degree=degrees.simplest), settings
    for candidate in improve(dataset, settings).candidates[::-1]:
        yield candidate.trial.selection, candidate.trial.settings


def available():
    return [*(name for name, (path, _target) in TABLES.items() if path.exists()), *SERIES]


def figures(rows, folder):
    for name in available():
        found = walks(name)
        before, after = np.mean([(each.before, each.after) for each in found], axis=0)
        detail = f"{before:.4g} to {after:.4g}, in {max(len(w.judged) for w in found) - 1} steps"
        yield Figure(
            f"Unseen error after all advice: {name}",
            after / before,
            "×",
            detail,
            at_most=1.03,
        )
