import pytest
from ctxcap.benchmark.text.wrapping import unwrap
from hypothesis import given, settings
from hypothesis import strategies as st

CAPTION = "A heron lands on the weir."

NOTES = [
    "<think>Keep it short.</think>\n\n{}",
    "The user wants a caption.\n</think>\n{}",
    "◁think▷A bird.◁/think▷{}",
    "[THINK]A bird.[/THINK]{}",
    "<seed:think>A bird.</seed:think>{}",
    "<|begin_of_thought|>A bird.<|end_of_thought|><|begin_of_solution|>{}<|end_of_solution|>",
    "<|channel|>analysis<|message|>A bird.<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>",
    "analysisIt is a bird.assistantfinal{}",
    "Thinking...\nA bird.\n...done thinking.\n\n{}",
    "{} <think>Was that short?</think>",
    "<reasoning>A bird.</reasoning><answer>{}</answer>",
    "USER: <image> Describe it. ASSISTANT: {}",
    "user\nDescribe it.\nassistant\n{}",
    "<s>[INST] Describe it. [/INST] {}</s>",
    "It is grey and has long legs. Final answer: {}",
    "Thinking Process:\n1. Look.\n2. Write.\n\nCaption: {}",
    "Let's think step by step. It is a bird. So the caption is: {}",
    "<think>A bird.</think>\\n\\n{}",
    "{}<|im_end|>\n<|im_start|>user\nThanks",
    "{}\nUser: Describe the next clip.",
]
REMARKS = [
    "Reasoning: it is a bird.\n**Caption:** {}",
    "The caption is: {}",
    "Here is the caption: {}",
    'Sure! Here’s a one-sentence audio description for the clip:\n\n"{}"',
    "**Caption:** {}",
    "### Description\n\n{}",
    "{}\n\nLet me know if you would like another!",
    "{}\n\n(Note: the bird may be an egret.)",
    "<|begin_of_box|>{}<|end_of_box|>",
    "```text\n{}\n```",
    "[CLS] {} [SEP] [PAD] [PAD]",
    "<START> {} <END> <PAD>",
    "startseq {} endseq",
    "<p><b>{}</b></p>",
]
OTHERS = [
    "I see a bird.\n\n**Caption:** {}",
    "**Caption**\n\n{}",
    "Audio Description (AD): {}",
    "Predicted caption: {}",
    "Here is the caption - {}",
    "Here's what happens in the video: {}",
    'A caption for this image could be "{}"',
    "Based on the frames, the caption is: {}",
    "Certainly. {}",
    "1. {}",
    "{} (6 words)",
    "{}\n\nIf you'd like, I can make it shorter.",
    "<audio_description>{}</audio_description>",
    "{{'summarised_AD': '{}'}}",
]
MARKS = ["**{}**", "*{}*", r"\*{}\*", "`{}`", "_{}_", "- {}", "> {}", "# {}", '{{"caption": "{}"}}']
PLAIN = [
    "Shares of Harbor Oil <HO> and Sears <S> rise, and <PAD> falls.",
    "A [UNK] lands on the <unk>.",
    "He watches M*A*S*H and mutters f**k, then s**t.",
    "She writes 2 * 3 * 4 on the board.",
    '"Closed for the winter."',
    "`` We are ready , '' he said in ` the hall ' .",
    "# people were hurt on date .",
    "[thinking] She bites her lip.",
    "Here is a man with a dog.",
    "A caption reads: Six years later.",
    "Error messages fill the screen.",
    "Unable to load the boat, he sits down.",
    "The user wants a bigger screen.",
    "Failed talks end in a strike.",
    "Sorry for himself, he sits down.",
    "No answer.",
    "OK. She takes her camera.",
    "Analysis: Why the vote failed",
    "Suspended sentence: driver walks free",
    "Here is a picture of a sign that says: Stop.",
    "Error 404 appears on the screen.",
    "Video not found in raid, police say",
    "He walks by. Feel free to take one, a sign says.",
    "1. FC Köln wins the cup.",
    "Ġużeppi u Ġanni jimxu mat-triq.",
    "  Two  spaces stay. ",
    "",
]


@pytest.mark.parametrize("template", NOTES + REMARKS + MARKS + OTHERS)
def test_wrapping_comes_off(template):
    found = unwrap(template.format(CAPTION))
    assert (found.caption, found.failure) == (CAPTION, None)
    assert found.wrapping


@pytest.mark.parametrize(
    "answer",
    ["A **heron** lands on the *weir*.", "▁A ▁her on ▁lands ▁on ▁the ▁weir .", "A her@@ on lands on the we ##ir."],
)
def test_marks_within_a_sentence_come_off(answer):
    assert unwrap(answer).caption == CAPTION


@pytest.mark.parametrize("caption", PLAIN)
def test_a_plain_caption_stays_as_it_is(caption):
    found = unwrap(caption)
    assert (found.caption, found.wrapping, found.failure) == (caption, (), None)


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        ("Failed to obtain answer via API.", "an error message"),
        ("Error code: 429 - slow down", "an error message"),
        ("429 Client Error: Too Many Requests", "an error message"),
        ("Request failed with status code 500", "an error message"),
        ("[Errno 2] No such file or directory: 'a.mp4'", "an error message"),
        ("'NoneType' object is not subscriptable", "an error message"),
        ("Video could not be loaded", "an error message"),
        ("No response", "an error message"),
        ("I don't see any image attached.", "a refusal"),
        ("Please provide the video.", "a refusal"),
        ("[ERROR]", "an error message"),
        ("openai.RateLimitError: try later", "an error message"),
        ("I'm sorry, but I can't help with that.", "a refusal"),
        ("<think>People.</think>I cannot identify people in pictures.", "a refusal"),
        ("As an AI, I have no eyes.", "a refusal"),
        ("<think>First I should look at", "reasoning without a caption"),
        ("Okay, the user wants a caption, so I should", "reasoning without a caption"),
        ("No caption generated.", "an error message"),
        ("<think>A bird.</think>", "reasoning without a caption"),
        ("<pad></s>", "special tokens without a caption"),
    ],
)
def test_an_answer_without_a_caption_is_a_failure(answer, failure):
    found = unwrap(answer)
    assert (found.caption, found.failure) == ("", failure)


@settings(derandomize=True)
@given(
    st.lists(st.sampled_from(["heron", "Mr. Oda", "<HO>", "[UNK]", "3", "café,", "lands"]), min_size=1, max_size=8),
    st.tuples(*(st.sampled_from(["{}", *templates]) for templates in (MARKS[:5], REMARKS, NOTES))),
)
def test_layers_of_wrapping_come_off_any_caption(words, layers):
    caption = answer = f"The {' '.join(words)} waits."
    for layer in layers:
        answer = layer.format(answer)
    assert unwrap(answer).caption == caption


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*'*`_"\n #-:{}', "<think>", "</think>", "<s>", "Caption", "A dog", "```"])))
def test_unwrapping_twice_is_unwrapping_once(pieces):
    caption = unwrap("".join(pieces)).caption
    assert unwrap(caption).caption == caption
