"""The one look of every page that the package writes: offline, light and dark, at any width.

A template is named by its path in the package, such as `bench/templates/report.html`. It extends
`pages/base.html`, and may import the macros of `pages/charts.html`. Every value is escaped.
"""

from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from nations_royale_env.files import PathLike, write_whole
from nations_royale_env.pages import axes, figures

_PACKAGE = Path(__file__).parent.parent


@cache
def environment() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PACKAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    pages.filters.update(
        number=figures.number,
        percent=figures.percent,
        dollars=figures.dollars,
        duration=figures.duration,
    )
    pages.globals.update(axis=axes.axis, spread=axes.spread)
    return pages


def render_page(template: str, /, **values: Any) -> str:
    """Fill a template. With `stylesheet=URL` the page links to the styles, not holds them."""
    return environment().get_template(template).render(values)


def write_page(path: PathLike, template: str, /, **values: Any) -> None:
    write_whole(path, render_page(template, **values).encode(errors="replace"))


def write_stylesheet(path: PathLike) -> None:
    """Write the styles once, for a site of many pages."""
    write_whole(path, render_page("pages/style.css"))
