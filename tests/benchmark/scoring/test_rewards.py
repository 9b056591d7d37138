"""`ctxcap.Scorer` gives each caption the value that it has in a full run."""

import json
import pickle
import random

import numpy as np
import pytest
from locations import DATA

from ctxcap import InputError, Metric, Scorer, score

FILMS = DATA / "format-1"
WORDS = ["Mara", "Odo", "Quill", "the", "a", "boat", "rope", "unties", "ties", "slowly", "orc", "."]
METRICS = "cider,bleu_4,rouge_l,meteor,name_recovery,name_f1,name_f1@2,name_f1@1"


def sentence(rng):
    return " ".join(rng.choices(WORDS, k=rng.randint(1, 9)))


@pytest.fixture
def references(tmp_path):
    rng = random.Random(0)
    rows = [{"id": n, "captions": [sentence(rng) for _ in range(1 + n % 3)], "group": n % 4} for n in range(40)]
    for row in rows:
        row["names"] = [name for name in WORDS[:3] if name in row["captions"][0]]
    (tmp_path / "references.json").write_text(json.dumps(rows))
    return tmp_path / "references.json"


def rarity(corpus):
    """A metric of a user's that reads the other references, and does not say so."""
    everything = " ".join(item.captions[0] for item in corpus.references).split()
    return [sum(1 / (1 + everything.count(word)) for word in caption.split()) for caption in corpus.captions]


@pytest.mark.parametrize("metrics", [METRICS, Metric("rarity", "Rarity", "1", rarity)])
def test_any_batch_has_the_values_of_full_runs(references, metrics):
    rng = random.Random(1)
    systems = [[sentence(rng) + " zebra" * (n % 5 == 0) if n % 7 else "" for n in range(40)] for _ in range(4)]
    full = [score(captions, references, metrics=metrics) for captions in systems]
    scorer = Scorer(references=references, metrics=metrics)
    assert scorer.signature == full[0].signature
    batches = [[(system, 3) for system in range(4)], [(0, 7)], [(1, 2), (1, 2)]]
    batches += [[(rng.randrange(4), rng.randrange(40)) for _ in range(30)] for _ in range(3)]
    for batch in batches:
        values = scorer([item for _, item in batch], [systems[system][item] for system, item in batch])
        assert list(values) == list(full[0].scores)
        for key, found in values.items():
            assert found == pytest.approx([full[system].per_item[str(item)][key] for system, item in batch], abs=1e-9)


def test_a_dataset_s_normalisation_and_splits_apply():
    path = DATA / "board-format-1/entries/nearest/predictions.jsonl"
    rows = [json.loads(line) for line in path.read_text().splitlines()][:2]
    full = score(path, dataset=FILMS, metrics="cider", normalise="news")
    scorer = Scorer(dataset=FILMS, metrics="cider", normalise="news")
    ids = [row["id"] for row in rows]
    values = scorer(ids, [row["caption"] for row in rows])
    assert values["cider"] == pytest.approx([full.per_item[key]["cider"] for key in ids])
    with pytest.raises(InputError, match="split='test'"):
        Scorer(dataset=FILMS, split="train", metrics="cider")(ids, ["a", "b"])


def test_ids_may_be_an_array_and_a_batch_may_be_empty(references):
    scorer = Scorer(references, metrics="rouge_l")
    assert scorer(np.array([1, 1]), ("a boat", "Odo")) == scorer(["1", "1"], ["a boat", "Odo"])
    assert scorer([], []) == {"rouge_l": []}


@pytest.mark.parametrize(
    ("ids", "captions", "message"),
    [
        ("12", ["a", "b"], "repeat its id"),
        ([1, 2], ["a"], "2 ids and 1 captions"),
        ([1, 2], ["a", None], "captions at 1 are not texts"),
        ([99], ["a"], "There is no 99"),
    ],
)
def test_a_wrong_batch_is_refused(references, ids, captions, message):
    with pytest.raises(InputError, match=message):
        Scorer(references, metrics="rouge_l")(ids, captions)


def test_a_metric_that_reads_the_other_captions_is_refused(references):
    with pytest.raises(InputError, match=r"variety cannot be scored.*no reward"):
        Scorer(references, metrics=Metric("variety", "Variety", "1", rarity, reads_other_captions=True))


def test_score_gives_no_cider_for_the_samples_of_one_clip():
    samples, same = ["Mara unties it.", "A boat."] * 20, ["Mara unties the boat."] * 40
    with pytest.raises(InputError, match=r"ctxcap\.Scorer"):
        score(samples, same, metrics="cider")
    assert list(score(samples, same).left_out) == ["cider"]


def test_a_scorer_can_be_sent_to_another_process():
    scorer = Scorer({"a": "A heron lands.", "b": "Snow falls."}, metrics="cider")
    assert pickle.loads(pickle.dumps(scorer))(["a"], ["A heron flies."]) == scorer(["a"], ["A heron flies."])


def test_a_scorer_takes_wrapping_off_on_request():
    scorer = Scorer({"a": "A heron lands."}, metrics="rouge_l", clean=True)
    assert scorer(["a", "a"], ["<think>A bird.</think>A heron lands.", "<think>A heron"]) == {"rouge_l": [100, 0]}
    assert "wrapping:clean" in scorer.signature
