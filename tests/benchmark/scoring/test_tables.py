"""`compare`'s table and its options, the file of values per item, and what goes wherever the scores go."""

import json
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from ctxcap.benchmark.provenance import read_provenance, write_provenance
from locations import DATA

from ctxcap import InputError, Scorer, compare, score

FILMS = DATA / "format-1"
NEAREST = DATA / "board-format-1/entries/nearest/predictions.jsonl"
SCORED = ("--references", "references.jsonl", "--metrics", "rouge_l,bleu_4,name_recovery")
BOTH = ("compare", "weak.jsonl", "our_50%.jsonl", *SCORED)


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def read(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = []
    for n in range(40):
        names = ["Mara", "Odo", "Quill"][: 1 + n % 3]
        caption = f"{' and '.join(names)} will lift box {n} today"
        rows.append({"id": f"c{n}", "caption": caption, "names": names, "place": "R&D" if n < 10 else "quay"})
    write("references.jsonl", rows)
    write("weak.jsonl", ({"id": row["id"], "caption": "Mara waits by a door"} for row in rows))
    write("our_50%.jsonl", ({"id": row["id"], "caption": row["caption"].replace("today", "now")} for row in rows))


def test_the_latex_table_has_each_system_s_score_interval_and_test(command):
    table = command(*BOTH, "--latex")
    weak, ours = (line for line in table.splitlines() if "\\scriptsize" in line)
    alone = score("weak.jsonl", "references.jsonl", metrics="rouge_l")
    low, high = alone.intervals["rouge_l"]
    assert f"${alone['rouge_l']:.2f}$" in weak
    assert f"[{low:.2f},{high:.2f}]" in weak
    assert r"our\_50\%" in ours
    assert (weak.count("^{*}"), ours.count("^{*}")) == (0, 3)
    assert "% Signature: refs:" in table


def test_one_table_is_of_the_ids_that_all_files_have(command):
    write("part.jsonl", read("weak.jsonl")[:30])
    assert "30 of the 40 items" in command(*BOTH, "part.jsonl", "--latex")
    assert "on 40 items" in command(*BOTH, "part.jsonl", "--latex", "--allow-missing")
    files = ["weak.jsonl", "our_50%.jsonl", "part.jsonl"]
    in_pairs = compare(files, "references.jsonl", metrics="rouge_l")
    assert [comparison.n for comparison in in_pairs] == [40, 30]
    with pytest.raises(InputError, match="--subset"):
        in_pairs.latex()
    assert [comparison.n for comparison in compare(files, "references.jsonl", metrics="rouge_l", subset=True)] == [
        30,
        30,
    ]


def test_by_gives_the_parts_that_score_gives(command):
    [found] = json.loads(command(*BOTH, "--by", "place", "--json"))["comparisons"]
    part = score("our_50%.jsonl", "references.jsonl", metrics="rouge_l").by("place")["R&D"]
    assert found["by"]["values"]["R&D"]["n"] == 10
    assert found["by"]["values"]["R&D"]["metrics"]["rouge_l"]["score"] == part.scores["rouge_l"]
    assert "R&D" in command(*BOTH, "--by", "place")
    assert r"place: R\&D (10 items)" in command(*BOTH, "--by", "place", "--latex")


def test_every_score_can_be_had_again_from_the_file_of_items(command):
    [found] = json.loads(command(*BOTH, "--per-item", "items.jsonl", "--json"))["comparisons"]
    lines = [line for line in read("items.jsonl") if line["system"] == "weak.jsonl"]
    assert (len(lines), len(read("items.jsonl"))) == (40, 80)
    assert np.mean([line["rouge_l"] for line in lines]) == pytest.approx(found["metrics"]["rouge_l"]["baseline"], 1e-10)
    # Name recovery counts names and not items, so the mean of its values is another number.
    right, wanted, _ = np.sum([line["statistics"]["name_recovery"] for line in lines], axis=0)
    assert 100 * right / wanted == pytest.approx(found["metrics"]["name_recovery"]["baseline"], 1e-10)
    assert "rouge_l" not in lines[0]["statistics"]
    assert lines[2]["name_recovery"] == 100 * (1 / 3)


@pytest.mark.parametrize("arguments", [BOTH, ("score", "weak.jsonl", *SCORED)])
def test_the_file_of_items_replaces_only_itself(command, arguments):
    command(*arguments, "--per-item", "items.jsonl")
    command(*arguments, "--per-item", "items.jsonl")
    Path("notes.txt").write_text("Mine.")
    with pytest.raises(InputError, match="--overwrite"):
        command(*arguments, "--per-item", "notes.txt")
    command(*arguments, "--per-item", "notes.txt", "--overwrite")
    for name in ("weak.jsonl", "references.jsonl"):
        with pytest.raises(InputError, match="never replaces"):
            command(*arguments, "--per-item", name, "--overwrite")


def test_a_dataset_s_files_are_inputs(command):
    shutil.copytree(FILMS, "DS")
    with pytest.raises(InputError, match="never replaces"):
        command("score", NEAREST, "--dataset", "DS", "--per-item", "DS/manifest.json", "--overwrite")


def test_an_exported_sample_is_kept_once_people_have_annotated_it(command):
    export = ("manual", "export", "weak.jsonl", "--references", "references.jsonl", "--out")
    command(*export, "sample")
    command(*export, "sample")
    write("sample/weak.jsonl", ({**row, "entities": []} for row in read("sample/weak.jsonl")))
    with pytest.raises(InputError, match="has been edited"):
        command(*export, "sample")
    with pytest.raises(InputError, match="never replaces"):
        command(*export, ".", "--overwrite")
    write("weak.jsonl", read("weak.jsonl")[1:])
    with pytest.raises(InputError, match="lacks c0 of the sample"):
        command(*export, "other")


def test_leaks_go_wherever_the_scores_go(command):
    shutil.copytree(FILMS, "DS")
    command("predict", "lead", "DS", "--out", "lead.jsonl")
    arguments = ("lead.jsonl", "--dataset", "DS", "--metrics", "rouge_l")
    assert "eak" not in command("score", *arguments)
    write_provenance("lead.jsonl", replace(read_provenance("lead.jsonl"), leaks=["It was trained on them."]))
    manifest = json.loads(Path("DS/manifest.json").read_text())
    Path("DS/manifest.json").write_text(json.dumps(manifest | {"leaks": ["A film is in two splits."]}))

    outputs = [command("score", *arguments, *options) for options in ([], ["--json", "--per-item", "items.jsonl"])]
    outputs += [command("compare", NEAREST, *arguments, *options) for options in ([], ["--json"], ["--latex"])]
    assert all("|leaks:allowed" in output for output in outputs)
    for output in [*outputs, Path("items.jsonl").read_text()]:
        assert "It was trained on them." in output
        assert "A film is in two splits." in output


def test_compare_does_not_go_on_without_the_ranking_metric():
    with pytest.raises(InputError, match=r"(?s)ranked by fact_score.*--metrics meteor"):
        compare([NEAREST, NEAREST], dataset=FILMS)


def test_paper_stands_for_the_task_s_columns():
    columns = ["name_recovery", "meteor", "rouge_l", "cider"]
    assert list(score(NEAREST, dataset=FILMS, metrics="Paper, bleu_4").scores) == [*columns, "bleu_4"]
    with pytest.raises(InputError, match="these references are no dataset"):
        score("weak.jsonl", "references.jsonl", metrics="paper")


def test_hidden_targets_cannot_be_scored_against():
    shutil.copytree(FILMS, "DS")
    manifest = json.loads(Path("DS/manifest.json").read_text())
    Path("DS/manifest.json").write_text(json.dumps(manifest | {"hidden_splits": ["test"]}))
    for attempt in (partial(score, NEAREST), partial(compare, [NEAREST, NEAREST]), Scorer):
        with pytest.raises(InputError, match=r"without the references of its test rows\. Submit"):
            attempt(dataset="DS")
