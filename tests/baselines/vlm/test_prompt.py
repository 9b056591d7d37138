from ctxcap.baselines.data.rows import Video
from ctxcap.baselines.vlm.prompt import first_words, question
from ctxcap.baselines.vlm.settings import Settings
from ctxcap.benchmark.chat import as_plain_text
from ctxcap.benchmark.video.files import VideoFiles
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

CONTROL_TOKENS = ["<image>", "<|im_end|>", "<end_of_utterance>", "[INST]", "</s>", "<｜User｜>"]


@given(st.lists(st.sampled_from([*CONTROL_TOKENS, "<", ">", "[", "]", "|", "a", " ", "\n"])).map("".join))
def test_no_control_token_survives_and_only_spaces_are_added(text):
    plain = as_plain_text(text)
    assert not any(token in plain for token in CONTROL_TOKENS)
    assert plain.replace(" ", "") == text.replace(" ", "")


@given(st.lists(st.text("ab \n\t")), st.integers(1, 12))
def test_contexts_are_cut_after_a_number_of_words(contexts, limit):
    assert first_words(contexts, limit).split() == " ".join(contexts).split()[:limit]


def test_a_picture_is_shown_once_and_scaled_down_in_its_shape(tmp_path):
    Image.new("RGB", (300, 100)).save(tmp_path / "a.png")
    message = question(
        {"video": Video({"video_path": "a.png"}, VideoFiles(tmp_path))}, "Go.", Settings(frames=8, image_size=150), {}
    )
    assert [image.size for image in message.images] == [(150, 50)]


ROW = {
    "id": "clip",
    "contexts": ["Rain falls. Ilka {duration} waits.", "Ilka (Ann Actor)"],
    "context_position": 14,
    "scene_heading": "",
    "spoken_lines": ["Hello.", "Goodbye."],
    "duration": 2.345,
    "tide": None,
}


def test_every_input_that_has_a_value_stands_before_the_prompt():
    assert question(ROW, "Go.", Settings(), {}).text.split("\n\n") == [
        "Context:\nRain falls. Ilka {duration} waits.",
        "Ilka (Ann Actor)",
        "The context's sentence at the clip's place: Ilka {duration} waits.",
        "Spoken lines: Hello.\nGoodbye.",
        "The clip lasts 2.3 seconds.",
        "Go.",
    ]


def test_an_input_with_a_placeholder_stands_only_there_and_other_braces_are_text():
    row = {name: ROW[name] for name in ("contexts", "duration")}
    prompt = 'In {duration} s, as {"caption": "x"} and not {{duration}}{earlier_captions}: {contexts}'
    assert question(row, prompt, Settings(context_words=4), {}).text == (
        'In 2.3 s, as {"caption": "x"} and not {duration}: Rain falls. Ilka {duration}'
    )
