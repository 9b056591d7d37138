"""Words, vocabularies and the files that training may be given."""

import gzip
import json
import random

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from ctxcap.baselines.data.examples import Example
from ctxcap.baselines.data.summaries import read_summaries
from ctxcap.baselines.data.text import crop, words_of
from ctxcap.baselines.data.vocabulary import SPECIAL, build_vocabulary
from ctxcap.baselines.data.word2vec import read_vectors
from ctxcap.baselines.recipes import settings_for
from hypothesis import given
from hypothesis import strategies as st

from ctxcap import InputError


def test_words():
    assert words_of("Jane can’t see Bo's half-open door.", "none") == [
        *("jane", "ca", "n't", "see", "bo", "'s", "half-open", "door", ".")
    ]
    assert words_of("On Monday, 30 died!", "news") == ["on", "date", ",", "#", "died"]


def test_cropping_keeps_whole_sentences_around_the_position():
    text = "One two. Three four. Five six. Seven eight. Nine ten."
    assert crop(text, 5) == "One two. Three four."
    assert crop(text, 6, text.index("Five")) == "Three four. Five six. Seven eight."
    assert crop(text, 1) == "One"


@pytest.mark.slow
@given(st.text("Ab .\n"), st.integers(0, 10), st.integers(0, 50))
def test_cropping_keeps_to_its_limit_and_cuts_nothing_that_fits(text, limit, position):
    kept = crop(text, limit, position).split()
    assert len(kept) <= limit
    assert " ".join(kept) in " ".join(text.split())
    assert kept == text.split() or len(text.split()) > limit


def test_the_vocabulary_leaves_out_one_storys_words_and_a_films_names():
    rows = [
        Example("a", ["Oda Oda Oda waits at sea."], captions=["Bo runs"], names=["Bo"]),
        Example("b", ["At home."], captions=["Bo runs far"], names=["Bo"]),
    ]
    settings = settings_for("s2vt-pointer", changes={"min_count": 2})
    assert build_vocabulary(rows, [], settings, "none").words == [*SPECIAL, "runs", ".", "at"]


def test_a_model_that_cannot_copy_learns_the_words_of_one_rows_references():
    rows = [Example("a", captions=["A newt swims", "The newt"])]
    assert build_vocabulary(rows, [], settings_for("vd"), "none").words == [*SPECIAL, "newt"]


@pytest.mark.parametrize("name", ["v.bin", "v.bin.gz", "v.txt", "v.vec.gz"])
def test_word2vec_files(tmp_path, name):
    vectors = {word: np.float32([random.Random(word).random(), 2]) for word in ("Paris", "x", "paris", "café")}
    rows = [
        word.encode() + b" " + (vector.tobytes() if ".bin" in name else " ".join(map(str, vector)).encode())
        for word, vector in vectors.items()
    ]
    pack, data = gzip.compress if name.endswith(".gz") else bytes, b"\n".join([b"4 2", *rows, b""])
    (path := tmp_path / name).write_bytes(pack(data))
    found = read_vectors(path, {"paris", "café", "absent"}, 2)
    assert {w: v.tolist() for w, v in found.items()} == {w.lower(): vectors[w].tolist() for w in ("Paris", "café")}
    with pytest.raises(InputError, match="embedding=2"):
        read_vectors(path, {"paris"}, 300)
    path.write_bytes(pack(data[:-20]))
    with pytest.raises(InputError, match="not a whole"):
        read_vectors(path, {"paris"}, 2)


def test_summaries_are_read_as_cnn_daily_mail_has_them_and_as_json_lines(tmp_path):
    pairs = [("A storm came. It left.", "Storm"), ("Calm.", "Calm day"), ("No summary.", None)]
    table = pyarrow.Table.from_pylist([{"article": a, "highlights": s, "id": "x"} for a, s in pairs])
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"Text": a, "Summary": s}) for a, s in pairs), "utf-16")
    for name in ("a.parquet", "a.jsonl"):
        read = [(example.contexts, *example.captions) for example in read_summaries([tmp_path / name], 4)]
        assert read == [(["A storm came."], "Storm"), (["Calm."], "Calm day")]
    (tmp_path / "a.jsonl").write_text('{"body": "x"}')
    with pytest.raises(InputError, match=r"line 1.*article"):
        read_summaries([tmp_path / "a.jsonl"], 4)
