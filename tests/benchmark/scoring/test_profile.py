import json

import pytest

from ctxcap import score, score_manual

ITEMS = 10
CONTEXT = "The ferry number {} left the harbour at dawn, and the gulls followed it out to the open sea."


def profile(tmp_path, caption, contexts=lambda number: [CONTEXT.format(number)]):
    rows = [{"id": n, "captions": [f"Boat {n} sails away early."], "contexts": contexts(n)} for n in range(ITEMS)]
    (tmp_path / "references.json").write_text(json.dumps(rows))
    return score({n: caption.format(n) for n in range(ITEMS)}, tmp_path / "references.json", metrics="rouge_l").profile


def test_length_distinct_and_copied_shares_are_counted(tmp_path):
    found = profile(tmp_path, "A ship LEFT THE HARBOUR, at noon today.")
    assert (found.length, found.distinct, found.copied) == (8, 0.1, 0.5)
    assert (found.reference_length, found.reference_distinct, found.reference_copied) == (5, 1, 0)


@pytest.mark.parametrize(
    ("caption", "flags"),
    [
        ("Ferry {} leaves the harbour.", []),
        ("Ferry {}.", ["short"]),
        ("Someone looks at the door.", ["repetitive"]),
        (CONTEXT, ["long", "copied"]),
        ("", []),
    ],
)
def test_extremes_are_flagged(tmp_path, caption, flags):
    assert list(profile(tmp_path, caption).flags) == flags


@pytest.mark.parametrize("contexts", [[], [{"text": "In a form of its own."}]])
def test_without_readable_contexts_there_is_no_copied_share(tmp_path, contexts):
    found = profile(tmp_path, CONTEXT, lambda number: contexts)
    assert found.copied is None
    assert len(found.rows()) == 2


def test_annotations_have_no_profile(tmp_path):
    annotations = tmp_path / "annotations.jsonl"
    annotations.write_text(json.dumps({"id": "a", "entities": [{"text": "Ada", "type": "PER"}], "events": []}))
    result = score_manual(annotations, annotations)
    assert result.as_dict()["profile"] is None
    assert "Mean length" not in str(result)
