import subprocess
import sys
import threading

import pytest
from chat_server import ChatServer, completion, refusal
from ctxcap.benchmark import chat
from ctxcap.benchmark.chat import Answer, ChatClient, Message, NoAnswer
from urllib3.util import Retry

from ctxcap import InputError

KEY = "sk-invented-key"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("CTXCAP_API_KEY", KEY)
    with ChatServer() as started:
        yield started


@pytest.fixture
def pauses(monkeypatch):
    """The seconds for which the client would have slept."""
    seconds = []
    monkeypatch.setattr(Retry, "sleep", lambda retry, response=None: seconds.append(retry.get_backoff_time()))
    return seconds


def client(server, **options):
    return ChatClient(server.url, "tiny", max_tokens=20, **options)


def chats(count):
    return [[Message("user", str(number))] for number in range(count)]


def number_in(body):
    return int(body["messages"][0]["content"])


def test_it_imports_neither_torch_nor_pillow():
    program = "import sys, ctxcap.benchmark.chat; assert not {'torch', 'PIL'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_requests_run_side_by_side_and_answers_keep_their_order(server):
    together = threading.Barrier(3, timeout=30)

    def answer(body):
        together.wait()
        return completion(f"Number {number_in(body)}", prompt_tokens=7)

    server.answer = answer
    assert client(server, concurrency=3).ask_all(chats(6)) == [Answer(f"Number {n}", False, 7) for n in range(6)]
    assert set(server.paths) == {"/v1/chat/completions"}


def test_openais_key_goes_to_openai_alone(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    monkeypatch.setenv("MY_KEY", "mine")
    client(server).ask_all(chats(1))
    client(server, api_key_env="MY_KEY").ask_all(chats(1))
    monkeypatch.delenv("CTXCAP_API_KEY")
    client(server).ask_all(chats(1))
    monkeypatch.setattr(chat, "_OPENAI", server.url)
    client(server).ask_all(chats(1))
    assert server.authorisations == [f"Bearer {KEY}", "Bearer mine", None, "Bearer for-openai"]


@pytest.mark.parametrize("status", [429, 529])
def test_a_limit_per_minute_is_outlasted_without_retry_after(server, pauses, status):
    server.answer = lambda body: completion("Yes.") if sum(pauses) > 61 else refusal("Slow down.", status)
    assert client(server).ask_all(chats(1)) == [Answer("Yes.")]


def test_a_request_that_loses_the_race_for_a_rate_limit_goes_on_waiting(server):
    asking = client(server, retries=0)

    def answer(body):
        if number_in(body) == 0 and len(server.bodies) < 6:
            asking.ask([Message("user", "1")])
            return refusal("Slow down.", 429)
        return completion("Yes.")

    server.answer = answer
    assert asking.ask_all(chats(1)) == [Answer("Yes.")]
    server.answer = lambda body: refusal("No credit left.", 429)
    with pytest.raises(InputError, match="No credit left"):
        asking.ask_all(chats(1))


def test_parameters_that_the_model_refuses_are_left_out_and_recorded(server):
    def answer(body):
        sent = [name for name in ("temperature", "max_tokens") if name in body]
        return refusal(f"Unsupported parameter: '{sent[0]}'.") if sent else completion("Yes.")

    server.answer = answer
    asking = client(server, concurrency=1)
    assert asking.ask_all(chats(3)) == [Answer("Yes.")] * 3
    assert asking.refused_parameters == {"max_tokens", "temperature"}
    assert len(server.bodies) == 5


@pytest.mark.parametrize(
    "reason", ["'max_tokens' is too large for this context.", "Bad image in {'max_tokens': 20, 'temperature': 0}"]
)
def test_a_refusal_that_only_mentions_a_parameter_does_not_drop_it(server, reason):
    server.answer = lambda body: completion("Yes.") if number_in(body) else refusal(f"{reason} {KEY}")
    asking = client(server, concurrency=1)
    first, second = asking.ask_all(chats(2))
    assert first.reason.endswith(f"{reason} [key]")
    assert second == Answer("Yes.")
    assert not asking.refused_parameters
    assert server.bodies[-1]["max_tokens"] == 20


@pytest.mark.parametrize("accepted", [0, 3])
def test_it_stops_early_with_the_whole_reason_once_every_request_is_refused(server, accepted):
    reason = "The project has been closed. " * 20 + "Ask its owner."
    server.answer = lambda body: completion("Yes.") if len(server.bodies) <= accepted else refusal(reason)
    with pytest.raises(InputError, match=reason):
        client(server, concurrency=1).ask_all(chats(100))
    assert len(server.bodies) < 20


def test_a_long_run_of_chats_that_are_refused_costs_only_themselves(server):
    server.answer = lambda body: refusal("Too long.") if 0 < number_in(body) < 30 else completion("Yes.")
    answers = client(server, concurrency=1).ask_all(chats(31))
    assert [number for number, answer in enumerate(answers) if isinstance(answer, Answer)] == [0, 30]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion(" \n"), "is empty"),
        (completion(None, "length", reasoning_content="Hm"), "raise max_tokens"),
        (completion(None, refusal="Not that."), "refused: Not that."),
        (completion("A man", "content_filter"), "content filter"),
    ],
)
def test_an_empty_answer_or_a_refusal_is_no_answer(server, reply, reason):
    server.answer = lambda body: reply
    (answer,) = client(server).ask_all(chats(1))
    assert isinstance(answer, NoAnswer)
    assert reason in answer.reason


def test_an_empty_answer_is_asked_for_again_and_parts_are_joined(server):
    parts = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "A dog"}]
    replies = [completion(""), completion(parts, "length")]
    server.answer = lambda body: replies.pop(0)
    assert client(server).ask_all(chats(1)) == [Answer("A dog", is_cut_off=True)]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, {}, "No."), "environment variable CTXCAP_API_KEY"),
        ((404, {}, "No such model."), "Check the model's name"),
        ((307, {"Location": "/elsewhere"}, ""), "the final one"),
        ((200, {}, {"hello": "world"}), "did not answer with a chat completion"),
    ],
)
def test_a_wrong_key_model_or_address_stops_the_run(server, reply, message):
    server.answer = lambda body: reply
    with pytest.raises(InputError, match=message):
        client(server).ask_all(chats(1))
    assert server.paths == ["/v1/chat/completions"]
