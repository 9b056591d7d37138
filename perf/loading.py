"""Loading a batch of spatial features, beside the usual way, which version 0.1.0 took: `datasets`, in float32.

python perf/loading.py [ROWS] [FRAMES]

The rows are generated, in the shape of `vgg16-conv`. Times are of the processor, with the files in the page cache.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from ctxcap.baselines.data.batches import stack_frames
from ctxcap.baselines.data.features import FeatureReader
from ctxcap.benchmark.dataset.folder import open_split
from torch.nn.utils.rnn import pad_sequence

import ctxcap

FRAME_SHAPE = (196, 512)
REPEATS = 5


def build(folder, rows, frames):
    (folder / "features/maps").mkdir(parents=True)
    features = np.zeros((frames, *FRAME_SHAPE), np.float16)  # mostly zeros, as after a ReLU
    for row in range(rows):
        features[:, :, row] = 1 + np.arange(frames)[:, None]
        np.save(folder / f"features/maps/{row}.npy", features)
    lines = (json.dumps({"id": str(row), "split": "train", "caption": f"Clip {row}"}) for row in range(rows))
    (folder / "captions.jsonl").write_text("\n".join(lines))
    return ctxcap.build_custom(folder, folder / "dataset", features="maps")


def best_seconds(load):
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        load()
        times.append(time.process_time() - start)
    return min(times)


def main(rows=32, frames=50):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HF_DATASETS_CACHE"] = f"{folder}/cache"
        split = open_split(build(Path(folder) / "raw", rows, frames), "custom.maps", "train")
        reader = FeatureReader(split)
        formatted = split.load("features").with_format("numpy")

        def ours():
            return stack_frames([reader[row] for row in range(rows)], frames)[0]

        def usual():
            videos = (np.asarray(formatted[row]["features"], np.float32) for row in range(rows))
            kept = np.arange(frames)
            return pad_sequence([torch.from_numpy(video[kept]) for video in videos], batch_first=True)

        if not all(torch.equal(one.float(), other) for one, other in zip(ours(), usual(), strict=True)):
            sys.exit("The two ways give different batches.")
        our_seconds = best_seconds(ours)
        usual_seconds = best_seconds(usual)
    print(f"A batch of {rows} rows of {frames} frames: ours {our_seconds:.3f} s, the usual way {usual_seconds:.2f} s.")
    print(f"{usual_seconds / our_seconds:.1f} times as fast.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
