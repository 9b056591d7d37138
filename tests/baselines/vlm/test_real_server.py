"""The predictor against `transformers serve`, which shares none of our mock's assumptions."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests
from ctxcap.baselines.vlm.settings import REVISIONS, SMALL_MODEL
from ctxcap.benchmark.provenance import read_provenance
from PIL import Image
from transformers import AutoProcessor
from transformers.utils import cached_file

import ctxcap
from ctxcap import InputError

COLOURS = ("red", "blue")


@pytest.fixture(scope="module")
def model(hub, tmp_path_factory):
    """The small preset's, without the cutting of each picture into 17 tiles."""
    folder = tmp_path_factory.mktemp("model")
    for name in ("config.json", "generation_config.json", "model.safetensors"):
        (folder / name).symlink_to(Path(cached_file(SMALL_MODEL, name, revision=REVISIONS[SMALL_MODEL])).resolve())
    processor = AutoProcessor.from_pretrained(SMALL_MODEL, revision=REVISIONS[SMALL_MODEL])
    processor.image_processor.do_image_splitting = False
    processor.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def server(model):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model, "--dtype", "float32"]
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)], env=environment) as process:
        try:
            deadline = time.monotonic() + 300
            while not is_up(port):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()


def is_up(port):
    try:
        return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
    except requests.RequestException:
        return False


@pytest.fixture
def predict(server, model, tmp_path):
    for colour in COLOURS:
        Image.new("RGB", (64, 64), colour).save(tmp_path / f"{colour}.png")
    rows = [{"id": name, "split": "test", "image": f"{name}.png", "caption": f"A {name} square."} for name in COLOURS]
    (tmp_path / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    dataset = ctxcap.build_custom(tmp_path, tmp_path / "dataset")

    def run(limit=None, **changes):
        settings = {"server": server, "model_name": model, "retries": 0, **changes}
        return ctxcap.predict("vlm", dataset, raw=tmp_path, out=tmp_path / "p.jsonl", limit=limit, settings=settings)

    return run


def test_each_row_is_captioned_from_its_own_picture(predict, model, tmp_path):
    captions = predict(prompt="What colour is this? Answer in one word.", max_tokens=10)
    assert all(colour in captions[colour].lower() for colour in COLOURS)
    (served,) = read_provenance(tmp_path / "p.jsonl").settings["served_models"]
    assert served.startswith(model)


def test_an_answer_that_the_server_cuts_off_is_no_caption(predict):
    with pytest.raises(InputError, match="cut off"):
        predict(limit=1, prompt="Describe this picture at length.", max_tokens=1)


def test_the_servers_reason_for_a_wrong_model_is_shown(predict, model):
    with pytest.raises(InputError, match="another-model"):
        predict(limit=1, model_name="another-model")
