"""Who a name or a pronoun stands for, and what the name metrics make of it. No model is needed."""

import csv
import json
import random

import pytest
from ctxcap.benchmark.formats.references import Reference
from ctxcap.benchmark.metrics.characters.films import Films
from hypothesis import given
from hypothesis import strategies as st

import ctxcap

CAST = (
    "Mara Voss / The Swift",
    "Dr. Robert Hale",
    "Edith Hale",
    "Mr. Tobias 'Tug' Green",
    "Young Mara",
    "Mara's Mother",
    "Night Guard",
    "Sailor #2",
    "Sienna O'Neil (voice)",
)
SCENE = [
    "Mara climbs the stairs past a green lamp.",
    "She lights it and waves to Tobias.",
    "He waves back at her.",
    "A guard crosses the quay at night.",
    "He stops.",
    "Robert greets Edith.",
    "Her coat drips.",
    "Tobias pushes him.",
]


def film(texts=SCENE, **fields):
    items = [Reference(f"{at}", (text,), group="film", cast=CAST, start=at, **fields) for at, text in enumerate(texts)]
    return items, Films(items)


def named(text):
    items, films = film()
    return [mention.character.names[0][0] for mention in films.cast(items[0]).mentions(text)]


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("text", "characters"),
    [
        ("Mara, Voss, Mara Voss and Ms. Voss's dog", ["mara"] * 4),
        ("Swift runs.", ["mara"]),
        ("Bob and Robert J. Hale", ["robert"] * 2),
        ("Tug nods. Green nods at Tobias Green.", ["tobias"] * 3),
        ("Siena hugs O'Neil.", ["sienna"] * 2),
        ("Hale leaves.", []),
        ("Mrs. Hale follows Dr. Hale and Edith Hale.", ["edith", "robert", "edith"]),
        ("Mr. Hale meets Alice Voss and Mrs. Green.", ["robert"]),
        ("Green smoke hides a green door and the night guard.", []),
        ("A sailor finds his mother.", []),
    ],
)
def test_mentions(text, characters, case):
    assert named(case(text)) == characters


@pytest.mark.parametrize("case", [str, str.lower])
@pytest.mark.parametrize(
    ("cast", "text", "places"),
    [
        (["Dr. Robert Hale", "Captain Ian Hale"], "Doctor Hale follows Capt. Hale, and Hale stops.", [0, 1]),
        (["Mr. Green", "Mrs. Green"], "Mister Green waves.", [0]),
        (["Hale, Robert", "Voss, Mara"], "Mara Voss follows Robert.", [1, 0]),
        (["Mara Voss", "Fake Mara"], "Mara waves at Fake Mara.", [0, 1]),
        (["Tam Voss aka Night Man", "Ben King"], "Night Man passes a smiling man. King waves.", [0, 1]),
        (["Agent K", "Robert J. Hale"], "Agent K knows that Robert'll draw a J.", [0, 1]),
        (["Coffee Shop Patron", "Edith Hale"], "Edith drinks coffee.", [0]),
    ],
)
def test_credits_as_people_write_them(cast, text, places, case):
    item = Reference("0", ("Rain.",), cast=tuple(cast))
    found = Films([item]).cast(item)
    assert [found.characters.index(mention.character) for mention in found.mentions(case(text))] == places


def test_a_characters_gender_is_not_that_of_whom_they_look_at():
    texts = ["Odo hugs her and wipes her eyes.", "Odo looks at her.", "Odo lifts his hat.", "Ilka sees him."]
    items = [Reference(f"{at}", (text,), cast=("Odo", "Ilka"), start=at) for at, text in enumerate(texts)]
    assert [character.gender for character in Films(items).cast(items[0]).characters] == ["male", "either"]


@given(st.lists(st.text(max_size=30), max_size=5), st.text(st.sampled_from("Mra Vos.'’-\nsDHle/"), max_size=60))
def test_mentions_never_overlap_whatever_the_cast(credits, text):
    item = Reference("0", (text,), cast=(*credits, *CAST), start=0)
    edges = [edge for mention in Films([item]).cast(item).mentions(text) for edge in (mention.start, mention.end)]
    assert edges == sorted(edges)


