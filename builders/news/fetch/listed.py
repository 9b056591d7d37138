"""Downloading the videos and articles that a manifest lists."""

import logging
from pathlib import Path

from ....benchmark.dataset.manifest import Manifest
from ....benchmark.errors import first_few
from ....benchmark.output.pages import web_link
from ....benchmark.output.progress import progress_bar
from ...download.options import Fetched, FetchOptions
from ...download.video_record import usual_address
from ..manifest_parts import ListedVideo, read_parts
from ..outlets import DEFAULT_OUTLETS, outlet_of
from ..pages import check_extractor
from .articles import warn_of_terms
from .saving import PageSaver
from .videos import add_to_list, save_listed

log = logging.getLogger(__name__)


def fetch_listed(manifest: Manifest, raw: Path, options: FetchOptions) -> Fetched:
    extractor, _, listed = read_parts(manifest)
    fetched = Fetched()
    if "videos" in options.sources:
        _fetch_videos(listed, raw, options, fetched)
    if "articles" in options.sources:
        _fetch_articles(listed, PageSaver(raw, extractor, DEFAULT_OUTLETS, options), fetched)
    return fetched


def _fetch_videos(listed: list[ListedVideo], raw: Path, options: FetchOptions, fetched: Fetched) -> None:
    if unknown := [video.id for video in listed if not web_link(video.video_url)]:
        log.warning("The manifest has no address for the videos %s. Put them in %s yourself.", first_few(unknown), raw)
    urls = [usual_address(str(video.video_url)) for video in listed if web_link(video.video_url)]
    if urls:
        add_to_list(raw, urls)
        save_listed(raw, urls, options).add_to(fetched)


def _fetch_articles(listed: list[ListedVideo], pages: PageSaver, fetched: Fetched) -> None:
    check_extractor(pages.extractor)
    days = {article.url: article.date for video in listed for article in video.articles}
    if unknown := [url for url in days if not web_link(url)]:
        log.warning(
            "The articles %s have no address. Put their files in %s.", first_few(unknown), pages.raw / "articles"
        )
    wanted = {url: day for url, day in days.items() if web_link(url)}
    warn_of_terms(sorted({outlet_of(url, DEFAULT_OUTLETS) for url in wanted}))
    result = pages.result
    for url, day in progress_bar(wanted.items(), "Articles"):
        if pages.save(url, day) == "not asked":
            result.failed[url] = "it was not asked for, since its outlet refused or failed the pages before it"
    fetched.summaries["articles"] = str(result)
    fetched.lost |= result.skipped | result.refused
    fetched.failed |= result.failed
