import json
import os
import random
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from ctxcap.benchmark.files import file_hash
from ctxcap.builders.lsmdc import build
from ctxcap.builders.workspace import workspace
from ctxcap.builders.writer import shards
from invented import annotations, invent, load, write_raw
from published import write_cmd_ad

from ctxcap import InputError, build_cmd_ad, build_lsmdc_context, load_inputs, score

FILMS = [invent(film, seed, 12) for seed, film in enumerate(("1005_Signs", "1026_Legion", "1027_Les_Miserables"))]


@pytest.fixture
def raw(tmp_path):
    return write_raw(tmp_path / "raw", *FILMS)


@pytest.fixture
def out(raw, tmp_path):
    return build_lsmdc_context(raw, tmp_path / "out")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_the_folder_loads_and_streams_without_ctxcap(out, tmp_path):
    program = f"""
import sys
sys.modules["ctxcap"] = None
from datasets import load_dataset
whole, streamed = (load_dataset({str(out)!r}, split="test", streaming=way) for way in (False, True))
print(len(whole), list(whole) == list(streamed), whole.features["contexts"].feature.dtype)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["48", "True", "string"], done.stderr


def test_manifest_and_card(raw, out):
    manifest, card = json.loads((out / "manifest.json").read_text()), (out / "README.md").read_text()
    assert (manifest["format_version"], manifest["options"]["min_overlap"]) == (2, 0.333)
    assert manifest["inputs"] == {path.relative_to(raw).as_posix(): file_hash(path) for path in raw.glob("*/*")}
    assert {row["id"]: row["split"] for row in manifest["rows"]} == {key: r["split"] for key, r in load(out).items()}
    assert all(len({row["caption"], row["contexts"], row["video"]}) == 3 for row in manifest["rows"])
    for split in manifest["configs"]["lsmdc-context-ad"]["splits"].values():
        [shard] = split["shards"]
        assert file_hash(out / shard["path"]) == shard["sha256"]
        assert shard["sha256"][:16] in shard["path"]
    assert "| lsmdc-context-ad | 48 (1) | 48 (1) | 48 (1) | 144 |" in card
    assert "may not be passed on" in card
    assert FILMS[0].clips[0][3] not in card + json.dumps(manifest)


@pytest.mark.slow
def test_a_rebuilt_folder_never_loads_its_old_rows(raw, out):
    before = load(out)
    assert load(build_lsmdc_context(raw, out, context="scene")) != before
    assert len(list(out.rglob("*.parquet"))) == 3
    assert sorted(path.name for path in out.iterdir()) == ["README.md", "data", "manifest.json"]


@pytest.mark.slow
def test_the_same_inputs_give_the_same_folder_anywhere(cli, raw, out, tmp_path):
    moved = shutil.copytree(raw, tmp_path / "else where/räw")
    environment = {**os.environ, "PYTHONHASHSEED": "7", "LC_ALL": "C", "TZ": "Asia/Tokyo"}
    cli("build", "lsmdc-context", moved, tmp_path / "again", env=environment)
    assert contents(tmp_path / "again") == contents(out)


@pytest.mark.slow
def test_the_order_of_files_and_lines_changes_no_row(raw, out):
    before = list(load(out).items())
    lines = "".join(map(annotations, FILMS)).splitlines(keepends=True)
    random.Random(0).shuffle(lines)
    for number, path in enumerate((raw / "annotations").iterdir()):
        path.write_text("".join(lines[number::3]))
    assert list(load(build_lsmdc_context(raw, out)).items()) == before


@pytest.mark.slow
def test_an_interrupted_build_resumes_but_not_with_other_options(raw, tmp_path, monkeypatch):
    started, process = [], build.process_film

    def interrupted_once(film, *arguments):
        started.append(film)
        if len(started) in (3, 6):
            raise KeyboardInterrupt
        return process(film, *arguments)

    monkeypatch.setattr(build, "process_film", interrupted_once)
    for context in ("scene", "window"):
        with pytest.raises(KeyboardInterrupt):
            build_lsmdc_context(raw, tmp_path / "out", context=context)
    resumed = contents(build_lsmdc_context(raw, tmp_path / "out"))
    assert started == [film.id for film in FILMS] * 2 + [FILMS[2].id]
    assert resumed == contents(build_lsmdc_context(raw, tmp_path / "fresh"))


KILLED_BUILD = """
import os, pathlib, signal, sys, ctxcap
rename = pathlib.Path.replace
def die_before(path, target):
    if pathlib.Path(target).match(sys.argv[3]):
        os.kill(os.getpid(), signal.SIGKILL)
    return rename(path, target)
