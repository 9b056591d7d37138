"""Fetching and building what a manifest lists."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from tqdm import tqdm

from ...benchmark.errors import InputError, first_few
from ...benchmark.files import StrPath, write_text
from ...benchmark.knowledge.schema import Extractor
from ..features.options import Engine, Precision, feature_options
from ..lsmdc.fetch import listed_addresses, save_screenplays
from ..lsmdc.raw import RawFolder
from ..lsmdc.splits import is_upstream
from ..network.download import Downloader, check_pause
from ..news.fetch.articles import WAYBACK_URL, ArticleFetch, save_articles
from ..news.fetch.videos import fetch_videos
from ..news.pages import check_extractor
from .manifest import load_manifest
from .verify import compare_rows

log = logging.getLogger(__name__)

_SOURCES = {"news-video": ("videos", "articles"), "lsmdc-context": ("scripts",)}


@dataclass
class Fetched:
    summaries: dict[str, str] = field(default_factory=dict)  # by kind of source
    lost: dict[str, str] = field(default_factory=dict)  # why, by address
    failed: dict[str, str] = field(default_factory=dict)  # the next run tries these again

    def __str__(self) -> str:
        return "\n".join(f"{kind.title()}: {summary}" for kind, summary in self.summaries.items())


def fetch_from_manifest(
    manifest: StrPath,
    raw: StrPath,
    *,
    only: Literal["videos", "articles", "scripts"] | None = None,
    pause: float | None = None,
    metadata_only: bool = False,
    limit: int | None = None,
    cookies: StrPath | None = None,
    resolution: int = 360,
    wayback_url: str | None = WAYBACK_URL,
    links: StrPath | None = None,
) -> Fetched:
    """Download the videos and articles, or the screenplays, of a manifest's rows. Run it again to resume.

    The options are those of `fetch_videos`, `fetch_articles` and `fetch_scripts`, whose pauses are the defaults.
    """
    check_pause(pause or 0)
    listed, fetched = load_manifest(manifest), Fetched()
    sources = _SOURCES[listed["dataset"]]
    if only not in (None, *sources):
        raise InputError(f"{manifest} is of {listed['dataset']}, which has no {only}. Fetch {' or '.join(sources)}.")
    rows = [row for row in listed["rows"] if row["config"] == "news-video"]
    if rows and only != "articles":
        options = {"metadata_only": metadata_only, "limit": limit, "cookies": cookies, "resolution": resolution}
        _videos(rows, Path(raw), options | {"pause": 12 if pause is None else pause}, fetched)
    if rows and only != "videos":
        _articles(rows, Path(raw), listed["options"]["extractor"], 1 if pause is None else pause, wayback_url, fetched)
    if "scripts" in sources:
        _scripts(listed, Path(raw), links, 2 if pause is None else pause, fetched)
    return fetched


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
    from ..lsmdc.replay import replay_films
    from ..news.replay import replay_news

    listed = load_manifest(manifest)
    if Path(out).resolve() in (Path(manifest).resolve(), Path(manifest).resolve().parent):
        raise InputError(f"A build in {out} would replace the manifest that it is made from. Give another folder.")
    rates = (config.get("features", {}).get("fps") for config in listed["configs"].values())
    names = listed["options"]["features"] if features is None else features
    rate = next(filter(None, rates), 1) if fps is None else fps
    options = feature_options(names, rate, precision, weights, engine, ray_address)
    if listed["dataset"] == "news-video":
        replay_news(listed, Path(raw), Path(out), knowledge, options, feature_store)
    else:
        replay_films(listed, Path(raw), Path(out), options, feature_store)
    for name, config in compare_rows(load_manifest(out), listed).items():
        if config.differing:
            log.warning("%s: not as in the manifest: %s.", name, first_few(config.differing))
    return Path(out)


def _videos(rows: Sequence[Mapping[str, Any]], raw: Path, options: dict[str, Any], fetched: Fetched) -> None:
    if unknown := [row["id"] for row in rows if not _is_address(row["video_url"])]:
        log.warning("The manifest has no address for the videos %s. Put them in %s yourself.", first_few(unknown), raw)
    if urls := [row["video_url"] for row in rows if _is_address(row["video_url"])]:
        with TemporaryDirectory() as folder:
            write_text(listing := Path(folder, "urls.txt"), "\n".join(urls))
            result = fetch_videos(raw, urls=listing, **options)
        fetched.summaries["videos"] = str(result)
        fetched.lost |= result.gone
        fetched.failed |= result.failed


def _articles(
    rows: Sequence[Mapping[str, Any]], raw: Path, extractor: Any, pause: float, wayback: str | None, fetched: Fetched
) -> None:
    check_extractor(extractor)
    days = {article["url"]: date.fromisoformat(article["date"]) for row in rows for article in row["articles"]}
    if unknown := [url for url in days if not _is_address(url)]:
        log.warning("The articles %s have no address. Put their files in %s.", first_few(unknown), raw / "articles")
    pages, result = [(url, day) for url, day in days.items() if _is_address(url)], ArticleFetch()
    save_articles(raw, tqdm(pages, "Articles", disable=None, leave=False), extractor, pause, wayback, result)
    fetched.summaries["articles"] = str(result)
    fetched.lost |= result.skipped
    fetched.failed |= result.failed


def _scripts(manifest: Mapping[str, Any], raw: Path, links: StrPath | None, pause: float, fetched: Fetched) -> None:
    raw.mkdir(parents=True, exist_ok=True)
    folder, stated = RawFolder(raw), {film["film"]: film["url"] for film in manifest["details"]["films"]}
    addresses = {row["film"]: stated.get(row["film"]) or "" for row in manifest["rows"] if "screenplay_position" in row}
    with closing(Downloader(pause)) as downloader:
        lacking = [film for film, url in addresses.items() if not url and not folder.screenplay(film)]
        if links or any(map(is_upstream, lacking)):
            listed = listed_addresses(raw, links, downloader)
            addresses |= {film: listed[film] for film in (addresses if links else lacking) if film in listed}
        result = save_screenplays(raw, addresses, downloader)
    for film in result.failed:
        if not addresses[film]:
            result.failed[film] = f"it has no address; pass --links, or save it as {folder.scripts / film}.txt"
    fetched.summaries["scripts"] = str(result)
    fetched.failed |= result.failed


def _is_address(url: str | None) -> bool:
    return (url or "").lower().startswith(("http://", "https://"))
