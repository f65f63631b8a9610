"""The manual's examples run, and what it quotes or links to exists."""

import doctest
import re
import shlex
import shutil

import pytest

from explorer.cli.arguments import parser
from tests.conftest import ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
TOPS = [ROOT / name for name in ("assets", "explorer", "tests")]


def text(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.parametrize("page", ["README.md", "docs/interfaces.md", "docs/README.md"])
def test_commands_print_what_is_shown(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^\$ descent-explorer (.*)\n(.*)", text(page), re.MULTILINE)
    assert examples
    for command, shown in examples:
        assert shown in cli(*shlex.split(command)).stdout


def test_the_python_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testfile(str(ROOT / "docs" / "interfaces.md"), False, encoding="utf-8")
    assert (results.failed, results.attempted > 0) == (0, True)


def test_each_formula_quotes_a_real_line_of_code():
    quotes = re.findall(r"\| `(.+)` \| `(.+\.py)` \|", text("docs/maths.md"))
    assert len(quotes) > 10
    for code, file in quotes:
        assert code in text(f"explorer/model/{file}")


def test_the_architecture_names_real_files():
    names = set(re.findall(r"`([a-z_/]+(?:\.py|/))`", text("docs/architecture.md")))
    paths = [f"{p.as_posix()}{'/' * p.is_dir()}" for top in TOPS for p in top.rglob("*")]
    assert len(names) > 40
    assert {name for name in names if not any(p.endswith(f"/{name}") for p in paths)} == set()


def test_every_flag_is_documented():
    commands = parser()._subparsers._group_actions[0].choices.values()
    flags = {
        flag for command in commands for flag in re.findall(r"--[a-z-]+", command.format_usage())
    }
    manual = text("docs/interfaces.md") + text("docs/tables.md")
    assert flags - set(re.findall(r"--[a-z-]+", manual)) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], file
