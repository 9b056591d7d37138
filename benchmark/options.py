"""What the commands of all parts use to declare their options."""

from collections.abc import Callable
from pathlib import Path

import click

PATH = click.Path(path_type=Path)

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def option_group(*options: Decorator) -> Decorator:
    """One decorator for several options or groups, which `--help` lists in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
