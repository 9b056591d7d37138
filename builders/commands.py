"""The builders' commands, assembled. Imports wait until a command runs, to keep `--help` quick."""

import click

from .features.commands import features_command
from .lsmdc.commands import align_command
from .registry import BUILDERS
from .sharing.commands import build_replay, fetch_replay, inspect_command, publish_command, verify_command


class _ReplayGroup(click.Group):
    """With --from, the manifest says what there is to do, so the subcommand's name may be left out."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        has_manifest = any(arg.partition("=")[0] == "--from" for arg in args)
        if has_manifest and args[0] != "replay":
            args = ["replay", "--only", *args] if args[0] in self.commands else ["replay", *args]
        return super().parse_args(ctx, args)


fetch = _ReplayGroup(
    "fetch",
    commands=[fetch_replay, *(command for builder in BUILDERS.values() for command in builder.fetch_commands)],
    help="Download raw sources; with --from MANIFEST, those of someone else's build.",
)
build = _ReplayGroup(
    "build",
    commands=[build_replay, *(builder.build_command for builder in BUILDERS.values())],
    help="Build a dataset folder from raw sources; with --from MANIFEST, the rows of someone else's build.",
)

COMMANDS = (fetch, build, features_command, align_command, inspect_command, verify_command, publish_command)
