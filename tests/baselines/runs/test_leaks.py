"""A run is not scored on rows that it was trained on, whatever they are called now."""

import json
import shutil

import numpy as np
import pytest
from ctxcap.benchmark.provenance import read_provenance
from locations import DATA

from ctxcap import InputError, build_custom, predict, run_experiment, train

TINY = {"embedding": 4, "hidden": 4, "context_hidden": 2, "epochs": 1, "stop_on": "loss", "caption_words": 3}


def row(number, split="test", **changes):
    words = " ".join(f"{word}{number}" for word in "abcdefgh")
    return {"id": f"c{number}", "split": split, "caption": f"{words}.", "contexts": [f"Notice {number}."]} | changes


def build(folder, rows, looks=None):
    """`looks` gives each row's features by a number."""
    (folder / "features/invented").mkdir(parents=True)
    (folder / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for each, look in zip(rows, looks or (), strict=False):
        np.save(folder / f"features/invented/{each['id']}.npy", np.full((2, 4), look, np.float32))
    return build_custom(folder, folder / "dataset", features="invented" if looks else "none")


def edit_manifest(dataset, **changes):
    path = dataset / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    return dataset


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    rows = [row(number, "train", video_url=f"https://example.org/{number}") for number in range(8)]
    rows += [row(8, "train", caption="He nods."), row(9, "validation"), row(10)]
    dataset = build(folder, rows, looks=range(1, 12))
    return train("article-only", dataset, folder / "run", preset="small", settings=TINY)


OTHERS = [row(number) for number in range(100, 120)]


@pytest.mark.parametrize(
    ("rows", "seen"),
    [
        ([row(3, id="renamed")], 1),
        ([row(3, id="retyped", caption=row(3)["caption"].upper().rstrip("."))], 1),
        ([row(50, video_url="https://example.org/3")], 1),
        ([row(number, group="a film", contexts=["The cast."]) for number in range(4)], 4),
        ([row(number, group="a film", caption=f"Another writer's line {number}.") for number in range(4)], 4),
    ],
)
def test_rows_that_it_was_trained_on_are_refused_or_recorded(run, tmp_path, rows, seen):
    dataset = build(tmp_path, rows + OTHERS)
    out = tmp_path / "p.jsonl"
    with pytest.raises(InputError, match=f"text of {seen} of these.*--allow-leaks"):
        predict(run, dataset, out=out)
    assert not out.exists()
    predict(run, dataset, out=out, allow_leaks=True)
    (leak,) = read_provenance(out).leaks
    assert rows[0]["id"] in leak


def test_the_same_features_are_the_same_clip(run, tmp_path):
    with pytest.raises(InputError, match=r"1 of these 2 test rows \(c51\)"):
        predict(run, build(tmp_path, [row(50), row(51)], looks=[50, 3]))


def test_the_same_ids_a_common_caption_and_one_sentence_by_chance_are_no_leak(run, tmp_path):
    rows = [row(50, id="c1"), row(51, caption="He nods."), row(3, contexts=["Another story."]), row(9), *OTHERS]
    predict(run, build(tmp_path, rows), out=tmp_path / "p.jsonl")
    assert not read_provenance(tmp_path / "p.jsonl").leaks


def test_rows_without_their_references_are_known_by_their_inputs(run, tmp_path):
    hidden = edit_manifest(build(tmp_path, [row(n, id=f"x{n}") for n in range(5)]), hidden_splits=["test"])
    with pytest.raises(InputError, match="5 of these 5"):
        predict(run, hidden)


def test_a_model_is_trained_and_explained_on_a_folder_with_hidden_test_references(tmp_path):
    rows = [*(row(number, "train") for number in range(4)), row(4)]
    dataset = edit_manifest(build(tmp_path, rows), hidden_splits=["test"])
    run = train("article-only", dataset, tmp_path / "run", preset="small", settings=TINY)
    assert list(predict(run, dataset, explain=tmp_path / "page.html")) == ["c4"]
    assert "a4 b4" not in (tmp_path / "page.html").read_text()


def test_a_reference_among_the_summaries_is_a_leak(tmp_path):
    caption = f"{row(5)['caption']} {row(6)['caption']}"
    (tmp_path / "pairs.jsonl").write_text(f"{json.dumps({'article': 'A storm.', 'summary': caption})}\n" * 2)
    dataset = build(tmp_path / "raw", [row(1, "train"), row(2, "validation"), row(3, caption=caption), row(4)])
    options = {"preset": "small", "settings": TINY, "summaries": tmp_path / "pairs.jsonl"}
    with pytest.raises(InputError, match=r"1 of these 2 test rows \(c3\)"):
        predict(train("article-only", dataset, tmp_path / "run", **options), dataset)


def test_the_leaks_of_both_datasets_are_passed_on(tmp_path):
    training = edit_manifest(build(tmp_path / "a", [row(1, "train"), row(2, "validation")]), leaks=["One leaks."])
    other = edit_manifest(build(tmp_path / "b", [row(3)]), leaks=["Two leaks."])
    run = train("article-only", training, tmp_path / "run", preset="small", settings=TINY)
    predict(run, other, out=tmp_path / "p.jsonl")
    assert read_provenance(tmp_path / "p.jsonl").leaks == ["Two leaks.", "One leaks."]


def test_an_experiment_refuses_before_any_work_or_prints_the_leak(run, tmp_path):
    arguments = (["lead", str(run)], build(tmp_path, [row(3), *OTHERS]), tmp_path / "out")
    with pytest.raises(InputError, match="--allow-leaks"):
        run_experiment(*arguments, metrics="rouge_l", controls=False)
    assert not (tmp_path / "out").exists()
    assert "was trained on" in str(run_experiment(*arguments, metrics="rouge_l", controls=False, allow_leaks=True))


def test_an_older_run_has_only_its_ids_to_go_by(tmp_path):
    run = shutil.copytree(DATA / "runs-format-1/article-only", tmp_path / "run")
    dataset = build(tmp_path, [row(1), row(2)])
    predict(run, dataset)
    (run / "trained-ids.json").write_text('["c2"]')
    with pytest.raises(InputError, match="ids of 1 of these 2 test rows"):
        predict(run, dataset)
