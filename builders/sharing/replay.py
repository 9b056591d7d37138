"""Fetching and building what a manifest lists."""

import logging
from collections.abc import Sequence
from pathlib import Path

from ...benchmark.dataset.manifest import Manifest, read_manifest
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.knowledge.extraction import DEFAULT_EXTRACTOR, built_in_extractor
from ...benchmark.knowledge.schema import Extractor
from ..additions import KNOWLEDGE_PRECISION, Additions, chosen_extractor
from ..features.options import Engine, Precision, feature_options
from ..network.defaults import RESOLUTION, WAYBACK_URL
from ..network.download import check_pause
from ..registry import builder_of, read_checked_manifest
from ..seam import Fetched, FetchOptions
from .verify import KNOWLEDGE_PART, compare_rows

log = logging.getLogger(__name__)


def fetch_from_manifest(
    manifest: StrPath,
    raw: StrPath,
    *,
    only: str | None = None,
    pause: float | None = None,
    metadata_only: bool = False,
    limit: int | None = None,
    retry_gone: bool = False,
    cookies: StrPath | None = None,
    resolution: int = RESOLUTION,
    wayback_url: str | None = WAYBACK_URL,
    links: StrPath | None = None,
) -> Fetched:
    """Download the sources of a manifest's rows, or `only` one kind, such as "videos". Run it again to resume.

    The options are those of `fetch_videos`, `fetch_articles` and `fetch_scripts`, whose pauses are the defaults.
    """
    check_pause(pause or 0)
    listed = read_checked_manifest(manifest)
    builder = builder_of(listed)
    if builder.fetch is None:
        raise InputError(
            f"{manifest} is of a {builder.name} dataset, whose sources ctxcap cannot download. "
            "Get the raw folder from its authors, and run `ctxcap build RAW OUT --from MANIFEST`."
        )
    if only not in (None, *builder.sources):
        raise InputError(f"{manifest} is of {builder.name}, which has no {only}. Fetch {' or '.join(builder.sources)}.")
    options = FetchOptions(
        sources=(only,) if only else builder.sources,
        pause=pause,
        metadata_only=metadata_only,
        limit=limit,
        retry_gone=retry_gone,
        cookies=cookies,
        resolution=resolution,
        wayback_url=wayback_url,
        links=links,
    )
    return builder.fetch(listed, Path(raw), options)


def build_from_manifest(
    manifest: StrPath,
    raw: StrPath,
    out: StrPath,
    *,
    knowledge: Extractor | str | None = None,
    features: str | Sequence[str] | None = None,
    feature_store: StrPath | None = None,
    fps: float | None = None,
    precision: Precision = "auto",
    weights: StrPath | None = None,
    engine: Engine = "local",
    ray_address: str | None = None,
) -> Path:
    """Build a manifest's rows in `out`, without retrieval, alignment or subtitles, and return its path.

    `knowledge`, `features` and `fps` default to the manifest's; "none" does without the first two.
    """
    listed = read_checked_manifest(manifest)
    if Path(out).resolve() == Path(listed.source).resolve().parent:
        raise InputError(f"A build in {out} would replace the manifest that it is made from. Give another folder.")
    feature_sets = feature_options(
        _option(listed, "features") if features is None else features,
        fps=_fps_of(listed) if fps is None else fps,
        precision=precision,
        weights=weights,
        engine=engine,
        ray_address=ray_address,
    )
    extractor = _extractor_of(listed) if knowledge is None else chosen_extractor(knowledge)
    # With the manifest's types, one lost article cannot change every row's gate.
    is_same_extractor = extractor is not None and extractor.version == _option(listed, "knowledge")
    gate_types = listed.gate_types if is_same_extractor else None
    additions = Additions(
        feature_sets,
        feature_store=feature_store,
        extractor=extractor,
        gate_types=gate_types,
        exact_knowledge=is_same_extractor and _option(listed, KNOWLEDGE_PRECISION) != "auto",
    )

    builder_of(listed).replay(listed, Path(raw), Path(out), additions)
    for name, config in compare_rows(read_manifest(out), listed).items():
        if config.differing and all(parts == [KNOWLEDGE_PART] for parts in config.differing.values()):
            log.warning(
                "%s: only the contexts' knowledge is not as in the manifest: %s. Another extractor changes it, and so "
                "can --precision auto on other hardware. Scores are not affected.",
                name,
                first_few(config.differing),
            )
        elif config.differing:
            log.warning("%s: not as in the manifest: %s.", name, first_few(config.differing))
    return Path(out)


def _option(manifest: Manifest, name: str) -> str:
    return manifest.as_shape(manifest.options.get(name, "none"), str, f"options.{name}")


def _fps_of(manifest: Manifest) -> float:
    for name, config in manifest.configs.items():
        if config.features and "fps" in config.features:  # features that came ready-made have none
            return manifest.as_shape(config.features["fps"], float, f"the fps of {name}")
    return 1


def _extractor_of(manifest: Manifest) -> Extractor | None:
    """A manifest is someone else's file, so a name in it is never imported."""
    version = _option(manifest, "knowledge")
    if version == "none":
        return None
    extractor = built_in_extractor(version)
    if extractor is None:
        raise InputError(
            f"The manifest's knowledge is from the extractor {version!r:.70}. Give it as --knowledge MODULE:NAME, "
            f"or give --knowledge {DEFAULT_EXTRACTOR} or none."
        )
    return extractor
