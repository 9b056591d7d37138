import json
import os
import shutil
import subprocess
import sys
import time

import datasets
import numpy as np
import pytest
import timm
import torch
from ctxcap.benchmark.files import file_hash, value_hash
from ctxcap.benchmark.video.files import Clip
from ctxcap.benchmark.video.spans import Span
from ctxcap.builders.features import local
from ctxcap.builders.features.compute import compute
from ctxcap.builders.features.network import Network, Recipe
from ctxcap.builders.features.options import SIGLIP, feature_options
from ctxcap.builders.features.store import Store
from ctxcap.builders.sample.films import write_film_sample
from locations import DATA
from safetensors.torch import save_file
from videos import numbers, write_video

import ctxcap

MODEL = "resnet18.a1_in1k"


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    """Random ones, for the tests that are about everything but the weights."""
    folder = tmp_path_factory.mktemp("weights")
    torch.manual_seed(0)
    save_file(timm.create_model(MODEL).state_dict(), folder / "model.safetensors")
    return folder


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    return [write_video(folder / f"{n}.mp4", range(40 + 25 * (n % 4)), first=50 * n) for n in range(16)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.npy")}


def test_features_are_timms_own_and_reduced_precision_is_close(hub, videos, tmp_path):
    model = timm.create_model(MODEL, pretrained=True, num_classes=0).eval()
    pixels = torch.from_numpy(ctxcap.frames(videos[1], size=224)) / 255
    pixels = (pixels - torch.tensor(model.pretrained_cfg["mean"])) / torch.tensor(model.pretrained_cfg["std"])
    with torch.no_grad():
        wanted = model(pixels.permute(0, 3, 1, 2))
    for precision, least in (("float32", 0.9999), ("auto", 0.98)):
        ctxcap.extract_features(videos[:3], [MODEL, f"{MODEL}-map"], tmp_path, precision=precision)
        pooled, places = (np.load(tmp_path / name / "1.npy") for name in (MODEL, f"{MODEL}-map"))
        assert (pooled.dtype, places.shape) == (np.float16, (3, 49, 512))
        for found in (pooled, places.mean(1)):
            assert torch.cosine_similarity(torch.from_numpy(found).float(), wanted).min() > least


def test_features_equal_those_that_the_first_release_stored(hub, tmp_path):
    stored = ctxcap.load_inputs(DATA / "news-format-1", f"news-video.{MODEL}", "train", video=True).with_format("numpy")
    videos = [DATA / "replay-format-1" / "news-raw" / row["video_path"] for row in stored]
    files = ctxcap.extract_features(videos, MODEL, tmp_path, precision="float32").files[MODEL]
    for row, video in zip(stored, videos, strict=True):
        assert np.allclose(np.load(files[video]), row["features"], rtol=2e-3, atol=1e-3)


def test_siglip_features_are_transformers_own(hub, videos, tmp_path):
    from transformers import AutoImageProcessor, SiglipVisionModel

    pixels = AutoImageProcessor.from_pretrained(SIGLIP)(ctxcap.frames(videos[1], size=224), return_tensors="pt")
    with torch.no_grad():
        wanted = SiglipVisionModel.from_pretrained(SIGLIP)(**pixels)
    for precision, least in (("float32", 0.9999), ("auto", 0.99)):
        ctxcap.extract_features(videos[1], "siglip,siglip-map", tmp_path, precision=precision)
        pooled = torch.from_numpy(np.load(tmp_path / "siglip" / "1.npy")).float()
        places = torch.from_numpy(np.load(tmp_path / "siglip-map" / "1.npy")).float()
        assert (pooled.shape, places.shape) == ((3, 768), (3, 196, 768))
        assert torch.cosine_similarity(pooled, wanted.pooler_output).min() > least
        assert torch.cosine_similarity(places, wanted.last_hidden_state, dim=2).mean() > least


@pytest.mark.slow
def test_the_papers_layers():
    frames = np.random.default_rng(0).integers(0, 255, (1, 224, 224, 3), np.uint8)
    conv, fc2, pooled = feature_options("vgg16-conv,vgg16-fc2,resnet152").sets
    vgg, seen = timm.create_model(conv.model), []
    for layer in (vgg.features[29], vgg.pre_logits.act2):  # conv5_3's ReLU, and fc2's
        layer.register_forward_hook(lambda module, inputs, output: seen.append(output.clone()))
    network = Network(vgg, Recipe(conv.model, (conv.layer, fc2.layer), "float32", None))
    network.batch_size = 1
    places, dense = network(frames)
    assert (places.shape, dense.shape, len(seen)) == ((1, 196, 512), (1, 4096), 2)
    assert np.array_equal(places[0, 15], seen[0][0, :, 1, 1].half())
    assert np.array_equal(dense[0], seen[1].flatten().half())
    assert Network(timm.create_model(pooled.model), Recipe(pooled.model, ("pooled",), "float32", None)).shapes == [
        (2048,)
    ]


@pytest.mark.slow
def test_weights_are_never_random(videos, weights, tmp_path):
    with pytest.raises(ctxcap.InputError, match="could not be loaded"):
        ctxcap.extract_features(videos[0], "resnet34", tmp_path, weights=weights)
    with pytest.raises(ctxcap.InputError, match="could not be loaded"):
        ctxcap.extract_features(videos[0], "siglip", tmp_path, weights=weights)
    with pytest.raises(ctxcap.InputError, match="no feature set"):
        ctxcap.extract_features(videos[0], "resnet-19", tmp_path)


@pytest.mark.slow
def test_reuse_goes_by_content_and_options_and_a_bad_file_stops_no_other(videos, weights, tmp_path):
    paths, out = [tmp_path / f"{name}.mp4" for name in "abc"], tmp_path / "out"

    def run(*sources, **options):
        for path, source in zip(paths, sources, strict=True):
            path.write_bytes(source.read_bytes() if source else b"not a video")
        return ctxcap.extract_features(paths, MODEL, out, weights=weights, **options)

    assert run(videos[0], None, videos[1]).dropped[paths[1]].reason == "unreadable"
    first = contents(out)
    assert run(videos[2], videos[1], videos[1]).reused == paths[1:]
    assert contents(out)["b.npy"] == first["c.npy"]
    assert contents(out)["a.npy"] != first["a.npy"]
    assert run(videos[2], videos[1], videos[1], fps=2).reused == []


@pytest.mark.slow
def test_spans_and_copies_of_a_video_are_decoded_once(videos, weights, tmp_path, monkeypatch):
    decoded = []
    decode = local.decode
    monkeypatch.setattr(local, "decode", lambda job, **options: decoded.append(job) or decode(job, **options))
    video = videos[3]  # 4.6 s
    copy = shutil.copyfile(video, tmp_path / "copy.mp4")
    whole, early, late = Clip(video), Clip(video, Span(-0.2, 2)), Clip(copy, Span(3, 5))
    outside = Clip(copy, Span(7, 9))
    options = feature_options(MODEL, weights=weights)
    result = compute([whole, early, late, outside], options, Store(tmp_path))
    assert len(decoded) == 1
    features = {clip: np.load(path) for clip, path in result.files[MODEL].items()}
    assert np.array_equal(features[early], features[whole][:2])
    assert np.array_equal(features[late], features[whole][3:])
    assert "lies outside copy.mp4" in result.dropped[outside].detail
    assert len({result.content_hash(clip) for clip in features}) == 3
    assert result.files[MODEL][whole].stem == value_hash([file_hash(video), result.settings[MODEL]])
    assert compute([Clip(video, Span(3.0, 5.0))], options, Store(tmp_path)).reused


@pytest.mark.slow
def test_after_a_kill_only_unfinished_videos_are_done_again(videos, weights, tmp_path):
    arguments = [videos[0].parent, "--model", MODEL, "--weights", weights, "--fps", 3, "--out", tmp_path / "killed"]
    with subprocess.Popen([sys.executable, "-m", "ctxcap", "features", *map(str, arguments)]) as process:
        while process.poll() is None and len(contents(tmp_path / "killed")) < 2:
            time.sleep(0.005)
        process.kill()
    finished = len(contents(tmp_path / "killed"))
    assert 2 <= finished < len(videos)
    assert len(ctxcap.extract_features(videos, MODEL, tmp_path / "killed", weights=weights, fps=3).reused) == finished
    ctxcap.extract_features(videos[::-1], MODEL, tmp_path / "whole", weights=weights, fps=3)
    assert contents(tmp_path / "killed") == contents(tmp_path / "whole")


KILLING_A_WORKER = """
import os, signal, sys, threading, time
from pathlib import Path
import ctxcap
from ctxcap.builders.cluster import cluster, map_on_ray

videos, model, weights, out = sys.argv[1:]

def kill():
    while not list(Path(out).glob("*.npy")):
        time.sleep(0.005)
    (actor,) = [p for p in psutil.Process().children(recursive=True) if "MapWorker" in " ".join(p.cmdline())][:1]
    os.kill(actor.pid, signal.SIGKILL)
    print("killed after", len(list(Path(out).glob("*.npy"))))

with cluster("ray"):
    import ray, psutil
    assert ray.nodes()[0]["NodeManagerAddress"] == "127.0.0.1"
    threading.Thread(target=kill, daemon=True).start()
    ctxcap.extract_features(videos, model, out, weights=weights, fps=3, engine="ray")
    assert sorted(map_on_ray(sum, [[1, 2], [3, 4]])) == [3, 7]
"""


@pytest.mark.slow
def test_ray_gives_equal_results_though_a_worker_is_killed(videos, weights, tmp_path):
    command = [sys.executable, "-c", KILLING_A_WORKER, videos[0].parent, MODEL, weights, tmp_path / "ray"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout.split("killed after")[1].split()[0]) < len(videos)
    ctxcap.extract_features(videos, MODEL, tmp_path / "local", weights=weights, fps=3)
    assert contents(tmp_path / "ray") == contents(tmp_path / "local")


def test_a_batch_that_the_gpu_cannot_hold_is_halved(videos, weights, tmp_path, monkeypatch):
    options = {"weights": weights, "fps": 3, "precision": "float32"}
    whole = ctxcap.extract_features(videos[0], MODEL, tmp_path / "whole", **options)
    run = Network._run

    def with_little_memory(network, frames):
        if len(frames) > 2:
            raise torch.OutOfMemoryError
        return run(network, frames)

    monkeypatch.setattr(Network, "_run", with_little_memory)
    halved = ctxcap.extract_features(videos[0], MODEL, tmp_path / "halved", **options)
    (first,), (second,) = (found.files[MODEL].values() for found in (whole, halved))
    assert np.allclose(np.load(first), np.load(second), atol=1e-3, rtol=1e-2)


ON_TWO_NODES = """
import socket, subprocess, sys
from ray.cluster_utils import Cluster

with socket.create_server(("127.0.0.1", 0)) as free:
    port = free.getsockname()[1]
nodes = Cluster()
try:
    # The head has no CPU, so the work can only be done by the other node.
    nodes.add_node(num_cpus=0, include_dashboard=False, ray_client_server_port=port, object_store_memory=200_000_000)
    nodes.add_node(num_cpus=2, object_store_memory=200_000_000)
    assert nodes.address.startswith("127.0.0.1:")
    sys.exit(subprocess.run([sys.executable, "-c", *sys.argv[1:], f"ray://127.0.0.1:{port}"]).returncode)
finally:
    nodes.shutdown()
"""
OVER_RAYS_CLIENT = """
import sys
import ctxcap
from ctxcap.builders.cluster import cluster, map_on_ray
from ray.util.client.worker import Worker

def aborted_once(*arguments):
    Worker._server_init = server_init
    raise ConnectionAbortedError("as when Ray's process for a client dies at its start")

server_init, Worker._server_init = Worker._server_init, aborted_once
videos, model, weights, out, address = sys.argv[1:]
with cluster("ray", address):
    import ray
    assert len(ray.nodes()) == 2
    ctxcap.extract_features(videos, model, out, weights=weights, fps=3, engine="ray", ray_address=address)
    assert sorted(map_on_ray(sum, [[1, 2], [3, 4]])) == [3, 7]
"""


@pytest.mark.slow
def test_a_cluster_of_two_nodes_gives_equal_results_over_a_ray_address(videos, weights, tmp_path):
    # As in `cluster`: these keep Ray on loopback, and from asking the clouds' metadata addresses where it runs.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    private = {"HOME": str(tmp_path), "RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    command = [sys.executable, "-c", ON_TWO_NODES, OVER_RAYS_CLIENT, videos[0].parent, MODEL, weights, tmp_path / "ray"]
    done = subprocess.run(command, env=os.environ | private, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    ctxcap.extract_features(videos, MODEL, tmp_path / "local", weights=weights, fps=3)
    assert contents(tmp_path / "ray") == contents(tmp_path / "local")


WITH_A_DECLARED_GPU = """
import sys
from functools import partial
import ctxcap
from ctxcap.builders import cluster

videos, model, weights, out = sys.argv[1:]
start = cluster._start

def start_with_a_gpu(*arguments):
    import ray  # only now, when `cluster` has set the environment that keeps it on loopback
    ray.init = partial(ray.init, num_gpus=1)
    start(*arguments)

with cluster.cluster("ray"):  # a build starts one for its knowledge, and then one for its features
    pass
cluster._start = start_with_a_gpu
with cluster.cluster("ray"):
    assert cluster.actor_options()["num_gpus"] == 1
    found = ctxcap.extract_features(videos, model, out, weights=weights, precision="auto", engine="ray")
    print(found.settings[model]["precision"])
"""


@pytest.mark.slow
def test_ray_runs_with_a_gpu_resource_in_the_precision_that_its_worker_can_use(videos, weights, tmp_path):
    command = [sys.executable, "-c", WITH_A_DECLARED_GPU, videos[0], MODEL, weights, tmp_path / "ray"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=400)
    assert done.returncode == 0, done.stderr
    here = ctxcap.extract_features(videos[0], MODEL, tmp_path / "local", weights=weights, precision="auto")
    assert done.stdout.split()[-1] == here.settings[MODEL]["precision"]
    assert contents(tmp_path / "ray") == contents(tmp_path / "local")


@pytest.mark.slow
def test_a_build_extracts_from_clips_and_imports_released_features(videos, weights, tmp_path):
    raw, out = tmp_path / "raw", tmp_path / "out"
    clocks = dict.fromkeys(write_film_sample(raw), (1, 0))
    shutil.rmtree(raw / "clips")  # so that most rows lack one
    ctxcap.build_lsmdc_context(raw, out, clocks=clocks)
    rows = ctxcap.load_inputs(out, video=True).to_list()
    for row, video in zip(rows[:3], videos, strict=False):
        (raw / row["video_path"]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(video, raw / row["video_path"])
        for name, steps, width in (("resnet152", 4, 2048), ("i3d_200", 2, 1024)):
            path = raw / "features" / name / row["video_path"].removeprefix("clips/")
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path.with_suffix(".npy"), np.arange(steps, dtype=np.float32)[:, None].repeat(width, 1))
    assert numbers(ctxcap.frames(rows[1], raw)) == [50, 75, 100]

    ctxcap.build_lsmdc_context(raw, out, clocks=clocks, features="resnet152-i3d")
    joined = ctxcap.load_inputs(out, "lsmdc-context-ad.resnet152-i3d").with_format("numpy")[0]["features"]
    assert joined[:, [0, 2047, 2048, 3071]].tolist() == [[0, 0, 0, 0], [1, 1, 0, 0], [2, 2, 1, 1], [3, 3, 1, 1]]

    name, store = f"{MODEL}-map", tmp_path / "store"
    ctxcap.extract_features(videos[:3], name, store, weights=weights)
    ctxcap.build_lsmdc_context(raw, out, clocks=clocks, features=name, weights=weights, feature_store=store)
    assert len(contents(store)) == 3
    for streaming in (False, True):
        loaded = datasets.load_dataset(str(out), f"lsmdc-context-ad.{name}", split="test", streaming=streaming)
        assert loaded.features["features"] == datasets.Array3D((None, 49, 512), "float16")
        for number, row in zip(range(3), loaded.with_format("numpy"), strict=True):
            assert np.array_equal(row["features"], np.load(store / f"{number}.npy"))
    manifest = json.loads((out / "manifest.json").read_text())
    assert manifest["configs"][f"lsmdc-context-ad.{name}"]["features"]["precision"] == "float32"
    assert (rows[3]["id"], "no video") in [(dropped["item"], dropped["reason"]) for dropped in manifest["dropped"]]
