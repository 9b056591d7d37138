"""Which frames a file shows, whatever its container, tracks and clock."""

from fractions import Fraction
from pathlib import Path

import pytest
from ctxcap.benchmark.video.mpeg_clock import MpegClock
from hypothesis import given, settings
from hypothesis import strategies as st
from videos import BITS, numbers, write_tracks, write_video

import ctxcap

CODECS = {
    "a.mts": "libx264",
    "a.flv": "flv",
    "a.h264": "libx264",
    "a.mpeg": "mpeg1video",
    "a.vob": "mpeg2video",
    "a.mxf": "mpeg2video",
    "a.wmv": "wmv2",
    "a.rm": "rv20",
    "a.nut": "ffv1",
    "a.ogv": "libvpx",
    "a.y4m": "wrapped_avframe",
}


@pytest.mark.parametrize("name", CODECS)
def test_every_container_gives_the_same_frames_whatever_it_is_called(tmp_path, name):
    video = write_video(tmp_path / name, range(60), CODECS[name], options={"deadline": "realtime"})
    wanted = pytest.approx([0, 25, 50], abs=1 if name == "a.vob" else 0)  # FFmpeg has to guess most of its times
    assert numbers(ctxcap.frames(video)) == wanted
    assert numbers(ctxcap.frames(video.rename(tmp_path / "[été] 映像.mp4"))) == wanted


@settings(max_examples=8)
@given(
    st.permutations([[900], [901, 902], range(60)]), st.sampled_from([None, 0, 1, 2]), st.sampled_from(["mkv", "mp4"])
)
def test_covers_and_thumbnails_are_passed_over_wherever_they_stand(tmp_path_factory, tracks, default, suffix):
    video = write_tracks(tmp_path_factory.mktemp("tracks") / f"a.{suffix}", tracks, default)
    assert numbers(ctxcap.frames(video)) == [0, 25, 50]


@pytest.mark.parametrize(("default", "wanted"), [(None, [0, 25]), (1, [100, 125])])
def test_of_two_moving_tracks_the_default_is_taken_or_else_the_first(tmp_path, default, wanted):
    assert numbers(ctxcap.frames(write_tracks(tmp_path / "a.mkv", [range(40), range(100, 140)], default))) == wanted


def test_theora_shows_a_frame_until_the_next_one():
    # PyAV cannot encode Theora. This is FFmpeg's encoding of pictures 1 to 4, each held for a second at 25 fps.
    video = Path(__file__).with_name("held-frames.ogv")
    assert numbers(ctxcap.frames(video, fps=2)) == [1, 1, 2, 2, 3, 3, 4, 4]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
@pytest.mark.parametrize(("pixel_aspect", "width"), [(Fraction(4, 3), 213), (Fraction(1, 2), 80)])
def test_frames_have_the_displayed_shape(tmp_path, name, pixel_aspect, width):
    frames = ctxcap.frames(write_video(tmp_path / name, range(20), first=5, pixel_aspect=pixel_aspect))
    assert frames.shape == (1, 96, width, 3)
    assert numbers(frames) == [5]


def test_a_turned_video_is_stretched_along_its_stored_width(tmp_path):
    frames = ctxcap.frames(write_video(tmp_path / "a.mp4", range(3), rotation=90, pixel_aspect=Fraction(2)))
    assert frames.shape == (1, 2 * 16 * BITS, 96, 3)


@pytest.mark.parametrize(("name", "codec"), [("a.mts", "libx264"), ("a.mpg", "mpeg2video")])
@pytest.mark.parametrize("second_start", [0, 100_000])
def test_recordings_that_are_joined_end_to_end_play_one_after_the_other(tmp_path, name, codec, second_start):
    first = write_video(tmp_path / "1" / name, range(50), codec)
    second = write_video(tmp_path / "2" / name, range(second_start, second_start + 50), codec, first=200)
    (tmp_path / name).write_bytes(first.read_bytes() + second.read_bytes())
    assert numbers(ctxcap.frames(tmp_path / name, count=4)) == pytest.approx([12, 37, 212, 237], abs=1)


def test_a_time_that_is_guessed_for_two_frames_shifts_no_later_frame():
    clock = MpegClock(tick=1 / 90_000)
    stamps = [clock.mend(3600 * frame, 3600 * frame, 3600) for frame in (0, 2, 2, 3)]
    assert stamps == [0, 7200, 7201, 10800]


def test_a_playlist_is_not_followed(tmp_path):
    write_video(tmp_path / "a.ts", range(20))
    (tmp_path / "list.ffconcat").write_text("ffconcat version 1.0\nfile a.ts\n")
    with pytest.raises(ctxcap.InputError, match="text file or a playlist"):
        ctxcap.frames(tmp_path / "list.ffconcat")
