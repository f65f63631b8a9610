"""How sure the exact answer is, in words. It is the same at every epoch."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from explorer.messages import Message, _, format_number, say
from explorer.model.inference.diagnosis import Diagnosis, diagnose
from explorer.model.inference.statistics import Uncertainty, WholeFit, fits_exactly, infer
from explorer.progress import Progress, unwatched
from explorer.study.data.dataset import Dataset
from explorer.study.explain.coefficients import TextTable, parameter_names, shown_optimum
from explorer.study.run import Run

_DIAGNOSES: WeakKeyDictionary[Dataset, Diagnosis | None] = WeakKeyDictionary()
PENALIZED = say(
    "A penalty pulls the coefficients towards 0 on purpose, so standard errors, p-values and "
    "intervals do not apply."
)


def diagnosis_of(dataset: Dataset, progress: Progress = unwatched) -> Diagnosis | None:
    """It takes a pass over the rows, so the table, the checks and the exports share one."""
    if dataset not in _DIAGNOSES:
        train = dataset.train
        _DIAGNOSES[dataset] = diagnose(train.rows, train.compressed, dataset.exact, progress)
    return _DIAGNOSES[dataset]


@dataclass(frozen=True)
class Statistics:
    grid: TextTable
    remarks: tuple[Message, ...]


def statistics(run: Run, diagnosis: Diagnosis | None) -> Statistics:
    """Without a diagnosis, the figures that need one are left blank."""
    data, exact = run.dataset.train.compressed, shown_optimum(run)
    found = infer(data, run.dataset.exact, exact)
    robust = diagnosis.robust_std_errors if diagnosis else np.full(len(exact), np.nan)
    columns = {
        _("term"): parameter_names(run),
        _("exact"): [format_number(value, 4) for value in exact],
        _("std. error"): [format_number(error, 3) for error in found.std_errors],
        _("robust error"): [format_number(error, 3) for error in robust],
        "p": [_p_value(p) for p in found.p_values],
        _("VIF"): [format_number(inflation, 3) for inflation in found.inflation],
        _("95% from"): [format_number(end, 4) for end in exact - found.margins],
        _("95% to"): [format_number(end, 4) for end in exact + found.margins],
    }
    remarks = _of_the_whole(run.dataset, found.adjusted_r2, diagnosis)
    remarks += _why_undefined(run.dataset, diagnosis)
    if run.bowl.penalty:
        columns = dict([*columns.items()][:2])
        remarks = [PENALIZED]
    return Statistics(TextTable((*columns,), (*zip(*columns.values(), strict=True),)), (*remarks,))


def _p_value(p: float) -> str:
    return f"< {format_number(1e-4)}" if math.isfinite(p) and p < 1e-4 else format_number(p, 2)


def _of_the_whole(
    dataset: Dataset, adjusted_r2: float | None, diagnosis: Diagnosis | None
) -> list[Message]:
    data, exact = dataset.train.compressed, dataset.exact
    sure, whole = Uncertainty.of(data, exact), WholeFit.of(data, exact)
    said = []
    if adjusted_r2 is not None:
        said.append(say("Adjusted R² of the exact answer: {r2}.", r2=format_number(adjusted_r2, 4)))
    if sure and whole:
        said.append(
            say(
                "Residual standard error: {error}, on {freedom} degrees of freedom.",
                error=format_number(sure.residual_deviation, 4),
                freedom=sure.freedom,
            )
        )
        if whole.f is not None and whole.f_p_value is not None:
            f, p = format_number(whole.f, 4), _p_value(whole.f_p_value)
            p = p if p.startswith("<") else f"= {p}"
            said.append(say("F: {f} (p {p}).", f=f, p=p))
        said.append(say("AIC: {aic}.", aic=format_number(round(whole.aic, 1), 10)))
    if diagnosis:
        said.append(say("Durbin–Watson: {value}.", value=format_number(diagnosis.durbin_watson, 3)))
    return said


def _why_undefined(dataset: Dataset, diagnosis: Diagnosis | None) -> list[Message]:
    data, exact = dataset.train.compressed, dataset.exact
    if data.count <= exact.rank + 1:
        return [say("Errors are undefined: the parameters use up all the rows.")]
    reasons = [
        (
            bool(exact.collinear.any()),
            say("Collinear terms have no single coefficient, so their errors are undefined."),
        ),
        (not data.varies[:-1].all(), say("A constant term is fixed at 0, so it has no error.")),
        (
            bool(diagnosis and diagnosis.lone_rows),
            say("A coefficient that rests on a single row has no robust error."),
        ),
        (
            fits_exactly(data, exact),
            say("p-values are undefined: the fit is exact, with no noise to test against."),
        ),
        (not data.varies[-1], say("Adjusted R² is undefined: the target is constant.")),
    ]
    return [reason for applies, reason in reasons if applies]
