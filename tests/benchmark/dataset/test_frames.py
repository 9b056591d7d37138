import wave

import numpy as np
import pytest
from ctxcap.benchmark.dataset.frames import check_video
from ctxcap.benchmark.video.spans import WHOLE, Span
from hypothesis import given, settings
from hypothesis import strategies as st
from videos import numbers, picture, write_video

import ctxcap

B_FRAMES = {"x264-params": "bframes=3:b-adapt=0:keyint=40:scenecut=0"}
KINDS = {
    "h264.mp4": ("libx264", B_FRAMES),
    "open-gop.mkv": ("libx264", {"x264-params": "bframes=3:b-adapt=0:keyint=26:scenecut=0:open-gop=1"}),
    "h264.avi": ("libx264", B_FRAMES),
    "h264.ts": ("libx264", B_FRAMES),
    "mpeg4.avi": ("mpeg4", {"bf": "2"}),
    "vp9.webm": ("libvpx-vp9", {"deadline": "realtime", "g": "30"}),
}


@pytest.mark.parametrize("name", KINDS)
def test_the_frames_are_those_on_screen_each_second(tmp_path, name):
    video = write_video(tmp_path / name, range(160), KINDS[name][0], options=KINDS[name][1])
    assert numbers(ctxcap.frames(video, size=224)) == [0, 25, 50, 75, 100, 125, 150]
    assert numbers(ctxcap.frames(video, count=4)) == [20, 60, 100, 140]
    assert numbers(ctxcap.frames(video, fps=25)) == list(range(160))
    assert numbers(ctxcap.frames(video, start=2.2, end=4.5)) == [55, 80, 105]


@settings(max_examples=25)
@given(st.lists(st.integers(1, 40), min_size=3, max_size=60), st.sampled_from([0.5, 1, 5]))
def test_a_variable_frame_rate(tmp_path_factory, gaps, fps):
    times = np.cumsum([0, *gaps, *[1] * 6]).tolist()
    video = write_video(tmp_path_factory.mktemp("vfr") / "a.mkv", times, options=B_FRAMES)
    wanted = np.searchsorted(times, np.arange(0, times[-1] + 1, 25 / fps), "right") - 1
    assert numbers(ctxcap.frames(video, fps=fps)) == wanted.tolist()


def test_a_short_clip_and_a_missing_duration(tmp_path):
    assert numbers(ctxcap.frames(write_video(tmp_path / "a.mp4", range(3), first=7))) == [7]
    assert numbers(ctxcap.frames(write_video(tmp_path / "b.mkv", range(60), container={"live": "1"}))) == [0, 25, 50]


def test_rotation_is_applied(tmp_path):
    (frame,) = ctxcap.frames(write_video(tmp_path / "a.mp4", range(3), first=3, rotation=90))
    assert np.abs(frame.astype(int) - np.rot90(picture(3))).mean() < 5


@pytest.mark.parametrize("name", ["a.mp4", "faststart.mp4", "a.mkv", "a.avi"])
@pytest.mark.parametrize("kept", [0, 0.5, 0.75])
def test_a_truncated_file_is_refused(tmp_path, name, kept):
    video = write_video(tmp_path / name, range(500), container={"movflags": "faststart"} if "fast" in name else {})
    video.write_bytes(video.read_bytes()[: int(kept * video.stat().st_size)])
    with pytest.raises(ctxcap.InputError, match=f"{name} (is truncated|breaks off)"):
        ctxcap.frames(video)


def test_sound_alone_and_paths_outside_the_raw_folder_are_refused(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    with pytest.raises(ctxcap.InputError, match="no video stream"):
        ctxcap.frames({"video_path": "a.wav"}, tmp_path)
    with pytest.raises(ctxcap.InputError, match="within a raw folder"):
        ctxcap.frames({"id": "a", "video_path": "../a.wav"}, tmp_path / "raw")


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_title_that_is_not_utf_8(tmp_path, name):
    video = write_video(tmp_path / name, range(30), title="Caf? du Port")
    video.write_bytes(video.read_bytes().replace(b"Caf?", "Café".encode("cp1252")))
    assert numbers(ctxcap.frames(video)) == [0, 25]


@pytest.fixture(scope="module")
def four_seconds(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("spans") / "a.mp4", range(100), options=B_FRAMES)


@pytest.mark.parametrize(
    ("start", "end", "wanted"),
    [(-0.3, 1.5, [0, 25]), (2.4, 4.6, [60, 85]), (None, 2, [0, 25]), (3, None, [75]), (1, 1, [25]), (3, np.nan, [75])],
)
def test_a_rows_span_is_cut_to_the_video(four_seconds, start, end, wanted):
    row = {"video_path": "a.mp4", "video_start": start, "video_end": end}
    assert numbers(ctxcap.frames(row, four_seconds.parent)) == wanted


def test_count_divides_the_span_and_a_films_clock_is_ignored(four_seconds):
    assert numbers(ctxcap.frames(four_seconds, count=2, start=2, end=2.8)) == [55, 65]
    row = {"video_path": "a.mp4", "start": 3600.0, "end": 3604.0}
    assert numbers(ctxcap.frames(row, four_seconds.parent)) == [0, 25, 50, 75]


def test_checking_gives_the_reason_for_each_span_that_cannot_be_used(four_seconds, tmp_path):
    reasons = {Span(4, 6): "outside the video", Span(-3, -1): "outside the video", Span(2, 1): "bad span"}
    errors = check_video(four_seconds, [WHOLE, Span(3.9, 9), *reasons])
    assert {span: error.reason for span, error in errors.items()} == reasons
    assert check_video(tmp_path / "none.mp4")[WHOLE].reason == "no video"
    with pytest.raises(
        ctxcap.InputError, match=r"from 4 s to 6 s lies outside a.mp4, whose picture runs from 0.0 to 4.0 s"
    ):
        ctxcap.frames(four_seconds, start=4, end=6)


def test_a_track_too_large_to_keep_in_memory_is_read_again(four_seconds, monkeypatch):
    monkeypatch.setattr("ctxcap.benchmark.video.track._KEPT_BYTES", 1000)
    assert numbers(ctxcap.frames(four_seconds)) == [0, 25, 50, 75]
