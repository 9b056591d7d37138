"""What the command line and `sharing` need of News Video."""

from pathlib import Path

from ...benchmark.dataset.manifest import Manifest
from ...benchmark.tasks import news
from ..additions import Additions
from ..seam import Builder, Fetched, FetchOptions
from .commands import build_command
from .fetch.commands import articles_command, videos_command
from .inspection import inspect_news
from .manifest_parts import article_changes, read_parts


def _fetch(manifest: Manifest, raw: Path, options: FetchOptions) -> Fetched:
    from .fetch.listed import fetch_listed

    return fetch_listed(read_parts(manifest), raw, options)


def _replay(manifest: Manifest, raw: Path, out: Path, additions: Additions) -> None:
    from .replay import replay_news

    replay_news(manifest, raw, out, additions)


NEWS_VIDEO = Builder(
    name=news.NEWS_VIDEO.name,
    build_command=build_command,
    replay=_replay,
    check=read_parts,
    fetch_commands=(videos_command, articles_command),
    sources=("videos", "articles"),
    fetch=_fetch,
    changes=article_changes,
    inspection=inspect_news,
)
