import csv
import json

import numpy as np
import pytest
from invented import load
from published import CAPTIONS, DESCRIPTIONS, VIDEOS, write_cmd_ad
from videos import numbers, write_video

import ctxcap
from ctxcap import InputError, build_cmd_ad

MODEL = "resnet18.a1_in1k"


@pytest.fixture
def raw(tmp_path):
    return write_cmd_ad(tmp_path / "raw")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cmd-ad")
    return build_cmd_ad(write_cmd_ad(folder / "raw"), folder / "out")


def manifest_of(out):
    return json.loads((out / "manifest.json").read_text())


def test_every_caption_is_a_test_row_with_its_description_and_cast(built):
    rows = list(load(built, "cmd-ad").values())
    assert [row["caption"] for row in rows] == [caption[0] for caption in CAPTIONS]
    assert [row["names"] for row in rows] == [["Mara Voss"], ["Élan", "Mara"], [], ["Odo"], []]
    assert rows[0] == {
        "id": "tt01_-aB_c123456_-0.250",
        "caption": "Mara Voss unties the boat.",
        "contexts": [DESCRIPTIONS["harbour"], "Mara Voss (Ann Lee)\nDr. Elan / Night Guard (Bo O'Day)\nSailor #1 (Cy)"],
        "group": "tt01",
        "film_title": "Film tt01",
        "video_id": "-aB_c123456",
        "names": ["Mara Voss"],
        "video_url": "https://www.youtube.com/watch?v=-aB_c123456",
        "video_path": "videos/vid.-aB_c123456.mp4",
        "video_start": -0.25,
        "video_end": 2.0,
        "split": "test",
    }
    assert ctxcap.load_inputs(built).column_names == ["id", "contexts", "duration"]
    assert ctxcap.verify_dataset(built).ok


def test_the_card_says_that_the_contexts_are_ours_and_that_these_files_are_not_the_published(built):
    card = (built / "README.md").read_text()
    assert "made with other inputs" in card
    assert "Not the published file" in card


def test_the_references_recover_all_their_names(built):
    references = {key: row["caption"] for key, row in load(built, "cmd-ad").items()}
    scores = ctxcap.score(references, dataset=built, metrics=["name_recovery", "name_f1"])
    assert scores.scores == {"name_recovery": 100, "name_f1": 100}


def test_a_replay_gives_the_same_rows(command, built, raw, tmp_path):
    command("build", raw, tmp_path / "again", "--from", built)
    assert ctxcap.verify_dataset(tmp_path / "again", against=built).ok


@pytest.mark.parametrize(
    "name", ["videos/vid.{}.mp4", "videos/vid.{}.mkv", "videos/2014/{}.mkv", "2014/{}.mkv", "videos/{}.MP4"]
)
def test_a_video_under_any_usual_name_gives_its_frames_and_changes_no_row(built, raw, tmp_path, name):
    (raw / "videos").mkdir()
    (raw / f"videos/vid.{VIDEOS['harbour']}.jpg").write_text("a thumbnail")
    write_video(raw / name.format(VIDEOS["harbour"]), range(100))
    out = build_cmd_ad(raw, tmp_path / "out")
    assert manifest_of(out) == manifest_of(built)
    rows = ctxcap.load_inputs(out, video=True)
    assert numbers(ctxcap.frames(rows[0], raw)) == [0, 25]
    assert numbers(ctxcap.frames(rows[1], raw)) == [25, 50]
    with pytest.raises(InputError, match=VIDEOS["storm"]):
        ctxcap.frames(rows[2], raw)


def test_a_predictor_gets_the_videos_that_were_saved_under_the_authors_names(built, raw):
    class FirstFrame(ctxcap.Predictor):
        inputs = ("video",)

        def predict(self, rows):
            return [f"{row['video'].path.name} {numbers(row['video'].frames())[0]}" for row in rows]

    write_video(raw / f"videos/2014/{VIDEOS['harbour']}.mkv", range(100))
    captions = ctxcap.predict(FirstFrame(), built, raw=raw, limit=2)
    assert list(captions.values()) == [f"{VIDEOS['harbour']}.mkv {frame}" for frame in (0, 25)]


