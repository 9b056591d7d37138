"""Recall@1/5 on one film, against the published way of computing it. It needs `pip install bert-score`.

Usage: python perf/recall.py [ROWS]

The published function calls bert-score once for each caption, against all references of the film. Every call costs
about the same, so ROWS of them (default: 4) are timed and scaled up. Both sides have their model loaded beforehand.
"""

import os
import sys
import tempfile
import time
from collections import defaultdict

import bert_score
from ctxcap.benchmark.formats.references import load_references
from ctxcap.benchmark.metrics.bert_score.model import ROBERTA
from ctxcap.benchmark.metrics.bert_score.network import LAYERS

import ctxcap

CAPTIONS = 75


def two_films() -> tuple[list[str], list[str]]:
    """CMD-AD's film of the nearest size, and as its captions those of other films, so that no text comes twice."""
    films = defaultdict(list)
    for item in load_references(None, "cmd-ad", None, "test").items:
        films[item.group].append(item.captions[0])
    references, *others = sorted(films.values(), key=lambda texts: abs(len(texts) - CAPTIONS))
    return [text for film in others for text in film][: len(references)], references


def main(rows: int = 4) -> None:
    captions, references = two_films()
    package = bert_score.BERTScorer(model_type=ROBERTA.repository, num_layers=LAYERS, lang="en", device="cpu")
    start = time.process_time()
    for caption in captions[:rows]:
        package.score([caption] * len(references), references)
    published = (time.process_time() - start) * len(captions) / rows

    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(CTXCAP_CACHE=cache, CTXCAP_DEVICE="cpu")
        ctxcap.score(["This loads"], ["the model."], metrics="bert_score")
        start = time.process_time()
        ctxcap.score(captions, references, metrics="recall_1_of_5")
        ours = time.process_time() - start
    print(f"{len(captions)} captions: {published:.0f} CPU seconds the published way, {ours:.1f} here.")
    print(f"That is {published / ours:.0f} times as fast.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
