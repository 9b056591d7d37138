"""What the commands of all parts use to declare their options."""

from collections.abc import Callable
from pathlib import Path

import click

PATH = click.Path(path_type=Path)

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

overwrite_option = click.option("--overwrite", is_flag=True, help="Replace an output that is not this command's own.")
allow_leaks_option = click.option(
    "--allow-leaks", is_flag=True, help="Go on despite a leak, which is then recorded wherever the scores go."
)


def option_group(*options: Decorator) -> Decorator:
    """One decorator for several options or groups, which `--help` lists in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate
