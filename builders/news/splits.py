"""Which split a video belongs to."""

import hashlib
import logging
from collections.abc import Sequence
from datetime import date

from ...benchmark.errors import InputError
from ...benchmark.tasks.base import SplitName
from .dates import read_day
from .videos import Video

log = logging.getLogger(__name__)

# The paper's numbers of videos.
_ALL = 2883
_TEST = 400
_VALIDATION = 80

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


def split_by_id(video_id: str) -> SplitName:
    digest = hashlib.sha256(video_id.encode()).hexdigest()
    place = int(digest, 16) * _ALL // 2**256  # the hash, scaled to the length of the paper's list
    if place < _TEST:
        return "test"
    if place < _TEST + _VALIDATION or digest.startswith(_ALSO_VALIDATION):
        return "validation"
    return "train"


def split_by_date(day: date, cuts: Sequence[str]) -> SplitName:
    first_of_validation, first_of_test = cuts
    if day.isoformat() >= first_of_test:
        return "test"
    if day.isoformat() >= first_of_validation:
        return "validation"
    return "train"


def chronological_cuts(videos: Sequence[Video], given: Sequence[str] | None) -> list[str]:
    """The first days of validation and of test: as given, or else those that come nearest to the paper's shares."""
    if given:
        days = [day for day in map(read_day, given) if day]
        if len(days) != 2 or days[0] > days[1]:
            raise InputError("--split-dates takes two days, the first of validation and then the first of test.")
        return [day.isoformat() for day in days]
    days = sorted(video.day for video in videos if video.day)
    first_of_validation = days[len(days) * (_ALL - _TEST - _VALIDATION) // _ALL]
    first_of_test = days[len(days) * (_ALL - _TEST) // _ALL]
    cuts = [first_of_validation.isoformat(), first_of_test.isoformat()]
    log.info("These days depend on which videos you have. For the same split again, add --split-dates %s %s", *cuts)
    return cuts
