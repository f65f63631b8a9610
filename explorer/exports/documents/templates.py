"""Fills the templates that lie beside this module."""

from importlib import resources

from explorer.messages import _


def render(template: str, /, **values: object) -> str:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=".html" in template,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["literal"] = repr
    source = (resources.files(__package__) / template).read_text(encoding="utf-8")
    return environment.from_string(source).render(_=_, **values)
