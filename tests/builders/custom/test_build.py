import json
import shutil

import pytest
from ctxcap.benchmark.dataset.folder import open_split
from ctxcap.benchmark.dataset.manifest import read_manifest
from PIL import Image
from videos import numbers, picture, write_video

import ctxcap
from ctxcap import Column, InputError, Task

TABLE = """id,split,video,start,end,contexts,context_files,names,channel,caption
early,train,videos/long.mp4,0,1,The ferry is late.,,Mara,one,Mara waits.
early,,,,,,,,,A woman waits on a pier.
late,train,videos/long.mp4,2,4,,notes/late.txt,,one,A boat comes in.
still,test,still.png,,,,,Tom,two,Tom ties a rope.
still,,,,,,,,,A man moors a boat.
gone,test,videos/gone.mp4,,,,,,two,Nobody filmed this.
broken,test,videos/broken.mp4,,,,,,two,Nobody can play this.
beyond,train,videos/long.mp4,60,70,,,,one,It is over by now.
silent,test,still.png,,,,,,two,
"""


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    raw = tmp_path_factory.mktemp("raw")
    (raw / "captions.csv").write_text(TABLE)
    write_video(raw / "videos/long.mp4", range(100))
    (raw / "videos/broken.mp4").write_bytes(b"not a video")
    Image.fromarray(picture(5)).save(raw / "still.png")
    (raw / "notes").mkdir()
    (raw / "notes/late.txt").write_bytes("The café closes at noon.\r\n".encode("cp1252"))
    return raw


@pytest.fixture(scope="module")
def built(raw, tmp_path_factory):
    return ctxcap.build_custom(raw, tmp_path_factory.mktemp("built") / "clips")


def build(folder, table, **options):
    (folder / "raw").mkdir(exist_ok=True)
    (folder / "raw/captions.csv").write_text(table)
    return read_manifest(ctxcap.build_custom(folder / "raw", folder / "out", **options))


def test_plain_load_dataset_gives_one_row_for_each_id(built):
    import datasets

    early, late = datasets.load_dataset(str(built), "custom", split="train")
    assert early == {
        "id": "early",
        "caption": "Mara waits.",
        "captions": ["Mara waits.", "A woman waits on a pier."],
        "contexts": ["The ferry is late."],
        "group": "videos/long.mp4",
        "video_path": "videos/long.mp4",
        "video_start": 0,
        "video_end": 1,
        "names": ["Mara"],
        "channel": "one",
    }
    assert late["contexts"] == ["The café closes at noon."]
    assert ctxcap.load_inputs(built, split="train").column_names == ["id", "contexts", "duration"]


def test_a_row_gives_its_own_frames(raw, built):
    late = ctxcap.load_inputs(built, split="train", video=True)[1]
    assert numbers(ctxcap.frames(late, raw)) == [50, 75]
    assert numbers(ctxcap.frames(ctxcap.load_inputs(built, video=True)[0], raw)) == [5]


def test_unusable_clips_are_dropped_with_their_reasons(built):
    reasons = {dropped.item: dropped.reason for dropped in read_manifest(built).dropped}
    assert reasons.pop("broken") not in reasons.values()
    assert reasons == {"gone": "no video", "beyond": "outside the video", "silent": "no caption"}


def test_every_reference_counts_in_scoring(built):
    scores = ctxcap.score({"still": "A man moors a boat."}, dataset=built, metrics=["rouge_l", "name_recovery"])
    assert scores.scores == {"rouge_l": 100, "name_recovery": 0}


def test_a_published_manifest_replays(raw, built, tmp_path, local_hub):
    assert ctxcap.verify_dataset(built).ok
    assert "manifest.json" in ctxcap.publish_dataset(built, "lab/clips").files
    longer = shutil.copytree(raw, tmp_path / "raw")
    (longer / "captions.csv").write_text(TABLE + "new,test,still.png,,,,,,two,One more.\n")
    again = ctxcap.build_from_manifest(built, longer, tmp_path / "again")
    assert read_manifest(again).hash == read_manifest(built).hash
    assert "Mara" not in (built / "manifest.json").read_text()
    with pytest.raises(InputError, match="cannot download"):
        ctxcap.fetch_from_manifest(built, tmp_path / "fetched")


