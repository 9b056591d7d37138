"""The sets by name, and what is particular to MAD-Eval and TV-AD."""

import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import published
import pytest
from ctxcap.benchmark.dataset.folder import open_split
from newsroom import asked
from PIL import Image
from videos import numbers, write_video

import ctxcap
from ctxcap import InputError

CAPTIONS = [caption for caption, *_ in published.CAPTIONS]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows_of(dataset):
    split = open_split(dataset)
    return split.rows(*split.columns)


@pytest.mark.parametrize("name", published.SETS)
def test_a_name_stands_for_a_folder_and_needs_the_network_once(command, mirror, site, name):
    command("predict", "lead", name, "--out", "lead.jsonl")
    site.pages.clear()
    assert "cider" in command("score", "lead.jsonl", "--dataset", name, "--metrics", "cider")
    assert "matches" in command("verify", name)
    assert "Nothing was left out" in command("inspect", name)
    rows = rows_of(name)
    assert [row["caption"] for row in rows] == CAPTIONS
    assert [row["group"] for row in rows] == ["tt01"] * 3 + ["tt02"] * 2
    assert (rows[3]["names"], rows[3]["contexts"][-1]) == (["Odo"], "Odo (Di Roe)")


@pytest.mark.parametrize("name", published.SETS)
def test_fetch_and_build_give_the_rows_of_the_name_and_replay(command, mirror, name):
    command("fetch", name, "raw")
    command("build", name, "raw", "out")
    assert ctxcap.verify_dataset("out", against=name).ok
    command("fetch", "again", "--from", "out")
    assert ctxcap.verify_dataset(ctxcap.build_from_manifest("out", "again", "replayed"), against="out").ok


def test_a_folder_of_that_name_wins(mirror, site):
    ctxcap.build_cmd_ad(published.write_cmd_ad(Path("raw"), published.CAPTIONS[:2]), "cmd-ad")
    assert len(rows_of("cmd-ad")) == 2
    assert not asked(site)


def test_a_damaged_cache_is_built_again(mirror):
    folder = open_split("tv-ad").folder
    next(folder.rglob("*.parquet")).write_bytes(b"damaged")
    next(folder.parents[1].rglob("tvad_anno.csv")).write_text("damaged")
    assert len(rows_of("tv-ad")) == 5


@pytest.mark.slow
def test_processes_that_start_at_once_fetch_once(mirror, site):
    program = "import ctxcap, pathlib, published; published.pin(pathlib.Path('source'))\n"
    program += "print(len(ctxcap.predict('lead', 'tv-ad')))"
    environment = os.environ | {"PYTHONPATH": str(Path(published.__file__).parent)}
    started = [
        subprocess.Popen([sys.executable, "-c", program], env=environment, stdout=subprocess.PIPE) for _ in range(4)
    ]
    assert [process.communicate()[0].strip() for process in started] == [b"5"] * 4
    assert len(asked(site)) == 2


def test_mad_eval_takes_lsmdcs_clip_or_else_the_span_of_the_film(mirror):
    first, second, *_, last = rows_of("mad-eval")
    write_video(Path("raw/tt01.mp4"), range(125))
    write_video(Path("raw", second["video_clip_path"]), range(25))
    assert [numbers(ctxcap.frames(row, "raw")) for row in (first, second)] == [[25], [0]]
    with pytest.raises(InputError, match=r"1902_The_Early_Loaf_00.*\.avi or tt02\.mkv"):
        ctxcap.frames(last, "raw")


def write_frames(path, count):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w") as archive:
        for number in range(count, 0, -1):
            jpeg = io.BytesIO()
            Image.new("RGB", (32, 18), (20 * number,) * 3).save(jpeg, "JPEG")
            member = tarfile.TarInfo(f"{path.stem}/{number:05}.jpg")
            member.size = jpeg.tell()
            archive.addfile(member, io.BytesIO(jpeg.getvalue()))


def test_tv_ad_takes_the_listed_frames_from_the_tar(mirror):
    rows = rows_of("tv-ad")
    assert [rows[0]["film_title"], rows[3]["film_title"]] == ["Friends S01E01", "The Big Bang Theory S02E03-04"]
    write_frames(Path("raw/friends_frames/friends_s01e01_seg01_clip_00.tar"), 4)
    frames = ctxcap.frames(rows[1], "raw", count=4)
    assert frames.shape == (4, 18, 32, 3)
    assert np.round(frames.mean((1, 2, 3)) / 20).tolist() == [2, 2, 3, 4]
    assert ctxcap.frames(rows[1], "raw", size=8).shape == (1, 8, 8, 3)
    with pytest.raises(InputError, match="has no frame 5"):
        ctxcap.frames(rows[2], "raw", count=4)


def test_a_config_with_features_loads_from_a_folder_of_videos_alone(mirror, hub):
    write_frames(Path("raw/bbt_frames/s02e03-04_seg01_clip_00.tar"), 7)
    rows = ctxcap.load_dataset("tv-ad", "tv-ad.resnet18.a1_in1k", split="test", data_dir="raw", fps=3)
    assert rows["caption"] == CAPTIONS[3:]
    assert rows.with_format("numpy")[0]["features"].shape == (3, 512)


def test_mad_evals_table_serves_as_lsmdcs_annotations(demo, mirror):
    shutil.copytree(demo / "raw", "raw", ignore=shutil.ignore_patterns("annotations"))
    ctxcap.fetch_dataset("mad-eval", "raw")
    out = ctxcap.build_lsmdc_context("raw", "out", min_overlap=0)
    assert [(row["start"], row["caption"]) for row in rows_of(out)] == [
        (1, CAPTIONS[0]),
        (2, CAPTIONS[2]),
        (3, CAPTIONS[1]),
    ]
    assert "madeval_anno.csv" in json.loads((out / "manifest.json").read_text())["inputs"]
