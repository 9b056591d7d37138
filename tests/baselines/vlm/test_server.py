"""The whole predictor, against a server that shows what it was sent."""

import base64
import io
import json
import shutil
import threading

import numpy as np
import pytest
from chat_server import ChatServer, completion
from ctxcap.baselines.vlm.chat import CONTEXT_PROMPT
from ctxcap.benchmark.provenance import provenance_path, read_provenance
from PIL import Image
from videos import numbers, write_video

import ctxcap
from ctxcap import InputError

KEY = "sk-invented-key"
TEST_IDS = ["clip4", "clip5", "clip6", "clip7", "clip8", "clip9"]


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    """Clip n shows the numbers from 100 n. Its context has braces, which a template would fill in."""
    folder = tmp_path_factory.mktemp("raw [1] 映像")
    rows = []
    for number in range(10):
        write_video(folder / f"{number}.mp4", range(20), first=100 * number)
        rows.append(
            {
                "id": f"clip{number}",
                "split": "train" if number < 4 else "test",
                "video": f"{number}.mp4",
                "caption": f"Reference number {number}.",
                "contexts": [f"Story {number} {{caption}} {{{{ 7 * 7 }}}} %s", "A second article."],
            }
        )
    (folder / "captions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


@pytest.fixture(scope="module")
def dataset(raw, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset") / "out"
    ctxcap.build_custom(raw, folder, features="none", knowledge="none")
    return folder


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ChatServer() as started:
        yield started


@pytest.fixture
def predict(dataset, raw, server):
    def run(settings=None, **options):
        settings = {"server": server.url, "model_name": "tiny", "frames": 2, **(settings or {})}
        return ctxcap.predict("vlm", dataset, settings=settings, **{"raw": raw, **options})

    return run


def text_of(message):
    return message["content"] if isinstance(message["content"], str) else message["content"][-1]["text"]


def frames_of(message):
    parts = [] if isinstance(message["content"], str) else message["content"][:-1]
    files = [io.BytesIO(base64.b64decode(part["image_url"]["url"].partition(",")[2])) for part in parts]
    return numbers(np.stack([Image.open(file) for file in files])) if files else []


def echo_frames(body):
    return completion(f"Frames {frames_of(body['messages'][-1])}")


def test_the_command_sends_frames_and_contexts_as_they_are_and_no_reference(dataset, raw, server, command, tmp_path):
    server.answer = echo_frames
    out = tmp_path / "out.jsonl"
    command(
        "predict", "vlm", dataset, "--raw", raw, "--out", out, "--server", server.url, "--model", "m", "--frames", 2
    )
    written = [json.loads(line) for line in out.read_text().splitlines()]
    assert written == [{"id": f"clip{n}", "caption": f"Frames [{n}05, {n}15]"} for n in range(4, 10)]
    texts = sorted(text_of(message) for body in server.bodies for message in body["messages"])
    assert texts[0] == f"Context:\nStory 4 {{caption}} {{{{ 7 * 7 }}}} %s\n\nA second article.\n\n{CONTEXT_PROMPT}"
    assert "Reference" not in str(texts)
    assert set(server.paths) == {"/v1/chat/completions"}
    assert set(server.authorisations) == {f"Bearer {KEY}"}
    stored = read_provenance(out)
    assert stored.settings["prompt"] == CONTEXT_PROMPT
    assert stored.settings["server"] == f"{server.url}/chat/completions"
    assert not stored.control_reasons
    assert KEY not in provenance_path(out).read_text()


@pytest.mark.parametrize(("flag", "inputs"), [("--no-context", ["video"]), ("--no-video", ["contexts"])])
def test_a_flag_leaves_one_input_out(dataset, raw, server, command, tmp_path, flag, inputs):
    options = ["--raw", raw, "--out", tmp_path / "out.jsonl", "--server", server.url, "--model", "m", "--limit", 1]
    command("predict", "vlm", dataset, *options, flag)
    assert read_provenance(tmp_path / "out.jsonl").inputs == inputs


def test_the_user_is_told_before_anything_is_sent(predict, server, caplog):
    server.answer = lambda body: completion(caplog.text)
    (caption,) = predict(limit=1).values()
    assert f"frames and each row's contexts will be sent to {server.url}" in caption


def test_options_choose_what_the_model_sees(predict, server, tmp_path):
    (tmp_path / "prompt.txt").write_text("Say {what}.\r\n", "utf-16")
    predict({"context": False, "frames": 1, "prompt_file": tmp_path / "prompt.txt"}, limit=1)
    predict({"video": False, "context_words": 2, "prompt": "Say it."}, limit=1, raw=None)
    sent = [(frames_of(message), text_of(message)) for body in server.bodies for message in body["messages"]]
    assert sent == [([410], "Say {what}."), ([], "Context:\nStory 4\n\nSay it.")]


def test_examples_come_from_training_and_never_hold_the_rows_own_caption(predict, server):
    predict({"examples": 3}, split="train")
    predict({"examples": 3})
    for body in server.bodies:
        *examples, question = body["messages"]
        shown = [frames_of(message)[0] // 100 for message in examples[::2]]
        assert [text_of(message) for message in examples[1::2]] == [f"Reference number {n}." for n in shown]
        assert len(shown) == 3
        assert set(shown) <= {0, 1, 2, 3} - {frames_of(question)[0] // 100}
    with pytest.raises(InputError, match="Only 4 training rows"):
        predict({"examples": 5})


def test_a_missing_or_broken_video_is_reported_and_never_captioned_blind(predict, raw, server, tmp_path):
    damaged = shutil.copytree(raw, tmp_path / "raw")
    (damaged / "4.mp4").unlink()
    (damaged / "5.mp4").write_text("not a video")
    assert list(predict(raw=damaged, out=tmp_path / "out.jsonl")) == TEST_IDS[2:]
    assert len(server.bodies) == 4
    skipped = read_provenance(tmp_path / "out.jsonl").skipped
    assert "missing" in skipped["clip4"]
    assert "5.mp4" in skipped["clip5"]


def test_requests_run_side_by_side(predict, server):
    together = threading.Barrier(3, timeout=30)

    def answer(body):
        together.wait()
        return completion("A caption.")

    server.answer = answer
    assert list(predict({"concurrency": 3, "retries": 0})) == TEST_IDS


def test_a_busy_server_is_asked_again_and_a_refused_row_costs_only_itself(predict, server, tmp_path):
    answers = [(429, {"Retry-After": 0}, {}), completion("One."), (400, {}, f"Too long for {KEY}"), completion(None)]
    server.answer = lambda body: answers.pop(0)
    assert predict({"concurrency": 1}, limit=3, out=tmp_path / "out.jsonl") == {"clip4": "One."}
    skipped = read_provenance(tmp_path / "out.jsonl").skipped
    assert "Too long for [key]" in skipped["clip5"]
    assert "no text" in skipped["clip6"]


def test_a_run_that_failed_resumes_unless_its_prompt_has_changed(predict, server, tmp_path):
    def rows_asked_after_a_failure(changes):
        (tmp_path / "out.jsonl").unlink(missing_ok=True)
        server.bodies.clear()
        server.answer = lambda body: (503, {}, "") if "Story 9" in str(body) else echo_frames(body)
        with pytest.raises(InputError, match="it will resume"):
            predict({"concurrency": 1, "retries": 0}, out=tmp_path / "out.jsonl")
        server.bodies.clear()
        server.answer = echo_frames
        assert list(predict(changes, out=tmp_path / "out.jsonl")) == TEST_IDS
        return len(server.bodies)

    assert rows_asked_after_a_failure({}) == 2
    assert rows_asked_after_a_failure({"prompt": "Another."}) == 6


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, {}, "No."), "environment variable OPENAI_API_KEY"),
        ((404, {}, "No such model."), "Check --model"),
        ((307, {"Location": "/elsewhere"}, ""), "final address"),
        ((200, {}, {"hello": "world"}), "did not answer with a chat completion"),
    ],
)
def test_a_wrong_key_model_or_address_stops_the_run(predict, server, answer, message):
    server.answer = lambda body: answer
    with pytest.raises(InputError, match=message):
        predict(limit=1)
    assert server.paths == ["/v1/chat/completions"]


@pytest.mark.parametrize(
    ("answer", "caption"),
    [("<think>Hm.</think>\n A dog  runs. It is fast.", "A dog runs."), ("Mr. Ito bows. He leaves.", "Mr. Ito bows.")],
)
def test_an_answer_becomes_one_line_without_its_reasoning(predict, server, answer, caption):
    server.answer = lambda body: completion(answer)
    assert predict({"max_sentences": 1}, limit=1) == {"clip4": caption}


def test_a_model_that_sees_nothing_is_a_control(predict, tmp_path):
    predict({"video": False, "context": False}, limit=1, out=tmp_path / "out.jsonl")
    assert read_provenance(tmp_path / "out.jsonl").control_reasons


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"frames": 0}, "frames"),
        ({"frame": 2}, "no setting 'frame'"),
        ({"preset": "paper"}, "no preset"),
        ({"prompt": " "}, "prompt is empty"),
        ({"server": "127.0.0.1:1"}, "not a web address"),
        ({"server": "http://name:secret@127.0.0.1:1"}, "cannot hold a password"),
    ],
)
def test_a_wrong_setting_is_named(predict, server, settings, message):
    with pytest.raises(InputError, match=message):
        predict(settings)
    assert not server.bodies
