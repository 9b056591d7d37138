import logging

import pytest
from ctxcap.benchmark.errors import InputError
from ctxcap.benchmark.metrics.facts.cache import OutputCache
from ctxcap.benchmark.metrics.facts.downloads import EMBEDDING, FOLDER_VARIABLE, fetch_models

import ctxcap


def test_a_model_with_another_hash_is_refused(tmp_path, monkeypatch):
    folder = tmp_path / EMBEDDING.repository
    folder.mkdir(parents=True)
    (folder / "config.json").write_text("{}")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=rf"config\.json.*SHA-256 should be {EMBEDDING.sha256['config.json']}"):
        fetch_models()


def test_asking_for_the_score_without_its_models_names_the_missing_file(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match="is missing"):
        ctxcap.score(["A ferry leaves."], ["A ferry arrives."], metrics="fact_score")


def test_the_cache_keeps_outputs_by_kind_and_text(tmp_path, monkeypatch):
    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path / "кэш [1]"))
    OutputCache().put("order", {"A ferry leaves.": b"1234"})
    assert OutputCache().get("order", ["A ferry leaves.", "A ferry arrives."]) == {"A ferry leaves.": b"1234"}
    assert OutputCache().get("vectors", ["A ferry leaves."]) == {}


def test_a_damaged_cache_costs_one_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("CTXCAP_CACHE", str(tmp_path))
    OutputCache().put("order", {"A ferry leaves.": b"1234"})
    (database,) = tmp_path.iterdir()
    database.write_text("This is not a database, and is long enough to be read as one." * 10)
    cache = OutputCache()
    with caplog.at_level(logging.WARNING):
        cache.put("order", {"A ferry arrives.": b"5678"})
        assert cache.get("order", ["A ferry leaves."]) == {}
    assert [str(database) in record.getMessage() for record in caplog.records] == [True]
