"""python -m tests.messages.catalogue brings each .po file up to date with the source."""

import ast
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

PACKAGE = Path(__file__).parents[2] / "explorer"
TRANSLATIONS = PACKAGE.parent / "assets" / "translations"
FORMS = {"_": 1, "say": 1, "say_count": 2}


def template():
    found = Catalog()
    for path in sorted(PACKAGE.rglob("*.py")):  # Babel misses some calls inside others
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and (count := FORMS.get(getattr(call.func, "id", ""))):
                texts = tuple(each.value for each in call.args if isinstance(each, ast.Constant))
                if texts and isinstance(call.args[0], ast.Constant):
                    found.add(texts[:2] if count == 2 else texts[0])
    templates = [("**.jinja", "jinja2.ext:babel_extract")]
    for _file, _line, message, *_rest in extract_from_dir(PACKAGE, templates):
        found.add(message)
    return found


def read(path):
    with path.open("rb") as file:
        return pofile.read_po(file)


if __name__ == "__main__":
    for path in TRANSLATIONS.glob("*.po"):
        catalogue = read(path)
        catalogue.update(template(), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            pofile.write_po(file, catalogue, 100, ignore_obsolete=True, no_location=True)
