"""The real yt-dlp, with an extractor that reads from the local site what YouTube's would report."""

import json

import pytest
import yt_dlp
from ctxcap.builders.download.video_record import read_record
from newsroom import asked
from yt_dlp.extractor.common import InfoExtractor

import ctxcap

UNAVAILABLE = "Video unavailable"
PRIVATE = "Private video. Sign in if you've been granted access to this video"
NO_RUNTIME = "No supported JavaScript runtime could be found."


class PlayerIE(InfoExtractor):
    IE_NAME = "youtube"
    _VALID_URL = r"http://127\.0\.0\.1:\d+/(?P<id>\w+)"

    def _real_extract(self, url):
        video_id = self._match_id(url)
        player = self._download_json(url, video_id, errnote="Unable to download webpage")
        if "warning" in player:
            self.report_warning(player["warning"], video_id)
        if "reason" in player:
            self.raise_no_formats(player["reason"], expected=True)
        formats = [{"url": f"{url}.mp4", "vcodec": player.get("vcodec", "h264")}]
        return {"id": video_id, "title": "A heron", "formats": formats}


@pytest.fixture(autouse=True)
def local_extractor(monkeypatch):
    monkeypatch.setattr(yt_dlp.YoutubeDL, "add_default_info_extractors", lambda dlp: dlp.add_info_extractor(PlayerIE()))


@pytest.fixture
def put(site, tmp_path):
    """Lists videos, which have the given answer from the player."""

    def put(*names, **player):
        for name in names:
            site.pages[f"/{name}"] = json.dumps(player).encode()
            site.pages[f"/{name}.mp4"] = b"\0\0\0\x18ftyp"
        with (tmp_path / "urls.txt").open("a") as file:
            file.writelines(f"{site.url}/{name}\n" for name in names)

    return put


@pytest.fixture
def fetch(site, tmp_path):
    def run(**options):
        site.requests.clear()
        return ctxcap.fetch_videos(tmp_path, urls=tmp_path / "urls.txt", pause=0, **options)

    return run


def names(prefix, count):
    return [f"{prefix}{number}" for number in range(count)]


def statuses(raw):
    return {url.rpartition("/")[2]: outcome.status for url, outcome in read_record(raw).items()}


@pytest.mark.parametrize(
    ("reason", "status"),
    [
        (PRIVATE, "gone"),
        ("Video unavailable. This video is private", "gone"),
        ("Video unavailable. This video has been removed by the uploader", "gone"),
        ("This video has been removed for violating YouTube's Terms of Service", "gone"),
        ("This video is no longer available because the account associated with it has been terminated.", "gone"),
        (UNAVAILABLE, "retry"),
        ("This video is unavailable", "retry"),
        ("Video unavailable. Playback on other websites has been disabled by the video owner", "retry"),
        ("Video unavailable. This content isn’t available.", "retry"),
        ("Video unavailable. The uploader has not made this video available in your country", "retry"),
        ("This video is no longer available due to a copyright claim by a studio", "retry"),
        ("Sign in to confirm you’re not a bot.", "retry"),
        ("Something new", "retry"),
    ],
)
def test_only_private_removed_and_terminated_are_final(put, fetch, tmp_path, reason, status):
    put("a", reason=reason)
    fetch()
    assert statuses(tmp_path) == {"a": status}


def test_a_404_on_the_way_to_youtube_is_not_final(site, put, fetch, tmp_path):
    put("a")
    del site.pages["/a"]
    fetch()
    assert statuses(tmp_path) == {"a": "retry"}


def test_a_gone_video_is_asked_for_again_only_on_request(site, put, fetch):
    put("a", reason=PRIVATE)
    fetch()
    put("a")
    assert fetch().totals == {"gone": 1}
    assert asked(site) == []
    assert fetch(retry_gone=True).totals == {"done": 1}


def test_a_gone_of_the_first_release_stands_only_on_strong_evidence(site, put, fetch, tmp_path):
    put("weak", "strong")
    lines = [
        {
            "format_version": 1,
            "url": f"{site.url}/{name}",
            "id": name,
            "status": "gone",
            "reason": f"[youtube] x: {why}",
        }
        for name, why in (("weak", UNAVAILABLE), ("strong", PRIVATE))
    ]
    (tmp_path / "fetched-videos.jsonl").write_text("\n".join(map(json.dumps, lines)) + '\n{"url": "cut sh')
    assert fetch().done == [f"{site.url}/weak"]
    assert statuses(tmp_path) == {"strong": "gone", "weak": "done"}


@pytest.mark.parametrize(
    ("player", "cause"),
    [
        ({"reason": "All player responses are invalid. Your IP is likely being blocked by Youtube"}, "being blocked"),
        ({"reason": UNAVAILABLE}, UNAVAILABLE),
        ({"vcodec": "none"}, "format is not available"),
        ({}, "HTTP Error 403"),
    ],
)
def test_failures_in_a_row_stop_the_run_with_their_cause(site, put, fetch, player, cause):
    put(*names("v", 20), **player)
    site.pages |= {f"/{name}.mp4": [(403, {}, b"")] for name in names("v", 20)}
    result = fetch()
    assert len(result.failed) == 10
    assert cause in result.stopped
    assert result.totals == {"left": 20}


def test_the_command_ends_with_the_cause_of_a_stop_and_can_retry_the_gone(command, put, tmp_path):
    put("a", reason=PRIVATE)
    command("fetch", "videos", tmp_path, "--pause", 0)
    put("a")
    assert "1 done, 0 gone, 0 left" in command("fetch", "videos", tmp_path, "--pause", 0, "--retry-gone")
    put(*names("v", 12), reason="Something new")
    with pytest.raises(ctxcap.InputError, match='10 failures in a row, most with "Something new"'):
        command("fetch", "videos", tmp_path, "--pause", 0)


def test_a_saved_video_ends_a_row_of_failures(put, fetch):
    put(*names("a", 9), reason="Something new")
    put("good")
    put(*names("b", 9), reason="Something new")
    result = fetch()
    assert result.stopped is None
    assert len(result.failed) == 18


def test_videos_that_stay_unavailable_do_not_keep_later_runs_from_the_others(site, put, fetch):
    put(*names("v", 10), reason=UNAVAILABLE)
    put("late", reason="Something new")
    assert fetch().stopped
    assert list(fetch(limit=1).failed) == [f"{site.url}/late"]
    put("late")
    result = fetch()
    assert result.stopped is None
    assert result.done == [f"{site.url}/late"]


def test_each_of_yt_dlps_warnings_is_shown_once(put, fetch, caplog):
    put("a", "b", warning=NO_RUNTIME)
    assert len(fetch().done) == 2
    assert caplog.messages == [f"yt-dlp: {NO_RUNTIME}"]


def test_a_web_page_is_not_saved_as_the_video(site, put, fetch, tmp_path):
    put("a")
    site.pages["/a.mp4"] = b"\n<!DOCTYPE html><title>Log in to the guest network</title>"
    assert "web page" in fetch().failed[f"{site.url}/a"]
    assert not list(tmp_path.glob("videos/*"))
