"""Downloading the screenplays that a manifest lists."""

from contextlib import closing
from pathlib import Path

from ...benchmark.dataset.manifest import Manifest
from ..download.defaults import SCREENPLAY_PAUSE
from ..download.downloader import Downloader
from ..download.replay import Fetched, FetchOptions
from .fetch import listed_addresses, save_screenplays
from .manifest_parts import read_parts
from .raw import RawFolder
from .splits import is_upstream


def fetch_listed(manifest: Manifest, raw: Path, options: FetchOptions) -> Fetched:
    """A user's list of links outranks the manifest's addresses, and the paper's list fills their gaps."""
    listed = read_parts(manifest)
    raw.mkdir(parents=True, exist_ok=True)
    folder = RawFolder(raw)
    stated = {film.film: film.url for film in listed.films}
    addresses = {clip.film: stated.get(clip.film) or "" for clip in listed.placed_clips}
    lacking = [film for film, url in addresses.items() if not url and not folder.screenplay(film)]
    if options.links or any(map(is_upstream, lacking)):
        links = listed_addresses(raw, options.links)
        wanted = addresses if options.links else lacking
        addresses |= {film: links[film] for film in wanted if film in links}
    with closing(Downloader(SCREENPLAY_PAUSE if options.pause is None else options.pause)) as downloader:
        result = save_screenplays(raw, addresses, downloader)
    for film in result.failed:
        if not addresses[film]:
            result.failed[film] = f"it has no address; pass --links, or save it as {folder.scripts / film}.txt"
    return Fetched(summaries={"scripts": str(result)}, failed=result.failed)
