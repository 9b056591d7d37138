import json

import pytest

from ctxcap import InputError, score

ITEMS = [
    ("Mara Voss greets Mr. Hale.", ["Mara Voss", "Mr. Hale"]),
    ("Jeep waves to Mara.", ["Jeep", "Mara"]),
    ("A jeep passes Zoë's door.", ["Zoë"]),
    ("Rain falls.", []),
]


@pytest.fixture
def names(tmp_path):
    rows = [{"id": n, "captions": [text], "names": names} for n, (text, names) in enumerate(ITEMS)]
    (tmp_path / "references.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return lambda captions: score(captions, tmp_path / "references.jsonl", metrics=["name_recovery", "name_f1"])


def test_the_references_score_100_however_they_are_spelt(names):
    plain = ["mara voss greets hale .", "jeep waves to mara mara", "a jeep passes zoe 's door", "rain"]
    assert names([text for text, _ in ITEMS]).scores == names(plain).scores == {"name_recovery": 100, "name_f1": 100}


def test_listing_the_cast_wins_recovery_but_not_f1(names):
    cast, half = names(["Mara Voss, Hale, Jeep, Zoë"] * 4), names(["Hale", "Jeep", "Zoë", "Rain"])
    assert (cast["name_recovery"], half["name_recovery"]) == (100, 60)
    assert cast["name_f1"] == pytest.approx(100 * 10 / (10 + 10))
    assert half["name_f1"] == pytest.approx(75)


def test_an_item_without_names_has_no_score_but_can_cost_precision(names):
    result = names(["", "", "Zoë", "Hale"])
    assert names(["", "", "", ""]).per_item["3"] == {"name_recovery": None, "name_f1": None}
    assert result.per_item["3"] == {"name_recovery": None, "name_f1": 0}
    assert result["name_f1"] == pytest.approx(100 * 2 / 7)


def test_part_of_a_word_is_no_name(names):
    assert names(["inhale", "marathon jeeps", "", ""])["name_recovery"] == 0


def test_references_without_names_cannot_give_name_scores():
    with pytest.raises(InputError, match="character names"):
        score(["a"], ["a"], metrics=["name_f1"])


@pytest.mark.parametrize(
    ("added", "invented"),
    [
        ("Zorblax, Quentin, Priyanka and Okonkwo", ["okonkwo", "priyanka", "quentin", "zorblax"]),
        ("with alice okonkwo", ["alice okonkwo"]),
        ("Mark, Grace and Bill", ["bill", "grace", "mark"]),
        ("She pays the bill and drops a rose", []),
        ("He groggily unlatches the locked doors, whilst they didn't", []),
    ],
)
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_names_that_no_reference_has_are_invented(names, added, invented, case):
    result = names([case(f"{text} {added}") for text, _ in ITEMS])
    assert result.facts["3"]["names"]["invented"] == invented
    assert result["name_f1"] == pytest.approx(100 * 10 / (10 + 4 * len(invented)))
    assert result["name_recovery"] == 100


def test_a_right_name_may_be_fuller_than_the_references(names):
    assert names(["Mara Voss greets Quentin Hale.", "Jeep waves to Mara.", "Zoë Okonkwo", ""])["name_f1"] == 100


def test_a_word_that_references_use_and_the_dictionary_lacks_is_no_name(tmp_path):
    rows = [{"id": 0, "captions": ["Mara runs."], "names": ["Mara"]}, {"id": 1, "captions": ["An orc."], "names": []}]
    (tmp_path / "orcs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert score(["Mara runs from an orc.", ""], tmp_path / "orcs.jsonl", metrics="name_f1")["name_f1"] == 100


def test_version_1_ignores_names_that_no_reference_has(names, tmp_path):
    captions = [f"{text} Quentin, Hale" for text, _ in ITEMS]
    result = score(captions, tmp_path / "references.jsonl", metrics="name_f1@1")
    assert result["name_f1"] == pytest.approx(100 * 10 / (10 + 3))
    assert result.signature.endswith("name_f1:1")
