"""fact_score's time with an empty cache, beside an earlier release's or version 1's. Linux only.

Usage: python perf/fact_score.py PREDICTIONS DATASET [PYTHON]

PYTHON is the interpreter of an environment with the release to compare with, which must be able to read DATASET.
Without it, the peer is fact_score@1 of this installation. Each runs once, as a whole process, without bfloat16.
"""

import json
import os
import subprocess
import sys
import tempfile
import time

from measure import processor_seconds


def score(python: str, metric: str, predictions: str, dataset: str) -> float:
    """Prints the score and the times, and returns the processor's."""
    command = [python, "-m", "ctxcap", "score", predictions, "--dataset", dataset, "--metrics", metric, "--json"]
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"CTXCAP_CACHE": cache, "ONEDNN_MAX_CPU_ISA": "AVX512_CORE"}
        start, used_before = time.perf_counter(), processor_seconds()
        result = json.loads(subprocess.check_output(command, env=environment))
        seconds, used = time.perf_counter() - start, processor_seconds() - used_before
    print(f"{metric} = {result['scores']['fact_score']:.4f}: {seconds:.0f} s, processor {used:.0f} s", flush=True)
    return used


def main(predictions: str, dataset: str, peer: str = sys.executable) -> None:
    ours = score(sys.executable, "fact_score", predictions, dataset)
    print(f"{score(peer, 'fact_score@1', predictions, dataset) / ours:.1f} times as fast.")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
