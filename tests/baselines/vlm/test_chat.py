from ctxcap.baselines.data.rows import Video
from ctxcap.baselines.vlm.chat import as_plain_text, batches_by_length, first_words, question
from ctxcap.baselines.vlm.settings import Settings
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


def test_texts_of_like_length_share_a_batch_and_a_far_longer_one_is_alone():
    assert batches_by_length([900, 100, 5000, 120, 800, 110, 850], batch_size=4) == [[1, 5, 3], [4, 6, 0], [2]]


def test_a_picture_is_shown_once_and_scaled_down_in_its_shape(tmp_path):
    Image.new("RGB", (300, 100)).save(tmp_path / "a.png")
    message = question({"video": Video({"video_path": "a.png"}, tmp_path)}, "Go.", Settings(frames=8, image_size=150))
    assert [image.size for image in message.images] == [(150, 50)]
