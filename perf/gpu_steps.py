"""The steps of gpu.py, and their generated input.

A step has a `result` to compare, the `difference` between two of them, and a `workload`: something to time, and how
many of the step's units it does. The result is computed first, so that the workload finds its models downloaded.
"""

import json
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ctxcap.baselines.vlm.local import LocalModel
from ctxcap.baselines.vlm.settings import make_settings
from ctxcap.benchmark.chat import Message
from ctxcap.benchmark.hardware import choose_device
from ctxcap.benchmark.metrics.facts.networks import load_network
from ctxcap.benchmark.networks.precision import full_precision
from ctxcap.benchmark.video.spans import WHOLE
from ctxcap.builders.features.local import Job, run_local
from ctxcap.builders.features.network import Recipe, choose_dtype
from ctxcap.builders.features.options import feature_options
from ctxcap.builders.sample.pictures import KINDS, render
from PIL import Image
from random_models import T5, VLM, RandomModels

import ctxcap

_PEOPLE = ("Ada Marsh", "Tomas Reyl", "Nia Okoro", "Ivo Brandt", "Lena Sato", "Omar Quill")
_VERBS = ("arrested", "met", "attacked", "hired", "sued", "telephoned")
_PLACES = ("Lisbon", "Nairobi", "Oslo", "Lima", "Hanoi", "Quebec")
WORDS = " ".join([*_PEOPLE, *_VERBS, *_PLACES, "in after days of talks meetings"]).split()
_VIDEOS = 8
_TRAINING_ROWS = 32
_HELD_OUT_ROWS = 4  # in each of the other two splits


def sentences(count, seed):
    rng = random.Random(seed)
    return [
        f"{rng.choice(_PEOPLE)} {rng.choice(_VERBS)} {rng.choice(_PEOPLE)} in {rng.choice(_PLACES)} "
        f"after {rng.randrange(2, 999)} days of talks."
        for _ in range(count)
    ]


