"""The list of videos to fetch, and why a listed video is not in the raw folder."""

import re
from pathlib import Path

from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, read_text
from ..download.video_record import read_record, usual_address, youtube_id

LIST = "urls.txt"
LIST_LIMIT = 20 * MEGABYTE
_ADDRESS = re.compile(r'(?:https?://|\b(?:www\.)?youtu(?:be\.com|\.be)/)[^\s",;|]+', re.IGNORECASE)


def read_list(path: Path) -> list[str]:
    """Addresses or YouTube ids, one a line. Comments, a title and other columns are passed over."""
    urls = []
    for number, line in enumerate(read_text(path, LIST_LIMIT).split("\n"), start=1):
        plain = line.strip(' \t",;|')
        if not plain or plain.startswith("#"):
            continue
        url = _address_in(plain)
        if url:
            urls.append(url)
        elif urls:
            raise InputError(f"{path}, line {number} is neither an http(s) address nor a YouTube id. Mend it.")
    if not urls:
        raise InputError(f"{path} lists no videos. Each line should be an address.")
    return list(dict.fromkeys(urls))


def unfetched(raw: Path) -> dict[str, tuple[str, str]]:
    """For each listed id, the reason and detail to give if its video is not there."""
    if not (raw / LIST).is_file():
        return {}
    outcomes = read_record(raw)
    reasons = {}
    for url in read_list(raw / LIST):
        outcome = outcomes.get(url)
        video_id = outcome.id if outcome else youtube_id(url) or url
        if outcome and outcome.status == "gone":
            reasons[video_id] = ("gone", outcome.reason)
        else:
            reasons[video_id] = ("not fetched", "Run `ctxcap fetch videos`.")
    return reasons


def _address_in(line: str) -> str | None:
    match = _ADDRESS.search(line)
    if match:
        return usual_address(match[0])
    return usual_address(line) if youtube_id(line) else None
