"""How sure the exact answer is, in words. It is the same at every epoch."""

import math
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from explorer.arrays import Floats
from explorer.messages import Message, _, format_number, say
from explorer.model.inference.diagnosis import Diagnosis, diagnose
from explorer.model.inference.statistics import (
    JointTest,
    Uncertainty,
    WholeFit,
    infer,
    standard_errors,
)
from explorer.progress import Progress, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.data.terms.calendar import DATE_PARTS
from explorer.study.data.terms.kinds import Level, Season
from explorer.study.explain.coefficients import TextTable, parameter_names, shown_optimum
from explorer.study.run import Need, Run

# Each test fails a well-specified model this seldom, and must find a fault large enough to matter.
FALSE_ALARMS = 0.002
_LEAST_R2 = 0.02  # of the squared errors on the terms: their size then varies by about a tenth
_LEAST_RATIO = 1.3
_MOST_SWELLING, _AMPLE_FREEDOM = 3, 30  # of a robust error over the ordinary one
ROBUST = say("The errors are uneven, so p-values and intervals use the robust errors.")
_DIAGNOSES: WeakKeyDictionary[Dataset, Diagnosis | None] = WeakKeyDictionary()
_ERRORS: WeakKeyDictionary[Dataset, Floats] = WeakKeyDictionary()
_PENALIZED = say(
    "A penalty pulls the coefficients towards 0 on purpose, so standard errors, p-values and "
    "intervals do not apply."
)


def diagnosis_of(dataset: Dataset, progress: Progress = unwatched) -> Diagnosis | None:
    """The one diagnosis that the table, the checks and the exports share, as it takes a pass."""
    if dataset not in _DIAGNOSES:
        _CATEGORIES[dataset] = [_tested(dataset, *each) for each in _category_places(dataset)]
        problem = dataset.problem
        apart = problem.separation  # then there is no optimum to diagnose
        _DIAGNOSES[dataset] = (
            None if apart else diagnose(problem.working_rows, problem.fit, progress)
        )
    return _DIAGNOSES[dataset]


def sizes_by_prediction(dataset: Dataset) -> float | None:
    """The errors' size at high predictions over that at low ones, where it clearly changes."""
    from scipy.special import chdtrc

    fit, (rows, X, y) = dataset.problem.fit, dataset.train.sample
    if not (fit.rank and dataset.design.loss.quadratic):
        return None
    errors, w = fit.errors(X, y), dataset.train.rows.of(rows).weights(slice(None))
    sizes = np.abs(fit.weighed(errors, w)[np.argsort(y - errors, kind="stable")]) / fit.rmse
    with np.errstate(all="ignore"):
        trend = np.corrcoef(sizes, np.arange(len(sizes)))[0, 1]
    low, _middle, high = (max(float(third.mean()), 1e-3) for third in np.array_split(sizes, 3))
    clear = max(high / low, low / high) >= _LEAST_RATIO
    return high / low if clear and chdtrc(1, len(sizes) * trend**2) < FALSE_ALARMS else None


def errors_of(dataset: Dataset) -> Floats:
    """The ordinary standard errors. Under separation, those of the θ that have a limit."""
    if apart := dataset.problem.separation:
        return apart.limits * 0 + (standard_errors(apart.rest) if apart.rest else np.nan)
    if dataset not in _ERRORS:  # too slow for a frame, with thousands of terms
        _ERRORS[dataset] = standard_errors(dataset.problem.fit)
    return _ERRORS[dataset]


def overdispersion(dataset: Dataset) -> float | None:
    """How many times as much the counts vary as they should, where that is clearly more."""
    from scipy.special import chdtrc

    fit = dataset.problem.fit
    if not dataset.design.loss.counts or fit.freedom <= 0 or dataset.problem.separation:
        return None
    pearson = fit.rmse**2 * fit.data.weight
    clear = pearson >= _LEAST_RATIO * fit.freedom and chdtrc(fit.freedom, pearson) < FALSE_ALARMS
    return pearson / fit.freedom if clear else None


def is_uneven(dataset: Dataset, diagnosis: Diagnosis | None) -> bool:
    """Whether the errors' size plainly varies, so that ordinary standard errors would mislead."""
    from scipy.special import chdtrc

    if diagnosis is None or diagnosis.fit.known_variance:
        return bool(diagnosis and overdispersion(dataset))
    fit, score = diagnosis.fit, diagnosis.breusch_pagan
    if score - fit.rank >= _LEAST_R2 * fit.data.count and chdtrc(fit.rank, score) < FALSE_ALARMS:
        return True
    # Breusch–Pagan can miss the commonest pattern among many terms, and a few rows far out.
    swollen = (diagnosis.robust_std_errors > _MOST_SWELLING * standard_errors(fit)).any()
    return bool(swollen and fit.freedom >= _AMPLE_FREEDOM) or bool(sizes_by_prediction(dataset))


@dataclass(frozen=True)
class Category:
    """A category of several terms, with its test. Its interactions are tested with it."""

    name: str
    places: tuple[int, ...]  # among the terms
    statistic: str = ""
    p: str = ""


_CATEGORIES: WeakKeyDictionary[Dataset, list[Category]] = WeakKeyDictionary()


def categories(run: Run) -> list[Category]:
    """The categories of several terms. Their tests come with the diagnosis, being slow."""
    if run.has(Need.INFERENCE) and run.dataset in _CATEGORIES:
        return _CATEGORIES[run.dataset]
    return [Category(name, (*places,)) for name, places in _category_places(run.dataset)]


