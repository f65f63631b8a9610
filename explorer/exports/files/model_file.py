"""The JSON model file, which is a `TrainedModel`; and the migrations of earlier versions."""

from collections.abc import Sized
from dataclasses import fields, replace
from pathlib import Path

import msgspec

from explorer.exports.files.model_terms import SavedTerm, record_of, term_of
from explorer.exports.files.versioned import DocumentFormat, Json
from explorer.messages import file_error, say
from explorer.model.losses import LOSSES
from explorer.study.data.formulas.functions import kind_of
from explorer.study.data.terms.categories import Fill
from explorer.study.data.terms.design import Design
from explorer.study.data.terms.transforms import TRANSFORMS
from explorer.study.predict.trained import TrainedModel


def _from_version_1(model: Json) -> Json:
    metrics = {key: each and each | {"original": None} for key, each in model["metrics"].items()}
    training = model["training"] | {"optimizer": "plain"}
    return model | {"metrics": metrics, "training": training}


def _from_version_2(model: Json) -> Json:
    training = {"penalty": "none", "lam": 0.0} | model["training"] | {"loss": "squared"}
    return {"shape": {}} | model | {"training": training}


MODEL_FORMAT = DocumentFormat(
    "descent-explorer-model",
    say("a Descent Explorer model file"),
    [_from_version_1, _from_version_2],
)
MAX_BYTES = 50_000_000
# The keys that the design holds. Its terms have records, and its loss goes by name.
_LEARNED = [field.name for field in fields(Design) if field.name not in ("terms", "loss")]


def model_json(model: TrainedModel) -> str:
    parts = {field.name: getattr(model, field.name) for field in fields(model)}
    design = parts.pop("design")
    first = {key: parts.pop(key) for key in ("target", "features")}
    first["terms"] = [*map(record_of, design.terms)]
    learned = {key: getattr(design, key) for key in _LEARNED}
    return MODEL_FORMAT.encode(first | parts | learned).decode()


def read_model(path: Path) -> TrainedModel:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise file_error(path, error) from error
    if len(content) > MAX_BYTES:
        raise MODEL_FORMAT.foreign(path.name)
    saved = MODEL_FORMAT.decode(content, Json, path.name)
    with MODEL_FORMAT.checking(path.name):
        records = msgspec.convert(saved["terms"], tuple[SavedTerm, ...])
        learned = {"terms": (), **{key: saved[key] for key in _LEARNED if key in saved}}
        bare = msgspec.convert(saved | {"design": learned}, TrainedModel)
        terms, loss = tuple(filter(None, map(term_of, records))), LOSSES[bare.training.loss]
        for scores in filter(None, (bare.metrics.train, bare.metrics.holdout, bare.metrics.cv)):
            for each in filter(None, (scores, scores.get("original"))):
                msgspec.convert([each[score.name] for score in loss.scores], list[float | None])
        model = replace(bare, design=replace(bare.design, terms=terms, loss=loss))
        _check_formulas(model)
    if len(terms) < len(records) or not _agrees(model):
        raise MODEL_FORMAT.damaged(path.name, say("its terms, θ and scaling do not agree"))
    return model


def _check_formulas(model: TrainedModel) -> None:
    kinds = {each.name: each.kind for each in model.sources}
    kinds |= {new.name: kind_of(new.tree) for new in model.new}
    agree = all(kinds.get(each.column, each.kind) is each.kind for each in model.design.inputs)
    listed = all(0 <= each.typical < len(each.levels) for each in model.sources if each.levels)
    sourced = model.columns or not model.formulas
    if not (agree and listed and sourced) or (model.steps and model.columns[1:]):
        raise ValueError("formulas")


def _agrees(model: TrainedModel) -> bool:
    scaling, ranges, interval = model.scaling, model.ranges, model.interval
    by_term: list[Sized] = [
        *(tie.factors for tie in model.ties),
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
        and 0 <= model.threshold <= 1
        and _is_whole(model.design)
    )


def _is_whole(design: Design) -> bool:
    """Whether it has all that its terms need."""

    def fits(name: str, fill: Fill) -> bool:
        if levels := design.levels.get(name):
            return fill.gap in (*levels, None) and fill.unseen in levels
        return isinstance(fill.gap, float)

    return (
        len(design.inputs) == len(design.columns)
        and {*design.columns} == {*design.places, *design.spans, *design.sole_levels}
        and design.target_transform in (None, *TRANSFORMS)
        and design.loss.classes == (design.positive is not None)
        and design.compounded <= {*design.terms}
        and all(fits(*pair) for pair in design.fills.items())
    )
