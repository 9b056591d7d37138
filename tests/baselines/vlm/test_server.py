"""The whole predictor, against a server that shows what it was sent."""

import base64
import io
import json
import shutil

import numpy as np
import pytest
from chat_server import ChatServer, completion, refusal
from ctxcap.baselines.vlm.prompt import CONTEXT_PROMPT
from ctxcap.benchmark.provenance import provenance_path, read_provenance
from locations import DATA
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
                "group": f"Film: {number // 4}",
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
    monkeypatch.setenv("CTXCAP_API_KEY", KEY)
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
    assert f"each row's frames, contexts will be sent to {server.url}" in caption


def test_options_choose_what_the_model_sees(predict, server, tmp_path):
    (tmp_path / "prompt.txt").write_text("Say {{what}}.\r\n", "utf-16")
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


def test_a_row_that_is_refused_or_gets_no_caption_costs_only_itself(predict, server, tmp_path):
    answers = [(429, {"Retry-After": 0}, {}), completion("One."), refusal(f"Too long for {KEY}")]
    answers += [completion(None), completion(""), completion("I'm sorry, but I can't help with that.")]
    server.answer = lambda body: answers.pop(0)
    assert predict({"concurrency": 1}, limit=4, out=tmp_path / "out.jsonl") == {"clip4": "One."}
    skipped = read_provenance(tmp_path / "out.jsonl").skipped
    assert "Too long for [key]" in skipped["clip5"]
    assert "empty" in skipped["clip6"]
    assert "refusal" in skipped["clip7"]


def test_an_answer_that_was_cut_off_gets_more_tokens_once(predict, server):
    server.answer = lambda body: completion("A dog", "length") if body["max_tokens"] < 40 else completion("A dog runs.")
    assert predict({"max_tokens": 10}, limit=1) == {"clip4": "A dog runs."}
    with pytest.raises(InputError, match="raise max_tokens"):
        predict({"max_tokens": 5}, limit=1)


def test_a_model_that_never_writes_a_caption_is_stopped_early(predict, server, monkeypatch):
    monkeypatch.setattr("ctxcap.baselines.vlm.predictor._HOPELESS", 4)
    server.answer = lambda body: completion("I'm sorry, but I can't help with that.")
    with pytest.raises(InputError, match=r"None of the first 4 answers.*refusal"):
        predict({"concurrency": 1})
    assert len(server.bodies) == 4


def test_the_record_names_the_served_model_and_the_parameters_that_it_refused(predict, server, tmp_path):
    server.answer = lambda body: refusal("No temperature.") if "temperature" in body else served_as("tiny-1", body)
    predict(out=tmp_path / "out.jsonl")
    settings = read_provenance(tmp_path / "out.jsonl").settings
    assert (settings["served_models"], settings["refused_parameters"]) == (["tiny-1"], ["temperature"])


def served_as(name, body):
    status, headers, answer = echo_frames(body)
    return status, headers, answer | {"model": name}


@pytest.mark.parametrize(
    ("changes", "served", "asked"), [({}, "tiny-1", 3), ({"prompt": "Another."}, "tiny-1", 6), ({}, "tiny-2", 7)]
)
def test_a_run_that_failed_resumes_unless_its_prompt_or_model_has_changed(
    predict, server, tmp_path, changes, served, asked
):
    server.answer = lambda body: (503, {}, "") if "Story 9" in str(body) else served_as("tiny-1", body)
    with pytest.raises(InputError, match="it will resume"):
        predict({"concurrency": 1, "retries": 0}, out=tmp_path / "out.jsonl")
    server.bodies.clear()
    server.answer = lambda body: served_as(served, body)
    assert list(predict(changes, out=tmp_path / "out.jsonl")) == TEST_IDS
    assert len(server.bodies) == asked


def like_ollama(room, tokens_of_a_frame=100):
    """It drops frames from the front until the rest fits, and then words."""

    def answer(body):
        words, frames = len(text_of(body["messages"][-1]).split()), len(frames_of(body["messages"][-1]))
        while frames and words + frames * tokens_of_a_frame > room:
            frames -= 1
        return completion("A caption.", prompt_tokens=min(room, words + frames * tokens_of_a_frame))

    return answer