def test_a_surname_is_not_also_the_next_names_title():
    item = Reference("0", ("Rain.",), cast=("Ben King", "Edith Hale"))
    mentions = Films([item]).cast(item).mentions("Ben King Edith")
    assert [(mention.start, mention.end) for mention in mentions] == [(0, 8), (9, 14)]


def referents(items, films):
    return [[(one.word, one.character.names[0][0]) for one in films.pronouns(item, *item.captions)] for item in items]


def test_a_pronoun_is_the_latest_one_who_fits_whatever_the_order_of_rows():
    items, films = film()
    expected = [[], [("she", "mara")], [("he", "tobias"), ("her", "mara")], [], [], [], [("her", "edith")]]
    assert referents(items, films) == [*expected, [("him", "robert")]]
    assert referents(items, Films(random.Random(0).sample(items, len(items)))) == referents(items, films)


def test_a_pronoun_does_not_reach_into_another_video_nor_back_without_times():
    texts = ("Edith waits.",), ("She turns.",)
    for first, second in ({"start": 0, "video": "a"}, {"start": 1, "video": "b"}), ({}, {}):
        items = [Reference("0", texts[0], cast=CAST, **first), Reference("1", texts[1], cast=CAST, **second)]
        assert referents(items, Films(items)) == [[], []]


@pytest.fixture
def references(tmp_path):
    names = [["Mara"], ["Tobias"], [], [], [], ["Robert", "Edith"], [], ["Tobias"]]
    rows = [{"id": at, "captions": [text], "group": "film", "start": at} for at, text in enumerate(SCENE)]
    rows = [row | {"names": own} for row, own in zip(rows, names, strict=True)]
    rows[3]["cast"] = CAST  # one row of a film is enough
    (tmp_path / "references.json").write_text(json.dumps(rows))
    return tmp_path / "references.json"


@pytest.mark.parametrize(
    ("key", "caption", "matched", "missed", "invented"),
    [
        ("0", "Voss climbs.", ["voss"], [], []),
        ("0", "Mara Voss climbs, and Voss waves.", ["mara voss"], [], []),
        ("0", "Sienna climbs with Quentin.", [], ["Mara"], ["quentin", "sienna"]),
        ("5", "Bob greets Mrs. Hale.", ["bob", "hale"], [], []),
        ("5", "Hale waits.", [], ["Robert", "Edith"], []),
        ("2", "Tug waves at Voss.", [], [], []),
        ("2", "Robert waves.", [], [], ["robert"]),
    ],
)
def test_the_name_metrics_know_the_characters(references, key, caption, matched, missed, invented):
    result = ctxcap.score({key: caption}, references, subset=True, metrics="name_f1")
    assert result.facts[key]["names"] == {"matched": matched, "missed": missed, "invented": invented}
    assert "|whole:" in result.signature and "|cast:" in result.signature


def test_the_older_versions_ignore_the_cast(references):
    result = ctxcap.score({"0": "Voss climbs."}, references, subset=True, metrics="name_f1@2,name_recovery@1")
    assert list(result.scores.values()) == [0, 0]
    assert "cast:" not in result.signature and "whole:" not in result.signature


@pytest.mark.parametrize("separator", ["; ", "|", ", ", "\n"])
def test_a_custom_dataset_brings_its_own_cast(tmp_path, separator):
    (tmp_path / "raw").mkdir()
    with (tmp_path / "raw/captions.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                ["id", "caption", "split", "group", "start", "Cast"],
                [
                    "a",
                    "Edith Voss unties the boat.",
                    "test",
                    "film",
                    "0:01",
                    f"Edith Voss{separator}Tam Hale",
                ],
                ["b", "She rows towards Hale.", "test", "film", "0:05", ""],
            ]
        )
    dataset = ctxcap.build_custom(tmp_path / "raw", tmp_path / "dataset")
    assert ctxcap.score({"a": "Voss kneels.", "b": "Edith rows to Tam."}, dataset=dataset)["name_f1"] == 100
