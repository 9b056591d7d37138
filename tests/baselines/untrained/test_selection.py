"""The baseline that picks a clause of the context."""

import json

import pytest
from locations import DATA

from ctxcap import InputError, build_custom, predict


def dataset_of(folder, rows):
    (folder / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return build_custom(folder, folder / "dataset")


def row(key, split, name, caption):
    context = f"INT. HALL\nA chill pervades all.\nThey wait for {name}.\nShe opens the door, as dread mounts."
    return {"id": key, "split": split, "caption": caption, "contexts": [context]}


def test_it_learns_which_words_captions_take_cuts_the_rest_and_names_the_subject(tmp_path):
    rows = [row(name, "train", name, f"{name} opens the door.") for name in ("Oda", "Vek", "Ilka", "Suvi", "Tam")]
    rows += [row("new", "test", "Zed", "Never read."), {"id": "bare", "split": "test", "caption": "Never read."}]
    assert predict("selection", dataset_of(tmp_path, rows)) == {"new": "Zed opens the door.", "bare": ""}


def test_it_reads_the_clips_place_where_the_task_has_one(tmp_path):
    captions = predict("selection", DATA / "format-1", out=tmp_path / "p.jsonl")
    assert len(set(captions.values())) > 1
    assert json.loads((tmp_path / "p.jsonl.meta.json").read_text())["inputs"] == ["contexts", "context_position"]


def test_training_rows_without_contexts_are_refused(tmp_path):
    rows = [{"id": "a", "split": "train", "caption": "Rain."}, row("b", "test", "Zed", "Never read.")]
    with pytest.raises(InputError, match="No training row"):
        predict("selection", dataset_of(tmp_path, rows))
