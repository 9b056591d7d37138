"""Metrics from outside the package, versions, and what happens when one cannot run."""

import json
from dataclasses import replace

import pytest
from ctxcap.benchmark.metrics import registry
from ctxcap.benchmark.metrics.rouge import ROUGE_L
from ctxcap.benchmark.tasks.registry import TASKS
from locations import DATA

from ctxcap import Details, Finding, InputError, Metric, compare, score

FILMS = DATA / "format-1"
NEAREST = DATA / "board-format-1/entries/nearest/predictions.jsonl"
REFERENCES = ["A dog runs on the beach.", "Two children play."]
LENGTH = Metric(
    "length",
    "Length",
    "1",
    lambda corpus: [len(caption.split()) for caption in corpus.captions],
    higher_is_better=False,
    factor=1,
)
MODULE = """
from ctxcap import Metric

exact = Metric("exact", "Exact", "3", lambda c: [a in r.captions for a, r in zip(c.captions, c.references)])
"""


def test_an_object_is_scored_on_its_own_scale_and_signed():
    result = score(["one two", "one two three four"], REFERENCES, metrics=["rouge_l", LENGTH])
    assert result["length"] == 3
    assert result.per_item["1"]["length"] == 4
    assert result.metrics["length"] is LENGTH
    assert result.signature.endswith("|length:1|rouge_l:coco-1")
    assert "Length" in str(result)
    [found] = compare([["a", "b"], ["a b", "c d e f"]], REFERENCES, metrics=LENGTH)
    assert found.metrics["length"].difference == 2


@pytest.mark.slow
def test_a_metric_is_imported_by_module_and_name(cli, tmp_path):
    (tmp_path / "seam_metrics.py").write_text(MODULE)
    (tmp_path / "references.txt").write_text("\n".join(REFERENCES))
    (tmp_path / "captions.txt").write_text(f"{REFERENCES[0]}\nNo.")
    files = (tmp_path / "captions.txt", "--references", tmp_path / "references.txt")
    printed = json.loads(
        cli("score", *files, "--metrics", "ROUGE-L, seam_metrics:exact", "--json", cwd=tmp_path).stdout
    )
    assert list(printed["scores"]) == ["rouge_l", "exact"]
    assert printed["scores"]["exact"] == 50


def test_two_versions_coexist(monkeypatch):
    newer = replace(ROUGE_L, version="2", factor=1)
    monkeypatch.setattr(registry, "BUILT_IN", (newer, *registry.BUILT_IN))
    both = score(REFERENCES, REFERENCES, metrics="rouge_l,rouge_l@coco-1")
    assert both.scores == {"rouge_l": 1, "rouge_l@coco-1": 100}
    assert both.signature.endswith("|rouge_l:2|rouge_l:coco-1")
    assert "ROUGE-L (version 2)" in str(both)
    old = score(REFERENCES, REFERENCES, metrics="rouge_l@coco-1")
    assert old["rouge_l"] == old["rouge_l@coco-1"] == 100
    with pytest.raises(InputError, match=r"no version '9'. Choose from: rouge_l@2, rouge_l@coco-1"):
        score(REFERENCES, REFERENCES, metrics="rouge_l@9")


def test_the_contexts_join_the_signature_only_if_a_metric_reads_them(tmp_path):
    reader = Metric("size", "Size", "1", lambda corpus: list(map(len, corpus.contexts)), needs_contexts=True, factor=1)

    def scored(contexts, metric):
        (tmp_path / "references.jsonl").write_text(
            json.dumps({"id": "a", "captions": ["A dog."], "contexts": contexts})
        )
        return score({"a": "A cat."}, tmp_path / "references.jsonl", metrics=[metric])

    assert scored(["One.", "Two."], reader)["size"] == 2
    assert scored("One text, with a comma.", reader)["size"] == 1
    assert scored(["One."], reader).signature != scored(["Two."], reader).signature
    assert scored(["One."], "rouge_l").signature == scored(["Two."], "rouge_l").signature
    assert score(NEAREST, dataset=FILMS, metrics=reader)["size"] == 1
    with pytest.raises(InputError, match=r"size cannot be scored. It reads each item's contexts"):
        score(REFERENCES, REFERENCES, metrics=reader)


def test_shared_reasons_are_given_once_in_the_metric_s_own_words():
    def find(corpus):
        return [[Finding("matched", caption), Finding("missed", "dog", ("animal",))] for caption in corpus.captions]

    details = Details("claims", find, ("supported", "missed", "unsupported"))
    metrics = [replace(LENGTH, details=details), replace(LENGTH, name="again", details=details)]
    assert score(["a", "b"], REFERENCES, metrics=metrics).facts["1"] == {
        "claims": {"supported": ["b"], "missed": [["animal", "dog"]], "unsupported": []}
    }


def no_model():
    raise InputError("Its model could not be downloaded.")


@pytest.mark.parametrize(
    ("needs", "reason"),
    [({"packages": ("no_such_package",)}, "needs no_such_package"), ({"fetch_model": no_model}, "not be downloaded")],
)
def test_a_default_metric_that_cannot_run_is_left_out_and_named(monkeypatch, caplog, needs, reason):
    monkeypatch.setattr(registry, "BUILT_IN", (*registry.BUILT_IN, replace(LENGTH, **needs)))
    task = replace(TASKS["lsmdc-context-ad"], metrics=("length", "rouge_l", "unheard_of"))
    monkeypatch.setitem(TASKS, task.name, task)
    result = score(NEAREST, dataset=FILMS)
    assert result.signature == score(NEAREST, dataset=FILMS, metrics="rouge_l").signature
    assert list(result.left_out) == ["length", "unheard_of"]
    assert reason in result.left_out["length"]
    assert "Left out length." in caplog.text


def test_a_metric_that_was_asked_for_and_cannot_run_is_an_error():
    with pytest.raises(InputError, match=r"length cannot be scored. It needs no_such_package"):
        score(REFERENCES, REFERENCES, metrics=replace(LENGTH, packages=("no_such_package",)))


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (replace(LENGTH, name="meteor"), "is taken"),
        (replace(LENGTH, name="refs"), "is taken"),
        ([LENGTH, replace(LENGTH, factor=2)], "Two different metrics"),
        ("json:loads", "is not a metric"),
        (replace(LENGTH, statistics=lambda corpus: [1]), r"shape \(1,\) for 2 items"),
        (replace(LENGTH, statistics=lambda corpus: ["x", "y"]), "not an array"),
        (replace(LENGTH, statistics=lambda corpus: [1, float("nan")]), "no finite number for 1"),
    ],
)
def test_a_faulty_metric_is_refused(metric, message):
    with pytest.raises(InputError, match=message):
        score(REFERENCES, REFERENCES, metrics=metric)