pathlib.Path.replace = die_before
ctxcap.build_lsmdc_context(*sys.argv[1:3], context="scene")
"""


@pytest.mark.slow
@pytest.mark.parametrize("moment", ["staging/data/*/test-*", "out/data/*/test-*", "out/README.md", "out/manifest.json"])
def test_a_killed_build_leaves_a_whole_dataset(raw, out, tmp_path, moment):
    before, after = load(out), build_lsmdc_context(raw, tmp_path / "after", context="scene")
    assert subprocess.run([sys.executable, "-c", KILLED_BUILD, raw, out, moment]).returncode == -signal.SIGKILL
    left = load(out, cache_dir=str(tmp_path / "cache"))
    if moment == "out/manifest.json":
        assert left == load(after)
        with pytest.raises(InputError, match="not from the same build"):
            score(["A caption."] * 48, dataset=out)
    else:
        assert left == before
        assert len(load_inputs(out)) == 48
    assert contents(build_lsmdc_context(raw, out, context="scene")) == contents(after)


def test_a_failed_build_leaves_the_earlier_dataset(raw, out):
    before = contents(out)
    shutil.rmtree(raw / "subtitles")
    with pytest.raises(InputError, match=r"No film could be used.*subtitles/1005_Signs\.srt"):
        build_lsmdc_context(raw, out)
    assert before.items() <= contents(out).items()


def test_other_peoples_files_and_running_builds_are_respected(raw, tmp_path):
    with pytest.raises(InputError, match="holds the sources"):
        build_lsmdc_context(raw, raw, overwrite=True)
    with pytest.raises(InputError, match="holds other files"):
        build_lsmdc_context(raw, raw / "scripts")
    with workspace(tmp_path / "out", "lsmdc-context", raw), pytest.raises(InputError, match="Another build"):
        build_lsmdc_context(raw, tmp_path / "out")


def test_an_edited_card_or_another_dataset_needs_overwrite(raw, out, tmp_path):
    with (out / "README.md").open("a") as card:
        card.write("Our own remarks.")
    other = build_cmd_ad(write_cmd_ad(tmp_path / "cmd-raw"), tmp_path / "other")
    for folder, message in ((out, "has been edited"), (other, "did not write")):
        before = contents(folder)
        with pytest.raises(InputError, match=f"{message}.*--overwrite"):
            build_lsmdc_context(raw, folder)
        assert contents(folder) == before
    assert contents(build_lsmdc_context(raw, out, overwrite=True)) == contents(
        build_lsmdc_context(raw, other, overwrite=True)
    )


def test_a_model_gets_the_inputs_alone(out):
    assert load_inputs(out).column_names == ["id", "contexts", "context_position", "scene_heading", "duration"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"config": "other"}, "Choose from: lsmdc-context-ad"), ({"split": "val"}, "train, validation, test")],
)
def test_unknown_configs_and_splits_list_the_choices(out, options, message):
    with pytest.raises(InputError, match=message):
        load_inputs(out, **options)


def test_damaged_and_newer_folders_are_refused(out):
    next(out.rglob("test-*")).write_bytes(b"cut short")
    with pytest.raises(InputError, match="damaged"):
        score(["A caption."], dataset=out)
    manifest = out / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format_version": 2', '"format_version": 3'))
    with pytest.raises(InputError, match="Upgrade ctxcap"):
        load_inputs(out)


def test_a_folder_of_format_version_1_opens():
    folder = Path(__file__).parents[2] / "data/format-1"
    rows = [row for row in load(folder).values() if row["split"] == "test"]
    assert len(load_inputs(folder)) == len(rows) == 36
    assert score({row["id"]: row["caption"] for row in rows}, dataset=folder)["name_f1"] == 100


def test_row_groups_and_shards_are_capped_by_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_BYTES", 2_500_000)
    rows = [{"text": f"{number:02d}" * 125_000} for number in range(30)]
    written = shards.write_shards(
        shards.row_groups(iter(rows), pyarrow.schema({"text": pyarrow.string()})), tmp_path, "config", "train"
    )
    files = [pyarrow.parquet.ParquetFile(tmp_path / shard.path) for shard in written]
    assert len(files) == 3
    assert max(file.metadata.row_group(n).num_rows for file in files for n in range(file.num_row_groups)) == 4
    assert [row for file in files for row in file.read().to_pylist()] == rows
