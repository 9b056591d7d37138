"""The extractor's and the metrics' quality, and the time to score.

python perf/knowledge.py entities FILE.conll      names against a file of `word tag` lines
python perf/knowledge.py correlation FILE.jsonl   lines of {"caption", "reference", "human"}
python perf/knowledge.py speed PREDICTIONS REFERENCES
"""

import json
import os
import re
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from ctxcap.benchmark.knowledge.matching import agreement, name_words, names_of
from measure import CTXCAP, measure
from scipy.stats import spearmanr

import ctxcap

TYPES = {"PER": "PER", "LOC": "LOC", "ORG": "ORG", "MIS": "MISC", "FAC": "LOC", "NOR": "MISC", "PRO": "MISC"}


def read_conll(path):
    for filled, lines in groupby(path.read_text(encoding="utf-8").splitlines(), lambda line: len(line.split()) > 1):
        words, entities, before = [], [], "O"
        for word, *_, tag in map(str.split, lines if filled else ()):
            if kind := TYPES.get(tag[2:5].upper()):
                if tag[0] == "I" and tag[2:] == before[2:]:
                    entities[-1]["text"] += f" {word}"
                else:
                    entities.append({"text": word, "type": kind})
            words.append(word)
            before = tag
        if words and words != ["-DOCSTART-"]:
            yield " ".join(words), {"entities": entities, "events": []}


def entities(path):
    texts, gold = zip(*read_conll(Path(path)), strict=True)
    copies = [" ".join(re.findall(r"\w+|[^\w\s]", text.lower())) for text in texts]
    both = ctxcap.extract([text for pair in zip(texts, copies, strict=True) for text in pair])
    for name, found in (("as written", both[::2]), ("lower-cased and tokenised", both[1::2])):
        results = [agreement(names_of(ours), names_of(theirs)) for ours, theirs in zip(found, gold, strict=True)]
        matched, wrong = sum(len(r.matched) for r in results), sum(len(r.missed + r.invented) for r in results)
        typed = [
            [{(name_words(e["text"]), e["type"]) for e in side["entities"]} for side in pair]
            for pair in zip(found, gold, strict=True)
        ]
        strict = 2 * sum(len(a & b) for a, b in typed) / sum(len(a) + len(b) for a, b in typed)
        print(f"{name}: F1 {2 * matched / (2 * matched + wrong):.4f}; whole name and type {strict:.4f}")


def correlation(path):
    rows = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    metrics = ["meteor", "rouge_l", "cider", "bleu_4", "entity_f1", "event_f1"]
    items = ctxcap.score([r["caption"] for r in rows], [r["reference"] for r in rows], metrics=metrics).per_item
    for metric in metrics:
        pairs = [(item[metric], row["human"]) for item, row in zip(items.values(), rows, strict=True)]
        scored = [pair for pair in pairs if pair[0] is not None]
        everywhere = spearmanr([(score or 0, human) for score, human in pairs]).statistic
        print(f"{metric}: {everywhere:.3f}; on the {len(scored)} with a score {spearmanr(scored).statistic:.3f}")


def speed(predictions, references):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CTXCAP_CACHE"] = folder
        command = (*CTXCAP, "score", predictions, "--references", references, "--metrics")
        measure(*command, "meteor", runs=1)
        text = measure(*command, "meteor,rouge_l,cider,bleu_4", runs=1)
        measure(*CTXCAP, "extract", references, runs=1)
        seconds = measure(*command, "meteor,rouge_l,cider,bleu_4,entity_f1,event_f1", runs=1).seconds
    print(f"All metrics, references cached: {seconds:.1f} s, {seconds / text.seconds:.0f} times the text metrics'.")


if __name__ == "__main__":
    {"entities": entities, "correlation": correlation, "speed": speed}[sys.argv[1]](*sys.argv[2:])
