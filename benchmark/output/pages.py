"""Filling a package's templates. Those in this package's own `templates` give every page its style and scripts."""

import json
import math
from urllib.parse import quote, urlencode

import jinja2
from markupsafe import Markup

from .display import counted


def render(package: str, name: str, /, **values: object) -> str:
    """The file `templates/<name>` of a package. In an .html file, every value is escaped.

    A template finds the shared ones as `shared/<name>`.
    """
    shared = jinja2.PrefixLoader({"shared": jinja2.PackageLoader(__package__)})
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([shared, jinja2.PackageLoader(package)]),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"script_json": script_json, "safe_link": safe_link, "counted": counted}
    environment.globals["address"] = address
    return environment.get_template(name).render(values)


def script_json(value: object) -> Markup:
    """Compact JSON on one line, which cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Markup(text.replace("<", "\\u003c"))


def address(**state: str) -> str:
    """A link to a state of the page itself, as `address.js` reads it."""
    return "#" + urlencode(state)


def safe_link(link: str) -> str:
    """The same address, without a sign that could end it in Markdown or HTML."""
    return quote(link, safe="%/:?#=&@+,;!$~[]")


def web_link(text: str | None) -> str | None:
    """The text as a link if it is a web address. Any other scheme could run code."""
    if text and text.lower().startswith(("https://", "http://")):
        return safe_link(text)
    return None


def video_link(url: object, start: object) -> str | None:
    """A web address that makes YouTube, or a browser's own player, start at the clip. Both are cells of a row."""
    link = web_link(url) if isinstance(url, str) else None
    if link and isinstance(start, int | float) and 0 < start < math.inf:
        return f"{link.partition('#')[0]}#t={int(start)}"
    return link
