import pytest
from ctxcap.builders.audio_description import cmd_ad
from newsroom import asked, put_video
from published import VIDEOS
from videos import numbers, write_video

import ctxcap
from ctxcap import InputError

NAMES = ["cmdad_anno.csv", "descriptions.csv", "casts.csv", "cast_list_for_eval.json"]
PATHS = [f"/{file.folder}/{file.name}" for file in cmd_ad.BUILDER.files]


@pytest.fixture(autouse=True)
def youtube(site, monkeypatch):
    monkeypatch.setattr(cmd_ad, "WATCH_URL", f"{site.url}/")


@pytest.fixture
def raw(tmp_path):
    return tmp_path / "raw"


def test_a_fetch_that_failed_resumes_and_a_finished_one_asks_for_nothing(command, site, mirror, raw):
    site.pages[PATHS[1]] = [(404, {}, b""), (200, {}, site.pages[PATHS[1]])]
    with pytest.raises(InputError, match=r"descriptions\.csv could not be downloaded: HTTP 404"):
        command("fetch", "cmd-ad", raw, "--github-url", site.url)
    assert "3 downloaded, 1 already there" in command("fetch", "cmd-ad", raw, "--github-url", f"{site.url}/")
    assert ctxcap.fetch_cmd_ad(raw, github_url=site.url).present == NAMES
    assert asked(site) == [PATHS[0], PATHS[1], *PATHS[1:]]
    assert all((raw / name).read_bytes() == (mirror / name).read_bytes() for name in NAMES)


def test_a_download_with_a_wrong_hash_is_not_saved(site, raw):
    site.pages[PATHS[0]] = b"<html>Log in to the guest network</html>"
    with pytest.raises(InputError, match=r"not the published cmdad_anno\.csv: its SHA-256 differs"):
        ctxcap.fetch_cmd_ad(raw, github_url=site.url)
    assert not list(raw.glob("*"))


def test_a_users_own_edit_is_refused_and_kept(site, mirror, raw):
    ctxcap.fetch_cmd_ad(raw, github_url=site.url)
    (raw / "casts.csv").write_text("my edit")
    with pytest.raises(InputError, match=r"casts\.csv is not the published file"):
        ctxcap.fetch_cmd_ad(raw, github_url=site.url)
    assert (raw / "casts.csv").read_text() == "my edit"


def test_an_option_for_videos_needs_videos(site, raw):
    with pytest.raises(InputError, match="Add --videos"):
        ctxcap.fetch_cmd_ad(raw, limit=3, github_url=site.url)


@pytest.mark.slow
def test_videos_resume_and_the_authors_own_files_count(command, site, mirror, raw, tmp_path):
    data = write_video(tmp_path / "clip.mp4", range(100)).read_bytes()
    write_video(raw / f"videos/2014/{VIDEOS['storm']}.mkv", range(100))
    for name in ("harbour", "bakery"):
        put_video(site, VIDEOS[name], data)
    arguments = ["fetch", "cmd-ad", raw, "--videos", "--pause", 0, "--github-url", site.url]
    assert "The list: 2 done, 0 gone, 1 left" in command(*arguments, "--limit", 1)
    site.requests.clear()
    assert "The list: 3 done, 0 gone, 0 left" in command(*arguments)
    assert set(asked(site, "/media")) == {f"/media/{VIDEOS['bakery']}.mp4"}

    rows = ctxcap.load_inputs(ctxcap.build_cmd_ad(raw, tmp_path / "out"), video=True)
    assert [numbers(ctxcap.frames(row, raw))[0] for row in rows] == [0, 25, 50, 12, 75]


@pytest.mark.slow
def test_a_manifest_without_features_needs_no_videos(command, site, mirror, raw, tmp_path):
    first = ctxcap.build_cmd_ad(mirror, tmp_path / "first")
    assert "4 downloaded" in command("fetch", "cmd-ad", raw, "--from", first)
    assert "4 already there" in command("fetch", raw, "--from", first)
    assert asked(site) == PATHS
    assert "0 done, 3 gone" in command("fetch", "videos", raw, "--from", first, "--pause", 0)
