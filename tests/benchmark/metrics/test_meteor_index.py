import os
import random
import shutil
import string
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from ctxcap.benchmark.metrics.meteor import compiling
from ctxcap.benchmark.metrics.meteor.arrays import bucket_starts, find, find_in_buckets, word_hashes
from ctxcap.benchmark.metrics.meteor.index import load_index
from ctxcap.benchmark.metrics.meteor.keys import word_keys
from snowballstemmer.english_stemmer import EnglishStemmer

from ctxcap import InputError, score

SCORE = """import ctxcap
print(ctxcap.score(["two kids play soccer"], ["two children playing football"], metrics=["meteor"])["meteor"])"""


@pytest.fixture
def whole():
    """The folder of an index that was made without interruption."""
    score(["a"], ["a"], metrics=["meteor"])
    return next(Path(os.environ["CTXCAP_CACHE"]).glob("meteor*"))


@pytest.mark.slow
def test_killed_and_concurrent_first_runs_end_with_a_whole_index(whole, tmp_path):
    def start():
        environment = {**os.environ, "CTXCAP_CACHE": str(tmp_path), "PATH": ""}  # and so no Java
        return subprocess.Popen([sys.executable, "-c", SCORE], env=environment, text=True, stdout=-1, stderr=-1)

    # What a run that died while writing leaves: some files whole, one cut short, and one not yet in place.
    folder = shutil.copytree(whole, tmp_path / whole.name)
    (folder / "targets.npy").write_bytes((whole / "targets.npy").read_bytes()[:1000])
    (folder / "synsets.npy").rename(folder / ".0.partial")
    with start() as killed:
        while (folder / ".0.partial").exists() and killed.poll() is None:  # until it holds the lock
            time.sleep(0.01)
        killed.kill()

    results = [run.communicate() for run in (start(), start())]
    assert [output for output, _ in results] == ["70.0\n", "70.0\n"]
    assert sum("Indexing" in errors for _, errors in results) == 1
    assert {path.name: path.read_bytes() for path in folder.glob("*.[np]*")} == {
        path.name: path.read_bytes() for path in whole.glob("*.npy")
    }


@pytest.mark.parametrize("damaged", ["targets.npy", "checksum.xxh3"])
def test_a_damaged_index_is_made_again(whole, tmp_path, monkeypatch, damaged):
    arrays = vars(load_index())
    monkeypatch.setattr(compiling, "compile_arrays", lambda: arrays)  # which takes many seconds
    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path))
    file = shutil.copytree(whole, tmp_path / whole.name) / damaged
    file.write_bytes(file.read_bytes()[:-4] + b"\xff" * 4)
    assert np.array_equal(load_index().targets, arrays["targets"])
    assert file.read_bytes() == (whole / damaged).read_bytes()


def test_a_cache_that_cannot_be_written_says_what_to_set(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path / "file"))
    with pytest.raises(InputError, match="Set CTXCAP_CACHE"):
        score(["a"], ["a"], metrics=["meteor"])


def test_other_language_data_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path))
    monkeypatch.setattr(compiling, "_JAR", ("meteor-1.5.jar", "another hash"))
    with pytest.raises(InputError, match="missing or differs"):
        score(["a"], ["a"], metrics=["meteor"])


def test_the_buckets_find_what_a_binary_search_finds():
    rng = np.random.default_rng(0)
    crowded = np.arange(5, 50, 3, dtype=np.uint64)
    table = np.unique(np.concatenate([rng.integers(0, 2**63, 1000, np.uint64), crowded]))
    wanted = np.concatenate([table, table + np.uint64(1), np.array([0, 2**64 - 1], np.uint64)])
    assert find_in_buckets(table, bucket_starts(table), wanted).tolist() == find(table, wanted).tolist()


def test_the_stored_stems_are_the_stemmers():
    index = load_index()
    words = ["running", "added", "skies", "the"]
    listed = find(index.common_words, word_hashes(words))
    assert index.common_keys[listed].tolist() == [list(word_keys(word)) for word in words]


def test_a_word_that_is_spared_the_stemmer_is_its_own_stem():
    rng = random.Random(0)
    stemmer = EnglishStemmer()
    roots = ["", "'", "y", "gener", "hop", "nation", "sky", "caress", "19"]
    for _ in range(3000):
        word = rng.choice(roots) + "".join(rng.choices(string.ascii_lowercase + "'é1", k=rng.randint(1, 4)))
        assert word_keys(word)[1] == word_keys(stemmer.stemWord(word))[0], word


def test_no_suffix_that_the_stemmer_knows_is_spared_it():
    stemmer = EnglishStemmer()
    suffixes = [entry.s for name, table in vars(EnglishStemmer).items() if name.startswith("a_") for entry in table]
    assert "ization" in suffixes
    for word in (root + suffix for root in ("", "controll", "conditionat") for suffix in suffixes):
        assert word_keys(word)[1] == word_keys(stemmer.stemWord(word))[0], word
