"""A self-contained HTML report."""

from base64 import b64encode

from explorer.exports.images import ASPECT, chart_image
from explorer.exports.templates import render
from explorer.messages import _, format_count, format_number, language
from explorer.model.scaling import SCALINGS
from explorer.model.settings import STARTS
from explorer.progress import Progress
from explorer.study.charts.cost import cost_chart
from explorer.study.charts.fit import fit_chart
from explorer.study.charts.paths import paths_chart
from explorer.study.charts.residuals import against_fitted, quantiles
from explorer.study.charts.surface import natural_pair, plane_of, surface_chart
from explorer.study.data.selection import SPLITS
from explorer.study.explain.coefficients import (
    equation_pieces,
    metrics_grid,
    theta_grid,
)
from explorer.study.explain.statistics import diagnosis_of, statistics
from explorer.study.explain.verdict import judge
from explorer.study.predict.trained import TrainedModel
from explorer.study.run import Moment


def report_html(moment: Moment, model: TrainedModel, progress: Progress) -> str:
    run = moment.run
    charts = [
        cost_chart(moment),
        fit_chart(moment),
        surface_chart(moment, plane_of(run, natural_pair(run)), aspect=ASPECT),
        paths_chart(moment),
        against_fitted(moment),
        quantiles(moment),
    ]
    plots = []
    for index, chart in enumerate(charts):
        progress(index / len(charts))
        plots.append((chart.title, b64encode(chart_image(chart, "svg")).decode()))
    return render(
        "report.html.jinja",
        html=True,
        language=language().replace("_", "-"),
        file=run.dataset.table.source.name,
        target=model.target,
        verdict=judge(moment),
        equation=equation_pieces(moment),
        theta=theta_grid(moment),
        statistics=statistics(run, diagnosis_of(run.dataset)),
        metrics=metrics_grid(model.metrics, model.target),
        notes=run.dataset.notes,
        settings=_settings(moment, model),
        plots=plots,
    )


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
        (penalty, _("Penalty"), penalty and penalty.title),
        (penalty, _("Strength λ"), format_number(training.lam)),
        (training.momentum, _("Momentum β"), format_number(training.momentum)),
        (training.decay, _("Decay of α"), format_number(training.decay)),
    ]
    return rows + [(name, value) for applies, name, value in optional if applies]
