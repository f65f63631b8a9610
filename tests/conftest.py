import os
from pathlib import Path

import pytest
from hypothesis import settings

from explorer.messages import set_language

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LANGUAGE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def english():
    yield
    set_language("en")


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
