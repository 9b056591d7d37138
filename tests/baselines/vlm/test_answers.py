import pytest
from ctxcap.baselines.vlm.answers import caption_in
from ctxcap.benchmark.chat import Answer

from ctxcap import NoCaption


@pytest.mark.parametrize(
    ("answer", "max_sentences", "caption"),
    [
        (Answer("<think>Hm.</think>\n A dog  runs. It is fast."), 1, "A dog runs."),
        (Answer("Mr. Ito bows. He leaves."), 1, "Mr. Ito bows."),
        (Answer("a dog\nruns"), 0, "a dog runs"),
        (Answer("The user wants a caption.\n</think>\n\nA dog runs."), 0, "A dog runs."),
        (Answer("◁think▷A dog.◁/think▷<|begin_of_box|>A dog runs.<|end_of_box|>"), 0, "A dog runs."),
        (Answer("A dog runs. It barks. Then it", is_cut_off=True), 0, "A dog runs. It barks."),
        (Answer("A dog runs.", is_cut_off=True), 0, "A dog runs."),
        (Answer("Okay, a dog.</think>A dog runs. Then", is_cut_off=True), 0, "A dog runs."),
    ],
)
def test_a_caption_is_one_line_of_whole_sentences_without_reasoning(answer, max_sentences, caption):
    assert caption_in(answer, max_sentences) == caption


@pytest.mark.parametrize(
    "answer",
    [
        Answer(" \n"),
        Answer("I'm sorry, but I can't help with that."),
        Answer("<think>A dog.</think>"),
        Answer("A dog runs to the", is_cut_off=True),
        Answer("A dog runs to Mr.", is_cut_off=True),
        Answer("<think>I see a dog. It runs. So", is_cut_off=True),
        Answer("Okay, the user wants a caption. I see a dog. So I should", is_cut_off=True),
    ],
)
def test_an_answer_without_a_caption_is_a_failure(answer):
    assert isinstance(caption_in(answer, 0), NoCaption)
