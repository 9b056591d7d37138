"""How well metrics follow people, and what trivial captions score on them: the manual's table.

Usage: python perf/agreement.py JUDGEMENTS FILMS METRICS

JUDGEMENTS is a folder of JSON Lines files with `system`, `caption`, `references` and people's score as `human`.
Its contrasts.jsonl has a `reference`, a `right` paraphrase and a `wrong` near copy on each line.
FILMS is a build of LSMDC-Context. METRICS are names with commas between them.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ctxcap.benchmark.metrics.base import Metric
from ctxcap.benchmark.metrics.registry import find_metrics
from ctxcap.benchmark.output.display import markdown_table
from scipy.stats import spearmanr

import ctxcap

CONTRASTS = "contrasts.jsonl"
PREDICTORS = ("nearest", "template", "context")

Column = dict[str, str]  # a cell for each metric's name


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def item_scores(captions: list[str], references: list[Any], metrics: Sequence[Metric]) -> dict[str, list[float]]:
    """An item with nothing to count scores 0."""
    items = ctxcap.score(captions, references, metrics=metrics).per_item.values()
    return {metric.name: [item[metric.name] or 0 for item in items] for metric in metrics}


def correlations(path: Path, metrics: Sequence[Metric]) -> Column:
    """Over all captions. Each system is scored by itself, as a user would score it."""
    by_system = defaultdict(list)
    for row in read_rows(path):
        by_system[row["system"]].append(row)
    people = []
    scores = defaultdict(list)
    for rows in by_system.values():
        people += [row["human"] for row in rows]
        found = item_scores([row["caption"] for row in rows], [row["references"] for row in rows], metrics)
        for name, values in found.items():
            scores[name] += values
    return {name: f"{spearmanr(values, people).statistic:.2f}" for name, values in scores.items()}


def contrasts_ordered(path: Path, metrics: Sequence[Metric]) -> Column:
    rows = read_rows(path)
    references = [row["reference"] for row in rows]
    right = item_scores([row["right"] for row in rows], references, metrics)
    wrong = item_scores([row["wrong"] for row in rows], references, metrics)
    ordered = {name: [a for a, b in zip(right[name], wrong[name], strict=True) if a > b] for name in right}
    return {name: f"{len(found)} of {len(rows)}" for name, found in ordered.items()}


def predictor_scores(predictor: str, films: Path, metrics: Sequence[Metric]) -> Column:
    scores = ctxcap.score(ctxcap.predict(predictor, films), dataset=films, metrics=metrics).scores
    return {name: f"{score:.1f}" for name, score in scores.items() if score is not None}


def main(judgements: Path, films: Path, names: str) -> None:
    metrics = list(find_metrics(names).values())
    without_names = [metric for metric in metrics if not metric.needs_names]  # the judged captions have no list of them
    judged = sorted(path for path in judgements.glob("*.jsonl") if path.name != CONTRASTS)
    columns = {path.stem: correlations(path, without_names) for path in judged}
    columns["contrasts"] = contrasts_ordered(judgements / CONTRASTS, without_names)
    columns |= {predictor: predictor_scores(predictor, films, metrics) for predictor in PREDICTORS}
    rows = [(metric.title, *(column.get(metric.name, "-") for column in columns.values())) for metric in metrics]
    print(markdown_table(("Metric", *columns), rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
