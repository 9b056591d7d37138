import pytest
from ctxcap.benchmark.metrics.facts.statements import MAX_WORDS, Edit, Statement, statements
from hypothesis import given
from hypothesis import strategies as st


def texts(text):
    return [statement.text for statement in statements(text)]


def words(text):
    return [statement.words for statement in statements(text)]


def test_sentences_end_at_stops_but_not_at_titles_initials_or_decimals():
    assert texts("Dr. J. Okafor paid $2.5 million in the U.S. on Monday. Did he? yes!") == [
        "Dr. J. Okafor paid $2.5 million in the U.S. on Monday.",
        "Did he?",
        "yes!",
    ]


@pytest.mark.parametrize(
    "variant",
    [
        "zoe 's ferry -lrb- the last one -rrb- does n't sail . she waits .",
        "ZOË’S FERRY (THE LAST ONE) DOESN’T SAIL.\nSHE WAITS",
        "  Zoe\u0308's ferry\u00a0(the last one) doesn't sail.   She waits.  ",
    ],
)
def test_case_spacing_accents_and_tokenizing_change_no_word(variant):
    assert words(variant) == words("Zoë's ferry (the last one) doesn't sail. She waits.")


@pytest.mark.parametrize("text", ["", "  ", "...", "?! -"])
def test_a_text_without_words_has_no_statements(text):
    assert statements(text) == ()


def test_an_edited_word_points_at_what_it_replaced():
    statement = Statement("Dr. Hale's dog bites him today.", (Edit(0, 8, "robert"), Edit(21, 24, "tam voss")))
    assert statement.words == ("robert's", "dog", "bites", "tam", "voss", "today")
    originals = [statement.original[start:end] for start, end in statement.original_spans]
    assert originals == ["Dr. Hale's", "dog", "bites", "him", "him", "today"]


def test_a_long_sentence_is_cut_into_equal_parts_and_loses_no_word():
    sentence = [f"w{number}" for number in range(MAX_WORDS * 2 + 3)]
    parts = words(" ".join(sentence))
    assert [len(part) for part in parts] == [41, 41, 41]
    assert [word for part in parts for word in part] == sentence


@given(st.text(st.characters(codec=None) | st.sampled_from("ab .!'\n"), max_size=300))
def test_any_text_gives_statements_that_the_models_can_read(text):
    for statement in statements(text):
        assert 0 < len(statement.words) <= MAX_WORDS
        assert "\n" not in statement.text
        assert all(word and " " not in word for word in statement.words)
        statement.text.encode()
