"""A self-contained HTML report."""

from base64 import b64encode
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from explorer.exports.documents.templates import render
from explorer.exports.images.picture import ASPECT, chart_image
from explorer.messages import UserError, _, format_count, format_number, language
from explorer.model.record import Outcome
from explorer.model.scaling import SCALINGS
from explorer.model.settings import STARTS
from explorer.progress import Progress, stage
from explorer.study.charts.chart import Chart
from explorer.study.charts.classes import roc_chart
from explorer.study.charts.cost import cost_chart
from explorer.study.charts.diagnostics import against_fitted
from explorer.study.charts.fit import fit_chart
from explorer.study.charts.plane import natural_pair, plane_of
from explorer.study.charts.surface import surface_chart
from explorer.study.charts.theta import paths_chart
from explorer.study.checks import TITLES, run_checks
from explorer.study.data.selection import SPLITS
from explorer.study.explain import summary
from explorer.study.explain.coefficients import equation_pieces, theta_grid
from explorer.study.explain.concerns import assess
from explorer.study.explain.effects import effects
from explorer.study.explain.metrics import validate
from explorer.study.explain.scores import Decisions, scores_grid
from explorer.study.explain.statistics import diagnosis_of, statistics
from explorer.study.predict.trained import TrainedModel
from explorer.study.run import Moment, Need

_LEADING_EFFECTS = 10  # the other features are folded away


class _Picture(NamedTuple):
    title: str
    svg: str


def report_html(moment: Moment, model: TrainedModel, progress: Progress) -> str:
    run, dataset = moment.run, moment.run.dataset
    findings = run_checks(run, stage(progress, 0, 0.4))
    warned = {key: TITLES[key] for key, finding in findings.items() if finding.warns}

    def plot(chart: Chart) -> _Picture:
        progress(0.5)
        return _Picture(chart.title, b64encode(chart_image(chart, "svg")).decode())

    descent = [cost_chart(moment), paths_chart(moment)]
    if run.has(Need.SURFACE):
        descent.insert(1, surface_chart(moment, plane_of(run, natural_pair(run)), aspect=ASPECT))
    ranked, metrics = effects(moment), model.metrics
    pictured = [each.feature for each in ranked[:_LEADING_EFFECTS] if each.pictured]
    if moment.outcome is not Outcome.CONVERGED:
        metrics = replace(metrics, cv=None)  # it is the exact answer's, and not this θ's
    elif metrics.cv is None:
        with suppress(UserError):  # too few rows for folds
            validated = validate(dataset, run.pinned, stage(progress, 0.4, 0.5))
            metrics = replace(metrics, cv=validated.scores_at(model.threshold))
    error, about_error = summary.typical_error(dataset, metrics, model.threshold)
    return render(
        "report.html.jinja",
        language=language().replace("_", "-"),
        file=dataset.table.source.name,
        target=model.target,
        question=summary.question(model.target, [effect.feature for effect in ranked]),
        provenance=summary.provenance(dataset, date.today()),
        error=error,
        about_error=about_error,
        cautions=summary.cautions(moment, warned),
        effects=ranked,
        pictures={name: plot(fit_chart(moment, name)) for name in pictured},
        leading=_LEADING_EFFECTS,
        notes=dataset.notes,
        penalized=run.has(Need.SHRINKAGE),
        checks=[
            (TITLES[key], finding, plot(finding.chart(run)) if finding.warns else None)
            for key, finding in sorted(findings.items(), key=lambda item: not item[1].warns)
        ],
        equation=equation_pieces(moment),
        title=model.design.loss.title,
        metrics=scores_grid(metrics, model.design, model.target, moment.outcome),
        fit_plots=[plot(fit_chart(moment)), plot(_errors_chart(moment, model))],
        statistics=statistics(run, diagnosis_of(dataset)),
        verdict=assess(moment),
        descent_plots=[*map(plot, descent)],
        theta=theta_grid(moment),
        settings=_settings(moment, model),
    )


def _errors_chart(moment: Moment, model: TrainedModel) -> Chart:
    if moment.run.has(Need.AMOUNTS):
        return against_fitted(moment)
    return roc_chart(Decisions.of(moment), model.threshold)


def _settings(moment: Moment, model: TrainedModel) -> list[tuple[str, object]]:
    training, method = model.training, moment.run.plan.method
    start = STARTS[training.start] if isinstance(training.start, str) else _("a chosen θ")
    limit, penalty = training.alpha_limit, moment.run.bowl.penalty
    rows: list[tuple[str, object]] = [
        (_("Training rows"), format_count(training.rows_used)),
        (_("Rows left out"), format_count(training.rows_dropped)),
        (_("Optimizer"), moment.run.plan.rule.optimizer.title),
        (_("Method"), method.title),
        (_("Scaling"), SCALINGS[training.scaling].title),
        (_("Learning rate α"), format_number(training.alpha)),
        (_("Stable limit of α"), _("none") if limit is None else format_number(limit)),
        (_("Epochs"), format_count(training.epochs)),
        (_("Start"), start),
        (_("Seed"), training.seed),
        (_("Degree"), training.degree),
        (_("Cost J"), format_number(training.cost)),
        (_("Lowest cost J*"), format_number(model.optimum.cost)),
    ]
    held = f"{format_count(training.rows_held_out)} ({SPLITS[training.split]})"
    optional = [
        (training.rows_held_out, _("Hold-out"), held),
        ("batch_size" in method.options, _("Batch size"), format_count(training.batch_size)),
        ("shuffle" in method.options, _("Shuffle"), _("yes") if training.shuffle else _("no")),
        (model.shape.weights, _("Weights"), model.shape.weights),
        (penalty, _("Penalty"), penalty and penalty.title),
        (penalty, _("Strength λ"), format_number(training.lam)),
        (training.momentum, _("Momentum β"), format_number(training.momentum)),
        (training.decay, _("Decay of α"), format_number(training.decay)),
    ]
    return rows + [(name, value) for applies, name, value in optional if applies]
