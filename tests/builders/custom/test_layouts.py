"""Data as people already hold it."""

import json

import pytest
from ctxcap.benchmark.dataset.folder import open_split
from ctxcap.benchmark.dataset.manifest import read_manifest
from locations import DATA
from PIL import Image
from videos import picture, write_video

import ctxcap
from ctxcap import InputError

VTT = """WEBVTT

NOTE Described for the harbour trust

first
00:00.500 --> 00:01.500 align:start
<v Narrator>Mara waits
on a pier &amp; waves.</v>

00:03.000 --> 00:02.000
This one ends too soon.

00:02.000 --> 00:03.000
[A boat comes in.]
"""
SRT = """1
00:00:00,500 --> 00:00:01,500
<i>Mara waits
on a pier & waves.</i>

2
00:00:03,000 --> 00:00:02,000
This one ends too soon.

3
00:00:02,000 --> 00:00:03,000
[A boat comes in.]
"""


def fill(raw, files):
    for number, (name, content) in enumerate(files.items()):
        (path := raw / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith(".mp4"):
            write_video(path, range(number, number + 100))
        elif name.endswith(".png"):
            Image.fromarray(picture(number)).save(path)
        else:
            path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return raw


def built(folder, files, *columns):
    """By id, each row's split and columns. A replay of the manifest gives the same rows."""
    out = ctxcap.build_custom(fill(folder / "raw", files), folder / "out", test_share=1, validation_share=0)
    manifest = read_manifest(out)
    assert (
        read_manifest(ctxcap.build_from_manifest(out / "manifest.json", folder / "raw", folder / "again")).rows
        == manifest.rows
    )
    return {
        row["id"]: (split, *(row[name] for name in columns))
        for split in manifest.configs["custom"].splits
        for row in open_split(out, None, split).rows("id", *columns)
    }


def test_an_image_folder(tmp_path):
    files = {"metadata.jsonl": {"file_name": "a.png", "text": "A gull."}, "a.png": None}
    assert built(tmp_path, files, "video_path", "caption") == {"a.png": ("test", "a.png", "A gull.")}


def test_an_image_folder_with_a_folder_for_each_split(tmp_path):
    files = {
        "train/metadata.csv": "file_name,text\n1.png,A gull.",
        "val/metadata.csv": "file_name,text\n1.png,A crane.",
        **dict.fromkeys(["train/1.png", "val/1.png"]),
    }
    assert built(tmp_path, files, "video_path", "caption") == {
        "train/1.png": ("train", "train/1.png", "A gull."),
        "val/1.png": ("validation", "val/1.png", "A crane."),
    }


def coco(number, *captions):
    return {
        "info": {"year": 2017},
        "images": [{"id": number, "file_name": f"00{number}.png", "width": 64}],
        "annotations": [{"id": 90 + n, "image_id": number, "caption": text} for n, text in enumerate(captions)],
    }


def test_coco_as_it_is_unpacked(tmp_path):
    files = {
        "annotations/captions_train2017.json": coco(4, "A gull.", "A bird."),
        "annotations/captions_val2017.json": coco(7, "A crane."),
        "annotations/instances_val2017.json": {"annotations": []},
        **dict.fromkeys(["train2017/004.png", "val2017/007.png"]),
    }
    assert built(tmp_path, files, "video_path", "captions") == {
        "4": ("train", "train2017/004.png", ["A gull.", "A bird."]),
        "7": ("validation", "val2017/007.png", ["A crane."]),
    }


def test_coco_without_its_pictures_is_text(tmp_path):
    assert built(tmp_path, {"captions.json": coco(4, "A gull.")}, "captions") == {"4": ("test", ["A gull."])}


def test_karpathy_s_split_of_coco(tmp_path):
    image = {"filename": "4.png", "split": "restval", "imgid": 0, "sentences": [{"raw": "A gull.", "tokens": ["a"]}]}
    files = {"dataset_coco.json": {"images": [image], "dataset": "coco"}, "val2014/4.png": None}
    assert built(tmp_path, files, "video_path", "caption") == {"4.png": ("train", "val2014/4.png", "A gull.")}


def test_msr_vtt_s_clips_are_cut_already(tmp_path):
    times = {"start time": 137.7, "end time": 149.4}
    videos = [
        {"id": n, "video_id": f"video{n}", "url": f"https://example.org/{n}", "split": split, "category": 9, **times}
        for n, split in enumerate(["train", "validate"])
    ]
    sentences = [{"sen_id": n, "video_id": f"video{n // 2}", "caption": f"a boat number {n}"} for n in range(4)]
    files = {"train_val_videodatainfo.json": {"videos": videos, "sentences": sentences}}
    files |= dict.fromkeys(["TrainValVideo/video0.mp4", "TrainValVideo/video1.mp4"])
    assert built(tmp_path, files, "video_path", "captions") == {
        "video0": ("train", "TrainValVideo/video0.mp4", ["a boat number 0", "a boat number 1"]),
        "video1": ("validation", "TrainValVideo/video1.mp4", ["a boat number 2", "a boat number 3"]),
    }


@pytest.mark.parametrize(("name", "track"), [("train.en.vtt", VTT), ("captions.srt", SRT)], ids=["vtt", "srt"])
def test_a_video_with_its_descriptions_as_a_track(tmp_path, name, track):
    assert built(tmp_path, {"train.mp4": None, name: track}, "video_path", "video_start", "video_end", "caption") == {
        "train_00000.500-00001.500": ("test", "train.mp4", 0.5, 1.5, "Mara waits on a pier & waves."),
        "train_00002.000-00003.000": ("test", "train.mp4", 2, 3, "A boat comes in."),
    }
    [dropped] = read_manifest(tmp_path / "out").dropped
    assert (dropped.item, dropped.reason) == ("train_00003.000-00002.000", "ends before it starts")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.mp4": None, "a.en.vtt": VTT, "a.srt": SRT}, "a.en.vtt and a.srt for one video"),
        ({"a.srt": SRT.replace("00:00:03,000 --> 00:00:02", "00:00:O3,000 --> 00:00:02")}, "a.srt, line 7"),
        ({"captions.json": coco(4, "A gull."), "a/004.png": None, "b/004.png": None}, "could be a/004.png, b/004"),
    ],
)
def test_a_folder_that_could_be_read_two_ways_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        built(tmp_path, files)


