"""Whether metrics follow people, prefer a right paraphrase to a wrong near copy, and resist nonsense.

Usage: python perf/fact_validity.py agreement JUDGEMENTS METRICS
       python perf/fact_validity.py contrasts CONTRASTS METRICS
       python perf/fact_validity.py tricks DATASET HONEST_PREDICTIONS METRICS [ITEMS]

JUDGEMENTS is JSON Lines of system, caption, references and human (people's score). CONTRASTS is a table such as
perf/fact_contrasts.tsv. METRICS is as for `--metrics`. ITEMS limits the tricks to the first so many test items.
"""

import csv
import hashlib
import json
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import datasets
from ctxcap.benchmark.text.words import content_words, sentences
from scipy.stats import spearmanr

import ctxcap

ItemScores = dict[str, float]


def item_scores(captions: list[str], references: list[list[str]], metrics: str) -> list[ItemScores]:
    items = ctxcap.score(captions, references, metrics=metrics).per_item.values()
    return [{metric: value or 0 for metric, value in item.items()} for item in items]


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t") if path.suffix == ".tsv" else map(json.loads, file))


def part_of(reference: str) -> str:
    """All captions of one reference are on one side, and fact_score's constants were chosen on one side alone."""
    return "held out" if hashlib.sha256(reference.encode()).digest()[0] % 2 else "tuning"


def agreement(judgements: str, metrics: str) -> None:
    systems = defaultdict(list)
    for row in map(json.loads, Path(judgements).read_bytes().splitlines()):
        systems[row["system"]].append(row)
    parts: dict[str, list[tuple[ItemScores, float]]] = {"tuning": [], "held out": [], "all": []}
    for rows in systems.values():
        scores = item_scores([row["caption"] for row in rows], [row["references"] for row in rows], metrics)
        for row, item in zip(rows, scores, strict=True):
            for part in (part_of(row["references"][0]), "all"):
                parts[part].append((item, row["human"]))
    for part, pairs in parts.items():
        people = [human for _, human in pairs]
        found = {metric: spearmanr([item[metric] for item, _ in pairs], people).statistic for metric in pairs[0][0]}
        print(f"{part} ({len(pairs)}):", ", ".join(f"{metric} {value:.3f}" for metric, value in found.items()))


def contrasts(table: str, metrics: str) -> None:
    rows = read_rows(Path(table))
    references = [[row["reference"]] for row in rows]
    right, wrong = (item_scores([row[side] for row in rows], references, metrics) for side in ("right", "wrong"))
    sizes = Counter(row.get("part", "all") for row in rows)
    for metric in right[0]:
        failed = [row for row, good, bad in zip(rows, right, wrong, strict=True) if good[metric] <= bad[metric]]
        failures = Counter(row.get("part", "all") for row in failed)
        ordered = ", ".join(f"{part} {size - failures[part]} of {size}" for part, size in sizes.items())
        print(f"{metric}: {ordered}; failed: {dict(Counter(row['kind'] for row in failed))}")


def commonest(words: list[str], count: int) -> list[str]:
    return [word for word, _ in Counter(words).most_common(count)]


def names(text: str) -> list[str]:
    return [word for word in re.findall(r"\b[A-Z][a-z]+\b", text) if content_words(word)]


def nonsense(context: str, honest: str, rng: random.Random) -> dict[str, str]:
    """Tricks that had no part in choosing fact_score's constants."""
    keywords = commonest(content_words(context), 12)
    name = (commonest(names(context), 1) or ["Someone"])[0]
    words = honest.split()
    pairs = [" ".join(words[start : start + 2]) for start in range(0, len(words), 2)]
    return {
        "one name": f"{name}.",
        "a name in a fixed phrase": f"{name} looks at the door.",
        "true of anything": "Something happens, and someone does something somewhere.",
        "keywords as sentences": ". ".join(keywords) + ".",
        "keywords in a sentence": f"This is about {', '.join(keywords)} and more.",
        "words in reverse": " ".join(reversed(words)),
        "words in alphabetical order": " ".join(sorted(words, key=str.lower)),
        "pairs of words shuffled": " ".join(rng.sample(pairs, len(pairs))),
        "three times without a stop": " and ".join([honest.rstrip(".")] * 3),
        "eight sentences of context": " ".join(sentences(context)[:8]),
    }


def tricks(dataset: str, predictions: str, metrics: str, items: str | None = None) -> None:
    rows = list(datasets.load_dataset(dataset, split=f"test[:{items or ''}]"))
    honest = {row["id"]: row["caption"] for row in read_rows(Path(predictions))}
    references = [[row["caption"]] for row in rows]
    rng = random.Random(0)
    captions = [nonsense(" ".join(row["contexts"]), honest[row["id"]], rng) for row in rows]
    fair = ctxcap.score([honest[row["id"]] for row in rows], references, metrics=metrics).scores
    print("honest:", ", ".join(f"{metric} {value:.2f}" for metric, value in fair.items()))
    for trick in captions[0]:
        scores = ctxcap.score([item[trick] for item in captions], references, metrics=metrics).scores
        shares = (f"{metric} {(scores[metric] or 0) / value:.0%}" for metric, value in fair.items() if value)
        print(f"{trick}:", ", ".join(shares), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    {"agreement": agreement, "contrasts": contrasts, "tricks": tricks}[sys.argv[1]](*sys.argv[2:])
