"""`ctxcap build custom`."""

import click

from ..command_options import dataset_command

build_command = dataset_command(
    "custom",
    """Build a dataset in OUT from your own table, RAW/captions.csv.

    The table has the columns id and caption, and may have split, video, start, end, contexts, context_files, group
    and names. It may also be captions.tsv, .jsonl, .json or .parquet. Rows with one id are several references.
    RAW may instead be an image folder with its metadata file, COCO's or MSR-VTT's JSON, or videos with their
    descriptions as .vtt or .srt tracks.
    """,
    click.option("--task", metavar="FILE|MODULE:NAME", help="The task's declaration.  [default: RAW/task.toml]"),
    click.option("--validation-share", default=0.1, show_default=True, help="Of the groups, if there are no splits."),
    click.option("--test-share", default=0.1, show_default=True, help="Of the groups, if there are no splits."),
)
