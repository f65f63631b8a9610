"""Fills the templates that lie beside this module."""

from importlib import resources

from explorer.messages import _


def render(template: str, /, *, html: bool, **values: object) -> str:
    from jinja2 import Environment, FunctionLoader, StrictUndefined

    environment = Environment(
        loader=FunctionLoader(_source),
        autoescape=html,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["literal"] = repr
    return environment.get_template(template).render(_=_, **values)


def _source(template: str) -> str:
    return (resources.files(__package__) / template).read_text(encoding="utf-8")
