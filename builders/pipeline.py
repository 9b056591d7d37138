"""The one way from a raw folder to a dataset folder: rows, leak checks, knowledge, features, and then its files."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypedDict, Unpack

import msgspec

from .. import __version__
from ..benchmark.dataset.manifest import Manifest
from ..benchmark.errors import InputError, first_few
from ..benchmark.files import MEGABYTE, StrPath, read_text
from ..benchmark.knowledge.schema import Extractor
from .base import Build, Builder
from .features.configs import feature_configs
from .features.options import Engine, Precision, feature_options
from .knowledge import PRECISION, KnowledgeStep
from .leaks import cut_references, separate_splits
from .workspace import workspace
from .writer.export import write_dataset


class BuildOptions(TypedDict, total=False):
    """The keyword arguments that every build takes. From `fps` on, they are those of `extract_features`."""

    overwrite: bool  # replace what is in OUT, even if it is not this build's own earlier dataset
    allow_leaks: bool  # keep the rows and sentences that leak, and record that
    knowledge: Extractor | str | None  # the extractor whose entities and events become columns, or None
    features: str | Sequence[str] | None  # feature sets, each of which adds a config
    feature_store: StrPath | None  # where finished features wait; OUT/.features by default
    fps: float
    precision: Precision
    weights: StrPath | None
    engine: Engine
    ray_address: str | None


def run_pipeline(
    builder: Builder,
    raw: StrPath,
    out: StrPath,
    choices: object,
    *,
    videos: Path | None = None,
    **options: Unpack[BuildOptions],
) -> Path:
    """Build the folder `out`, and return its path.

    `choices` is an instance of the builder's own options or, for a replay, the manifest that made them.
    `videos` is the folder with the videos, if that is not `raw`.
    """
    check_option_names(builder, options)
    replayed = choices if isinstance(choices, Manifest) else None
    overwrite = options.pop("overwrite", False)
    # A replay gives its manifest's rows. One without this option is from before there were checks.
    allow_leaks = options.pop("allow_leaks", False) or bool(replayed and replayed.options.get("allow_leaks", True))
    store = options.pop("feature_store", None) or Path(out) / ".features"
    extractor = options.pop("knowledge", builder.extractor)
    features = feature_options(options.pop("features", None), **options)  # type: ignore[misc]
    knowledge = KnowledgeStep(extractor, features, replayed)

    with workspace(Path(out), builder.name, Path(raw), overwrite=overwrite) as work:
        build = Build(Path(raw), work, notice=_notice(Path(raw)))
        if replayed and builder.replay:
            build.options = {name: value for name, value in replayed.options.items() if name != PRECISION}
            configs = builder.replay(build, replayed)
        else:
            configs = builder.read(build, choices)

        configs = separate_splits(configs, build, allow=allow_leaks)
        if not builder.may_quote_references:
            configs = [cut_references(config, build, allow=allow_leaks) for config in configs]
        details = builder.describe(build.details, configs)

        configs = knowledge.add_to(configs)
        configs += feature_configs(configs, videos or build.raw, features, Path(store), build.dropped)

        shared_options = {"allow_leaks": allow_leaks, "features": features.names} | knowledge.options
        manifest = Manifest(
            ctxcap_version=__version__,
            dataset=builder.name,
            hash="",  # the writer fills in the hash, the configs and the rows
            options=msgspec.to_builtins(build.options or {}) | shared_options,
            inputs=dict(sorted(build.inputs.items())),
            configs={},
            details=msgspec.to_builtins(details or {}) | knowledge.details,
            dropped=build.dropped,
            leaks=build.leaks,
        )
        write_dataset(builder, configs, manifest, build)
    return Path(out)


def check_option_names(builder: Builder, options: Any) -> None:
    """Python cannot tell a misspelt name among **options."""
    if unknown := [name for name in options if name not in BuildOptions.__annotations__]:
        known = [*(each.name for each in fields(builder.options)), *BuildOptions.__annotations__]
        raise InputError(f"{builder.name} has no option {first_few(unknown)}. Choose from: {', '.join(known)}.")


def _notice(raw: Path) -> str:
    """What the raw folder's NOTICE.txt, if there is one, says about these sources."""
    path = raw / "NOTICE.txt"
    return " ".join(read_text(path, MEGABYTE).split()) if path.is_file() else ""
