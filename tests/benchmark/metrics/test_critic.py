"""CRITIC's rule on given clusters, and the whole path on a small seeded checkpoint."""

import json
import logging
import re

import pytest
from ctxcap.benchmark.metrics.critic import metric
from published import CAPTIONS, write_cmd_ad

import ctxcap
from ctxcap import InputError, Scorer, score

CAST = ["Mara Voss", "Odo", "Quill"]


def clusters(*mentions):
    """Each cluster is a pattern of its mentions."""
    return lambda text: [[found.span() for found in re.finditer(pattern, text)] for pattern in mentions]


def test_the_text_is_the_cast_and_then_the_captions():
    texts = []
    for cast in (CAST, ["Odo"]):
        metric.characters(cast, ["She waves.", "", "Rain."], lambda text: texts.append(text) or [])
    assert texts == ["Mara Voss, Odo and Quill. She waves.  Rain.", "Odo. She waves.  Rain."]


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        (["Mara Voss|She|her", "Odo"], [{"Mara Voss"}, {"Mara Voss", "Odo"}, set()]),
        (["Odo|Quill|She"], [set(), set(), set()]),  # two of the cast
        (["Mara|She|her"], [set(), set(), set()]),  # not the name, letter for letter
        (["Quill|waves. Odo|Rain."], [set(), set(), {"Quill"}]),  # a mention across two captions
    ],
)
def test_a_cluster_stands_for_the_one_name_among_its_mentions(mentions, expected):
    assert metric.characters(CAST, ["She waves.", "Odo sees her", "Rain."], clusters(*mentions)) == expected


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    pytest.importorskip("spacy")
    from tiny_coref import write_checkpoint

    return write_checkpoint(tmp_path_factory.mktemp("coref"))


@pytest.fixture
def references(tmp_path, checkpoint, monkeypatch):
    monkeypatch.setenv(metric.MODEL_VARIABLE, str(checkpoint))
    texts = {"a": ["Odo greets Quill.", "He sits.", "Rain falls."], "b": ["Quill runs."]}
    rows = [
        {"id": f"{film}{n}", "caption": text, "group": film, "cast": CAST}
        for film in texts
        for n, text in enumerate(texts[film])
    ]
    (tmp_path / "references.json").write_text(json.dumps(rows))
    return tmp_path / "references.json"


@pytest.mark.slow
def test_rows_with_a_character_are_averaged_over_all_films(references, monkeypatch):
    given = clusters("Odo|He", "Quill", "Mara Voss|She")
    monkeypatch.setattr("ctxcap.benchmark.metrics.critic.coreference.Coreference", lambda *model: given)
    result = score(["He greets a man.", "She sits.", "Odo is wet.", "Quill walks."], references, metrics="critic")
    assert [values["critic"] for values in result.per_item.values()] == [50, 0, None, 100]
    assert result["critic"] == 50


@pytest.mark.slow
def test_the_clusters_are_those_of_fastcoref_s_own_class(checkpoint):
    from ctxcap.benchmark.metrics.critic.coreference import Coreference
    from tiny_coref import CLUSTERS, TEXT

    assert Coreference(checkpoint, "seeded")(TEXT) == CLUSTERS


@pytest.mark.slow
def test_a_board_on_cmd_ad_scores_as_score_does(references, command, tmp_path, monkeypatch):
    import torch

    monkeypatch.chdir(tmp_path)
    ctxcap.build_cmd_ad(write_cmd_ad(tmp_path / "raw"), "DS")
    texts = []
    given = clusters("Mara Voss|Mara(?=')", "Odo|She")
    fake = lambda *model: lambda text: texts.append(text) or given(text)  # noqa: E731
    (tmp_path / "mine.txt").write_text("Mara Voss rows.\nOdo rows.\nDogs.\nOdo bakes.\nA smile.\n")

    state, handlers = torch.get_rng_state(), list(logging.root.handlers)
    seeded = score([text for text, *_ in CAPTIONS], dataset="DS", metrics="critic")
    assert seeded["critic"] in (100, None)
    assert torch.equal(state, torch.get_rng_state())
    assert logging.root.handlers == handlers

    monkeypatch.setattr("ctxcap.benchmark.metrics.critic.coreference.Coreference", fake)
    result = score("mine.txt", dataset="DS", metrics="critic")
    assert texts[0].startswith("Mara Voss and Dr. Élan. Mara Voss unties")  # the list that is published for CRITIC
    assert result["critic"] == 50
    assert re.search(r"\|order:\w+\|characters:\w+\|coref:\w+\|critic:1$", result.signature)
    command("leaderboard", "init", "B", "--dataset", "DS", "--metrics", "critic")
    command("leaderboard", "add", "B", "mine.txt", "--dataset", "DS", "--model", "m", "--authors", "a", "--saw", "none")
    assert "50.00" in command("leaderboard", "build", "B")


@pytest.mark.slow
def test_what_it_cannot_score_is_refused(references, monkeypatch, tmp_path):
    from ctxcap.benchmark.metrics.critic import coreference
    from tiny_coref import write_checkpoint

    captions = ["Odo waves."] * 4
    with pytest.raises(InputError, match="no reward"):
        Scorer(references, metrics="critic")
    with pytest.raises(InputError, match="needs each film's cast"):
        score(captions, captions, metrics="critic")
    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"film of a0.*limit is 20"):
        patch.setattr(coreference, "MAX_TOKENS", 20)
        score(captions, references, metrics="critic")
    monkeypatch.setenv(metric.MODEL_VARIABLE, str(write_checkpoint(tmp_path / "part", without="mention_s2e")))
    with pytest.raises(InputError, match="no weights for mention_s2e"):
        score(captions, references, metrics="critic")
    monkeypatch.setenv(metric.MODEL_VARIABLE, str(tmp_path / "nothing"))
    with pytest.raises(InputError, match="set CTXCAP_COREF_MODEL"):
        score(captions, references, metrics="critic")
