"""The builders' commands, assembled. Imports wait until a command runs, to keep `--help` quick."""

import click

from .audio_description import commands as audio_description
from .custom.commands import build_command as build_custom
from .features.commands import features_command
from .lsmdc.commands import align_command, scripts_command
from .lsmdc.commands import build_command as build_films
from .news.commands import build_command as build_news
from .news.fetch.commands import articles_command, videos_command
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
    commands=[fetch_replay, *audio_description.FETCH_COMMANDS, videos_command, articles_command, scripts_command],
    help="Download raw sources; with --from MANIFEST, those of someone else's build.",
)
build = _ReplayGroup(
    "build",
    commands=[build_replay, *audio_description.BUILD_COMMANDS, build_news, build_films, build_custom],
    help="Build a dataset folder from raw sources; with --from MANIFEST, the rows of someone else's build.",
)

COMMANDS = (fetch, build, features_command, align_command, inspect_command, verify_command, publish_command)
