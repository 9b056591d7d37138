"""The options that say how to read prediction and reference files."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal

import click

from ..errors import InputError
from ..options import option_group

NO_ID = "none"

Wrapping = Literal["refuse", "clean", "as-is"]  # what to do with a model's wrapping

wrapping_options = option_group(
    click.option("--clean", is_flag=True, help="Take a model's reasoning, Markdown and remarks off the captions."),
    click.option("--as-is", is_flag=True, help="Score the captions as they stand, even if they look wrapped."),
)


def wrapping_choice(*, clean: bool, as_is: bool) -> Wrapping:
    if clean and as_is:
        raise InputError("--clean takes a model's wrapping off, and --as-is leaves it on. Give only one.")
    if clean:
        return "clean"
    return "as-is" if as_is else "refuse"


@dataclass(frozen=True, kw_only=True)
class Columns:
    """The columns, or JSON keys, to read where a file could be read in several ways. The rest are worked out.

    An id of "none" matches rows by their order. `reference_caption` may list several columns, with commas.
    `group` is the column of the references, or of the dataset, whose values the intervals keep together.
    """

    id: str | None = None
    caption: str | None = None
    reference_id: str | None = None
    reference_caption: str | None = None
    group: str | None = None


_HELP = {
    "id": f"The predictions' column of ids, or {NO_ID!r} to match them by order.",
    "caption": "The predictions' column of captions.",
    "reference_id": "The reference file's column of ids.",
    "reference_caption": "The reference file's columns of captions, with commas between them.",
    "group": "The references' column that groups items for the intervals.  [default: group or film]",
}

Command = Callable[..., None]


def column_options(command: Command) -> Command:
    """Add the options for predictions and references. The command gets them as one argument, `columns`."""
    return _with_options(command, ("id", "caption", "reference_id", "reference_caption", "group"))


def prediction_column_options(command: Command) -> Command:
    """The same, for a command that takes no file of references."""
    return _with_options(command, ("id", "caption"))


def _with_options(command: Command, names: tuple[str, ...]) -> Command:
    @wraps(command)
    def bundled(**arguments: Any) -> None:
        columns = Columns(**{name: arguments.pop(f"{name}_column") for name in names})
        command(columns=columns, **arguments)

    decorated: Command = bundled
    for name in reversed(names):
        decorated = click.option(f"--{name.replace('_', '-')}-column", metavar="NAME", help=_HELP[name])(decorated)
    return decorated