@pytest.mark.slow
def test_features_are_those_of_each_span_and_each_video_is_decoded_once(built, raw, tmp_path, monkeypatch):
    import timm
    from ctxcap.benchmark.video import sources
    from safetensors.torch import save_file

    save_file(timm.create_model(MODEL).state_dict(), tmp_path / "model.safetensors")
    harbour = write_video(raw / f"videos/2014/{VIDEOS['harbour']}.mkv", range(100))
    write_video(raw / f"videos/vid.{VIDEOS['bakery']}.mp4", range(70), first=200)  # ends before its second caption
    options = {"weights": tmp_path, "precision": "float32"}
    ctxcap.extract_features([harbour], model=MODEL, out=tmp_path / "whole", **options)
    whole = np.load(next((tmp_path / "whole").glob("*.npy")))

    decoded = []
    decode_images = sources.decode_images

    def recording(track, *arguments):
        decoded.append(track.path.name)
        return decode_images(track, *arguments)

    monkeypatch.setattr(sources, "decode_images", recording)
    out = build_cmd_ad(raw, tmp_path / "out", features=MODEL, **options)

    assert sorted(decoded) == [f"{VIDEOS['harbour']}.mkv", f"vid.{VIDEOS['bakery']}.mp4"]
    assert load(out, "cmd-ad") == load(built, "cmd-ad")
    first, second, third = (np.array(row["features"]) for row in load(out, f"cmd-ad.{MODEL}").values())
    np.testing.assert_allclose(first, whole[0:2], atol=1e-2)
    np.testing.assert_allclose(second, whole[1:3], atol=1e-2)
    assert not np.allclose(first, second, atol=1e-2)
    assert len(third) == 2
    assert [each["reason"] for each in manifest_of(out)["dropped"]] == ["no video", "outside the video"]


def test_files_that_a_spreadsheet_saved_give_the_same_rows(built, raw, tmp_path):
    for path in raw.glob("*.csv"):
        header, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines())
        rows = [[cell.replace(".", ",") if cell[-1:].isdigit() else cell for cell in row] for row in rows]
        with path.open("w", newline="", encoding="cp1252") as file:
            csv.writer(file, delimiter=";").writerows([["My copy"], [], [name.upper() for name in header], *rows, []])
    assert manifest_of(build_cmd_ad(raw, tmp_path / "out"))["hash"] == manifest_of(built)["hash"]


def test_no_break_spaces_and_a_true_minus_sign_give_the_same_rows(built, raw, tmp_path):
    for path in raw.glob("*.csv"):
        text = path.read_text(encoding="utf-8").replace(" ", "\N{NO-BREAK SPACE}").replace(",-0", ",\N{MINUS SIGN}0")
        path.write_text(text, encoding="utf-8")
    assert manifest_of(build_cmd_ad(raw, tmp_path / "out"))["hash"] == manifest_of(built)["hash"]


def test_a_missing_description_or_cast_loses_no_caption(raw, tmp_path, caplog):
    (raw / "descriptions.csv").write_text(f"videoid,description\n{VIDEOS['bakery']},Odo bakes.\n")
    (raw / "casts.csv").write_text("imdbid,cast\ntt01,{}\n")
    rows = load(build_cmd_ad(raw, tmp_path / "out"), "cmd-ad").values()
    assert [row["contexts"] for row in rows] == [[], [], [], ["Odo bakes."], ["Odo bakes."]]
    assert f"no description of the videos {VIDEOS['harbour']}, {VIDEOS['storm']}" in caplog.text
    assert "no cast of the films tt01, tt02" in caplog.text


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("cmdad_anno.csv", "scaled_end", "stop", "no column scaled_end"),
        ("cmdad_anno.csv", ",-0.25,", ",soon,", "line 2: scaled_start is 'soon'"),
        ("cmdad_anno.csv", ",-0.25,", ",nan,", "line 2: scaled_start is 'nan'"),
        ("cmdad_anno.csv", ",-0.25,", ",1.0,", "line 3: an earlier row has the same video"),
        ("cmdad_anno.csv", "She smiles.", "", "line 6: the text is empty"),
        ("cmdad_anno.csv", VIDEOS["storm"], "short", "line 4: cmd_filename"),
        ("descriptions.csv", "x" * 11, VIDEOS["storm"], "line 4: the video Storm_00002 has another description"),
        ("casts.csv", "'Cy': ", "", "line 2: the cast is not of the form"),
        ("casts.csv", "tt01", "tt02", "line 3: the film tt02 has another cast"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(raw, tmp_path, name, old, new, message):
    (raw / name).write_bytes((raw / name).read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        build_cmd_ad(raw, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_missing_file_points_to_the_fetch(raw, tmp_path):
    (raw / "casts.csv").unlink()
    with pytest.raises(InputError, match=r"casts\.csv\. Run `ctxcap fetch cmd-ad"):
        build_cmd_ad(raw, tmp_path / "out")


def test_a_clip_that_ends_before_it_starts_is_dropped(raw, tmp_path):
    table = raw / "cmdad_anno.csv"
    table.write_bytes(table.read_bytes().replace(b",-0.25,", b",9,"))
    manifest = manifest_of(build_cmd_ad(raw, tmp_path / "out"))
    assert [each["reason"] for each in manifest["dropped"]] == ["ends before it starts"]
    assert len(manifest["rows"]) == len(CAPTIONS) - 1
