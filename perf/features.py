"""Feature extraction beside the usual way, and beside inference alone.

python perf/features.py SOURCE_VIDEO [VIDEOS]

Needs the `ffmpeg` program and opencv-python-headless. The test videos are the source looped to 50 s, as 720p, 25 fps
H.264. No time includes loading the network.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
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
from PIL import Image

MODEL = "resnet50.a1_in1k"


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


@torch.inference_mode()
def usual_way(video, model, folder):
    """As video_features does it: ffmpeg re-encodes to 1 fps, OpenCV reads, PIL resizes, float32 batches of 16."""
    ffmpeg("-i", video, "-filter:v", "fps=fps=1", folder / "slow.mp4")
    capture, images = cv2.VideoCapture(str(folder / "slow.mp4")), []
    while (frame := capture.read()[1]) is not None:
        images.append(np.array(Image.fromarray(frame[..., ::-1]).resize((224, 224), Image.Resampling.BILINEAR)))
    mean, spread = (torch.tensor(model.pretrained_cfg[name])[:, None, None] for name in ("mean", "std"))
    pixels = (torch.from_numpy(np.stack(images)).permute(0, 3, 1, 2).contiguous() / 255 - mean) / spread
    np.save(folder / "slow.npy", torch.cat([model(batch) for batch in pixels.split(16)]).numpy())


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(source, count="6"):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        videos = [folder / f"{number}.mp4" for number in range(int(count))]
        ffmpeg(
            "-stream_loop", -1, "-i", source, "-t", 50, "-an", "-vf", "scale=1280:720,fps=25,format=yuv420p", videos[0]
        )
        for video in videos[1:]:
            shutil.copyfile(videos[0], video)
        recipe = Recipe(MODEL, ("pooled",), choose_dtype("auto"), None)
        network, model = recipe.load(), timm.create_model(MODEL, pretrained=True, num_classes=0).eval()
        frames = read_frames(videos[0], size=224)

        jobs = [Job(video, (WHOLE,)) for video in videos]

        def ours():
            for job, outcomes in run_local(jobs, recipe, network, 1):
                Store(folder).save(file_hash(job.video), f"{job.video.stem}.npy", outcomes[WHOLE][0])

        def inference():
            batches = [frames[: network.batch_size]] * (len(frames) * len(videos) // network.batch_size)
            with ThreadPoolExecutor(torch.get_num_threads(), initializer=torch.set_num_threads, initargs=(1,)) as pool:
                list(pool.map(network, batches))

        usual = seconds(lambda: [usual_way(video, model, folder) for video in videos[:2]]) / 2
        tuned = seconds(ours) / len(videos)
        exact = Recipe(MODEL, ("pooled",), "float32", None)
        ((_, outcomes),) = run_local(jobs[:1], exact, exact.load(), 1)
        (wanted,) = outcomes[WHOLE]
        alone = seconds(inference) / len(videos)
        cosine = torch.cosine_similarity(*(torch.tensor(a).float() for a in (np.load(folder / "0.npy"), wanted))).min()
    print(f"Seconds a video: the usual way {usual:.2f}, ctxcap {tuned:.2f} in {recipe.dtype}, inference {alone:.2f}.")
    print(f"{usual / tuned:.1f} times as fast; {tuned / alone:.2f} times inference alone; least cosine {cosine:.4f}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
