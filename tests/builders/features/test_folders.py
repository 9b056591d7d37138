import wave

import pytest
from ctxcap.builders.features.extraction import find_videos
from PIL import Image
from videos import write_video

import ctxcap


def names(found, folder):
    return {video.relative_to(folder).as_posix(): name for video, name in found.items()}


def test_subfolders_and_unusual_names_are_read_and_every_other_file_is_named(tmp_path):
    folder = tmp_path / "clips [1] 映像"
    video = write_video(folder / "a.mp4", range(2))
    for name in ("2019/b.MTS", "2019/deep/a.wmv", "download.tmp", "no suffix", ".hidden.mp4"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(video.read_bytes())
    for name in ("a.jpg", "poster.png"):
        Image.new("RGB", (8, 8)).save(folder / name)
    (folder / "notes.txt").write_text("FFmpeg would draw these words.\n" * 100)
    with wave.open(str(folder / "sound.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    (folder / "2019" / "loop").symlink_to(folder)

    skipped = {}
    found = find_videos([folder], tmp_path / "out", skipped)
    assert names(found, folder) == {
        "2019/b.MTS": "2019/b.npy",
        "2019/deep/a.wmv": "2019/deep/a.npy",
        "a.mp4": "a.npy",
        "download.tmp": "download.npy",
        "no suffix": "no suffix.npy",
        "poster.png": "poster.npy",
    }
    assert {path.name for path in skipped} == {".hidden.mp4", "a.jpg", "notes.txt", "sound.wav"}
    assert "thumbnail of a.mp4" in skipped[folder / "a.jpg"]


def test_an_output_folder_inside_the_input_is_not_read(tmp_path):
    write_video(tmp_path / "a.mp4", range(2))
    write_video(tmp_path / "out" / "b.mp4", range(2))
    assert names(find_videos([tmp_path], tmp_path / "out", {}), tmp_path) == {"a.mp4": "a.npy"}


def test_two_videos_for_one_name_and_a_folder_without_videos_are_refused(tmp_path):
    (tmp_path / "list.csv").write_text("id,caption\n")
    with pytest.raises(ctxcap.InputError, match=r"No videos were given.*list\.csv"):
        find_videos([tmp_path], tmp_path / "out", {})
    write_video(tmp_path / "a.mp4", range(2))
    write_video(tmp_path / "A.mkv", range(2))
    with pytest.raises(ctxcap.InputError, match=r"would both give a\.npy"):
        find_videos([tmp_path], tmp_path / "out", {})
