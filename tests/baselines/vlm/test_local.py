import pytest
from ctxcap.baselines.vlm.chat import Message, as_plain_text
from ctxcap.baselines.vlm.local import LocalModel
from ctxcap.baselines.vlm.settings import make_settings
from PIL import Image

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


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="could not be loaded"):
        LocalModel(make_settings("small", {"model_name": str(tmp_path)}))
