"""Filling a package's templates."""

import jinja2


def render(package: str, name: str, /, **values: object) -> str:
    """The file `templates/<name>` of a package. In an .html file, every value is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name).render(values)
