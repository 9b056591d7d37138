import pytest
from ctxcap.benchmark.errors import InputError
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
