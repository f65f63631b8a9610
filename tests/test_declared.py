import json
from dataclasses import dataclass

import pytest

from explorer.cli.arguments import declared_in, parser
from explorer.declared import Number, setting
from explorer.messages import UserError, say
from explorer.model.settings import Settings
from explorer.study.data.selection import Selection

UNUSUAL = Settings(
    scaling="zscore",
    alpha=1e-7,
    epochs=9,
    method="minibatch",
    batch_size=3,
    shuffle=False,
    momentum="auto",
    decay=0.5,
    start=(-1.0, 2.5),
    seed=4,
)


def test_flags_give_back_the_settings_that_wrote_them():
    flags = parser().parse_args(["train", "t.csv", *UNUSUAL.flag_words()])
    assert Settings(**declared_in(flags, Settings)) == UNUSUAL


@pytest.mark.parametrize("value", [UNUSUAL, Selection("y", ("a", "b"), holdout=0.2, seed=3)])
def test_stored_values_come_back_equal(value):
    assert type(value).from_stored(json.loads(json.dumps(value.stored()))) == value


@pytest.mark.parametrize("stored", [{"alpha": "big"}, {"magic": 1}, {"epochs": 0}, {"seed": 1.5}])
def test_bad_stored_values_are_refused(stored):
    with pytest.raises(ValueError):
        Settings.from_stored(stored)


def test_a_change_resets_what_no_longer_applies_and_refuses_what_never_did():
    batch = UNUSUAL.changed(method="batch")
    assert (batch.batch_size, batch.shuffle, batch.decay, batch.momentum) == (None, True, 0, "auto")
    with pytest.raises(UserError, match="does not apply"):
        batch.changed(decay=0.1)


def test_one_declaration_gives_a_check_a_flag_and_a_key():
    @dataclass(frozen=True)
    class Clipped(Settings):
        clip_norm: float = setting(0.0, Number("C", 0, 9), say("Clip"), say("Longest step."))

    assert Clipped(clip_norm=2.0).flag_words() == ["--clip-norm", "2.0"]
    assert Clipped.from_stored({"clip_norm": 3}).clip_norm == 3
    with pytest.raises(UserError, match="Clip cannot be “10”"):
        Clipped(clip_norm=10)
