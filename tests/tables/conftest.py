import pytest
from msgspec import msgpack

from explorer import child
from explorer.tables.io import blocks, isolated


@pytest.fixture(autouse=True)
def no_child(request, monkeypatch):
    """Answers in this process, through the same encoding: a child takes a while to start."""

    def ask(asked, progress):
        sent = msgpack.encode(isolated._answer(asked, progress), enc_hook=child._packed)
        return msgpack.decode(sent, ext_hook=child._unpacked)

    if not request.node.get_closest_marker("real_child"):
        monkeypatch.setattr(isolated, "_ask_child", ask)


@pytest.fixture
def small_blocks(monkeypatch):
    """Sends a few dozen rows down the path that a large file takes."""
    monkeypatch.setattr(blocks, "FIRST_CHARS", 100)
    monkeypatch.setattr(blocks, "FIRST_CHARS_PER_COLUMN", 0)
    monkeypatch.setattr(blocks, "BLOCK_CHARS", 200)
    monkeypatch.setattr(blocks, "TAIL_CHARS", 100)
