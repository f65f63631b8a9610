"""Are the errors equally large everywhere? Ordinary standard errors assume so."""

from explorer.messages import format_number, joined, say
from explorer.study.charts.checks import error_spread
from explorer.study.checks.finding import Evidence, Finding, Status, target_rescalings
from explorer.study.explain.statistics import is_uneven, sizes_by_prediction


def spread(evidence: Evidence) -> Finding:
    dataset, views = evidence.dataset, {"": error_spread}
    if not is_uneven(dataset, evidence.diagnosis):
        sentence = say("The errors are of about the same size everywhere.")
        return Finding(Status.FINE, say("even"), sentence, views)
    cause, ratio = (
        say("The size of the errors depends on the features."),
        sizes_by_prediction(dataset),
    )
    if ratio and ratio > 1:
        cause = say(
            "Errors are {times} times as large for the highest third of the predictions as for "
            "the lowest.",
            times=format_number(ratio, 2),
        )
    elif ratio:
        cause = say(
            "Errors are {times} times as large for the lowest third of the predictions as for "
            "the highest.",
            times=format_number(1 / ratio, 2),
        )
    effect = say(
        "Prediction intervals are then too wide in some places and too narrow in others. The "
        "coefficients' intervals use robust errors, which allow for it."
    )
    ideas = target_rescalings(evidence.dataset)
    return Finding(Status.WARNING, say("uneven"), joined(cause, effect), views, ideas=ideas)
