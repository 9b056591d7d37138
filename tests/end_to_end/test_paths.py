"""Every command works in a folder whose name has brackets, spaces and other letters than Latin ones."""

import json
import shutil

import pytest

NAME = "my [1] данные 数据 (50%) it's"


@pytest.fixture
def here(tmp_path, monkeypatch):
    folder = tmp_path / NAME
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("builder", "sample", "options"),
    [("lsmdc-context", "raw", []), ("news-video", "news-raw", ["--knowledge", "none"])],
)
def test_building_scoring_and_sharing(command, demo, here, local_hub, builder, sample, options):
    raw = shutil.copytree(demo / sample, here / "raw [2]")
    out = here / "out [3]"
    command("build", builder, raw, out, *options)
    command("build", raw, "again [4]", "--from", out / "manifest.json")
    command("verify", "again [4]", "--against", out / "manifest.json")
    command("inspect", out, "--raw", raw)
    command("publish", out, "lab/clips", "--i-hold-the-rights")

    files = [here / "lead [5].jsonl", here / "constant [6].jsonl"]
    command("predict", "lead", out, "--out", files[0])
    command("predict", "constant", out, "--out", files[1])
    scoring = ["--dataset", out, "--metrics", "rouge_l"]
    scored = json.loads(command("score", files[0], *scoring, "--json", "--per-item", "items [7].jsonl"))
    assert len((here / "items [7].jsonl").read_text().splitlines()) == scored["n"] > 0
    assert "lead [5]" in command("compare", *files, *scoring)

    board = here / "board [8]"
    command("leaderboard", "init", board, *scoring)
    command("leaderboard", "add", board, files[0], "--dataset", out, "--model", "m", "--authors", "a", "--saw", "none")
    command("leaderboard", "check", board)
    command("leaderboard", "build", board)
    assert (board / "site/index.html").is_file()


@pytest.mark.slow
def test_videos_features_and_training(command, demo, here, hub):
    videos = sorted(demo.glob("news-raw/videos/*.mp4"))[:6]
    (here / "raw/clips [1]").mkdir(parents=True)
    lines = ["id,split,video,contexts,caption"]
    for number, video in enumerate(videos):
        shutil.copy(video, here / f"raw/clips [1]/клип [{number}].mp4")
        split = ("train", "validation", "test")[number % 3]
        lines.append(f"клип [{number}],{split},clips [1]/клип [{number}].mp4,It rains.,A crowd waits.")
    (here / "raw/captions.csv").write_text("\n".join(lines), encoding="utf-8")

    command("features", here / "raw/clips [1]", "--model", "resnet18.a1_in1k", "--out", here / "features [2]")
    assert len(list(here.glob("features*/**/*.npy"))) == 6
    out, run = here / "out [3]", here / "run [4]"
    command("build", "custom", here / "raw", out, "--features", "resnet18.a1_in1k")
    command("train", "s2vt-pointer", out, "--out", run, "--preset", "small", "--set", "epochs=1")
    command("predict", run, out, "--out", here / "run [5].jsonl", "--explain")
    assert len((here / "run [5].jsonl").read_text(encoding="utf-8").splitlines()) == 2
    assert len(command("extract", here / "run [5].jsonl").splitlines()) == 2
