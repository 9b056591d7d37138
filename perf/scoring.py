"""`ctxcap score` beside pycocoevalcap, which needs Java, and beside itself on ten times the input.

Usage: python perf/scoring.py PREDICTIONS REFERENCES    (JSON Lines of id and caption, and of id and captions)
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from measure import CTXCAP, measure, print_growth

COPIES = 10

PYCOCOEVALCAP = """
import json, sys
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.meteor.meteor import Meteor
from pycocoevalcap.rouge.rouge import Rouge
from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

def read(path):
    rows = map(json.loads, open(path, encoding="utf-8"))
    texts = {row["id"]: row.get("captions") or [row["caption"]] for row in rows}
    return PTBTokenizer().tokenize({key: [{"caption": text} for text in texts[key]] for key in texts})

said, gold = map(read, sys.argv[1:])
for metric in (Meteor, Rouge, Cider, Bleu):
    metric().compute_score(gold, said)
"""


def multiply(path: Path, larger: Path) -> Path:
    """Copies with new ids, each text with two words swapped, so that caches of whole sentences don't flatter us."""
    rng = random.Random(0)

    def vary(text: str) -> str:
        if len(words := text.split()) > 1:
            a, b = rng.sample(range(len(words)), 2)
            words[a], words[b] = words[b], words[a]
        return " ".join(words)

    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    with larger.open("w", encoding="utf-8") as file:
        for copy in range(COPIES):
            for row in rows:
                texts = (
                    {"caption": vary(row["caption"])}
                    if "caption" in row
                    else {"captions": [*map(vary, row["captions"])]}
                )
                print(json.dumps({"id": f"{row['id']}-{copy}", **texts}), file=file)
    return larger


def main(predictions: Path, references: Path) -> None:
    measure(*CTXCAP, "score", predictions, "--references", references, runs=1)  # compiles METEOR's index if need be
    theirs = measure(sys.executable, "-c", PYCOCOEVALCAP, predictions, references)
    ours = measure(*CTXCAP, "score", predictions, "--references", references)
    with tempfile.TemporaryDirectory() as scratch:
        more = multiply(predictions, Path(scratch, "p.jsonl")), multiply(references, Path(scratch, "r.jsonl"))
        many = measure(*CTXCAP, "score", more[0], "--references", more[1])
    print(f"pycocoevalcap: {theirs}. ctxcap: {ours}.")
    print(
        f"{theirs.seconds / ours.seconds:.1f} times as fast, in {ours.megabytes / theirs.megabytes:.2f} of the memory."
    )
    print_growth("the captions", ours, many)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
