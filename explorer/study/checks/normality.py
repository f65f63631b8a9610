"""Do the errors follow a bell curve? Prediction intervals assume so."""

from explorer.messages import format_number, joined, say
from explorer.study.charts.residuals import histogram, quantiles
from explorer.study.checks.finding import Evidence, Finding, Status, target_rescalings

# Jarque–Bera is far from χ² in small samples: normal errors pass 25 about 1 time in 500 at worst.
_JARQUE_BERA = 25
_LEAST_SKEW = 0.5
_LEAST_EXCESS = 1.0
_TITLES = {"quantiles": say("Q-Q plot"), "histogram": say("Histogram")}


def normality(evidence: Evidence) -> Finding:
    dataset, views = evidence.dataset, {"quantiles": quantiles, "histogram": histogram}
    skew, kurtosis = evidence.diagnosis.skewness, evidence.diagnosis.kurtosis
    clear = dataset.train.count / 6 * (skew**2 + (kurtosis - 3) ** 2 / 4) > _JARQUE_BERA
    figures = say(
        "Skewness is {skew} and kurtosis {kurtosis}, against 0 and 3 for a bell curve.",
        skew=format_number(round(skew, 2), 3),
        kurtosis=format_number(kurtosis, 3),
    )
    if clear and skew >= _LEAST_SKEW:
        brief, cause = say("skewed"), say("Some rows lie far above their predictions.")
    elif clear and skew <= -_LEAST_SKEW:
        brief, cause = say("skewed"), say("Some rows lie far below their predictions.")
    elif clear and kurtosis - 3 >= _LEAST_EXCESS:
        brief, cause = say("heavy tails"), say("Large errors are commoner than in a bell curve.")
    elif clear and 3 - kurtosis >= _LEAST_EXCESS:
        brief, cause = say("too flat"), say("Small errors are rarer than in a bell curve.")
    else:
        sentence = joined(say("The errors do not clearly depart from a bell curve."), figures)
        return Finding(Status.FINE, say("near normal"), sentence, views, _TITLES)
    sentence = joined(joined(cause, figures), say("Prediction intervals are then only rough."))
    ideas = target_rescalings(evidence.dataset)
    return Finding(Status.WARNING, brief, sentence, views, _TITLES, ideas)
