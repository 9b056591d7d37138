"""`--by` and `--subset`."""

import json

import pytest
from locations import DATA

from ctxcap import InputError, compare, score

ROWS = [
    {"id": "a", "caption": "a dog runs", "Channel": "south", "year": 10, "tags": ["x", "y"]},
    {"id": "b", "caption": "a cat sits", "Channel": "north", "year": 9, "tags": ["y"]},
    {"id": "c", "caption": "two birds sing", "Channel": "north", "year": 9, "tags": []},
    {"id": "d", "caption": "rain falls", "Channel": None, "year": 9, "tags": [], "place": {"x": 1}},
]
CAPTIONS = {"a": "a dog runs", "b": "a cat sits", "c": "nothing", "d": "nothing"}


@pytest.fixture
def references(tmp_path):
    path = tmp_path / "references.json"
    path.write_text(json.dumps(ROWS))
    return path


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("channel", [("(none)", 1, 0), ("north", 2, 50), ("south", 1, 100)]),
        ("year", [("9", 3, 33), ("10", 1, 100)]),
        ("tags", [("(none)", 2, 0), ("x", 1, 100), ("y", 2, 100)]),
    ],
)
def test_scores_are_broken_down_by_any_column(references, column, expected):
    parts = score(CAPTIONS, references, metrics="rouge_l").by(column)
    assert [(value, part.n, round(part.scores["rouge_l"])) for value, part in parts.items()] == expected


@pytest.mark.parametrize(("column", "message"), [("film", "Choose from: .*year"), ("place", "neither texts nor")])
def test_a_column_that_cannot_be_used_is_refused(references, column, message):
    with pytest.raises(InputError, match=message):
        score(CAPTIONS, references, metrics="rouge_l", by=column)


def test_the_command_breaks_a_dataset_down(command):
    predictions = DATA / "board-format-1/entries/nearest/predictions.jsonl"
    arguments = ("score", predictions, "--dataset", DATA / "format-1", "--metrics", "bleu_4", "--by", "film")
    printed = json.loads(command(*arguments, "--json"))
    [(film, part)] = printed["by"]["values"].items()
    assert part == {"n": printed["n"], "scores": printed["scores"]}
    assert film in command(*arguments)


def test_a_subset_is_scored_alone_under_a_signature_that_says_so(references):
    some = {key: CAPTIONS[key] for key in "ac"}
    result = score(some, references, metrics="rouge_l", subset=True)
    assert (result.n, result["rouge_l"]) == (2, 50)
    assert "|subset:2-of-4|" in result.signature
    other = score({key: CAPTIONS[key] for key in "bd"}, references, metrics="rouge_l", subset=True)
    assert other.signature != result.signature
    assert compare([some, CAPTIONS], references, metrics="rouge_l")[0].signature == result.signature
    assert score(CAPTIONS, references, metrics="rouge_l", subset=True) == score(CAPTIONS, references, metrics="rouge_l")
    with pytest.raises(InputError, match="Give only one"):
        score(some, references, subset=True, allow_missing=True)
