"""Feature extraction beside the usual way, and twenty copies of a video beside one.

python perf/features.py SOURCE_VIDEO [VIDEOS] [SECONDS]

Needs the `ffmpeg` program and opencv-python-headless. The test video is the source looped to 50 s, as 720p, 25 fps
H.264. Times are given by the clock and by the processor; on a busy machine only the latter mean anything.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import timm
import torch
from ctxcap.benchmark.dataset.frames import frames as read_frames
from ctxcap.benchmark.files import file_hash
from ctxcap.benchmark.video.spans import WHOLE
from ctxcap.builders.features.local import Job, run_local
from ctxcap.builders.features.network import Recipe, choose_dtype
from ctxcap.builders.features.store import Store
from measure import CTXCAP
from PIL import Image

MODEL = "resnet50.a1_in1k"
COPIES = 20


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


@torch.inference_mode()
def usual_way(video, model, folder):
    """As video_features does it: ffmpeg re-encodes to 1 fps, OpenCV reads, PIL resizes, float32 batches of 16."""
    ffmpeg("-i", video, "-filter:v", "fps=fps=1", folder / "slow.mp4")
    capture = cv2.VideoCapture(str(folder / "slow.mp4"))
    images = []
    while (frame := capture.read()[1]) is not None:
        images.append(np.array(Image.fromarray(frame[..., ::-1]).resize((224, 224), Image.Resampling.BILINEAR)))
    mean, std = (torch.tensor(model.pretrained_cfg[name])[:, None, None] for name in ("mean", "std"))
    pixels = (torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2).contiguous() / 255 - mean) / std
    np.save(folder / "slow.npy", torch.cat([model(batch) for batch in pixels.split(16)]).numpy())


def seconds(work):
    """By the clock, and by the processor for this process and its children."""
    before = os.times()
    work()
    after = os.times()
    return np.array([after.elapsed - before.elapsed, sum(after[:4]) - sum(before[:4])])


def show(name, values):
    print(f"{name:<44}{values[0]:>8.2f}{values[1]:>11.2f}")


def beside_the_usual_way(video, count, folder):
    """No time includes loading the network. Our engine is given the video `count` times, and decodes it each time."""
    recipe = Recipe(MODEL, ("pooled",), choose_dtype("auto"), None)
    network = recipe.load()
    model = timm.create_model(MODEL, pretrained=True, num_classes=0).eval()
    jobs = [Job(video, (WHOLE,))] * count

    def ours():
        for job, outcomes in run_local(jobs, recipe, network, 1):
            Store(folder).save(file_hash(job.video), "ours.npy", outcomes[WHOLE][0])

    usual = seconds(lambda: usual_way(video, model, folder))
    tuned = seconds(ours) / count
    show("Seconds a video, the usual way", usual)
    show(f"Seconds a video, ctxcap in {recipe.dtype}", tuned)
    show("  decoding alone, in one thread", seconds(lambda: read_frames(video, size=224)))
    show("Times as fast", usual / tuned)

    exact = Recipe(MODEL, ("pooled",), "float32", None)
    ((_, outcomes),) = run_local(jobs[:1], exact, exact.load(), 1)
    pair = [torch.tensor(features).float() for features in (np.load(folder / "ours.npy"), outcomes[WHOLE][0])]
    print(f"Least cosine of a frame to float32: {torch.cosine_similarity(*pair).min():.4f}")


def copies_beside_one(video, folder):
    """As whole commands."""
    copies = [shutil.copyfile(video, folder / f"copy{number}.mp4") for number in range(COPIES)]

    def command(videos, out):
        arguments = [*CTXCAP, "features", *videos, "--model", MODEL, "--precision", "auto", "--out", folder / out]
        return seconds(lambda: subprocess.run(arguments, check=True, capture_output=True))

    one = command(copies[:1], "one")
    show(f"{COPIES} copies against one", command(copies, "many") / one)


def main(source, count="6", length="50"):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        video = folder / "video.mp4"
        filters = "scale=1280:720,fps=25,format=yuv420p"
        ffmpeg("-stream_loop", -1, "-i", source, "-t", length, "-an", "-vf", filters, video)
        print(f"{'':<44}{'Clock':>8}{'Processor':>11}")
        beside_the_usual_way(video, int(count), folder)
        copies_beside_one(video, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
