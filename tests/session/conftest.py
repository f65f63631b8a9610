import threading

import pytest

from tests.session.script import Script


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.session.core.autosave.QUIET_SECONDS", 0)
    monkeypatch.setattr("explorer.session.session._RELEASE_SECONDS", 0)
    made = Script(tmp_path)
    yield made
    made.session.close()
    assert not [thread for thread in threading.enumerate() if thread.name == "descent-job"]


@pytest.fixture
def at_houses(script, houses):
    script.open(houses)
    return script
