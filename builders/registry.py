"""The datasets by name. A builder is imported when it is asked for, since some need the full install."""

from importlib import import_module
from pathlib import Path
from typing import Any

from ..benchmark.dataset.manifest import Manifest, read_manifest
from ..benchmark.errors import InputError
from ..benchmark.files import StrPath
from .base import Builder
from .download.options import FetchResult
from .download.pinned import fetch_pinned
from .pipeline import run_pipeline

# By the manifests' `dataset`: the module that has its BUILDER.
MODULES = {
    "cmd-ad": ".audio_description.cmd_ad",
    "mad-eval": ".audio_description.mad_eval",
    "tv-ad": ".audio_description.tv_ad",
    "news-video": ".news.build",
    "lsmdc-context": ".lsmdc.build",
    "custom": ".custom.build",
}


def find_builder(name: str) -> Builder:
    if name not in MODULES:
        raise InputError(f"There is no dataset {name!r:.70}. Choose from: {', '.join(MODULES)}.")
    builder: Builder = import_module(MODULES[name], __package__).BUILDER
    return builder


def builder_of(manifest: Manifest) -> Builder:
    if manifest.dataset not in MODULES:
        raise InputError(f"{manifest.source} is of {manifest.dataset!r:.70}, which this ctxcap lacks. Upgrade ctxcap.")
    return find_builder(manifest.dataset)


def read_checked_manifest(given: StrPath) -> Manifest:
    """With the builder's own parts checked too, since sharing acts on them."""
    manifest = read_manifest(given)
    builder_of(manifest).parts(manifest)
    return manifest


def fetch_dataset(name: str, raw: StrPath, *, github_url: str | None = None) -> FetchResult:
    """Save the published files of cmd-ad, mad-eval or tv-ad in `raw`. Run it again to resume.

    `github_url` is a mirror of GitHub's raw files, and is $CTXCAP_GITHUB_URL by default.
    """
    files = find_builder(name).files
    if not files:
        raise InputError(f"{name} has no published files. See `ctxcap fetch --help` for what can be fetched.")
    return fetch_pinned(files, Path(raw), github_url)


def build_dataset(name: str, raw: StrPath, out: StrPath, **options: Any) -> Path:
    """Build the dataset that `ctxcap build` calls `name` from the folder `raw` into `out`, and return that path.

    The options are the `BuildOptions`, and those of the dataset's own function, such as `build_news_video`.
    """
    return run_pipeline(find_builder(name), raw, out, **options)