def _category_places(dataset: Dataset) -> list[tuple[str, list[int]]]:
    places: dict[str, list[int]] = {}
    for at, factor in ((at, f) for at, term in enumerate(dataset.terms) for f in term.factors):
        if isinstance(factor, Level | Season):
            part = DATE_PARTS[factor.part].operator.text if type(factor) is Season else "{0}"
            places.setdefault(part.format(factor.column), []).append(at)
    return [each for each in places.items() if len(each[1]) > 1]


def _tested(dataset: Dataset, name: str, places: list[int]) -> Category:
    fit = dataset.problem.fit
    fit = replace(fit, known_variance=False) if overdispersion(dataset) else fit
    if (test := JointTest.of(fit, places)) is None:
        return Category(name, (*places,))
    statistic = f"F({test.count}; {fit.freedom}) = {format_number(test.f, 4)}"
    if fit.known_variance:
        statistic = f"χ²({test.count}) = {format_number(test.f * test.count, 4)}"
    return Category(name, (*places,), statistic, _p_value(test.p_value))


@dataclass(frozen=True)
class Statistics:
    grid: TextTable
    remarks: tuple[Message, ...]


def statistics(
    run: Run, diagnosis: Diagnosis | None, briefly: bool = False, grouped: bool = False
) -> Statistics:
    """The table of errors, intervals and tests; `briefly`, of only the last two.

    Without a diagnosis, the figures that need one are left blank. `grouped` is for a table in
    which each category has a row for its test, so that no remark repeats it.
    """
    fit, exact = run.dataset.problem.fit, shown_optimum(run)
    ordinary, uneven = errors_of(run.dataset), is_uneven(run.dataset, diagnosis)
    robust = diagnosis.robust_std_errors if diagnosis else np.full(len(exact), np.nan)
    found = infer(fit, exact, robust if uneven else ordinary)
    columns = {_("term"): parameter_names(run), _("exact"): _figures(exact)}
    ends = exact - found.margins, exact + found.margins
    low, high = map(_figures, ends)
    if ratio := run.dataset.design.loss.ratio:  # the intercept is the ratio of nothing
        with np.errstate(over="ignore"):
            ratios = np.exp([exact, *ends])[:, 1:]
        columns[str(ratio)], low, high = (["", *_figures(each)] for each in ratios)
    if run.has(Need.SHRINKAGE):
        return Statistics(TextTable.of(columns), (_PENALIZED,))
    columns |= {_("95% from"): low, _("95% to"): high, "p": [*map(_p_value, found.p_values)]}
    if not briefly:
        more = {_("std. error"): ordinary, _("robust error"): robust, _("VIF"): found.inflation}
        columns |= {title: _figures(values, 3) for title, values in more.items()}
    remarks = [ROBUST] * uneven
    if not briefly and run.has(Need.SQUARED_ERROR):
        remarks += _of_the_whole(run.dataset, found.adjusted_r2, diagnosis)
    tests = [each for each in categories(run) if each.p]
    for each in () if briefly or grouped else tests:
        words = {"name": each.name, "test": each.statistic, "p": _equal(each.p)}
        remarks.append(say("“{name}” as a whole: {test}, p {p}.", **words))
    if tests and uneven and not fit.known_variance:
        remarks.append(say("A whole category's F test assumes even errors."))
    remarks += _why_undefined(run.dataset, diagnosis)
    return Statistics(TextTable.of(columns), (*remarks,))


def _figures(values: Floats, digits: int = 4) -> list[str]:
    return [format_number(value, digits) for value in values]


def _p_value(p: float) -> str:
    return f"< {format_number(1e-4)}" if math.isfinite(p) and p < 1e-4 else format_number(p, 2)


def _equal(p: str) -> str:
    return p if p.startswith("<") else f"= {p}"


def _of_the_whole(
    dataset: Dataset, adjusted_r2: float | None, diagnosis: Diagnosis | None
) -> list[Message]:
    fit, w = dataset.problem.fit, dataset.train.rows.weights(slice(None))
    sure, whole = Uncertainty.of(fit), WholeFit.of(fit, w)
    said = []
    if adjusted_r2 is not None:
        said.append(say("Adjusted R² of the exact answer: {r2}.", r2=format_number(adjusted_r2, 4)))
    if sure and whole:
        words = {"error": format_number(sure.residual_deviation, 4), "freedom": sure.freedom}
        said.append(
            say("Residual standard error: {error}, on {freedom} degrees of freedom.", **words)
        )
        if whole.f is not None and whole.f_p_value is not None:
            f, p = format_number(whole.f, 4), _equal(_p_value(whole.f_p_value))
            said.append(say("F: {f} (p {p}).", f=f, p=p))
        said.append(say("AIC: {aic}.", aic=format_number(round(whole.aic, 1), 10)))
    if diagnosis:
        said.append(say("Durbin–Watson: {value}.", value=format_number(diagnosis.durbin_watson, 3)))
    return said


def _why_undefined(dataset: Dataset, diagnosis: Diagnosis | None) -> list[Message]:
    data, exact = dataset.train.compressed, dataset.problem.fit
    if exact.freedom <= 0:
        return [say("Errors are undefined: the parameters use up all the rows.")]
    said = []
    if dataset.problem.separation:
        said.append(say("A θ that grows without limit has no value."))
    if exact.collinear.any():
        said.append(
            say("Collinear terms have no single coefficient, so their errors are undefined.")
        )
    if data.through_origin:
        said.append(say("The intercept is fixed at 0."))
    if not data.varies[:-1].all():
        said.append(say("A constant term is fixed at 0, so it has no error."))
    if diagnosis and diagnosis.lone_rows:
        said.append(say("A coefficient that rests on a single row has no robust error."))
    if exact.is_exact:
        said.append(say("p-values are undefined: the fit is exact, with no noise to test against."))
    if not data.varies[-1]:
        said.append(say("Adjusted R² is undefined: the target is constant."))
    return said
