"""How `leaderboard build` grows, with ten times the items and with ten times the entries. Linux only.

Usage: python perf/board_scaling.py

The captions are generated. Every build starts with nothing cached, scores three text metrics and writes an open site.
The times are processor times.
"""

import json
import os
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from measure import CTXCAP, Cost, measure, print_growth

import ctxcap

ITEMS = 1000
ENTRIES = 10
FILMS = 50
TIMES = 10
WORDS = [f"word{number}" for number in range(2000)]
# `measure` runs a command twice, and the second run must not find the first one's scores.
WITH_EMPTY_CACHE = ("sh", "-c", 'rm -rf "$CTXCAP_CACHE"; exec "$@"', "sh")


def make_board(folder: Path, items: int, entries: int) -> Path:
    rng = random.Random(0)
    truth = {f"clip{number}": rng.choices(WORDS, k=12) for number in range(items)}
    (folder / "raw").mkdir(parents=True)
    with (folder / "raw/captions.jsonl").open("w") as file:
        for number, (key, words) in enumerate(truth.items()):
            row = {"id": key, "caption": " ".join(words), "split": "test", "group": f"film{number % FILMS}"}
            print(json.dumps(row | {"contexts": [" ".join(rng.choices(WORDS, k=200))]}), file=file)
    dataset = ctxcap.build_custom(folder / "raw", folder / "dataset")
    board = ctxcap.init_leaderboard(folder / "board", dataset, metrics="cider,rouge_l,bleu_4", is_open=True)
    for number in range(entries):
        skill = rng.uniform(0.2, 0.5)
        captions = {
            key: " ".join(word if rng.random() < skill else rng.choice(WORDS) for word in words)
            for key, words in truth.items()
        }
        ctxcap.add_entry(board, captions, dataset=dataset, model=f"Model {number}", authors="A lab", saw="none")
    return board


def build_cost(scratch: Path, items: int, entries: int) -> Cost:
    board = make_board(scratch / f"{items}-{entries}", items, entries)
    cost = measure(*WITH_EMPTY_CACHE, *CTXCAP, "leaderboard", "build", board, runs=1)
    return replace(cost, seconds=cost.processor_seconds)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["CTXCAP_CACHE"] = str(scratch / "cache")
        usual = build_cost(scratch, ITEMS, ENTRIES)
        print_growth("the items", usual, build_cost(scratch, TIMES * ITEMS, ENTRIES))
        print_growth("the entries", usual, build_cost(scratch, ITEMS, TIMES * ENTRIES))


if __name__ == "__main__":
    main()
