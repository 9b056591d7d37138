"""A page's captures in the Wayback Machine.

The archive answers for a capture with the status that the page had then, marked by `Memento-Datetime`. Such an error
says nothing about the archive, or about the page's other captures. Its own block shows as refused connections.
"""

import json
import re
from collections.abc import Iterator
from datetime import date
from http import HTTPStatus
from urllib.parse import urlencode, urljoin

from .downloader import MISSING, Answer, Declined, Downloader, DownloadError, check_address
from .options import pause_for

_MAX_OTHER_CAPTURES = 5
_MAX_FAILURES_IN_A_ROW = 10
_PLAYBACK_ERROR = "X-Archive-Wayback-Runtime-Error"  # the header on an error that concerns one page or capture
_CAPTURE = re.compile(r".*?/\d{14}(?:id_)?/(.+)")


class Wayback:
    def __init__(self, url: str, mirror_pause: float) -> None:
        check_address(url, "--wayback-url")
        self._url = url.rstrip("/")
        self._downloader = Downloader(pause_for(url, mirror_pause))
        self._failures_in_a_row = 0

    def captures(self, url: str, day: date) -> Iterator[Answer]:
        """The page's captures, nearest to the day first, each with the address that was captured.

        The iteration ends without an error only if it is certain that there are no more.
        """
        try:
            nearest = self._capture(url, f"{day:%Y%m%d}235959")
        except DownloadError as error:
            if error.status in MISSING and not error.is_archived and not error.redirected:
                return
            if not _concerns_the_capture(error):
                raise
        else:
            yield nearest
        timestamps = self._index(url, day)
        failure = None
        for timestamp in timestamps[:_MAX_OTHER_CAPTURES]:
            try:
                yield self._capture(url, timestamp)
            except DownloadError as error:
                if not _concerns_the_capture(error):
                    raise
                failure = error
        if failure:
            raise DownloadError(f"a capture could not be played back: {failure}")
        if len(timestamps) > _MAX_OTHER_CAPTURES:
            raise Declined(f"its {_MAX_OTHER_CAPTURES} nearest captures are not the article")

    def _capture(self, url: str, timestamp: str) -> Answer:
        # `id_` asks for the page without the archive's banner. The archive redirects to the nearest time that it has.
        answer = self._follow(f"{self._url}/{timestamp}id_/{url}")
        if _PLAYBACK_ERROR in answer.headers:
            raise Declined("the archive sent its own error page")
        captured = _CAPTURE.fullmatch(answer.url)
        if not captured:
            raise Declined("the capture leads out of the archive")
        return Answer(captured[1], answer.headers, answer.body)

    def _index(self, url: str, day: date) -> list[str]:
        """The times of the captures that had status 200, by the CDX API, which stands beside the captures' folder."""
        query = {"url": url, "output": "json", "fl": "timestamp", "filter": "statuscode:200", "collapse": "digest"}
        try:
            answer = self._follow(urljoin(self._url, f"cdx/search/cdx?{urlencode(query)}"))
        except DownloadError as error:
            if error.status == HTTPStatus.FORBIDDEN:  # an owner can close the index of a site
                raise Declined("the list of its captures is withheld") from error
            raise DownloadError(f"its captures could not be listed: {error}") from error
        try:
            timestamps = [row[0] for row in json.loads(answer.body)[1:]]  # the first row is a header
            return sorted(timestamps, key=lambda timestamp: abs(date.fromisoformat(timestamp[:8]) - day))
        except (ValueError, LookupError, TypeError) as error:
            raise DownloadError("the list of its captures is not in the CDX API's format") from error

    def _follow(self, url: str) -> Answer:
        try:
            answer = self._downloader.follow(url)
        except DownloadError as error:
            if _concerns_the_capture(error):
                self._failures_in_a_row = 0
                raise
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= _MAX_FAILURES_IN_A_ROW:
                why = f"failed {_MAX_FAILURES_IN_A_ROW} times in a row, the last with {error}"
                raise self._downloader.give_up(self._url, why) from error
            raise
        self._failures_in_a_row = 0
        return answer


def _concerns_the_capture(error: DownloadError) -> bool:
    """As against the archive as a whole."""
    if error.is_archived or _PLAYBACK_ERROR in error.headers:
        return True
    return error.status in MISSING or isinstance(error, Declined)
