"""Working through a list of videos: what is left to do, when to stop, and what the rest will cost."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mode

from tqdm import tqdm

from ...benchmark.output.progress import progress_bar
from .options import VIDEO_PAUSE, Fetched, FetchOptions
from .video_record import Outcome, append_to_record, blames_the_video, read_record, status_of
from .youtube import Unavailable, VideoSaver, without_id

_MAX_THROTTLED = 3  # since the last saved video; going on would only lengthen the block
_MAX_FAILURES = 10  # since the last saved video


@dataclass
class VideoFetch:
    """What one run did, by address, and where that leaves the list."""

    done: list[str] = field(default_factory=list)
    gone: dict[str, str] = field(default_factory=dict)  # with the reason
    failed: dict[str, str] = field(default_factory=dict)  # the next run tries these again
    throttled: bool = False  # and so stopped early
    totals: Counter[str] = field(default_factory=Counter)  # of the whole list: done, gone and left
    seconds: float = 0  # for the videos that are done or gone, with a pause each
    size: int = 0  # in bytes
    stopped: str | None = None  # why the run ended early, and the next step

    def __str__(self) -> str:
        done = self.totals["done"]
        gone = self.totals["gone"]
        left = self.totals["left"]
        lines = [
            f"This run: {len(self.done):,} done, {len(self.gone):,} gone, {len(self.failed):,} to retry.",
            f"The list: {done:,} done, {gone:,} gone, {left:,} left.",
        ]
        if done + gone:
            lines.append(f"Availability: {done / (done + gone):.0%} of the {done + gone:,} with an answer.")
        answered = len(self.done) + len(self.gone)
        if left and answered:
            duration = tqdm.format_interval(left * self.seconds / answered)
            size = tqdm.format_sizeof(left * self.size / answered, "B")
            lines.append(f"Projected for the rest: {duration} of time, {size} of disk.")
        return "\n".join(lines)

    def add_to(self, fetched: Fetched) -> None:
        fetched.summaries["videos"] = str(self)
        fetched.lost |= self.gone
        fetched.failed |= self.failed
        fetched.stopped = self.stopped


def save_videos(
    raw: Path, ids: Mapping[str, str], is_saved: Callable[[str], bool], options: FetchOptions
) -> VideoFetch:
    """Save in `raw`/videos those that the folder lacks.

    `ids` gives each address's id as far as it is known, and `is_saved` says whether the folder holds an id's video.
    """
    earlier = read_record(raw)
    statuses = {url: _status(earlier.get(url), video_id, is_saved) for url, video_id in ids.items()}
    wanted = ("left", "gone") if options.retry_gone else ("left",)
    urls = _longest_waiting_first([url for url in ids if statuses[url] in wanted], earlier)[: options.limit]
    result = VideoFetch()
    failures: list[str] = []  # their reasons, since the last video that was saved
    pause = options.pause_or(VIDEO_PAUSE)
    with closing(VideoSaver(raw / "videos", options)) as saver:
        for number, url in enumerate(progress_bar(urls, "Videos", unit="video")):
            if number > 0:
                time.sleep(pause * 2 ** _throttled(failures))
            started = time.monotonic()
            try:
                saved_id, size = saver.save(url)
            except Unavailable as error:
                outcome = Outcome(url, ids[url], "gone" if status_of(str(error)) == "gone" else "retry", str(error))
                (result.gone if outcome.status == "gone" else result.failed)[url] = outcome.reason
            else:
                outcome = Outcome(url, saved_id, "done")
                result.done.append(url)
                result.size += size
                failures = []
            append_to_record(raw, outcome)
            statuses[url] = "left" if outcome.status == "retry" else outcome.status
            if outcome.status != "retry":
                result.seconds += pause + time.monotonic() - started
            # A late run holds little else than videos that were unavailable before. They say nothing about the site.
            elif not (url in earlier and blames_the_video(earlier[url].reason) and blames_the_video(outcome.reason)):
                failures.append(outcome.reason)
            result.stopped = _reason_to_stop(failures)
            if result.stopped:
                break
    result.throttled = _throttled(failures) == _MAX_THROTTLED
    result.totals.update(statuses.values())
    return result


def _throttled(failures: Sequence[str]) -> int:
    return sum(status_of(reason) == "throttled" for reason in failures)


def _reason_to_stop(failures: Sequence[str]) -> str | None:
    if _throttled(failures) == _MAX_THROTTLED:
        return "The site is throttling us. Run this again in an hour, with a longer --pause or --cookies."
    if len(failures) == _MAX_FAILURES:
        return (
            f'The run stopped after {_MAX_FAILURES} failures in a row, most with "{mode(map(without_id, failures))}". '
            "Heed any warning above, update yt-dlp (pip install -U 'yt-dlp[default,deno]'), "
            "or try --cookies or another network. The next run begins with other videos."
        )
    return None


def _status(earlier: Outcome | None, video_id: str, is_saved: Callable[[str], bool]) -> str:
    """Done is what the folder holds, whoever put it there."""
    if is_saved(earlier.id if earlier else video_id):
        return "done"
    return "gone" if earlier and earlier.status == "gone" else "left"


def _longest_waiting_first(urls: Sequence[str], earlier: Mapping[str, Outcome]) -> list[str]:
    """So that videos which always fail cannot use up every --limit, or stop every run at the same place."""
    places = {url: place for place, url in enumerate(earlier)}
    return sorted(urls, key=lambda url: places.get(url, -1))
