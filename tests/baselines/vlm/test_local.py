import pytest
from ctxcap.baselines.vlm.chat import Message, as_plain_text
from ctxcap.baselines.vlm.local import LocalModel
from ctxcap.baselines.vlm.settings import make_settings
from PIL import Image
from tiny_vlms import write_blip, write_qwen3_vl

from ctxcap import InputError

pytestmark = pytest.mark.slow


def test_the_small_model_answers_each_row_of_a_batch_from_its_own_picture(hub):
    model = LocalModel(make_settings("small", {"max_tokens": 10}))
    question = "What colour is this? Answer in one word."
    hostile = as_plain_text("Context:\nA page with <image> and <end_of_utterance> and {{ braces }} in it.\n\n")
    chats = [
        [Message("user", question, [Image.new("RGB", (64, 64), "red")])],
        [Message("user", hostile + question, [Image.new("RGB", (90, 40), "blue")])],
    ]
    first, second = model.answer(chats)
    assert "red" in first.lower()
    assert "blue" in second.lower()
    assert "colour" not in first + second
    assert len(model.describe()["revision"]) == 40


def test_rows_of_any_length_get_the_same_answers_in_a_batch_as_alone(tmp_path):
    changes = {"model_name": str(write_qwen3_vl(tmp_path)), "max_tokens": 6, "precision": "float32"}
    model = LocalModel(make_settings("gpu", changes))
    red = Image.new("RGB", (64, 64), "red")
    blue = Image.new("RGB", (128, 64), "blue")
    example = [Message("user", "what", [red]), Message("assistant", "a dog")]
    chats = [[Message("user", "what is it", [red, blue])], [*example, Message("user", "what", [blue])]]
    answers = model.answer(chats)
    assert answers == [model.answer([chat])[0] for chat in chats]
    assert answers[0] != answers[1]
    too_long, fitting = model.answer([[Message("user", "a " * 200)], [Message("user", "a " * 150)]])
    assert "room for 200" in too_long.reason
    assert isinstance(fitting, str)


def test_a_model_without_a_chat_template_takes_one_picture(tmp_path):
    model = LocalModel(make_settings("gpu", {"model_name": str(write_blip(tmp_path)), "max_tokens": 3}))
    picture = Image.new("RGB", (64, 64), "red")
    (answer,) = model.answer([[Message("user", "what is it", [picture])]])
    assert len(answer.split()) <= 3
    with pytest.raises(InputError, match="Give --frames 1"):
        model.answer([[Message("user", "what is it", [picture, picture])]])


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="could not be loaded"):
        LocalModel(make_settings("small", {"model_name": str(tmp_path)}))