@dataclass
class Inputs:
    """What both processes read is made by the first that needs it."""

    shared: Path
    scratch: Path  # for one step in one process
    models: RandomModels | None  # None for the real ones

    def weights(self, network):
        return self.models and self.models.folder(network)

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
            video = videos[{"validation": -2, "test": -1}.get(split, number % (_VIDEOS - 2))]
            clip = {"video": video.name, "start": number / 100}
            rows.append({"id": number, "split": split, **clip, "caption": caption, "contexts": others})
        (self.shared / "raw" / "captions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return self.shared / "raw"

    def dataset(self):
        folder = self.shared / "dataset"
        if not folder.exists():
            features = {"features": "resnet18.a1_in1k-map", "weights": self.weights("resnet18.a1_in1k")}
            ctxcap.build_custom(self.raw(), folder, **features, knowledge="bert-ace-1", precision="float32")
        return folder


def share_unequal(first, second):
    return np.mean([one != other for one, other in zip(first, second, strict=True)])


def largest_difference(first, second):
    return np.abs(np.subtract(first, second)).max()


class Step:
    packages = ()  # of an extra; without them the step is skipped


@dataclass
class Features(Step):
    names: str
    measure = "1 - least cosine of a frame"
    tolerance = 0.02
    unit = "frames"

    def result(self, inputs, precision):
        return self._arrays(self._extract(inputs, inputs.videos()[:2], precision=precision))

    def difference(self, first, second):
        cosines = []
        for pair in zip(first, second, strict=True):
            one, other = (features.reshape(len(features), -1).astype(float) for features in pair)
            cosines.extend((one * other).sum(1) / np.linalg.norm(one, axis=1) / np.linalg.norm(other, axis=1))
        return 1 - np.min(cosines)

    def workload(self, inputs, scale):
        """Decoding and the network, with its weights loaded already."""
        options = feature_options(self.names, weights=self._weights(inputs))
        sets = options.sets
        recipe = Recipe(sets[0].model, tuple(each.layer for each in sets), choose_dtype("auto"), options.weights)
        network = recipe.load()
        video = inputs.videos()[0]
        jobs = [Job(video, (WHOLE,))] * scale**2
        fps = 4
        return lambda: list(run_local(jobs, recipe, network, fps)), len(jobs) * len(ctxcap.frames(video, fps=fps))

    def _weights(self, inputs):
        return inputs.weights(feature_options(self.names).sets[0].model)

    def _extract(self, inputs, videos, out="compared", **options):
        weights = self._weights(inputs)
        return ctxcap.extract_features(videos, self.names, inputs.scratch / out, weights=weights, **options)

    def _arrays(self, found):
        return [np.load(path) for files in found.files.values() for path in files.values()]


class FeaturesOnRay(Features):
    """Against the local engine."""

    packages = ("ray",)

    def result(self, inputs, precision):
        engine = "local" if precision == "float32" else "ray"
        found = self._extract(inputs, inputs.videos()[:2], precision=precision, engine=engine)
        if found.settings[self.names]["precision"] != choose_dtype(precision):
            raise RuntimeError("Ray's worker did not get this process's kind of device.")
        return self._arrays(found)

    def workload(self, inputs, scale):
        """A whole run, the start of Ray included."""
        fps = min(scale, 25)
        frames = sum(len(ctxcap.frames(video, fps=fps, size=8)) for video in inputs.videos())
        options = {"fps": fps, "precision": "auto", "engine": "ray"}
        return lambda: self._extract(inputs, inputs.videos(), "timed", **options), frames


class Extractor(Step):
    measure = "share of texts with other knowledge"
    tolerance = 0.05
    unit = "sentences"

    def result(self, inputs, precision):
        found = ctxcap.extract(sentences(20, seed=0), precision=precision)
        if not any(knowledge["entities"] for knowledge in found):
            raise RuntimeError("Nothing was extracted, so there is nothing to compare.")
        return found

    def difference(self, first, second):
        return share_unequal(first, second)

    def workload(self, inputs, scale):
        texts = sentences(20 * scale, seed=1)
        return lambda: ctxcap.extract(texts, precision="auto"), len(texts)


@dataclass
class Score(Step):
    """A score has one precision."""

    metric: str
    measure = "points of the score"
    tolerance = 0.05
    unit = "captions"

    def result(self, inputs, precision):
        return self._score(20, seed=0)

    def difference(self, first, second):
        return largest_difference(first, second)

    def workload(self, inputs, scale):
        return lambda: self._score(20 * scale, seed=1), 20 * scale

    def _score(self, count, seed):
        references = sentences(count, seed)
        captions = [text.replace("talks", "meetings").replace("Lisbon", "Oslo") for text in references]
        return ctxcap.score(captions, references, metrics=self.metric).scores[self.metric]


class FactScore(Score):
    """With its networks' outputs, since random weights may give a score of 0 on any device."""

    measure = "points of the score, or any output"
    tolerance = 0.01

    def result(self, inputs, precision):
        texts = sentences(4, seed=2)
        values = [super().result(inputs, precision)]
        pairs = [f"{texts[0]}\n{text}" for text in texts]
        for kind, asked in (("vectors", texts), ("entailment", pairs), ("next words", texts)):
            with full_precision():
                batches = list(load_network(kind, choose_device()).run(asked))
            outputs = {text: output for batch in batches for text, output in batch.items()}
            values += [value for text in asked for value in outputs[text].ravel()]
        return values


class Critic(Step):
    """Always on a small seeded checkpoint."""

    packages = ("fastcoref", "spacy")
    measure = "1 if the clusters differ"
    tolerance = 0
    unit = "texts"

    def result(self, inputs, precision):
        from ctxcap.benchmark.metrics.critic.coreference import Coreference
        from tiny_coref import TEXT, write_checkpoint

        self._find_clusters = Coreference(write_checkpoint(inputs.shared / "coreference"), "seeded")
        return self._find_clusters(TEXT)

    def difference(self, first, second):
        return int(first != second)

    def workload(self, inputs, scale):
        texts = [" ".join(sentences(4, seed)) for seed in range(4 * scale)]
        return lambda: list(map(self._find_clusters, texts)), len(texts)


def train(model, inputs, folder, **changes):
    # Dropout would draw other masks on each device.
    settings = {"dropout": 0, "stop_on": "loss", "patience": 99, "epochs": 1, "caption_words": 12, "beam": 2, **changes}
    if inputs.models and model.startswith("t5"):
        settings["pretrained"] = str(inputs.weights(T5))
    return ctxcap.train(model, inputs.dataset(), folder, preset="small", settings=settings)


@dataclass
class Training(Step):
    model: str
    measure = "relative difference of an epoch's loss"
    tolerance = 0.02
    unit = "rows"

    def result(self, inputs, precision):
        return self._history(train(self.model, inputs, inputs.scratch / "compared", precision=precision))[0]["loss"]

    def difference(self, first, second):
        return abs(first - second) / first

    def workload(self, inputs, scale):
        """A whole run, with a validation and a checkpoint after each epoch."""
        epochs = max(1, scale // 8)
        stages = len(self._history(inputs.scratch / "compared"))
        rows = stages * epochs * _TRAINING_ROWS
        return lambda: train(self.model, inputs, inputs.scratch / "timed", epochs=epochs, precision="auto"), rows

    def _history(self, run):
        return [json.loads(line) for line in (run / "history.jsonl").read_text().splitlines()]


@dataclass
class Decoding(Step):
    """Both processes decode with the run that the reference trained."""

    model: str
    measure = "share of other captions"
    tolerance = 0.15
    unit = "rows"

    def result(self, inputs, precision):
        folder = inputs.shared / "reference" / self.model / "compared"
        self._baseline = ctxcap.Baseline.from_pretrained(train(self.model, inputs, folder, precision="float32"))
        return list(self._baseline.predict(inputs.dataset(), split="train", limit=8).values())

    def difference(self, first, second):
        return share_unequal(first, second)

    def workload(self, inputs, scale):
        rows = min(8 * scale, _TRAINING_ROWS)
        return lambda: self._baseline.predict(inputs.dataset(), split="train", limit=rows), rows


class Vlm(Step):
    """The small preset's model or, with random weights, a tiny one of the default model's architecture."""

    measure = "share of other answers, in float32"
    tolerance = 0.25
    unit = "clips"

    def result(self, inputs, precision):
        """In bfloat16 a near tie between two words would change the rest of an answer."""
        return self._model(inputs, precision="float32").answer(self._chats(inputs, 4), max_tokens=8)

    def difference(self, first, second):
        return share_unequal(first, second)

    def workload(self, inputs, scale):
        model = self._model(inputs, batch_size=scale)
        chats = self._chats(inputs, scale)
        return lambda: model.answer(chats, max_tokens=40), len(chats)

    def _model(self, inputs, **changes):
        if inputs.models:
            changes["model_name"] = str(inputs.weights(VLM))
        return LocalModel(make_settings("small", changes))

    def _chats(self, inputs, count):
        frames = (ctxcap.frames(inputs.videos()[number % _VIDEOS], count=1)[0] for number in range(count))
        return [[Message("user", "what is it", [Image.fromarray(frame)])] for frame in frames]


STEPS = {
    "resnet50": Features("resnet50.a1_in1k"),
    "vgg16": Features("vgg16-conv,vgg16-fc2"),
    "siglip": Features("siglip"),
    "ray": FeaturesOnRay("resnet18.a1_in1k"),
    "extractor": Extractor(),
    "fact_score": FactScore("fact_score"),
    "bert_score": Score("bert_score"),
    "critic": Critic(),
    "kavd": Training("kavd"),
    "s2vt-pointer": Training("s2vt-pointer"),
    "article-only": Training("article-only"),
    "t5-context": Training("t5-context"),
    "beam-search": Decoding("s2vt-pointer"),
    "t5-decoding": Decoding("t5-context"),
    "vlm": Vlm(),
}