@pytest.mark.parametrize("settings", [{"frames": 4}, {"video": False, "prompt": "Describe it. " * 300}])
def test_a_server_that_drops_the_start_of_a_chat_is_noticed(predict, server, settings):
    server.answer = like_ollama(room=400)
    with pytest.raises(InputError, match="OLLAMA_CONTEXT_LENGTH"):
        predict(settings)
    server.bodies.clear()
    server.answer = like_ollama(room=700)
    assert list(predict(settings)) == TEST_IDS
    assert len(server.bodies) == len(TEST_IDS) + 1


def test_a_server_that_does_not_count_frames_is_not_accused_of_dropping_them(predict, server):
    server.answer = like_ollama(room=400, tokens_of_a_frame=0)
    assert list(predict()) == TEST_IDS


def test_a_prompt_gets_the_models_own_earlier_captions_of_the_same_film(predict, server):
    server.answer = lambda body: completion(f"Clip {frames_of(body['messages'][0])[0] // 100}.")
    predict({"context": False, "prompt": "So far: {earlier_captions}", "earlier_captions": 2})
    prompts = {frames_of(body["messages"][0])[0] // 100: text_of(body["messages"][0]) for body in server.bodies}
    assert [prompts[n] for n in (4, 7, 9)] == ["So far: ", "So far: Clip 5.\nClip 6.", "So far: Clip 8."]


def test_a_row_is_shown_the_pictures_of_its_own_films_characters(predict, server, tmp_path):
    (tmp_path / "cast/film 1").mkdir(parents=True)
    for name in ("film 1/Ilka_Borun.PNG", "Narrator.jpg"):
        Image.new("RGB", (640, 480), "red").save(tmp_path / "cast" / name)
    predict({"context": False, "characters": tmp_path / "cast", "concurrency": 1}, out=tmp_path / "out.jsonl")
    first, *_, last = (body["messages"][0] for body in server.bodies)
    assert text_of(first).startswith(
        "Picture 1 shows the character Ilka Borun.\nPicture 2 shows the character Narrator.\nThe other pictures"
    )
    assert "Ilka" not in text_of(last)
    assert (len(first["content"]), len(last["content"])) == (5, 4)
    assert read_provenance(tmp_path / "out.jsonl").settings["characters"]
    (tmp_path / "cast/Narrator.jpg").write_text("no picture")
    with pytest.raises(InputError, match=r"Narrator\.jpg cannot be read"):
        predict({"characters": tmp_path / "cast"})


def test_the_duration_and_the_tasks_other_inputs_are_shown_also_without_the_video(server):
    settings = {"server": server.url, "model_name": "tiny", "video": False}
    ctxcap.predict("vlm", DATA / "format-1", settings=settings, limit=1)
    row = ctxcap.load_inputs(DATA / "format-1")[0]
    text = text_of(server.bodies[0]["messages"][0])
    assert f"Scene heading: {row['scene_heading']}" in text
    assert f"lasts {row['duration']:.1f} seconds" in text


def test_a_model_that_sees_nothing_is_a_control(predict, tmp_path):
    predict({"video": False, "context": False}, limit=1, out=tmp_path / "out.jsonl")
    assert read_provenance(tmp_path / "out.jsonl").control_reasons


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"frames": 0}, "frames"),
        ({"frame": 2}, "no setting 'frame'"),
        ({"preset": "paper"}, "no preset"),
        ({"prompt": "Copy {caption}."}, r"placeholder \{caption\}.*Choose from: \{contexts\}"),
        ({"characters": "nowhere"}, "no picture for any film"),
        ({"prompt": " "}, "prompt is empty"),
        ({"server": "127.0.0.1:1"}, "not a web address"),
        ({"server": "http://name:secret@127.0.0.1:1"}, "cannot hold a password"),
    ],
)
def test_a_wrong_setting_is_named(predict, server, settings, message):
    with pytest.raises(InputError, match=message):
        predict(settings)
    assert not server.bodies
