"""Where Windows differs, with its answers played back."""

import errno
import os
import sys

import pytest

from explorer.exports.documents.command import shell_line
from explorer.messages import file_error


@pytest.mark.parametrize(
    ("word", "line"),
    [
        (r"C:\data\preço.csv", r"C:\data\preço.csv"),
        ("age>65", '"age>65"'),
        ("R&D", '"R&D"'),
        ("a|b^(c),d;", '"a|b^(c),d;"'),
        ("", '""'),
        ('5" pipe & more', '"5"" pipe & more"'),
        ("my folder\\", '"my folder\\\\"'),
        ("growth %", '"growth %"'),
        ("a %PATH%", '"a %"P"ATH%"'),
    ],
)
def test_the_command_prompt_gets_each_word_whole(monkeypatch, word, line):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert shell_line([word]) == line


@pytest.mark.parametrize(
    ("name", "code", "writing", "cause"),
    [
        ("held.xlsx", 5, True, "such as Excel. Close it"),
        ("held.xlsx", 32, True, "such as Excel. Close it"),
        ("held.xlsx", None, False, "such as Excel, or permission"),
        ("held.xlsx", None, True, ": permission was denied"),  # its folder refuses the draft
        ("absent.xlsx", 5, True, ": permission was denied"),
        ("", None, False, "it is a folder"),
    ],
)
def test_a_denial_names_its_cause(monkeypatch, tmp_path, name, code, writing, cause):
    (tmp_path / "held.xlsx").touch()
    error = PermissionError(errno.EACCES, "Access is denied")
    error.winerror = code
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        assert cause in str(file_error(tmp_path / name, error, writing=writing))


@pytest.mark.parametrize(("system", "status"), [("win32", 141), ("linux", 2)])
def test_a_closed_pipe_is_an_invalid_argument_on_windows_only(monkeypatch, cli, system, status):
    def write_to_a_closed_pipe(flags):
        monkeypatch.setattr(sys, "platform", system)
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("explorer.cli.columns.columns", write_to_a_closed_pipe)
    with open(os.devnull, "w") as output:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdout", output)
        result = cli("columns", "any.csv")
        monkeypatch.undo()
    assert (result.returncode, bool(result.stderr)) == (status, status == 2)
