"""Version 2 of the model file: all that version 1 cannot say.

To add a key, declare it here, and have `from_version_1` give the value that version 1 implies.
A model with any other value is then written as version 2, with nothing more to remember.
"""

import msgspec

from explorer.exports import model_v1 as v1
from explorer.exports.versioned import Json


class Training(v1.Training):
    alpha_limit: float | None  # type: ignore[assignment]  # an adaptive optimizer has none
    optimizer: str


class Model(v1.Model):
    training: Training


def from_version_1(data: Json) -> Json:
    model: Json = msgspec.to_builtins(msgspec.convert(data, v1.Model))
    model["training"]["optimizer"] = "plain"
    return model


def as_version_1(model: Model) -> v1.Model | None:
    """The same model in version 1, or None if it uses something new: if that would lose a thing."""
    data = msgspec.to_builtins(model)
    try:
        kept = msgspec.convert(from_version_1(data), Model)
    except msgspec.ValidationError:
        return None
    same = msgspec.json.encode(kept) == msgspec.json.encode(model)
    return msgspec.convert(data, v1.Model) if same else None
