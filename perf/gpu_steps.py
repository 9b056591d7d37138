"""The steps of gpu.py, and their generated input.

A step has a `result` to compare, the `difference` between two of them, and a `workload`: something to time, and how
many of the step's units it does. The result is computed first, so that the workload finds its models downloaded.
"""

import json
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ctxcap.benchmark.knowledge.extraction import BuiltIn
from ctxcap.benchmark.video.spans import WHOLE
from ctxcap.builders.features.local import Job, run_local
from ctxcap.builders.features.network import Recipe, choose_dtype
from ctxcap.builders.features.options import feature_options
from ctxcap.builders.sample.pictures import KINDS, render

import ctxcap

_PEOPLE = ("Ada Marsh", "Tomas Reyl", "Nia Okoro", "Ivo Brandt", "Lena Sato", "Omar Quill")
_DEEDS = ("arrested", "met", "attacked", "hired", "sued", "telephoned")
_PLACES = ("Lisbon", "Nairobi", "Oslo", "Lima", "Hanoi", "Quebec")
_VIDEOS = 8
_TRAINING_ROWS = 32
_HELD_OUT_ROWS = 4  # in each of the other two splits


def sentences(count, seed):
    rng = random.Random(seed)
    return [
        f"{rng.choice(_PEOPLE)} {rng.choice(_DEEDS)} {rng.choice(_PEOPLE)} in {rng.choice(_PLACES)} "
        f"after {rng.randrange(2, 999)} days of talks."
        for _ in range(count)
    ]


@dataclass
class Inputs:
    """What both processes read is made by the first that needs it."""

    shared: Path
    scratch: Path  # for one step in one process

    def videos(self):
        paths = [self.shared / "raw" / f"{number}.mp4" for number in range(_VIDEOS)]
        for number, path in enumerate(paths):
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                render(path, KINDS[number % len(KINDS)], random.Random(number))
        return paths

    def raw(self):
        splits = ["train"] * _TRAINING_ROWS + ["validation", "test"] * _HELD_OUT_ROWS
        videos = self.videos()
        rows = []
        for number, split in enumerate(splits):
            caption, *others = sentences(4, seed=number)
            video = videos[number % _VIDEOS].name
            rows.append({"id": number, "split": split, "video": video, "caption": caption, "contexts": others})
        (self.shared / "raw" / "captions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return self.shared / "raw"

    def dataset(self):
        folder = self.shared / "dataset"
        if not folder.exists():
            ctxcap.build_custom(
                self.raw(), folder, features="resnet18.a1_in1k-map", knowledge=BuiltIn.version, precision="float32"
            )
        return folder


def share_unequal(first, second):
    return np.mean([one != other for one, other in zip(first, second, strict=True)])


@dataclass
class Features:
    names: str
    measure = "1 - least cosine of a frame"
    tolerance = 0.02
    unit = "frames"

    def result(self, inputs, precision):
        found = ctxcap.extract_features(inputs.videos()[:2], self.names, inputs.scratch, precision=precision)
        return [np.load(path) for files in found.files.values() for path in files.values()]

    def difference(self, first, second):
        cosines = []
        for pair in zip(first, second, strict=True):
            one, other = (features.reshape(len(features), -1).astype(float) for features in pair)
            cosines.extend((one * other).sum(1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1))
        return 1 - np.min(cosines)

    def workload(self, inputs, scale):
        """Decoding and the network, with its weights loaded already."""
        sets = feature_options(self.names).sets
        recipe = Recipe(sets[0].model, tuple(each.layer for each in sets), choose_dtype("auto"), None)
        network = recipe.load()
        video = inputs.videos()[0]
        jobs = [Job(video, (WHOLE,))] * scale**2
        fps = 4
        return lambda: list(run_local(jobs, recipe, network, fps)), len(jobs) * len(ctxcap.frames(video, fps=fps))


class Extractor:
    measure = "share of texts with other knowledge"
    tolerance = 0.05
    unit = "sentences"

    def result(self, inputs, precision):
        return ctxcap.extract(sentences(40, seed=0), precision=precision)

    def difference(self, first, second):
        return share_unequal(first, second)

    def workload(self, inputs, scale):
        texts = sentences(40 * scale, seed=1)
        return lambda: ctxcap.extract(texts, precision="auto"), len(texts)


class FactScore:
    measure = "points of fact_score"
    tolerance = 0.05
    unit = "captions"

    def result(self, inputs, precision):
        """A score has one precision."""
        return self._score(20, seed=0)

    def difference(self, first, second):
        return abs(first - second)

    def workload(self, inputs, scale):
        return lambda: self._score(20 * scale, seed=1), 20 * scale

    def _score(self, count, seed):
        references = sentences(count, seed)
        captions = [text.replace("talks", "meetings").replace("Lisbon", "Oslo") for text in references]
        return ctxcap.score(captions, references, metrics="fact_score").scores["fact_score"]


@dataclass
class Training:
    model: str
    measure = "relative difference of an epoch's loss"
    tolerance = 0.02
    unit = "rows"

    def result(self, inputs, precision):
        run = self._train(inputs, "compared", epochs=1, precision=precision)
        ctxcap.predict(run, inputs.dataset())  # the beam search has its own tensors to put on the device
        return self._history(run)[0]["loss"]

    def difference(self, first, second):
        return abs(first - second) / first

    def workload(self, inputs, scale):
        """A whole run, with a validation and a checkpoint after each epoch."""
        epochs = max(1, scale // 8)
        stages = len(self._history(inputs.scratch / "compared"))
        return lambda: self._train(inputs, "timed", epochs=epochs, precision="auto"), stages * epochs * _TRAINING_ROWS

    def _train(self, inputs, name, **changes):
        # Dropout would draw other masks on each device.
        settings = {"dropout": 0, "stop_on": "loss", "patience": 99, **changes}
        return ctxcap.train(self.model, inputs.dataset(), inputs.scratch / name, preset="small", settings=settings)

    def _history(self, run):
        return [json.loads(line) for line in (run / "history.jsonl").read_text().splitlines()]


class Vlm:
    measure = "share of other captions, in float32"
    tolerance = 0.25
    unit = "clips"

    def result(self, inputs, precision):
        """In bfloat16 a near tie between two words would change the rest of a caption."""
        return list(self._predict(inputs, limit=4, frames=1, max_tokens=8, precision="float32").values())

    def difference(self, first, second):
        return share_unequal(first, second)

    def workload(self, inputs, scale):
        """A whole run of the small preset, the loading of its model included."""
        rows = min(scale, _TRAINING_ROWS)
        return lambda: self._predict(inputs, limit=rows, batch_size=rows), rows

    def _predict(self, inputs, limit, **changes):
        settings = {"preset": "small", **changes}
        return ctxcap.predict("vlm", inputs.dataset(), split="train", raw=inputs.raw(), limit=limit, settings=settings)


STEPS = {
    "resnet50": Features("resnet50.a1_in1k"),
    "vgg16": Features("vgg16-conv,vgg16-fc2"),
    "siglip": Features("siglip"),
    "extractor": Extractor(),
    "fact_score": FactScore(),
    "kavd": Training("kavd"),
    "s2vt-pointer": Training("s2vt-pointer"),
    "article-only": Training("article-only"),
    "t5-context": Training("t5-context"),
    "vlm": Vlm(),
}
