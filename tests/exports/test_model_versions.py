import json
from dataclasses import dataclass, replace

import msgspec
import pytest

from explorer.exports.model_file import model_json, read_model
from explorer.exports.versioned import DocumentFormat
from explorer.messages import UserError, say
from tests.conftest import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


@dataclass
class Third:
    steps: list[int]


def test_a_document_passes_through_each_later_migration_in_order():
    kind = DocumentFormat(
        "k", 3, say("k"), [lambda d, n=n: {"steps": [*d["steps"], n]} for n in (2, 3)]
    )
    opened = [kind.decode(kind.encode({"steps": []}, v), Third, "f").steps for v in (1, 2, None)]
    assert opened == [[2, 3], [3], []]
    with pytest.raises(UserError, match=r"f is damaged.*steps"):
        kind.decode(kind.encode({}, 1), Third, "f")


@pytest.mark.parametrize("new", [{"optimizer": "adam"}, {"alpha_limit": None}])
def test_a_model_that_uses_something_new_is_version_2(tmp_path, new):
    old = read_model(FIXTURES / "model-v1.json")
    assert old.training.optimizer == "plain"
    model = replace(old, training=replace(old.training, **new))
    (tmp_path / "m.json").write_text(model_json(model), "utf-8")
    assert json.loads(model_json(model))["version"] == 2
    assert read_model(tmp_path / "m.json") == model


def test_a_version_2_model_file_opens_and_is_written_back_the_same():
    path = FIXTURES / "model-v2.json"
    assert json.loads(model_json(read_model(path))) == json.loads(path.read_text("utf-8"))


def test_the_file_has_a_key_for_all_that_a_model_holds():
    model = read_model(FIXTURES / "model-v2.json")
    saved = json.loads(model_json(model))
    for name in ("scaling", "optimum", "training", "metrics", "ranges", "interval", "reading"):
        assert saved[name] == json.loads(msgspec.json.encode(getattr(model, name)))
