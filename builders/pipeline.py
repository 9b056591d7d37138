"""The one way from a raw folder to a dataset folder: rows, leak checks, knowledge, features, and then its files."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypedDict

import msgspec

from .. import __version__
from ..benchmark.dataset.manifest import Manifest
from ..benchmark.errors import InputError, first_few
from ..benchmark.files import MEGABYTE, StrPath, read_text
from ..benchmark.knowledge.extraction import BuiltIn, find_extractor
from ..benchmark.knowledge.schema import Extractor
from .base import Build, Builder
from .features.configs import feature_configs
from .features.options import Engine, Precision, feature_options
from .knowledge import PRECISION, add_knowledge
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
    precision: Precision  # float32 by default, so that rows are alike on every machine; auto may be quicker
    weights: StrPath | None
    engine: Engine
    ray_address: str | None


def run_pipeline(
    builder: Builder,
    raw: StrPath,
    out: StrPath,
    replayed: Manifest | None = None,
    videos: Path | None = None,
    /,
    **options: Any,
) -> Path:
    """Build the folder `out`, and return its path. The options are the builder's own and the `BuildOptions`.

    A replay takes the builder's own from its manifest. `videos` is the folder with the videos, if that is not `raw`.
    """
    own = [] if replayed else [each.name for each in fields(builder.options)]
    known = [*own, *BuildOptions.__annotations__]
    if unknown := [name for name in options if name not in known]:
        raise InputError(f"{builder.name} has no option {first_few(unknown)}. Choose from: {', '.join(known)}.")
    choices = builder.options(**{name: options.pop(name) for name in own if name in options})
    overwrite = options.pop("overwrite", False)
    # A replay gives its manifest's rows. One without this option is from before there were checks.
    allow_leaks = options.pop("allow_leaks", False) or bool(replayed and replayed.options.get("allow_leaks", True))
    store = options.pop("feature_store", None) or Path(out) / ".features"
    named = options.pop("knowledge", builder.extractor)
    extractor = None if named in (None, "none") else find_extractor(named)
    features = feature_options(options.pop("features", None), **options)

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

        configs, knowledge = add_knowledge(configs, extractor, features, replayed) if extractor else (configs, {})
        configs += feature_configs(configs, videos or build.raw, features, Path(store), build.dropped)

        shared_options = {"allow_leaks": allow_leaks, "features": features.names}
        shared_options["knowledge"] = extractor.version if extractor else "none"
        if isinstance(extractor, BuiltIn):
            shared_options[PRECISION] = features.precision
        manifest = Manifest(
            ctxcap_version=__version__,
            dataset=builder.name,
            hash="",  # the writer fills in the hash, the configs and the rows
            options=msgspec.to_builtins(build.options or {}) | shared_options,
            inputs=dict(sorted(build.inputs.items())),
            configs={},
            details=msgspec.to_builtins(details or {}) | knowledge,
            dropped=build.dropped,
            leaks=build.leaks,
        )
        write_dataset(builder, configs, manifest, build)
    return Path(out)


def _notice(raw: Path) -> str:
    """What the raw folder's NOTICE.txt, if there is one, says about these sources."""
    path = raw / "NOTICE.txt"
    return " ".join(read_text(path, MEGABYTE).split()) if path.is_file() else ""
