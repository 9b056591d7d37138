import wave

import numpy as np
import pytest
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
