"""Fetching and building what a manifest lists."""

import logging
from pathlib import Path
from typing import Unpack

from ...benchmark.dataset.manifest import Manifest, read_manifest
from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath
from ...benchmark.knowledge.extraction import DEFAULT_EXTRACTOR, built_in_extractor
from ...benchmark.knowledge.schema import Extractor
from ..download.options import RESOLUTION, WAYBACK_URL, Fetched, FetchOptions
from ..knowledge import PRECISION
from ..pipeline import BuildOptions, run_pipeline
from ..registry import builder_of, read_checked_manifest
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
    listed = read_checked_manifest(manifest)
    builder = builder_of(listed)
    if builder.fetch is None:
        raise InputError(
            f"{manifest} is of a {builder.name} dataset, whose sources ctxcap cannot download. "
            "Get the raw folder from its authors, and run `ctxcap build RAW OUT --from MANIFEST`."
        )
    if only not in (None, *builder.sources):
        raise InputError(f"{manifest} is of {builder.name}, which has no {only}. Fetch {' or '.join(builder.sources)}.")
    sources = (only,) if only else builder.sources
    options = FetchOptions(limit, metadata_only, retry_gone, cookies, resolution, pause, wayback_url, links, sources)
    return builder.fetch(listed, Path(raw), options)


def build_from_manifest(manifest: StrPath, raw: StrPath, out: StrPath, **options: Unpack[BuildOptions]) -> Path:
    """Build a manifest's rows in `out`, without retrieval, alignment or subtitles, and return its path.

    `knowledge`, `features`, `fps` and `precision` default to the manifest's; "none" does without the first two.
    """
    listed = read_checked_manifest(manifest)
    if Path(out).resolve() == Path(listed.source).resolve().parent:
        raise InputError(f"A build in {out} would replace the manifest that it is made from. Give another folder.")
    if options.get("knowledge") is None:
        options["knowledge"] = _extractor_of(listed)
    if options.get("features") is None:
        options["features"] = _option(listed, "features")
    if options.get("fps") is None:
        settings = [config.features for config in listed.configs.values() if config.features]
        options["fps"] = next((each["fps"] for each in settings if "fps" in each), 1)
    options.setdefault("precision", "auto" if listed.options.get(PRECISION) == "auto" else "float32")
    run_pipeline(builder_of(listed), raw, out, listed, **options)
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
