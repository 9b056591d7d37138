"""bert_score against the package's own values, and Recall@k/N's windows, ties and films."""

import json
import random
import zlib
from pathlib import Path

import numpy as np
import pytest
from ctxcap.benchmark.metrics.bert_score import network, similarity
from ctxcap.benchmark.metrics.registry import built_in_metric, is_built_in
from ctxcap.benchmark.pretrained import PinnedModel

from ctxcap import InputError, Scorer, score

# By bert-score 0.3.13 on transformers 4.46.3, with lang="en" and rescale_with_baseline=True.
STORED = [
    ("Mara unties the boat.", ["Mara unties the boat."], 100.0),
    ("A woman loosens a rope on the jetty.", ["Mara unties the boat."], 41.1912),
    ("mara unties the boat", ["Mara unties the boat."], 65.0207),
    ("  Odo  kneads\nthe dough. ", ["Odo kneads the dough."], 62.1843),
    ("Élan’s hand drops — slowly 🙂", ['"Stop", signs Dr. Élan, and his hand drops.'], 29.9725),
    ("Guard dogs circle.", ["She smiles.", "Two dogs circle a guard.", "Rain."], 73.6917),
    ("<s> Odo waves </s> and <mask> leaves <unk>.", ["Odo waves and leaves."], 31.3703),
    ("", ["She smiles."], -492.5075),
    (".", ["She smiles."], -1.4315),
    ("Odo bakes. " * 200, ["Odo bakes for the last time."], -24.3865),
]


def test_the_values_are_the_package_s_whatever_the_caller_s_precision(hub):
    import torch

    captions, references, expected = zip(*STORED, strict=True)
    with torch.autocast("cpu", torch.bfloat16):
        values = Scorer(references, metrics="bert_score")(range(len(captions)), captions)
    assert values["bert_score"] == pytest.approx(expected, abs=0.002)


def vectors_of(text):
    """Stands in for the network: one seeded vector for each word, and all of them somewhat alike."""
    rows = np.array([np.random.default_rng(zlib.crc32(word.encode())).random(8) for word in ["<s>", *text.split()]])
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return similarity.Encoded(rows.astype(np.float32), np.arange(len(rows)) > 0)


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """The texts that were encoded."""
    texts = []
    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(network, "encode", lambda new: texts.extend(new) or list(map(vectors_of, new)))
    return texts


def film(count, seed):
    rng = random.Random(seed)
    references = [" ".join(f"w{rng.randrange(500)}" for _ in range(4)) for _ in range(count)]
    return [f"{rng.choice([text, *references[:2]])[:11]} x{rng.random()}" for text in references], references


def by_definition(captions, references, k, n):
    matrix = np.array([[similarity.greedy_f(vectors_of(a), vectors_of(b)) for b in references] for a in captions])
    windows = [matrix[at : at + n, at : at + n] for at in range(0, len(captions) - n + 1, n // 2)]
    return 100 * np.mean([[own in np.argsort(-row)[:k] for own, row in enumerate(window)] for window in windows])


def write(path, groups):
    rows = [
        {"id": f"{name}{n}", "caption": text, "group": name} for name in groups for n, text in enumerate(groups[name])
    ]
    path.write_text(json.dumps(rows))
    return path


@pytest.mark.parametrize(("k", "n", "count"), [(1, 5, 24), (5, 16, 45), (2, 3, 7), (1, 2, 2)])
def test_recall_is_that_of_the_whole_matrix(encoded, k, n, count):
    captions, references = film(count, n)
    name = f"recall_{k}_of_{n}"
    assert score(captions, references, metrics=name)[name] == pytest.approx(by_definition(captions, references, k, n))


def test_each_text_is_encoded_once_for_both_metrics_and_not_again_in_a_later_run(encoded):
    captions, references = film(20, 0)
    first = score(captions, references, metrics="bert_score,recall_1_of_5")
    assert sorted(encoded) == sorted(captions + references)
    assert score(captions, references, metrics="bert_score,recall_1_of_5") == first
    assert len(encoded) == 40


def test_every_film_counts_once_and_one_shorter_than_a_window_not_at_all(encoded, tmp_path):
    films = {"long": film(40, 1), "short": film(6, 2), "tiny": film(3, 3)}
    path = write(tmp_path / "references.json", {name: references for name, (_, references) in films.items()})
    result = score([text for captions, _ in films.values() for text in captions], path, metrics="recall_1_of_5")
    values = [by_definition(*films[name], 1, 5) for name in ("long", "short")]
    assert values[0] != values[1]
    assert result["recall_1_of_5"] == pytest.approx(np.mean(values))
    assert result.per_item["short5"] == result.per_item["tiny0"] == {"recall_1_of_5": None}
    assert result.intervals["recall_1_of_5"] is not None


def test_ties_share_their_places_so_that_saying_nothing_gets_chance(encoded):
    references = ["a b", "a b", "c d", "e f", "g h"]
    assert score(references, references, metrics="recall_1_of_5")["recall_1_of_5"] == 80
    for caption in ("", "c z"):
        assert score([caption] * 5, references, metrics="recall_2_of_5")["recall_2_of_5"] == pytest.approx(40)


def test_the_order_of_a_film_is_in_the_signature(encoded):
    captions, references = (dict(enumerate(texts)) for texts in film(8, 0))
    backwards = dict(reversed(references.items()))
    signatures = [score(captions, each, metrics="recall_1_of_5").signature for each in (references, backwards)]
    assert signatures[0] != signatures[1]
    assert score(dict(reversed(captions.items())), references, metrics="recall_1_of_5").signature == signatures[0]


def test_a_batch_has_the_values_of_a_full_run(encoded, monkeypatch):
    monkeypatch.setattr(similarity, "_TOKENS_KEPT", 20)
    monkeypatch.setattr(PinnedModel, "file", lambda self, name: Path(name))
    captions, references = film(12, 4)
    metrics = "recall_1_of_4,bert_score"
    values = Scorer(references, metrics=metrics)([7, 2, 7], [captions[7], captions[2], captions[7]])
    full = score(captions, references, metrics=metrics).per_item
    assert values == {key: [full[item][key] for item in "727"] for key in values}


def test_empty_captions_are_counted_beside_the_score(encoded):
    assert "2 empty captions at -492.5" in str(score(["", " ", "a"], ["a", "b", "c"], metrics="bert_score"))


@pytest.mark.parametrize(
    ("name", "message"),
    [("recall_5_of_5", "K < N"), ("recall_1_of_999", "K < N"), ("recall_1_of_5", "longest here has 2")],
)
def test_a_window_that_cannot_be_had_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        score(["a", "b"], ["a", "b"], metrics=name)


def test_a_board_finds_any_recall_by_its_pin():
    assert is_built_in(built_in_metric("recall_3_of_9@1"))
