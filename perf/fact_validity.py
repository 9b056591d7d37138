"""Whether metrics follow people, prefer a right paraphrase to a wrong near copy, and resist nonsense.

Usage: python perf/fact_validity.py agreement JUDGEMENTS METRICS [ITEMS]
       python perf/fact_validity.py contrasts CONTRASTS METRICS
       python perf/fact_validity.py tricks DATASET HONEST_PREDICTIONS METRICS [SEED]
       python perf/fact_validity.py errors JUDGEMENTS
       python perf/fact_validity.py order DATASET [ITEMS]

JUDGEMENTS is JSON Lines of item, system, caption, references and human (people's score). For `errors`, `marked` has
the caption's sentences with the wrong words in [brackets]. CONTRASTS is a table such as perf/fact_contrasts.tsv.
METRICS is as for `--metrics`. ITEMS takes so many, by a hash. `tricks` scores the items that have a prediction.
"""

import csv
import hashlib
import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import Any, get_args

from ctxcap.benchmark.formats.references import load_references
from ctxcap.benchmark.metrics.facts.kinds import Kind, kinds_of
from ctxcap.benchmark.metrics.facts.statements import statements
from ctxcap.benchmark.text.words import content_words
from scipy.stats import pearsonr, spearmanr
from tricks import guesses, jumbles

import ctxcap

ItemScores = dict[str, float]


def item_scores(captions: list[str], references: list[list[str]], metrics: str) -> list[ItemScores]:
    items = ctxcap.score(captions, references, metrics=metrics).per_item.values()
    return [{metric: value or 0 for metric, value in item.items()} for item in items]


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t") if path.suffix == ".tsv" else map(json.loads, file))


def by_hash(keys: Iterable[object], count: str | None) -> set[object]:
    ordered = sorted(set(keys), key=lambda key: hashlib.md5(str(key).encode()).digest())
    return set(ordered[: int(count)] if count else ordered)


def by_system(judgements: str, items: str | None = None) -> Iterable[list[dict[str, Any]]]:
    """Each system is scored by itself, as a user would score it."""
    rows = read_rows(Path(judgements))
    chosen = by_hash((row["item"] for row in rows), items)
    systems = defaultdict(list)
    for row in rows:
        if row["item"] in chosen:
            systems[row["system"]].append(row)
    return systems.values()


def agreement(judgements: str, metrics: str, items: str | None = None) -> None:
    scores, people = [], []
    for rows in by_system(judgements, items):
        scores += item_scores([row["caption"] for row in rows], [row["references"] for row in rows], metrics)
        people += [row["human"] for row in rows]
    for metric in scores[0]:
        values = [item[metric] for item in scores]
        spearman, pearson = (correlation(values, people).statistic for correlation in (spearmanr, pearsonr))
        print(f"{metric} on {len(values)} captions: Spearman {spearman:.3f}, Pearson {pearson:.3f}")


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


def tricks(dataset: str, predictions: str, metrics: str, seed: str = "0") -> None:
    honest = {row["id"]: row["caption"] for row in read_rows(Path(predictions))}
    references = load_references(None, dataset, None, "test")
    captions = {}
    for item, contexts in zip(references.items, references.contexts, strict=True):
        if item.id in honest:
            context, own = " ".join(contexts), honest[item.id]
            captions[item.id] = guesses(context, item.cast, own) | jumbles(context, own, random.Random(seed + item.id))
    scorer = ctxcap.Scorer(dataset=dataset, metrics=metrics)

    def means(texts: Iterable[str]) -> ItemScores:
        return {metric: mean(value or 0 for value in values) for metric, values in scorer(captions, texts).items()}

    fair = means(map(honest.__getitem__, captions))
    print("honest:", ", ".join(f"{metric} {value:.2f}" for metric, value in fair.items()))
    for trick in next(iter(captions.values())):
        scores = means(item[trick] for item in captions.values())
        shares = (f"{metric} {scores[metric] / value:.0%}" for metric, value in fair.items() if value)
        print(f"{trick}:", ", ".join(shares), flush=True)


def errors(judgements: str) -> None:
    """The words that fact_score calls unsupported, against those that people marked. A word counts once a caption."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for rows in by_system(judgements):
        result = ctxcap.score(
            [row["caption"] for row in rows], [row["references"] for row in rows], metrics="fact_score"
        )
        for row, item in zip(rows, result.facts.values(), strict=True):
            marked = set(content_words(" ".join(re.findall(r"\[(.*?)\]", " ".join(row["marked"])))))
            phrases = [text for kind, *_, text in item["facts"]["unsupported"] if kind in get_args(Kind)]
            found = set(content_words(" ".join(phrases)))
            kinds = {
                word: kind
                for statement in statements(row["caption"])
                for word, kind in zip(statement.words, kinds_of(statement), strict=True)
            }
            for word in set(content_words(row["caption"])):
                for kind in (kinds.get(word) or "other", "all"):
                    counts[kind].update(
                        words=1, marked=word in marked, found=word in found, both=word in marked & found
                    )
    for kind in (*get_args(Kind), "all"):
        words, marked, found, both = (counts[kind][name] for name in ("words", "marked", "found", "both"))
        recall, precision = both / max(marked, 1), both / max(found, 1)
        print(f"{kind}: {marked} of {words} marked; recall {recall:.2f}, precision {precision:.2f}")


def order(dataset: str, items: str | None = None) -> None:
    """References as captions, each against its own words backwards, so that no run of words speaks for it."""
    references = load_references(None, dataset, None, "test").items
    chosen = by_hash((item.id for item in references), items)
    captions = [item.captions[0] for item in references if item.id in chosen]
    backwards = [" ".join(reversed(caption.rstrip(".").split())) for caption in captions]
    for metric in ("fact_score", "fact_score@1"):
        found = ctxcap.score(captions, backwards, metrics=metric).facts.values()
        punished = sum("not in the order of a sentence" in str(item["facts"]["unsupported"]) for item in found)
        print(f"{metric}: {punished} of {len(captions)} are taken for a jumble")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    measures = {"agreement": agreement, "contrasts": contrasts, "tricks": tricks, "errors": errors, "order": order}
    measures[sys.argv[1]](*sys.argv[2:])
