"""`ctxcap build custom`."""

from pathlib import Path
from typing import Any

import click

from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.options import PATH
from ...benchmark.output.display import text_table
from ..command_options import feature_options, knowledge_option
from ..writer.summary import sizes_table


@click.command("custom")
@click.argument("raw", type=PATH)
@click.argument("out", type=PATH)
@click.option("--task", metavar="FILE|MODULE:NAME", help="The task's declaration.  [default: RAW/task.toml, if any]")
@click.option("--validation-share", default=0.1, show_default=True, help="Of the groups, if the table has no splits.")
@click.option("--test-share", default=0.1, show_default=True, help="Of the groups, if the table has no splits.")
@knowledge_option("none")
@feature_options
def build_command(raw: Path, out: Path, **options: Any) -> None:
    """Build a dataset in OUT from your own table, RAW/captions.csv.

    The table has the columns id and caption, and may have split, video, start, end, contexts, context_files, group
    and names. It may also be captions.tsv, .jsonl, .json or .parquet. Rows with one id are several references.
    """
    from .build import build_custom

    manifest = read_manifest(build_custom(raw, out, **options))
    click.echo(text_table(*sizes_table(manifest)))
