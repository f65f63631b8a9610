"""python -m tests.messages.catalogue brings each .po file up to date with the source."""

import ast
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_dir

PACKAGE = Path(__file__).parents[2] / "explorer"
TRANSLATIONS = PACKAGE.parent / "assets" / "translations"


def template():
    found = Catalog()
    for path in sorted(PACKAGE.rglob("*.py")):  # Babel misses some calls inside others
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and call.args and isinstance(call.args[0], ast.Constant):
                name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
                if name in ("_", "say"):
                    found.add(call.args[0].value)
                elif name == "say_count":
                    found.add((call.args[0].value, call.args[1].value))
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
