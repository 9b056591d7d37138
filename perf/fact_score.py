"""fact_score's time with the references cached, and its growth at ten times the items. Linux only.

Usage: python perf/fact_score.py PREDICTIONS REFERENCES [ITEMS]    (JSON Lines of id and caption, and id and captions)

It scores a tenth of ITEMS (400) and then all of them, each as a whole process that has read the references before
and has never seen the captions.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import CTXCAP, Cost, print_growth


def write(path: Path, rows: list[dict[str, object]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def score(predictions: Path, references: Path, cache: Path) -> Cost:
    command = [*CTXCAP, "score", predictions, "--references", references, "--metrics", "fact_score", "--json"]
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | {"CTXCAP_CACHE": str(cache)})
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(output.read())
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1000, usage.ru_utime + usage.ru_stime)


def measure_items(predictions: list[dict[str, object]], references: dict[object, dict[str, object]]) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        reference_file = write(folder / "references.jsonl", [references[row["id"]] for row in predictions])
        empty = [{"id": row["id"], "caption": "."} for row in predictions]
        score(write(folder / "empty.jsonl", empty), reference_file, folder)  # caches the references, and nothing else
        return score(write(folder / "predictions.jsonl", predictions), reference_file, folder)


def main(prediction_file: str, reference_file: str, items: str = "400") -> None:
    predictions = [json.loads(line) for line in Path(prediction_file).read_bytes().splitlines()][: int(items)]
    references = {row["id"]: row for row in map(json.loads, Path(reference_file).read_bytes().splitlines())}
    small = measure_items(predictions[: len(predictions) // 10], references)
    large = measure_items(predictions, references)
    print_growth("the captions", small, large)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
