"""Recordings as devices make them: the sound may come first, the start may be cut off, and the range may be high."""

import io
from fractions import Fraction

import av
import numpy as np
import pytest
from ctxcap.benchmark.video import track
from PIL import Image, ImageCms
from videos import numbers, picture, write_video

import ctxcap


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_times_count_from_the_sound_if_that_starts_first(tmp_path, name):
    with av.open(str(tmp_path / name), "w") as file:
        video = file.add_stream("libx264", 25, width=160, height=96, pix_fmt="yuv420p")
        audio = file.add_stream("aac", 48_000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 5 * 48_000), np.float32), "fltp", "mono")
        silence.sample_rate, silence.pts = 48_000, 0
        file.mux([*audio.encode(silence), *audio.encode()])
        for number in range(50, 125):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture(number)), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, 25)
            file.mux(video.encode(frame))
        file.mux(video.encode())
    assert numbers(ctxcap.frames(tmp_path / name, start=3, end=5)) == pytest.approx([75, 100], abs=1)
    assert numbers(ctxcap.frames(tmp_path / name)) == [50, 75, 100]
    with pytest.raises(ctxcap.InputError, match=r"picture runs from 2\.0 to 5\.0"):
        ctxcap.frames(tmp_path / name, start=0, end=1)


@pytest.mark.parametrize(
    ("codec", "options"),
    [
        ("libx264", {"x264-params": "keyint=25:min-keyint=25:scenecut=0"}),
        ("libx264", {"x264-params": "keyint=25:min-keyint=25:scenecut=0:open-gop=1:b-adapt=0:bframes=2"}),
        ("mpeg2video", {"g": "25", "bf": "2", "sc_threshold": "1000000000"}),
    ],
)
@pytest.mark.parametrize("name", ["a.ts", "a.mkv"])
def test_a_recording_that_starts_between_key_frames_begins_at_the_next(tmp_path, codec, options, name):
    whole = write_video(tmp_path / "whole.ts", range(100), codec, options=options)
    with av.open(str(whole)) as source, av.open(str(tmp_path / name), "w") as cut:
        stream = cut.add_stream_from_template(source.streams.video[0])
        packets = [packet for packet in source.demux() if packet.size][10:]
        key = next(packet.pts for packet in packets if packet.is_keyframe)
        first = (key - source.streams.video[0].start_time) // 3600
        lead = (key - min(packet.pts for packet in packets)) / 90_000
        for packet in packets:
            packet.stream = stream
            cut.mux(packet)
    assert numbers(ctxcap.frames(tmp_path / name)) == [first, first + 25, first + 50]
    assert numbers(ctxcap.frames(tmp_path / name, start=lead + 1, end=lead + 2)) == [first + 25]


# Signals from BT.2408's table: the reference white, and a grey card, which has 13% of its light.
@pytest.mark.parametrize(("transfer", "white", "grey"), [(16, 0.58, 0.38), (18, 0.75, 0.38)], ids=["PQ", "HLG"])
def test_hdr_looks_as_on_an_ordinary_screen(tmp_path, transfer, white, grey):
    levels = np.repeat([0, grey, white, 1], 16)
    signal = np.broadcast_to(levels[None, :, None] * 65535, (32, 64, 3)).astype(np.uint16)
    with av.open(str(tmp_path / "a.mkv"), "w") as file:
        stream = file.add_stream("ffv1", 25, width=64, height=32, pix_fmt="gbrp16le")
        stream.codec_context.color_trc, stream.codec_context.color_primaries = transfer, 9
        file.mux(
            [*stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(signal), "rgb48le")), *stream.encode()]
        )
    assert ctxcap.frames(tmp_path / "a.mkv")[0, 0, 8::16, 1].tolist() == pytest.approx([0, 108, 250, 255], abs=4)


def test_a_video_of_pngs_with_a_colour_profile_does_not_kill_the_process(tmp_path):
    png = io.BytesIO()
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(picture(7)).save(png, "PNG", icc_profile=profile)
    with av.open(str(tmp_path / "a.mov"), "w") as file:
        stream = file.add_stream("png", 25, width=160, height=96, pix_fmt="rgb24")
        for time in range(3):
            packet = av.Packet(png.getvalue())
            packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, 25), True
            packet.pts = packet.dts = time
            file.mux(packet)
    assert numbers(ctxcap.frames(tmp_path / "a.mov")) == [7]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_film_is_listed_once_for_all_of_its_clips(tmp_path, monkeypatch, name):
    monkeypatch.setattr(track, "_KEPT_BYTES", 0)
    listings = []
    finish = track.Track.finish
    monkeypatch.setattr(track.Track, "finish", lambda self: listings.append(finish(self)))
    options = {"x264-params": "keyint=20:open-gop=1"}
    film = write_video(tmp_path / name, range(250), options=options)
    for start in (8, 0, 3.96, 6):
        first = round(25 * start)
        assert numbers(ctxcap.frames(film, start=start, end=start + 2)) == [first, first + 25]
    assert len(listings) == 1
    write_video(film, range(250), first=300, options=options)
    assert numbers(ctxcap.frames(film, start=8, end=9)) == [500]
