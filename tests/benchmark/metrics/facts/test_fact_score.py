"""With the real models."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from ctxcap.benchmark.metrics.facts.metric import fact_scores
from ctxcap.benchmark.metrics.facts.models import Models
from ctxcap.benchmark.metrics.facts.statements import statements
from ctxcap.benchmark.metrics.facts.versions import VERSION_1
from ctxcap.benchmark.metrics.facts.words import Matcher, read
from hypothesis import given, settings
from hypothesis import strategies as st

import ctxcap

pytestmark = pytest.mark.usefixtures("hub")

METRICS = "fact_score,fact_precision,fact_recall"
REFERENCE = "A tugboat tows the damaged ferry into Bergen."
PARAPHRASE = "The stricken ferry is pulled into Bergen by a tug."
THINGS = ["door", "window", "clock", "mirror", "map", "stove", "ceiling", "letter", "horse", "river"]


def scores(caption, *references):
    """Score, precision and recall of one item alone."""
    return fact_scores([caption], [references or [REFERENCE]], Models())[0]


def reasons(caption, reference=REFERENCE):
    (item,) = ctxcap.score([caption], [reference], metrics="fact_score").facts.values()
    return item["facts"]


@pytest.mark.parametrize(
    "text",
    [REFERENCE, "Rain.", "Ilse sees Tam. Tam sees Ilse.", "up the of", "Go. Go. Go.", "[SEP] <|endoftext|> 東京"],
)
def test_a_copy_of_the_reference_scores_in_full(text):
    assert scores(text, text).tolist() == [1, 1, 1]


@pytest.mark.parametrize(("caption", "reference"), [("", REFERENCE), ("?!", REFERENCE), (REFERENCE, "...")])
def test_a_text_without_words_scores_nothing(caption, reference):
    assert scores(caption, reference).tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    "wrong",
    [
        "The damaged ferry tows a tugboat into Bergen.",
        "No tugboat tows the damaged ferry into Bergen.",
        "A tugboat tows the damaged ferry into Naples.",
        "A tugboat tows the damaged ferry out of Bergen.",
    ],
)
def test_a_paraphrase_beats_a_wrong_near_copy(wrong):
    assert scores(PARAPHRASE)[0] > scores(wrong)[0] + 0.1


@pytest.mark.parametrize(
    "nonsense",
    [
        "the by into a pulled Bergen is tug stricken ferry The",
        "Tugboat. Tows. Damaged. Ferry. Bergen.",
        " ".join([PARAPHRASE] * 5),
        "A violinist tunes her instrument backstage.",
    ],
)
def test_nonsense_gets_under_half_of_an_honest_caption(nonsense):
    assert scores(nonsense)[0] < 0.5 * scores(PARAPHRASE)[0]


def test_saying_more_costs_precision_and_saying_less_costs_recall():
    longer = f"{REFERENCE} Gulls circle above the fish market."
    _, precision, recall = scores(longer, REFERENCE)
    assert precision < 0.7 and recall == 1
    _, precision, recall = scores(REFERENCE, longer)
    assert precision == 1 and recall < 0.8


def test_a_short_caption_of_rare_words_is_not_taken_for_a_jumble():
    assert scores("A tugboat tows the damaged ferry.")[2] > 0.5


def test_version_1_keeps_its_numbers():
    """If this fails, the change needs a new version beside the first. The stop words are part of it too."""
    references = [[REFERENCE]] * 4 + [[f"Ilse stares at the {thing}."] for thing in THINGS]
    expected = {
        PARAPHRASE: [0.9065, 0.9030, 0.9100],
        "A tugboat tows a ferry. Gulls circle overhead.": [0.4324, 0.4741, 0.3974],
        "No tugboat tows the damaged ferry into Bergen.": [0.3127, 0.2847, 0.3469],
        "the ferry into damaged a tows": [0.1529, 0.1871, 0.1292],
        "Ilse looks at the doorway, and the UK's envoy waits for 30 minutes.": [0.0356, 0.0183, 0.6615],
    }
    found = fact_scores([*expected, *["Ilse turns."] * 9], references, Models(), VERSION_1)
    assert found[:5] == pytest.approx(np.array([*expected.values()]), abs=3e-4)


def test_version_2_keeps_its_numbers():
    """If this fails, the change needs a new version beside it."""
    references = [[REFERENCE, "A ferry arrives in port."]] * 3 + [[f"Ilse stares at the {thing}."] for thing in THINGS]
    expected = {
        PARAPHRASE: [0.9418, 0.8899, 1],
        "A tugboat or a barge tows a ferry. Gulls circle.": [0.3288, 0.2077, 0.7889],
        "No tugboat tows the damaged ferry into Bergen.": [0.1555, 0.0894, 0.5956],
        "Ilse looks at the doorway, and does something.": [0.7329, 0.6898, 0.7818],
    }
    found = fact_scores([*expected, *["Ilse turns."] * 9], references, Models())
    assert found[:4] == pytest.approx(np.array([*expected.values()]), abs=3e-4)


def test_case_and_tokenizing_change_nothing():
    assert scores(PARAPHRASE.upper()).tolist() == scores(PARAPHRASE).tolist()
    assert scores(PARAPHRASE.lower().replace(".", " .")).tolist() == scores(PARAPHRASE).tolist()
    assert scores(PARAPHRASE.rstrip(".")).tolist() == scores(PARAPHRASE).tolist()


def test_in_version_1_the_closest_reference_counts_wherever_it_stands():
    other = "Passengers wait on the quay."
    found = fact_scores([PARAPHRASE] * 3, [[REFERENCE], [other, REFERENCE], [REFERENCE, other]], Models(), VERSION_1)
    assert found[1:] == pytest.approx(found[[0, 0]], abs=0.01)


def test_a_fact_that_any_reference_supports_is_right():
    other = "Passengers wait on the quay."
    assert scores(f"{REFERENCE} {other}", REFERENCE, other).tolist() == [1, 1, 1]
    assert scores(PARAPHRASE, other, REFERENCE).tolist() == scores(PARAPHRASE, REFERENCE, other).tolist()


def test_what_many_references_say_matters_most():
    rare = "Passengers wait on the quay."
    references = [REFERENCE, PARAPHRASE, "A tug pulls a broken ferry to port.", rare]
    assert scores(rare, *references)[1] == 1
    assert scores(rare, *references)[2] < 0.7 < 0.95 < scores(REFERENCE, *references)[2]


@pytest.mark.parametrize(
    "hedged",
    [
        "A tugboat tows the damaged ferry into Bergen or Naples.",
        "Perhaps a tugboat tows the damaged ferry into Bergen.",
        "A tugboat tows/pushes the damaged ferry into Bergen.",
    ],
)
def test_a_guess_costs_half_of_the_precision_unless_the_reference_shares_it(hedged):
    assert scores(hedged)[1] <= 0.5
    assert scores(hedged, hedged)[0] == 1


@pytest.mark.parametrize("caption", ["Ilse wags a finger.", "Tam hands Odo a booklet.", "Ferry towed to Bergen"])
def test_a_short_honest_caption_is_not_punished_for_its_order(caption):
    assert "order" not in str(reasons(caption, " ".join(caption.rstrip(".").split()[::-1])))


@pytest.mark.parametrize("sign", [" ", ", ", "-"])
@pytest.mark.parametrize("size", [2, 3])
def test_shuffled_runs_of_words_lose_most_of_the_score(size, sign):
    caption = "A tug pulls the stricken ferry out of a storm and into the harbour of Bergen."
    words = caption.split()
    runs = [" ".join(words[start : start + size]) for start in range(0, len(words), size)]
    jumbles = [sign.join(random.Random(seed).sample(runs, len(runs))) for seed in range(10)]
    honest, *others = fact_scores([caption, *jumbles], [[REFERENCE]] * 11, Models())[:, 0]
    assert np.mean(others) < 0.5 * honest


def test_the_right_names_with_a_wrong_action_lose_to_the_right_action_with_wrong_names():
    reference = "Police arrest Ansa Corvek outside a court in Dranford."
    wrong_names = scores("Police arrest Borin Holsko outside a court in Pelwick.", reference)[0]
    for caption in ("Ansa Corvek dances in Dranford.", "Ansa Corvek arrives by plane for a visit to Dranford."):
        assert scores(caption, reference)[0] < 0.5 * wrong_names
    assert scores("Ansa Corvek is detained in Dranford.", reference)[0] > wrong_names


def test_a_denial_is_a_guess_unless_the_reference_bears_it_out():
    assert scores("The ferry does not sink.", "The ferry stays afloat.")[1] > 0.7
    assert "guesses" in str(reasons("The tugboat that tows the ferry is not red."))


def test_a_caption_that_fits_every_item_earns_almost_nothing():
    references = [[f"Ilse {verb} at the {thing}."] for verb in ("stares", "glances", "gazes") for thing in THINGS]
    constant = "Ilse looks at something."
    in_the_set = fact_scores([constant] * len(references), references, Models())[:, 0].mean()
    assert in_the_set < 0.25 * scores(constant, *references[0])[0]


def test_a_long_caption_earns_nothing_for_containing_a_common_action():
    actions = ("opens the door", "loads the gun", "drinks the wine")
    manners = ("slowly", "quickly", "again", "alone", "calmly", "angrily", "outside", "upstairs")
    references = [[f"He {action} {manner}."] for action in actions for manner in manners]
    constant = "He opens the door of a cellar in which a soldier loads the gun of a priest who drinks the wine."
    in_the_set = fact_scores([constant] * len(references), references, Models())[:, 2].mean()
    assert in_the_set < 0.25 * scores(constant, *references[0])[2]


def test_a_long_jumble_cannot_recall_a_short_reference():
    caption = "Thieves break into the office of a bank at night and steal a letter from the desk of its manager."
    jumble = " ".join(reversed(caption.rstrip(".").split()))
    assert scores(jumble, "A desk.")[2] < 0.25 * scores(caption, "A desk.")[2]


def test_the_order_of_rows_and_the_cache_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path))
    places = ["Bergen", "Cork", "Split", "Dakar", "Hobart", "Valparaíso"]
    items = [(f"A boat reaches {place}.", [f"A damaged ferry limps into {place} at night."]) for place in places]
    cold = fact_scores(*zip(*items, strict=True), Models())
    order = random.Random(0).sample(range(len(items)), len(items))
    shuffled = fact_scores(*zip(*[items[row] for row in order], strict=True), Models("cpu", use_cache=False))
    assert shuffled == pytest.approx(cold[order], abs=1e-4)
    assert np.array_equal(fact_scores(*zip(*items, strict=True), Models()), cold)


def test_references_are_read_once_across_runs(tmp_path, monkeypatch):
    from ctxcap.benchmark.metrics.facts.networks import Embedder

    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path))
    scores(PARAPHRASE)
    embedded = []
    embed = Embedder.run
    monkeypatch.setattr(Embedder, "run", lambda self, texts: embedded.extend(texts) or embed(self, texts))
    scores("A ferry sinks.")
    assert embedded == ["a ferry sinks"]


@settings(max_examples=25)
@given(st.text(st.characters(codec=None) | st.sampled_from("ferry tug. "), max_size=400))
def test_any_text_scores_from_0_to_1(text):
    both_ways = fact_scores([text, REFERENCE], [[REFERENCE], [text]], Models())
    assert ((both_ways >= 0) & (both_ways <= 1)).all()


@pytest.mark.parametrize(
    "text", ["x" * 10_000, "ferry " + "☃%" * 5000, "東京 " * 3000, "zq1x9k7w" * 9 + " ferry" * 900]
)
def test_a_text_of_more_tokens_than_a_model_has_room_for_is_scored(text):
    assert 0 <= scores(text)[0] < 0.1


def test_reasons_name_the_phrases():
    assert reasons("A tugboat tows a ferry. Gulls circle overhead.") == {
        "supported": ["A tugboat tows a ferry."],
        "missed": ["damaged", "Bergen"],
        "unsupported": [["object", "Gulls"], ["action", "circle"], ["object", "overhead"]],
    }


@pytest.mark.parametrize(
    ("added", "error"),
    [
        ("as a waiter watches", ["person", "waiter"]),
        ("and explodes", ["action", "explodes"]),
        ("with a red piano", ["object", "red piano"]),
        ("into Bergen, past a stadium", ["place", "stadium"]),
        ("for 40 euros", ["number", "40"]),
    ],
)
def test_reasons_give_the_kind_of_an_error(added, error):
    assert error in reasons(f"A tugboat tows the ferry {added}.")["unsupported"]


def test_reasons_name_a_contradiction_a_repeat_and_a_jumble():
    denial = "No tugboat tows the damaged ferry into Bergen."
    assert reasons(denial) == {
        "supported": [],
        "missed": [["contradicted", REFERENCE]],
        "unsupported": [["action", "contradicted", denial]],
    }
    assert {label for label, _ in reasons(f"{REFERENCE} {REFERENCE}")["unsupported"]} == {"repeated"}
    jumble = "into the tows Bergen ferry a tugboat damaged the"
    assert reasons(jumble)["unsupported"] == [["not in the order of a sentence", jumble]]


@pytest.mark.parametrize("copies", [2, 3, 5])
def test_the_first_copy_of_a_sentence_gets_the_best_matches_whatever_the_rounding(copies):
    repeated = " ".join([REFERENCE] * copies)
    caption, reference = read([statements(repeated), statements(REFERENCE)], Models(), keep=False).values()
    rng = np.random.default_rng(0)
    for _ in range(20):
        noisy = replace(caption, vectors=caption.vectors + rng.normal(0, 1e-7, caption.vectors.shape))
        coverage, _ = Matcher().match(noisy, reference)
        by_copy = coverage.matched.reshape(copies, -1)
        assert (by_copy[:-1] >= by_copy[1:]).all()


def test_what_is_supported_is_in_the_captions_words_so_that_a_site_leaks_no_reference():
    assert reasons(PARAPHRASE) == {"supported": [PARAPHRASE], "missed": [], "unsupported": []}


def test_the_command_gives_scores_reasons_and_versions(command, tmp_path):
    (tmp_path / "p.jsonl").write_text(json.dumps({"id": "a", "caption": PARAPHRASE}))
    (tmp_path / "r.jsonl").write_text(json.dumps({"id": "a", "captions": [REFERENCE]}))
    options = ["--references", tmp_path / "r.jsonl", "--per-item", tmp_path / "items.jsonl"]
    result = json.loads(command("score", tmp_path / "p.jsonl", *options, "--metrics", METRICS, "--json"))
    assert list(result["scores"].values()) == pytest.approx(100 * scores(PARAPHRASE))
    assert result["signature"].endswith("|fact_precision:2|fact_recall:2|fact_score:2")
    assert json.loads((tmp_path / "items.jsonl").read_text())["facts"]["supported"] == [PARAPHRASE]
