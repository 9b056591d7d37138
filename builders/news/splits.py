"""Which split a video belongs to."""

import hashlib
import logging
from collections.abc import Sequence
from datetime import date

from ...benchmark.errors import InputError
from .dates import read_day
from .videos import Video

log = logging.getLogger(__name__)

_LISTED, _TEST, _VALIDATION = 2883, 400, 80
# The paper's list is split by the rank of its hashes. That agrees with the thresholds but for these ten, which the
# thresholds would put in training; with them named, no split depends on having the list.
_ALSO_VALIDATION = (
    "2ab22831d870",
    "2b393cd16727",
    "2b5a363865b3",
    "2b5efde80e80",
    "2b7d551d49ce",
    "2baea072992b",
    "2bd29c3b0af0",
    "2bf7f1122b5b",
    "2c1b451df249",
    "2c6472d465c5",
)


def split_by_id(key: str) -> str:
    digest = hashlib.sha256(key.encode()).hexdigest()
    place = int(digest, 16) * _LISTED >> 256
    if place < _TEST:
        return "test"
    return "validation" if place < _TEST + _VALIDATION or digest.startswith(_ALSO_VALIDATION) else "train"


def split_by_date(day: date, cuts: Sequence[str]) -> str:
    return "test" if day.isoformat() >= cuts[1] else "validation" if day.isoformat() >= cuts[0] else "train"


def chronological_cuts(videos: Sequence[Video], given: Sequence[str] | None) -> list[str]:
    """The first days of validation and of test: as given, or else those that come nearest to the paper's shares."""
    if given:
        days = [day for text in given if (day := read_day(text))]
        if len(days) != 2 or days[0] > days[1]:
            raise InputError("--split-dates takes two days, the first of validation and then the first of test.")
        return [day.isoformat() for day in days]
    days = sorted(video.day for video in videos if video.day)
    cuts = [days[len(days) * (_LISTED - later) // _LISTED].isoformat() for later in (_TEST + _VALIDATION, _TEST)]
    log.info("These days depend on which videos you have. For the same split again, add --split-dates %s %s", *cuts)
    return cuts
