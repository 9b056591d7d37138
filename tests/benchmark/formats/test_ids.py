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
    spellings=st.tuples(*[st.sampled_from(["{}", "{}.0", "{},0", "{:012}", "{:,}", "'{}", '="{}"'])] * 2),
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
    ("key", "cause"),
    [("#NAME?", "error"), ("#¿NOMBRE?", "error"), ("1.23457E+15", "rounded"), ("01-Mar", "date"), ("nan", "missing")],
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


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([1, 2, 3], [0, 1, 2]),
        ([0, 1, 2], [1, 2, 3]),
        ([2, 3, 4], [0, 1, 2]),
        ([1.0, 2.0, 3.0], [0, 1, 2]),
        (["v01", "v02", "v03"], ["v00", "v01", "v02"]),
    ],
)
def test_ids_that_are_off_by_one_are_refused(tmp_path, ours, theirs):
    with pytest.raises(InputError, match="neighbour's references"):
        rouge(save(tmp_path / "p.tsv", ours), save(tmp_path / "r.tsv", theirs), allow_missing=True)


@pytest.mark.parametrize(
    ("key", "changed"),
    [("3-1", "01/03/2024"), ("3-1", "45352"), ("12e3", "12000"), ("1.10", "1.1"), ("1" * 18, "1" * 15 + "000")],
)
def test_an_id_that_a_spreadsheet_has_changed_is_not_left_out(tmp_path, key, changed):
    with pytest.raises(InputError, match=f"has {changed} and lacks {key}, which a spreadsheet"):
        rouge(save(tmp_path / "p.tsv", ["a", "b", changed]), save(tmp_path / "r.tsv", ["a", "b", key]), subset=True)


def test_other_items_may_be_left_out(tmp_path):
    assert rouge(save(tmp_path / "p.tsv", [0, 1, 9]), save(tmp_path / "r.tsv", [0, 1, 2]), subset=True) == 100


def test_a_series_goes_by_its_index_if_that_holds_ids():
    import pandas as pd

    table = pd.DataFrame({"id": [7, 8, 9], "key": ["a", "b", "c"], "caption": TEXTS})[::-1]
    assert rouge(table.set_index("id").caption, dict(zip([7, 8, 9], TEXTS, strict=True))) == 100
    assert rouge(table.set_index("key").rename_axis(None).caption, pd.Series(TEXTS, list("abc"))) == 100
    assert rouge(table.caption, TEXTS[::-1]) == 100


def test_a_set_is_refused():
    with pytest.raises(InputError, match="no order"):
        rouge(set(TEXTS), TEXTS)


@pytest.mark.parametrize("clip", ["video_id", "image", "clip"])
def test_an_id_that_starts_again_for_each_clip_numbers_its_captions(tmp_path, clip):
    (tmp_path / "r.csv").write_text(f"{clip},id,caption\na,0,A cat sits.\na,1,A cat rests.\nb,0,A dog runs.\n")
    assert rouge({"a": "A cat rests.", "b": "A dog runs."}, tmp_path / "r.csv") == 100
