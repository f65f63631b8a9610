import ast
import re

import pytest

from explorer.messages import LANGUAGES, set_language
from tests.messages.catalogue import PACKAGE, TRANSLATIONS, read, template

# Calls whose first argument is read by a user.
SHOWN = {"label", "button", "link", "check_box", "tooltip", "tell", "show", "addMenu", "addAction"}
SHOWN |= {"setText", "setToolTip", "setWindowTitle", "setAccessibleName", "setPlaceholderText"}
SHOWN |= {"UserError", "Choice", "Page", "Canvas", "muted", "print"}
NAMES = {"Descent Explorer"}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def places(text):
    return sorted(re.findall(r"\{\w+\}|%\(\w+\)[sr]|%s", text))


@pytest.mark.parametrize("code", LANGUAGES.keys() - {"en"})
def test_every_string_is_translated_with_the_same_values(code):
    """If this fails, run python -m tests.messages.catalogue and fill in the new entries."""
    catalogue = read(TRANSLATIONS / f"{code}.po")
    assert {m.id for m in catalogue if m.id} == {m.id for m in template() if m.id}
    for message in filter(lambda message: message.id, catalogue):
        assert not message.fuzzy, message.id
        for english, translated in zip(forms(message.id), forms(message.string), strict=True):
            assert translated, english
            assert places(translated) == places(english), english


def test_no_words_reach_a_user_around_the_catalogue():
    for path in PACKAGE.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and call.args and isinstance(call.args[0], ast.Constant):
                name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
                text = str(call.args[0].value or "")
                if name in SHOWN and text not in NAMES:
                    assert not re.search(r"\b[A-Z]?[a-z]{3,}", text), (path, text)


def test_the_command_line_speaks_portuguese_and_its_json_does_not(cli, trained, cases, tmp_path):
    english = trained(cases / "missing_cell.csv")
    set_language("pt_BR")
    result = cli("train", cases / "missing_cell.csv", "--out", tmp_path / "report.html")
    assert "Convergiu" in result.stdout
    assert "y = 1,04462 + 3,00385·x" in result.stdout
    assert "2 linhas ficaram de fora" in result.stderr
    assert "Taxa de aprendizado" in (tmp_path / "report.html").read_text("utf-8")
    assert "faltam estes argumentos" in cli("train").stderr
    assert trained(cases / "missing_cell.csv") == english
