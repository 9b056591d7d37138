import pytest
from ctxcap.builders.audio_description.cast import Characters, Credit, cast_context
from hypothesis import given
from hypothesis import strategies as st

CREDITS = [
    "Sgt. Dan 'Hawk' Orr      (as Bill Ames)",
    "T.J. O'Keel",
    "Zoë Marsh /     Night Guard       (voice)",
    "Young Will",
    "The Captain",
    "Dr. John H. Wren",
    "Pirate #2",
    "1st Sailor",
]
CAST = [Credit(f"Actor {number}", role) for number, role in enumerate(CREDITS)]


@pytest.mark.parametrize(
    ("caption", "names"),
    [
        ("Dan Orr follows Sgt. Orr, and Dan waits.", ["Dan Orr", "Orr", "Dan"]),
        ("Hawk's hat falls on O’Keel.", ["Hawk", "O’Keel"]),
        ("TJ waves. T.J. leaves.", ["TJ", "T.J."]),
        ("She hands Zoe Dan's key.", ["Zoe", "Dan"]),
        ("Young Will salutes the Captain.", ["Will", "Captain"]),
        ("John H. Wren writes.", ["John H. Wren"]),
        ("Night falls on the marsh, and a guard yawns.", []),
        ("The Pirate meets a Sailor.", []),
        ("Bill Ames and an Actor nod.", []),
    ],
)
def test_names_are_the_casts_words_as_the_caption_spells_them(caption, names):
    assert Characters(CAST, [caption, "They sail by night."]).names_in(caption) == names


def test_a_first_word_is_a_name_if_the_film_also_capitalises_it_inside_a_sentence():
    assert Characters(CAST, ["A hawk dives."]).names_in("Hawk feathers fall.") == []
    assert Characters(CAST, ["A hawk dives at Hawk."]).names_in("Hawk ducks.") == ["Hawk"]


def test_the_context_has_characters_and_actors_without_remarks():
    cast = [Credit("Ann Lee", "Mara /      Night Guard      (voice) (as A. Lee)"), Credit("Bo Day", "")]
    assert cast_context(cast) == "Mara / Night Guard (Ann Lee)\n(Bo Day)"


@given(st.text("ABab .'-(/)#1é", max_size=30), st.text("ABab .'-!1é", max_size=40))
def test_every_name_stands_in_its_caption(credit, caption):
    names = Characters([Credit("Actor", credit)], [caption]).names_in(caption)
    assert all(name and name in caption for name in names)
    assert len(set(names)) == len(names)
