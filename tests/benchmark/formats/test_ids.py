"""Ids that pandas or a spreadsheet has changed."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxcap import InputError, score

TEXTS = ["A heron lands on the weir.", "Snow covers the square.", "Two cooks carry a pot."]


def save(path, ids, name="id", texts=TEXTS):
    path.write_text(f"{name}\tcaption\n" + "".join(f"{key}\t{text}\n" for key, text in zip(ids, texts, strict=True)))
    return path


def rouge(predictions, references, **options):
    return score(predictions, references, metrics="rouge_l", **options)["rouge_l"]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    numbers=st.lists(st.integers(0, 10**9), min_size=3, max_size=3, unique=True),
    spellings=st.tuples(*[st.sampled_from(["{}", "{}.0", "{},0", "{:012}", "{:,}", "'{}"])] * 2),
)
def test_a_number_matches_in_any_spelling(tmp_path_factory, numbers, spellings):
    folder = tmp_path_factory.getbasetemp()
    predictions = save(folder / "p.tsv", map(spellings[0].format, numbers[::-1]), texts=TEXTS[::-1])
    assert rouge(predictions, save(folder / "r.tsv", map(spellings[1].format, numbers))) == 100


def test_ids_that_differ_only_in_spelling_stay_apart(tmp_path):
    references = save(tmp_path / "r.tsv", ["7", "07", "007"])
    assert rouge(references, references) == 100
    with pytest.raises(InputError, match="lacks 1 of the 3 ids"):
        rouge(save(tmp_path / "p.tsv", ["7", "07", "7.0"]), references)


@pytest.mark.parametrize(
    ("key", "cause"), [("#NAME?", "error"), ("1.23457E+15", "rounded"), ("01-Mar", "date"), ("nan", "missing")]
)
def test_a_destroyed_id_is_refused_with_the_cause(tmp_path, key, cause):
    whole = save(tmp_path / "whole.tsv", ["a", "b", "c"])
    damaged = save(tmp_path / "damaged.tsv", ["a", key, "c"])
    for files in ((whole, damaged), (damaged, whole)):
        with pytest.raises(InputError, match=f"damaged.tsv: line 3 has the id .*{cause}"):
            rouge(*files, allow_missing=True)


def test_a_long_number_that_became_a_float_is_refused(tmp_path):
    (tmp_path / "p.json").write_text(json.dumps([{"id": float(2**60 + 1), "caption": "Snow."}]))
    with pytest.raises(InputError, match="rounded"):
        rouge(tmp_path / "p.json", {2**60 + 1: "Snow."})


def test_an_index_from_one_is_matched_as_ids(tmp_path):
    predictions = save(tmp_path / "p.tsv", [3, 2, 1], "index", TEXTS[::-1])
    assert rouge(predictions, save(tmp_path / "r.tsv", [1, 2, 3], "index")) == 100


@pytest.mark.parametrize(("ours", "theirs"), [([1, 2, 3], [0, 1, 2]), ([0, 1, 2], [1, 2, 3])])
def test_ids_that_are_off_by_one_are_refused(tmp_path, ours, theirs):
    with pytest.raises(InputError, match="neighbour's references"):
        rouge(save(tmp_path / "p.tsv", ours), save(tmp_path / "r.tsv", theirs), allow_missing=True)
