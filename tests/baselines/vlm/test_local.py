import pytest
import torch
from ctxcap.baselines.vlm.local import LocalModel, batches_by_length
from ctxcap.baselines.vlm.settings import REVISIONS, SMALL_MODEL, make_settings
from ctxcap.benchmark.chat import Answer, Message, as_plain_text
from PIL import Image
from tiny_vlms import write_blip, write_qwen3_vl

from ctxcap import InputError

pytestmark = pytest.mark.slow


def test_the_small_model_answers_each_row_of_a_batch_from_its_own_picture(hub):
    model = LocalModel(make_settings("small", {}))
    question = "What colour is this? Answer in one word."
    hostile = as_plain_text("Context:\nA page with <image> and <end_of_utterance> and {{ braces }} in it.\n\n")
    chats = [
        [Message("user", question, [Image.new("RGB", (64, 64), "red")])],
        [Message("user", hostile + question, [Image.new("RGB", (90, 40), "blue")])],
    ]
    answers = model.answer(chats, 10)
    assert not any(answer.is_cut_off for answer in answers)
    assert model.answer(chats[:1], 1)[0].is_cut_off
    first, second = (answer.text for answer in answers)
    assert "red" in first.lower()
    assert "blue" in second.lower()
    assert "colour" not in first + second
    assert model.describe()["revision"] == REVISIONS[SMALL_MODEL]


def test_rows_of_any_length_get_the_same_answers_in_a_batch_as_alone(tmp_path):
    changes = {"model_name": str(write_qwen3_vl(tmp_path)), "precision": "float32"}
    model = LocalModel(make_settings("gpu", changes))
    red = Image.new("RGB", (64, 64), "red")
    blue = Image.new("RGB", (128, 64), "blue")
    example = [Message("user", "what", [red]), Message("assistant", "a dog")]
    chats = [[Message("user", "what is it", [red, blue])], [*example, Message("user", "what", [blue])]]
    answers = model.answer(chats, 6)
    assert answers == [model.answer([chat], 6)[0] for chat in chats]
    generate = model._model.generate

    def with_little_memory(**inputs):
        if len(inputs["input_ids"]) > 1:
            raise torch.OutOfMemoryError
        return generate(**inputs)

    model._model.generate = with_little_memory
    assert model.answer(chats, 6) == answers
    assert answers[0] != answers[1]
    too_long, fitting = model.answer([[Message("user", "a " * 200)], [Message("user", "a " * 150)]], 6)
    assert "room for 200" in too_long.reason
    assert isinstance(fitting, Answer)


def test_a_model_without_a_chat_template_takes_one_picture(tmp_path):
    model = LocalModel(make_settings("gpu", {"model_name": str(write_blip(tmp_path))}))
    picture = Image.new("RGB", (64, 64), "red")
    (answer,) = model.answer([[Message("user", "what is it", [picture])]], 3)
    assert len(answer.text.split()) <= 3
    with pytest.raises(InputError, match="Give --frames 1"):
        model.answer([[Message("user", "what is it", [picture, picture])]], 3)


def test_texts_of_like_length_share_a_batch_and_a_far_longer_one_is_alone():
    assert batches_by_length([900, 100, 5000, 120, 800, 110, 850], batch_size=4) == [[1, 5, 3], [4, 6, 0], [2]]


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="could not be loaded"):
        LocalModel(make_settings("small", {"model_name": str(tmp_path)}))
