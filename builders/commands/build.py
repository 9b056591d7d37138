"""`ctxcap build`."""

from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from ...benchmark.dataset.manifest import read_manifest
from ...benchmark.errors import InputError
from ...benchmark.knowledge.extraction import DEFAULT_EXTRACTOR
from ...benchmark.options import PATH, Decorator, allow_leaks_option, option_group, overwrite_option
from ...benchmark.tasks.audio_description import SETS
from ..news.options import ARTICLES, MAX_DURATION, SplitBy
from .options import ReplayGroup, extraction_options, from_option, ratio, retrieval_options

build = ReplayGroup(
    "build", help="Build a dataset folder from raw sources; with --from MANIFEST, the rows of someone else's build."
)


def _build_options(extractor: str | None) -> Decorator:
    """RAW, OUT and the options of every build. `extractor` is the default of --knowledge."""
    knowledge_help = "The extractor of entities and events."
    return option_group(
        click.argument("raw", type=PATH),
        click.argument("out", type=PATH),
        click.option("--knowledge", default=extractor, show_default=True, metavar="NAME|none", help=knowledge_help),
        click.option("--features", default="none", metavar="NAME,NAME|none", help="Feature sets to add as configs."),
        click.option("--feature-store", type=PATH, help="Where finished features wait.  [default: OUT/.features]"),
        extraction_options,
        allow_leaks_option,
        overwrite_option,
    )


def _add_dataset(name: str, about: str, *own_options: Decorator, extractor: str = "none") -> None:
    @build.command(name, help=about)
    @option_group(*own_options, _build_options(extractor))
    def command(raw: Path, out: Path, **options: Any) -> None:
        from ..registry import build_dataset, find_builder

        click.echo(find_builder(name).summary(read_manifest(build_dataset(name, raw, out, **options))))


@build.command("replay")
@from_option
@click.option("--only", hidden=True)
@_build_options(None)
def build_replay(raw: Path, out: Path, manifest: Path, only: str | None, **options: Any) -> None:
    """Build a manifest's rows, by default with its knowledge, features, fps and precision.

    `ctxcap build RAW OUT --from MANIFEST` does the same.
    """
    from ..sharing.replay import build_from_manifest
    from ..sharing.verify import verify_dataset

    if only:
        dataset = read_manifest(manifest).dataset
        if dataset != only:
            raise InputError(f"{manifest} is of {dataset}, not of {only}. Run `ctxcap build {dataset}`.")
    source_of = click.get_current_context().get_parameter_source
    given = {name: value for name, value in options.items() if source_of(name) is not ParameterSource.DEFAULT}
    build_from_manifest(manifest, raw, out, **given)
    click.echo(str(verify_dataset(out, against=manifest)))


for task in SETS:
    _add_dataset(task.name, f"Build {task.name} in OUT from the files that `ctxcap fetch {task.name} RAW` saved.")

_add_dataset(
    "news-video",
    "Build News Video in OUT from RAW/videos and RAW/articles.",
    click.option("--articles", default=ARTICLES, show_default=True, help="The most contexts for a video."),
    retrieval_options,
    click.option(
        "--max-duration",
        type=float,
        default=MAX_DURATION,
        show_default=True,
        help="In seconds; longer videos are dropped.",
    ),
    click.option(
        "--split-by",
        type=click.Choice(get_args(SplitBy)),
        default="id",
        show_default=True,
        help="Split by the hash of the id, or in the order of upload.",
    ),
    click.option("--split-dates", nargs=2, metavar="DAY DAY", help="The first days of validation and of test."),
    extractor=DEFAULT_EXTRACTOR,
)

_add_dataset(
    "lsmdc-context",
    "Build LSMDC-Context in OUT from RAW/annotations, RAW/scripts and RAW/subtitles.",
    click.option(
        "--min-overlap", default=0.333, show_default=True, help="Least caption/context overlap of an AD film."
    ),
    click.option("--min-script-overlap", default=0.9, show_default=True, help="The same for script captions."),
    click.option(
        "--context",
        type=click.Choice(["window", "scene"]),
        default="window",
        show_default=True,
        help="A window around the clip's place, or the paper's scene cropped at both ends.",
    ),
    click.option(
        "--clock",
        "clocks",
        type=(str, ratio, float),
        multiple=True,
        callback=lambda context, option, clocks: {film: (scale, offset) for film, scale, offset in clocks},
        metavar="FILM SCALE OFFSET",
        help="LSMDC time = subtitle time x SCALE + OFFSET seconds, for one film; otherwise it is estimated.",
    ),
)

_add_dataset(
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