def test_another_language_gets_the_metrics_that_apply(tmp_path):
    built(tmp_path, {"captions.csv": "id,contexts,caption\na,Es regnet.,Eine Katze sitzt auf dem Dach."})
    assert read_manifest(tmp_path / "out").task("custom").metrics == ("cider", "rouge_l", "bleu_4")


def test_a_table_for_each_split(tmp_path):
    files = {"train.csv": "id,caption\na,A gull.", "Test.jsonl": {"id": "b", "caption": "A crane."}}
    assert built(tmp_path, files) == {"a": ("train",), "b": ("test",)}


def test_a_column_of_splits_outranks_the_file_s_name(tmp_path):
    files = {"training_data.csv": "id,subset,caption\na,train,A gull.\nb,val,A crane."}
    assert built(tmp_path, files) == {"a": ("train",), "b": ("validation",)}


@pytest.mark.parametrize("name", ["annotations/val.json", "annotations_2017/annotations/captions_val2017.json"])
def test_coco_under_other_names(tmp_path, name):
    files = {name: coco(4, "A gull."), "images/004.png": None}
    assert built(tmp_path, files, "video_path") == {"4": ("validation", "images/004.png")}


def test_the_timed_clips_of_a_video_id_are_named_by_their_spans(tmp_path):
    files = {"captions.csv": "video_id,start,end,caption\nv,0,2,A gull.\nv,0,2,A bird.\nv,2,4,A crane."}
    assert built(tmp_path, files, "group", "captions") == {
        "v_00000.000_00002.000": ("test", "v", ["A gull.", "A bird."]),
        "v_00002.000_00004.000": ("test", "v", ["A crane."]),
    }


def test_a_lone_video_has_the_track_whatever_pictures_lie_beside_it(tmp_path):
    rows = built(tmp_path, {"film.mp4": None, "poster.png": None, "described.vtt": VTT}, "video_path")
    assert set(rows.values()) == {("test", "film.mp4")}


def test_an_id_that_numbers_a_pictures_captions_is_not_the_clips(tmp_path):
    table = "id,file_name,caption\n0,a.png,A gull.\n1,a.png,A bird.\n0,b.png,A boat."
    rows = built(tmp_path, {"metadata.csv": table, "a.png": None, "b.png": None}, "captions")
    assert {key: row[1] for key, row in rows.items()} == {"a.png": ["A gull.", "A bird."], "b.png": ["A boat."]}


def test_composed_and_decomposed_accents_name_one_clip_and_one_file(tmp_path):
    table = "id,image,caption\nZo\xeb,Zo\xeb.png,A gull.\nZoe\u0308,Zo\xeb.png,A bird."
    rows = built(tmp_path, {"captions.csv": table, "Zoe\u0308.png": None}, "captions")
    assert rows == {"Zo\xeb": ("test", ["A gull.", "A bird."])}


def test_a_context_file_in_the_output_folder_is_never_replaced(tmp_path):
    raw = fill(
        tmp_path, {"captions.csv": "id,context_files,caption\na,doc/README.md,A gull.", "doc/README.md": "Rain."}
    )
    with pytest.raises(InputError, match="never replaces"):
        ctxcap.build_custom(raw, raw / "doc", overwrite=True)
    assert (raw / "doc/README.md").read_text() == "Rain."


def test_a_stored_manifest_replays_from_a_table_that_is_now_refused(tmp_path):
    stored = DATA / "replay-literal-format-1"
    with pytest.raises(InputError, match="quotation mark"):
        ctxcap.build_custom(stored / "raw", tmp_path / "new")
    again = ctxcap.build_from_manifest(stored / "manifest.json", stored / "raw", tmp_path / "again")
    assert read_manifest(again).hash == read_manifest(stored).hash


def test_metadata_files_at_any_depth_are_all_read(tmp_path):
    files = {
        "images/train/1/metadata.csv": "file_name,text\na.png,A gull.",
        "images/test/metadata.csv": "file_name,text\nb.png,A crane.",
        **dict.fromkeys(["images/train/1/a.png", "images/test/b.png"]),
    }
    assert built(tmp_path, files) == {"images/train/1/a.png": ("train",), "images/test/b.png": ("test",)}


@pytest.mark.parametrize(("second", "splits"), [("Val", ["train", "validation"]), ("train", ["test", "test"])])
def test_the_pictures_folders_give_the_splits_if_they_name_several(tmp_path, second, splits):
    files = {"metadata.csv": f"file_name,text\ntrain/a.png,A gull.\n{second}/b.png,A crane."}
    rows = built(tmp_path, files | dict.fromkeys(["train/a.png", f"{second}/b.png"]))
    assert [split for (split,) in rows.values()] == splits


@pytest.mark.parametrize(("name", "track"), [("a.vtt", VTT), ("a.srt", SRT)], ids=["vtt", "srt"])
def test_a_number_on_a_cue_s_last_line_stays(tmp_path, name, track):
    track = track.replace("waves.</v>", "waves in\n1984").replace("waves.</i>", "waves in\n1984")
    rows = built(tmp_path, {name: track}, "caption")
    assert rows["a_00000.500-00001.500"] == ("test", "Mara waits on a pier & waves in 1984")
