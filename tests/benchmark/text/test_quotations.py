from ctxcap.benchmark.text.quotations import Quotations
from hypothesis import given
from hypothesis import strategies as st

WORDS = st.lists(st.sampled_from("boat rope gull pier tide mast Mara rows".split()), min_size=6, max_size=12)  # noqa: SIM905


@given(st.lists(WORDS, min_size=1, max_size=5))
def test_a_long_reference_is_cut_wherever_it_stands_and_other_sentences_stay(references):
    texts = [" ".join(words) for words in references]
    quotations = Quotations(texts)
    for text in texts:
        assert (
            quotations.cut_from(f"It snows. They say {text.upper()} today. Odo bakes.", own=[])
            == "It snows. Odo bakes."
        )


def test_a_reference_of_several_sentences_goes_whole():
    reference = "Mara rows out. The tide turns against her."
    assert Quotations([reference]).cut_from(f"It snows. {reference}", own=[]) == "It snows."


def test_a_short_reference_counts_for_its_own_row_alone():
    text = "It snows. She smiles. At last the ferry came in today."
    references = ["She smiles.", "The ferry came in."]
    assert Quotations(references).cut_from(text, own=[]) == text
    assert Quotations([]).cut_from(text, own=references) == "It snows."
