"""The JSON model file."""

from dataclasses import replace
from pathlib import Path

import msgspec

from explorer.exports.files import model_v2 as v2
from explorer.exports.files.model_terms import record_of, term_of
from explorer.exports.files.versioned import DocumentFormat
from explorer.messages import file_error, say
from explorer.study.data.terms import Design, Fill
from explorer.study.predict.trained import TrainedModel

MODEL_FORMAT = DocumentFormat(
    "descent-explorer-model", 2, say("a Descent Explorer model file"), [v2.from_version_1]
)
MAX_BYTES = 50_000_000
_LEARNED = "target_transform", "fills", "spans"  # keys of the file that the design holds


def model_json(model: TrainedModel) -> str:
    """In the oldest version that holds it, so that older releases open all that they can."""
    learned = {key: getattr(model.design, key) for key in _LEARNED}
    parts = vars(model) | learned | {"terms": [record_of(term) for term in model.terms]}
    del parts["design"]
    saved = msgspec.convert(msgspec.to_builtins(parts), v2.Model)
    older = v2.as_version_1(saved)
    return (MODEL_FORMAT.encode(older, 1) if older else MODEL_FORMAT.encode(saved)).decode()


def read_model(path: Path) -> TrainedModel:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise file_error(path, error) from error
    if len(content) > MAX_BYTES:
        raise MODEL_FORMAT.foreign(path.name)
    saved = MODEL_FORMAT.decode(content, v2.Model, path.name)
    terms = tuple(filter(None, map(term_of, saved.terms)))
    parts = msgspec.to_builtins(saved)
    design = {"terms": (), **{key: parts[key] for key in _LEARNED}}
    bare = msgspec.convert(parts | {"design": design}, TrainedModel)
    model = replace(bare, design=replace(bare.design, terms=terms))
    if len(terms) < len(saved.terms) or not _agrees(model):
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
        ranges.mean if ranges.deviation is None else ranges.deviation,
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
        and _is_whole(model.design)
    )


def _is_whole(design: Design) -> bool:
    """Whether it has all that its terms need."""

    def fits(name: str, fill: Fill) -> bool:
        if levels := design.levels.get(name):
            return fill.gap in levels and fill.unseen in levels
        return not isinstance(fill.gap, str)

    return (
        len(design.inputs) == len(design.columns)
        and {*design.columns} == {*design.places, *design.spans}
        and design.compounded <= {*design.terms}
        and all(fits(*pair) for pair in design.fills.items())
    )
