import json
from dataclasses import dataclass

import msgspec
import numpy as np
import pytest

from explorer.exports.files.model_file import model_json, read_model
from explorer.exports.files.versioned import DocumentFormat
from explorer.messages import UserError, say
from explorer.progress import unwatched
from explorer.session.core.storage import open_study
from explorer.session.core.view_state import ViewState
from explorer.study.data.changes import Changes, changes_of
from explorer.study.predict.file_prediction import predict_file
from explorer.study.predict.trained import trained_model
from explorer.tables.options import ReadOptions
from explorer.tables.source import Source
from tests.conftest import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


@dataclass
class Third:
    steps: list[int]


def test_a_document_passes_through_each_later_migration_in_order():
    kind = DocumentFormat(
        "k", say("k"), [lambda d, n=n: {"steps": [*d["steps"], n]} for n in (2, 3)]
    )

    def document(version, **body):
        return json.dumps({"format": "k", "version": version} | body).encode()

    opened = [kind.decode(document(v, steps=[]), Third, "f").steps for v in (1, 2, 3)]
    assert opened == [[2, 3], [3], []]
    with pytest.raises(UserError, match=r"f is damaged.*steps"):
        kind.decode(document(1), Third, "f")


def test_a_shaped_version_2_model_predicts_from_the_file_that_it_came_from():
    model = read_model(FIXTURES / "model-v2-shaped.json")
    made = predict_file(model, Source.of_file(FIXTURES / "released" / "sales.csv"), ReadOptions())
    # Saturday 02/03/2024; Norte; 7%; R$ 1.237,50
    terms = [1, 0, 7, 49, 1237.5**0.5, 0, 0, 0, 0, 1, 0, 7, 0]
    assert np.log(made.values[1]) == pytest.approx(
        model.intercept + np.dot(model.coefficients, terms)
    )


def test_a_shaped_version_2_study_gives_that_model_again():
    opened = open_study(FIXTURES / "study-v2-shaped.descent", ViewState(), unwatched)
    assert (opened.doubts, opened.document.handout.title) == ((), "Sales")
    assert changes_of(opened.document.table) == Changes({3: "price"}, {5: {4: 112}}, frozenset({6}))
    kept = read_model(FIXTURES / "model-v2-shaped.json")
    model = trained_model(opened.document.runs[0].end())
    object.__setattr__(kept.reading.columns["dia"], "local_time", True)  # it has no offsets
    assert (model.terms, model.shape, model.reading) == (kept.terms, kept.shape, kept.reading)
    assert model.coefficients == pytest.approx(kept.coefficients)


def holds(new, old):
    """Whether every key and value of `old` is in `new`."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("version", ["1", "2", "2-shaped", "3"])
def test_a_model_file_of_any_version_is_written_back_whole(version):
    path = FIXTURES / f"model-v{version}.json"
    stored = json.loads(path.read_text("utf-8")) | {"version": 3}
    assert holds(json.loads(model_json(read_model(path))), stored)


def test_the_file_has_a_key_for_all_that_a_model_holds():
    model = read_model(FIXTURES / "model-v2.json")
    saved = json.loads(model_json(model))
    for name in ("scaling", "optimum", "training", "metrics", "ranges", "interval", "reading"):
        assert saved[name] == json.loads(msgspec.json.encode(getattr(model, name)))
