"""The list of videos to fetch, and the record of what became of each."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...benchmark.errors import InputError
from ...benchmark.files import MEGABYTE, read_text
from .videos import youtube_id

LIST, RECORD = "urls.txt", "fetched-videos.jsonl"
_FORMAT_VERSION = 1


def read_list(path: Path) -> list[str]:
    """Addresses or YouTube ids, one a line. Comments, a title and other columns are passed over."""
    urls: dict[str, str] = {}
    for number, line in enumerate(read_text(path, 20 * MEGABYTE).split("\n"), start=1):
        plain = line.strip(' \t",;|')
        if not plain or plain.startswith("#"):
            continue
        address = re.search(r'(?:https?://|\b(?:www\.)?youtu(?:be\.com|\.be)/)[^\s",;|]+', plain, re.IGNORECASE)
        key = youtube_id(address[0] if address else plain)
        if url := f"https://www.youtube.com/watch?v={key}" if key else address and address[0]:
            urls.setdefault(key or url, url)
        elif urls:
            raise InputError(f"{path}, line {number} is neither an http(s) address nor a YouTube id. Mend it.")
    if not urls:
        raise InputError(f"{path} lists no videos. Each line should be an address.")
    return list(urls.values())


def read_record(raw: Path) -> dict[str, dict[str, Any]]:
    """The latest outcome for each address."""
    outcomes = {}
    for line in (raw / RECORD).read_bytes().splitlines() if (raw / RECORD).is_file() else ():
        with suppress(ValueError):  # a line that a kill cut short
            outcome = json.loads(line)
            outcomes[outcome["url"]] = outcome
    return outcomes


def record(raw: Path, url: str, key: str, status: str, reason: str) -> None:
    outcome = {"format_version": _FORMAT_VERSION, "url": url, "id": key, "status": status, "reason": reason}
    with (raw / RECORD).open("ab+") as file:
        file.seek(max(0, file.tell() - 1))
        file.write(b"\n" * (file.read(1) not in (b"", b"\n")) + json.dumps(outcome).encode() + b"\n")


def unfetched(raw: Path) -> dict[str, tuple[str, str]]:
    """For each listed id, the reason and detail to give if its video is not there."""
    outcomes, reasons = read_record(raw), {}
    for url in read_list(raw / LIST) if (raw / LIST).is_file() else ():
        outcome = outcomes.get(url, {"id": youtube_id(url) or url, "status": "retry"})
        is_gone = outcome["status"] == "gone"
        reasons[outcome["id"]] = (
            ("gone", outcome["reason"]) if is_gone else ("not fetched", "Run `ctxcap fetch videos`.")
        )
    return reasons
