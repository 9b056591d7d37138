import inspect
import json
import re
import sys

import pytest
from ctxcap.benchmark.knowledge.extraction import built_in_extractor
from ctxcap.benchmark.knowledge.words import sentences_of, words_of
from hypothesis import given
from hypothesis import strategies as st

import ctxcap


def knowledge(*names, triples=()):
    return {
        "entities": [{"text": name.rpartition("/")[0], "type": name.rpartition("/")[2]} for name in names],
        "events": [{"type": t, "trigger": "x", "arguments": [{"role": r, "text": a}]} for t, r, a in triples],
    }


@given(st.text("aAbné .,'’\"-?1$()\n", max_size=300))
def test_words_ignore_case_and_spacing_and_none_is_cut(text):
    def spelled(text):
        return [[word.text for word in sentence] for sentence in sentences_of(text)]

    assert spelled(text) == spelled(" ".join(re.findall(r"\w+|\S", text.lower())))
    assert [word for sentence in sentences_of(text) for word in sentence] == words_of(text)


class Capitals:
    version = "capitals-1"

    def __init__(self):
        self.seen = []

    def extract(self, texts):
        self.seen += texts
        return [knowledge(*(f"{word}/MISC" for word in text.split() if word.istitle())) for text in texts]


def test_a_plug_in_is_signed_cached_and_micro_averaged():
    plug_in, references = Capitals(), ["Oslo Lima Rome", "Kyiv", "nothing"]
    result = ctxcap.score(["Oslo Bern", "Kyiv", "none"], references, metrics=["entity_f1"], extractor=plug_in)
    assert result["entity_f1"] == pytest.approx(100 * 4 / 7)
    assert result.precision_recall["entity_f1"] == pytest.approx({"precision": 200 / 3, "recall": 50})
    assert result.per_item["2"]["entity_f1"] is None
    assert result.facts["0"]["entities"] == {"matched": ["Oslo"], "missed": ["Lima", "Rome"], "invented": ["Bern"]}
    assert "extractor:capitals-1" in result.signature
    plug_in.seen.clear()
    ctxcap.score(["Riga", "Kyiv", "none"], references, metrics=["entity_f1"], extractor=plug_in)
    assert plug_in.seen == ["Riga"]


def test_a_plug_in_with_unknown_labels_is_refused():
    class Wrong:
        version = "wrong-1"

        def extract(self, texts):
            return [knowledge("Oslo/CITY") for _ in texts]

    with pytest.raises(ctxcap.InputError, match="no type 'CITY'"):
        ctxcap.extract("Oslo", extractor=Wrong)
    with pytest.raises(ctxcap.InputError, match="PYTHONPATH"):
        ctxcap.extract("Oslo", extractor="no_such_module:Extractor")


def test_a_stored_version_finds_a_built_in_extractor_and_never_a_module():
    assert built_in_extractor("bert-ace-1").version == "bert-ace-1"
    assert built_in_extractor("json:JSONDecoder") is None


def test_an_extractor_in_the_current_folder_is_found_and_an_edit_is_noticed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if folder])
    (tmp_path / "extractor_in_this_folder.py").write_text(
        "class Nothing:\n"
        "    version = 'nothing-1'\n"
        "    def extract(self, texts): return [{'entities': [], 'events': []} for _ in texts]\n"
    )
    assert ctxcap.extract("Oslo", extractor="extractor_in_this_folder:Nothing") == [{"entities": [], "events": []}]

    source = (tmp_path / "extractor_in_this_folder.py").read_text()
    edited = source.replace("'entities': []", "'entities': [{'text': 'Oslo', 'type': 'LOC'}]")
    (tmp_path / "extractor_in_this_folder.py").write_text(edited)
    del sys.modules["extractor_in_this_folder"]
    assert ctxcap.extract("Oslo", extractor="extractor_in_this_folder:Nothing") == [knowledge("Oslo/LOC")]


def test_manual_mode(tmp_path, cli):
    for name in ("references", "system"):
        lines = (json.dumps({"id": n, "caption": f"{name} {n}"}) + "\n" for n in range(70))
        (tmp_path / f"{name}.jsonl").write_text("".join(lines))
    export = ("manual", "export", "system.jsonl", "--references", "references.jsonl", "--out", "sample")
    cli(*export, cwd=tmp_path)
    system, references = tmp_path / "sample/system.jsonl", tmp_path / "sample/references.jsonl"
    with pytest.raises(ctxcap.InputError, match=r"line 1.*Fill it in"):
        ctxcap.score_manual(system, references)
    for path, attacker in ((system, "police"), (references, "rebels")):
        rows = [json.loads(line) for line in path.read_text().splitlines()]
        assert len(rows) == 50
        filled = knowledge("Oslo/loc", triples=[("Conflict:Attack", "attacker", attacker), ("Attack", "Place", "Oslo")])
        path.write_text("\r\n".join(json.dumps(row | filled) for row in rows), encoding="utf-16")
    result = json.loads(cli("manual", "score", system, references, "--json").stdout)
    assert result["scores"] == {"entity_f1": 100, "event_f1": 50}
    assert "extractor:manual" in result["signature"]
    assert "has been edited" in cli(*export, cwd=tmp_path, ok=False).stderr


def test_manual_mode_matches_exactly_unless_another_version_is_asked_for(tmp_path):
    system, references = tmp_path / "system.jsonl", tmp_path / "references.jsonl"
    system.write_text(json.dumps({"id": 1, **knowledge("oslo/LOC", "Mugabe/PER", "U.S./LOC", "Lima/LOC")}))
    references.write_text(
        json.dumps({"id": 1, **knowledge("Oslo/LOC", "Robert Mugabe/PER", "America/LOC", "Rome/LOC")})
    )
    assert ctxcap.score_manual(system, references)["entity_f1"] == 25
    assert ctxcap.score_manual(system, references, metrics="entity_f1@1")["entity_f1"] == 50
    assert ctxcap.score_manual(system, references, metrics="entity_f1@2")["entity_f1"] == 75
    with pytest.raises(ctxcap.InputError, match="For meteor"):
        ctxcap.score_manual(system, references, metrics="meteor")


def test_each_version_matches_in_its_own_way_and_is_signed():
    metrics = "entity_f1,entity_f1@1,entity_f1@exact"
    result = ctxcap.score(["Kiev and Oslo"], ["Kyiv and Oslo"], metrics=metrics, extractor=Capitals)
    assert result.scores == {"entity_f1": 100, "entity_f1@1": 50, "entity_f1@exact": 50}
    assert result.signature.endswith("entity_f1:1|entity_f1:2|entity_f1:exact")


def test_extract_reads_the_column_that_is_named(cli, tmp_path):
    (tmp_path / "in.csv").write_text("id,draft,final\na,Oslo floods,Lima burns\n")
    (tmp_path / "plug_in.py").write_text(inspect.getsource(knowledge) + inspect.getsource(Capitals))
    printed = cli("extract", "in.csv", "--caption-column", "final", "--extractor", "plug_in:Capitals", cwd=tmp_path)
    assert json.loads(printed.stdout) == {"id": "a", **knowledge("Lima/MISC")}
