"""Downloading the screenplays in the paper's list, the user's or a manifest."""

import logging
import re
from collections.abc import Mapping
from pathlib import Path

from ...benchmark.dataset.manifest import Manifest
from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, StrPath, decode, read_text, replacing
from ...benchmark.output.progress import progress_bar
from ..download.downloader import REFUSING, Downloader, DownloadError
from ..download.options import SCREENPLAY_PAUSE, Fetched, FetchOptions, FetchResult
from ..download.pinned import PinnedFile, fetch_pinned
from .manifest_parts import read_parts
from .raw import RawFolder
from .rows import STAR
from .screenplay.scenes import parse_screenplay
from .splits import is_upstream

log = logging.getLogger(__name__)

PAPER_LINKS = PinnedFile(
    "primle/LSMDC-Context/cba21983a86f4e7f7cfc1f3ef261ce54099dd0c2",
    "links.csv",
    "f7a25d9fe9fd851927d602dd4f9d1f5c304ad4d292b947c59aec1534fcf3df9d",
    option="--links",
)

_MAX_FAILURES_IN_A_ROW = 10
_WRONG_LINKS = {
    "0013_Halloween": "the 2018 film",
    "3055_PROMETHEUS": "a draft with other characters",
    "3078_THE_WATCH": "a Seinfeld transcript",
}
# Not csv: addresses hold commas, and people who re-save the list don't always quote them.
_LINK = re.compile(r"""[ "]*(\w[\w'&().+-]{0,150})[ "]*[,;|\t][ "]*(https?://[^\s"]+?)[\s",;|]*""", re.IGNORECASE)


def fetch_scripts(raw: StrPath, *, links: StrPath | None = None, pause: float = SCREENPLAY_PAUSE) -> FetchResult:
    """Save each listed screenplay as `raw`/scripts/<film>.html, unless the film has one. Run it again to resume.

    `links` is a local list of `film id,address` lines, in place of the paper's. `pause` is in seconds.
    """
    options = FetchOptions(pause=pause)
    result = _save_screenplays(Path(raw), _listed_addresses(Path(raw), links), options)
    for film in result.downloaded:
        if film in _WRONG_LINKS and not links:
            log.warning("The link for %s leads to %s, so a build will leave it out.", film, _WRONG_LINKS[film])
    return result


def fetch_listed(manifest: Manifest, raw: Path, options: FetchOptions) -> Fetched:
    """A user's list of links outranks the manifest's addresses, and the paper's list fills their gaps."""
    details, _, clips = read_parts(manifest)
    raw.mkdir(parents=True, exist_ok=True)
    folder = RawFolder(raw)
    stated = {film.film: film.url for film in details.films}
    addresses = {clip.film: stated.get(clip.film) or "" for clip in clips if clip.config != STAR}
    lacking = [film for film, url in addresses.items() if not url and not folder.screenplay(film)]
    if options.links or any(map(is_upstream, lacking)):
        links = _listed_addresses(raw, options.links)
        wanted = addresses if options.links else lacking
        addresses |= {film: links[film] for film in wanted if film in links}
    result = _save_screenplays(raw, addresses, options)
    for film in result.failed:
        if not addresses[film]:
            result.failed[film] = f"it has no address; pass --links, or save it as {folder.scripts / film}.txt"
    return Fetched(summaries={"scripts": str(result)}, failed=result.failed)


def _listed_addresses(raw: Path, links: StrPath | None) -> dict[str, str]:
    """By film: those of the user's list, or else the paper's."""
    if not links:
        fetch_pinned([PAPER_LINKS], raw)
    return _read_links(Path(links or raw / PAPER_LINKS.name))


def _save_screenplays(raw: Path, addresses: Mapping[str, str], options: FetchOptions) -> FetchResult:
    downloader = Downloader(options.pause_or(SCREENPLAY_PAUSE))
    raw.mkdir(parents=True, exist_ok=True)
    folder = RawFolder(raw)
    result = FetchResult()
    saved: dict[str, Path] = {}  # by address, since one screenplay can serve several films
    failures_in_a_row = 0
    for film, url in progress_bar(addresses.items(), "Screenplays", unit="film"):
        if folder.screenplay(film):
            result.present.append(film)
            failures_in_a_row = 0
            continue
        try:
            page = saved[url].read_bytes() if url in saved else downloader.get(url)
            parse_screenplay(decode(page, "the page"), "the page")  # IMSDb answers 200 for a script it lacks
        except (DownloadError, InputError) as error:
            result.failed[film] = f"{url}: {error}; you can save it yourself as {folder.scripts / film}.txt"
            if _blames_the_site(error):
                failures_in_a_row += 1
                if failures_in_a_row >= _MAX_FAILURES_IN_A_ROW:
                    downloader.give_up(url, f"failed {failures_in_a_row} times in a row, the last with {error}")
            continue
        failures_in_a_row = 0
        saved[url] = folder.scripts / f"{film}.html"
        with replacing(saved[url]) as partial:
            partial.write_bytes(page)
        folder.record_address(saved[url], url)
        result.downloaded.append(film)
    return result


def _blames_the_site(error: Exception) -> bool:
    return isinstance(error, DownloadError) and (error.is_temporary or error.status in REFUSING)


def _read_links(path: Path) -> dict[str, str]:
    addresses: dict[str, str] = {}
    for number, line in enumerate(read_text(path, MEGABYTE).split("\n"), start=1):
        if link := _LINK.fullmatch(line[:2000]):
            if addresses.setdefault(link[1], link[2]) != link[2]:
                raise InputError(f"{path}, line {number}: {link[1]} has two addresses. Delete one.")
        elif "://" in line or (addresses and re.search(r"\w", line)):  # a title or header may stand above
            raise InputError(f"{path}, line {number} is not a film id, a comma and an http(s) address. Mend it.")
    if not addresses:
        raise InputError(f"{path} lists no screenplays. Each line should be a film id, a comma and an address.")
    return addresses
