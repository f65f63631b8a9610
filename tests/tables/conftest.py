import pytest

from explorer.tables.io import blocks


@pytest.fixture
def small_blocks(monkeypatch):
    """Sends a few dozen rows down the path that a large file takes."""
    monkeypatch.setattr(blocks, "FIRST_CHARS", 100)
    monkeypatch.setattr(blocks, "FIRST_CHARS_PER_COLUMN", 0)
    monkeypatch.setattr(blocks, "BLOCK_CHARS", 200)
    monkeypatch.setattr(blocks, "TAIL_CHARS", 100)
