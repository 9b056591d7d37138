import json

import pytest
from ctxcap.builders.download.video_record import read_record
from newsroom import put_video
from videos import numbers, write_video

import ctxcap


@pytest.fixture
def listed(site, tmp_path):
    """Puts videos on the site, and gives a list of their addresses."""
    data = write_video(tmp_path / "clip.mp4", range(50)).read_bytes()

    def put(*names):
        for name in names:
            put_video(site, name, data)
        (tmp_path / "list.txt").write_text("".join(f"{site.url}/{name}\n" for name in names))
        return tmp_path / "list.txt"

    return put


def statuses(raw):
    return {url.rpartition("/")[2]: outcome.status for url, outcome in read_record(raw).items()}


@pytest.mark.slow
def test_done_gone_and_retry_and_then_a_build(site, listed, tmp_path):
    raw, urls = tmp_path / "raw", listed("a", "gone", "busy")
    site.pages["/gone"] = [(404, {}, b"")]
    site.pages["/busy"].insert(0, (429, {}, b""))
    ctxcap.fetch_videos(raw, urls=urls, pause=0)
    assert statuses(raw) == {"a": "done", "gone": "gone", "busy": "retry"}

    site.requests.clear()
    assert ctxcap.fetch_videos(raw, pause=0).done == [f"{site.url}/busy"]
    assert {path for path, _, _ in site.requests} == {"/busy", "/media/busy.mp4"}

    out = ctxcap.build_news_video(raw, tmp_path / "out", knowledge=None)
    manifest = json.loads((out / "manifest.json").read_text())
    assert [dropped["reason"] for dropped in manifest["dropped"]] == ["gone"]
    row = ctxcap.load_inputs(out, split=manifest["rows"][0]["split"], video=True)[0]
    assert numbers(ctxcap.frames(row, raw)) == [0, 25]


@pytest.mark.slow
def test_a_limit_ends_with_a_projection_and_metadata_comes_without_pictures(cli, site, listed, tmp_path):
    raw, urls = tmp_path / "raw", listed("a", "b", "c")
    done = cli("fetch", "videos", raw, "--urls", urls, "--limit", 2, "--pause", 0, "--metadata-only")
    assert "2 done, 0 gone, 1 left" in done.stdout
    assert "Availability: 100%" in done.stdout
    assert "Projected for the rest" in done.stdout
    assert not list(raw.glob("videos/*.mp4"))
    assert len(ctxcap.fetch_videos(raw, pause=0).done) == len(list(raw.glob("videos/*.mp4"))) == 3


def test_throttling_stops_the_run_and_is_never_gone(site, listed, tmp_path):
    urls = listed(*"abcde")
    site.pages |= {f"/{name}": [(429, {}, b"")] for name in "abcde"}
    assert ctxcap.fetch_videos(tmp_path / "raw", urls=urls, pause=0).throttled
    assert statuses(tmp_path / "raw") == dict.fromkeys("abc", "retry")


def test_cookies_are_neither_rewritten_nor_saved(listed, tmp_path):
    cookies, line = tmp_path / "cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tsecret-value\n"
    cookies.write_text(line)
    assert ctxcap.fetch_videos(tmp_path / "raw", urls=listed("a"), cookies=cookies, pause=0).done
    assert cookies.read_text() == line
    assert not any(b"secret-value" in path.read_bytes() for path in (tmp_path / "raw").rglob("*.*"))
