"""The JSON model file."""

from pathlib import Path

from explorer.exports.versioned import DocumentFormat
from explorer.messages import file_error, say
from explorer.study.data.selection import MAX_DEGREE
from explorer.study.data.terms import Term
from explorer.study.predict.trained import TrainedModel

MODEL_FORMAT = DocumentFormat("descent-explorer-model", 1, say("a Descent Explorer model file"))
MAX_BYTES = 50_000_000


def model_json(model: TrainedModel) -> str:
    return MODEL_FORMAT.encode(model).decode()


def read_model(path: Path) -> TrainedModel:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise file_error(path, error) from error
    if len(content) > MAX_BYTES:
        raise MODEL_FORMAT.foreign(path.name)
    model = MODEL_FORMAT.decode(content, TrainedModel, path.name)
    if not _agrees(model):
        raise MODEL_FORMAT.damaged(path.name, say("its terms, θ and scaling do not agree"))
    return model


def _agrees(model: TrainedModel) -> bool:
    scaling, ranges, interval = model.scaling, model.ranges, model.interval
    by_term = [
        model.theta[1:],
        model.coefficients,
        model.optimum.coefficients,
        scaling.offset,
        scaling.scale,
        ranges.low,
        ranges.high,
        ranges.mean,
    ]
    if interval:
        by_term.append(interval.means)
        widths = set(map(len, interval.whitening))
        if len(interval.whitening) != len(model.terms) or len(widths) != 1 or interval.freedom < 1:
            return False
    return (
        bool(model.terms)
        and all(len(values) == len(model.terms) for values in by_term)
        and all(scaling.scale)
        and model.training.rows_used > 1
        and all(map(_is_whole, model.terms))
        and len({(term.column, term.kind) for term in model.terms}) == len(model.columns)
    )


def _is_whole(term: Term) -> bool:
    if term.kind == "category":
        return term.power is None and None not in (term.level, term.baseline)
    return term.level is None and term.power in range(1, MAX_DEGREE + 1)