def test_features_are_of_each_span(raw, tmp_path, hub):
    out = ctxcap.build_custom(raw, tmp_path / "out", features="resnet18.a1_in1k")
    rows = open_split(out, "custom.resnet18.a1_in1k", "train").rows("features")
    assert [len(row["features"]) for row in rows] == [1, 2]


def test_without_splits_groups_stay_whole_and_in_place(tmp_path):
    def splits(count):
        rows = "".join(f"{number},film {number // 2},Clip {number}.\n" for number in range(count))
        return {int(row.id): row.split for row in build(tmp_path, "id,group,caption\n" + rows).rows}

    few = splits(100)
    many = splits(1000)
    assert few.items() <= many.items()
    assert all(many[number] == many[number + 1] for number in range(0, 1000, 2))
    assert 60 < list(many.values()).count("test") < 140
    assert 60 < list(many.values()).count("validation") < 140


def test_shares_can_be_chosen_and_splits_given_for_all_or_none(tmp_path):
    manifest = build(tmp_path, "id,caption\na,One.\nb,Two.", test_share=1, validation_share=0)
    assert {row.split for row in manifest.rows} == {"test"}
    with pytest.raises(InputError, match="shares"):
        build(tmp_path, "id,caption\na,One.", test_share=20)
    with pytest.raises(InputError, match=r"line 3.*no split"):
        build(tmp_path, "id,split,caption\na,train,One.\nb,,Two.")


def test_a_context_file_must_be_there_and_not_a_link_to_elsewhere(tmp_path):
    table = "id,context_files,caption\na,note.txt,One."
    with pytest.raises(InputError, match="line 2: there is no context file"):
        build(tmp_path, table)
    (tmp_path / "private.txt").write_text("Not for a dataset.")
    (tmp_path / "raw/note.txt").symlink_to(tmp_path / "private.txt")
    with pytest.raises(InputError, match="link that leaves"):
        build(tmp_path, table)
    assert not (tmp_path / "out").exists()


def test_a_task_file_names_the_dataset_and_types_its_columns(tmp_path):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/task.toml").write_text(
        'name = "harbour"\nmetrics = ["rouge_l"]\ncitation = "Our paper."\n'
        '[[columns]]\nname = "tide"\ntype = "float64"\nrole = "input"\nsource = "contexts"\n'
    )
    build(tmp_path, "id;split;Tide;caption\na;test;1,5;One.")
    copy = shutil.copytree(tmp_path / "out", tmp_path / "elsewhere")
    assert ctxcap.load_inputs(copy, "harbour")[0] == {"id": "a", "contexts": [], "tide": 1.5}
    assert ctxcap.score({"a": "One."}, dataset=copy).scores == {"rouge_l": 100}
    assert "Our paper." in (copy / "README.md").read_text()


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (Task("news-video"), "built-in"),
        (Task("mine", columns=(Column("tide", "float64", "metadata"),)), "lacks the column 'tide'"),
        (Task("mine", columns=(Column("tide", "events", "metadata"),)), "no cell can hold"),
        ("json:loads", "ctxcap.Task"),
        ('metrcs = ["cider"]', "has no metrcs"),
        ('metrics = ["os:system"]', "never names code"),
    ],
)
def test_a_faulty_task_is_refused(tmp_path, task, cause):
    if isinstance(task, str) and "=" in task:
        (tmp_path / "task.toml").write_text(task)
        task = tmp_path / "task.toml"
    with pytest.raises(InputError, match=cause):
        build(tmp_path, "id,caption\na,One.", task=task)


def test_the_command(raw, tmp_path, command):
    assert command("build", "custom", raw, tmp_path / "out").split()[-4:] == ["custom", "2", "0", "1"]
    assert json.loads((tmp_path / "out/manifest.json").read_text())["inputs"].keys() == {
        "captions.csv",
        "notes/late.txt",
    }
