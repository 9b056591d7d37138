import logging
import shutil
from types import SimpleNamespace

import av
import pytest
from ctxcap.benchmark.video.spans import WHOLE, Span
from ctxcap.builders.features.disk import check_disk, expected_frames
from ctxcap.builders.features.local import Job
from videos import write_video

import ctxcap


@pytest.fixture
def opened(monkeypatch):
    names = []
    open_file = av.open
    monkeypatch.setattr(
        av, "open", lambda name, *args, **kwargs: names.append(name) or open_file(name, *args, **kwargs)
    )
    return names


@pytest.fixture(scope="module")
def four_seconds(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("disk") / "a.mp4", range(100))


def test_pictures_and_closed_spans_are_counted_unopened_and_whole_videos_by_a_sample(four_seconds, opened):
    spans = Job(four_seconds, (Span(0, 2), Span(1, 3.5)))
    assert expected_frames([spans, Job(four_seconds.with_suffix(".JPG"), (WHOLE,))], 1, sample_size=5) == 6
    assert not opened
    assert expected_frames([Job(four_seconds, (WHOLE, Span(start=3)))] * 50, 2, sample_size=5) == 50 * (8 + 2)
    assert len(opened) == 5


def test_a_builds_estimate_has_all_three_copies_and_a_full_disk_is_refused(four_seconds, tmp_path, caplog, monkeypatch):
    def check(free):
        monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=free))
        check_disk([Job(four_seconds, (WHOLE,))], tmp_path, name="x", fps=1, bytes_per_frame=500_000, is_build=True)

    with caplog.at_level(logging.INFO, "ctxcap"):
        check(free=10**9)
        assert "up to 6.00MB" in caplog.text
        assert "2.00MB for the uncompressed copy that training makes" in caplog.text
        assert "may not hold" not in caplog.text
        check(free=5_000_000)
        assert "may not hold all three" in caplog.text
    with pytest.raises(ctxcap.InputError, match=r"Make room for 2\.00MB"):
        check(free=1_000_000)


def test_frames_come_from_one_opening_of_the_file(four_seconds, opened):
    ctxcap.frames(four_seconds)
    assert len(opened) == 1
