import gc
import json
import os
from pathlib import Path
from subprocess import CompletedProcess

import pytest
from hypothesis import settings

from explorer.cli.main import run
from explorer.messages import set_language
from explorer.messages.course import set_course

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LANGUAGE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage would search every library that was imported


@pytest.fixture(autouse=True)
def starts_in_english():
    set_language("en")
    set_course("")


@pytest.fixture
def cases():
    return ROOT / "tests" / "fixtures" / "cases"


@pytest.fixture
def houses():
    return ROOT / "data" / "houses.csv"


@pytest.fixture
def reference():
    """Other people's files, which are read in place and never committed."""
    folder = ROOT.parent / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("../shared/reference is absent")
    return folder


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Preferences, the last study and the log never touch the developer's own."""
    home = tmp_path_factory.mktemp("home")
    for name in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
    for user in (
        "faults.user_log_path",
        "gui.preferences.user_config_path",
        "session.core.autosave.user_data_path",
    ):
        monkeypatch.setattr(f"explorer.{user}", lambda *args, **kwargs: home)
    return home


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""

    def call(*arguments):
        try:
            status = run([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return CompletedProcess(arguments, status, *capsys.readouterr())

    return call


@pytest.fixture
def trained(cli):
    """The model file that `train --json` prints."""

    def call(*arguments):
        result = cli("train", *arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout, parse_constant=pytest.fail)

    return call
