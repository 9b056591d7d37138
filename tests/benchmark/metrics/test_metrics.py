import json

import pytest
from ctxcap.benchmark.metrics.meteor import scoring
from ctxcap.benchmark.text.tokenizer import tokenize
from hypothesis import given, settings
from hypothesis import strategies as st

import ctxcap
from ctxcap import InputError, score

WORDS = st.sampled_from(["a", "the", "dog", "dogs", "runs", "ran", "kid", "child", "in front of", "before", "B."])
SENTENCE = st.lists(WORDS, min_size=1, max_size=12).map(" ".join)
ITEMS = st.lists(st.tuples(SENTENCE | st.text(max_size=9), st.lists(SENTENCE, min_size=1, max_size=3)), min_size=1)
REFERENCES = ["A dog runs on the beach.", "Two children play football in a park.", "The mayor opens a new bridge."]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("He can't, won’t (ever) go!", "he ca n't wo n't -lrb- ever -rrb- go"),
        ("Dr. Li paid £1,000.50 at 12:30 in the U.S.", "dr. li paid # 1,000.50 at 12:30 in the u.s."),
        ("They won Group B.", "they won group b"),
        ("Group B. won", "group b. won"),
        ("one\r\ntwo\u2028three\vfour 😀", "one two three four"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens


@pytest.mark.slow
@given(st.text())
def test_any_text_gives_single_spaced_tokens_on_one_line(text):
    tokens = tokenize(text)
    assert "  " not in tokens
    assert not set(tokens) & set("\n\r\v\f\u2028\u2029")


@pytest.mark.parametrize(
    ("caption", "reference", "expected"),
    [
        ("a cat", "a cat", 100),
        ("b a", "a b", 40),
        ("a cat sleeps", "a cat", 100 / (0.15 * 1.75 + 0.85) * (1 - 0.6 * 0.5**0.2)),
        ("cat", "cats", 0),  # a stem gains nothing in the search, so it is taken only if it is the sole candidate
    ],
)
def test_meteor_by_hand(caption, reference, expected):
    assert score([caption], [reference], metrics=["meteor"])["meteor"] == pytest.approx(expected)


@pytest.mark.slow
@settings(max_examples=40)
@given(ITEMS, st.randoms())
def test_scores_are_bounded_and_do_not_depend_on_order(items, rng):
    def scored(order):
        return score({n: items[n][0] for n in order}, {n: items[n][1] for n in order}, as_is=True)

    first, second = scored(range(len(items))), scored(rng.sample(range(len(items)), len(items)))
    assert second.scores == pytest.approx(first.scores)
    assert second.signature == first.signature
    assert all(0 <= value <= (1000 if name == "cider" else 100) for name, value in first.scores.items())


@pytest.mark.slow
@settings(max_examples=20)
@given(ITEMS)
def test_meteor_does_not_depend_on_batches(items):
    together = score(*zip(*items, strict=True), metrics=["meteor"], as_is=True).per_item
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring, "_BATCH_WORK", 1)
        assert score(*zip(*items, strict=True), metrics=["meteor"], as_is=True).per_item == together


@pytest.mark.parametrize("sign", ["\n", "\r", "\r\n", "\u2028", "\f", "\x85", " ||| ", "\ud83d", "\0"])
def test_what_is_inside_one_caption_affects_no_other(sign):
    plain = score(["A dog runs", *REFERENCES[1:]], REFERENCES).per_item
    odd = score([f"A dog{sign}runs", *REFERENCES[1:]], REFERENCES).per_item
    assert (odd["1"], odd["2"]) == (plain["1"], plain["2"])
    assert odd["0"] == plain["0"] or "|" in sign


def test_an_empty_caption_scores_0_even_against_a_reference_without_words():
    assert set(score(["", " ", ""], [*REFERENCES[:2], "..."]).scores.values()) == {0}


def test_cider_on_few_items_warns(caplog):
    score(REFERENCES, REFERENCES, metrics=["rouge_l"])
    assert "CIDEr" not in caplog.text
    score(REFERENCES, REFERENCES)
    assert "CIDEr means little on fewer than 30 items, and this set has 3" in caplog.text


def test_a_pair_too_long_for_meteor_is_refused_by_id():
    with pytest.raises(InputError, match="Item 1 is too long for METEOR"):
        score(["a", "the " * 2000], ["a", "the " * 2000])


def test_the_signature_changes_with_all_that_a_number_depends_on(tmp_path):
    def signature(references=REFERENCES, **options):
        return score(REFERENCES, references, **options).signature

    def with_names(name):
        rows = [{"id": n, "captions": [text], "names": [name]} for n, text in enumerate(REFERENCES)]
        (tmp_path / "references.json").write_text(json.dumps(rows))
        return signature(tmp_path / "references.json")

    variants = [signature(), signature(REFERENCES[::-1]), signature(normalise="news"), with_names("A"), with_names("B")]
    assert len(set(variants)) == len(variants)
    assert score(["x", "y", "z"], REFERENCES).signature == signature()


@pytest.mark.parametrize("option", [{"metrics": ["spice"]}, {"metrics": []}, {"normalise": "lower"}])
def test_unknown_names_list_the_choices(option):
    with pytest.raises(InputError, match="Choose from"):
        score(REFERENCES, REFERENCES, **option)


@pytest.mark.parametrize("name", ["meteor", "rouge_l", "cider", "bleu_4", None])
def test_the_metrics_load_as_evaluate_modules(name):
    import evaluate

    module, captions = evaluate.load(ctxcap.EVALUATE_SCRIPT, name), ["A dog is running on the beach.", "Kids play.", ""]
    for references in (REFERENCES, [[text, "A dog plays."] for text in REFERENCES]):
        expected = score(captions, references, metrics=name and [name])
        result = module.compute(predictions=captions, references=references)
        assert result == {**expected.scores, "signature": expected.signature}
