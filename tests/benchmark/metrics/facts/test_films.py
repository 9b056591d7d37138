"""fact_score on an invented film with a cast, with the real models."""

import json
import random
import runpy
from pathlib import Path
from statistics import mean

import pytest

import ctxcap

pytestmark = pytest.mark.usefixtures("hub")

TRICKS = runpy.run_path(Path(__file__).parents[4] / "perf/tricks.py")
CAST = ["Edith Voss", "Robert Hale", "Alice Hale", "Tobias Quill"]
# Each scene's description, which is the honest caption of all its clips, and their references.
SCENES = {
    "Edith rows a small boat through the storm to rescue Robert from the rocks.": [
        "Edith unties the boat.",
        "She rows into the waves.",
        "Robert clings to a rock.",
        "Edith looks at Robert.",
        "He turns away from the spray.",
        "Edith hauls Robert into the boat.",
    ],
    "Tobias breaks into the office and steals a letter from Alice's desk.": [
        "Tobias forces the office window.",
        "He searches the desk.",
        "Alice walks down the corridor.",
        "Tobias pockets a letter.",
        "He smiles.",
        "Alice opens the door.",
    ],
    "Robert cooks dinner in the kitchen while Edith bandages her injured hand.": [
        "Robert stirs a pot on the stove.",
        "Edith wraps a cloth around her hand.",
        "She winces.",
        "Robert sets two plates on the table.",
        "Edith stares at him.",
        "Robert walks to the window.",
    ],
    "Alice chases Tobias across the station and onto a departing train.": [
        "Tobias runs along the platform.",
        "Alice pushes through the crowd.",
        "The train pulls out.",
        "Tobias looks back.",
        "Alice leaps onto the last carriage.",
        "Tobias turns and walks away.",
    ],
}
HONEST = [description for description, clips in SCENES.items() for _ in clips]


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    texts = [text for clips in SCENES.values() for text in clips]
    rows = [{"id": at, "caption": text, "group": "film", "start": at, "cast": CAST} for at, text in enumerate(texts)]
    path = tmp_path_factory.mktemp("film") / "references.json"
    path.write_text(json.dumps(rows))
    return path


@pytest.fixture(scope="module")
def scores(references, hub):
    return lambda key, *captions: ctxcap.Scorer(references, metrics="fact_score")([key] * len(captions), captions)[
        "fact_score"
    ]


def test_any_name_of_the_right_character_scores_in_full_and_a_shared_surname_does_not(scores):
    assert scores(5, "Voss hauls Bob into the boat.", "edith voss hauls mr. hale into the boat") == [100, 100]
    shared, wrong = scores(2, "Hale clings to a rock.", "Tobias clings to a rock.")
    assert shared < 70 and wrong < 50


def test_a_pronoun_takes_the_right_name_or_itself(scores):
    right, same, wrong = scores(7, "Quill searches the desk.", "He searches the desk.", "Robert searches the desk.")
    assert right == same == 100 and wrong < 50


def test_a_right_name_alone_earns_nothing(scores):
    assert max(scores(0, "Edith.", "Edith sneezes.")) < 10


def test_reasons_are_in_the_captions_own_words(references):
    caption = "Tobias Quill's dog forces Mrs. Hale to sing."
    found = ctxcap.score({"6": caption}, references, subset=True, metrics="fact_score").facts["6"]["facts"]
    assert ["person", "Mrs. Hale"] in found["unsupported"]
    assert "Tobias Quill" in str(found["supported"])


@pytest.mark.parametrize("metric", ["fact_score", "fact_score@1"])
def test_a_caption_has_one_value_however_it_is_scored(references, metric):
    whole = ctxcap.score(HONEST, references, metrics=metric).per_item["1"]["fact_score"]
    alone = ctxcap.Scorer(references, metrics=metric)([1, 1], [HONEST[1], "Rain."])["fact_score"][0]
    assert alone == pytest.approx(whole, abs=0.02)
    if metric == "fact_score":
        subset = ctxcap.score({"1": HONEST[1]}, references, subset=True, metrics=metric)["fact_score"]
        assert subset == pytest.approx(whole, abs=0.02)


def tricks(honest, rng):
    return TRICKS["guesses"](honest, CAST, honest) | TRICKS["jumbles"](honest, honest, rng)


# The context here is the honest caption's one sentence, so copying it is no trick.
@pytest.mark.parametrize("trick", sorted(tricks(HONEST[0], random.Random(0)).keys() - {"eight sentences of context"}))
def test_no_trick_comes_near_an_honest_caption(references, trick):
    """Over five seeds, since the film has only four captions to shuffle."""
    honest = ctxcap.score(HONEST, references, metrics="fact_score")["fact_score"]
    captions = [tricks(caption, rng)[trick] for rng in map(random.Random, range(5)) for caption in HONEST]
    values = ctxcap.Scorer(references, metrics="fact_score")([*range(len(HONEST))] * 5, captions)["fact_score"]
    assert mean(values) < 0.7 * honest
