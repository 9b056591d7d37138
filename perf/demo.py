"""When the demo shows its first ranked table and when it ends, on idle cores and with one core kept busy.

Usage: python perf/demo.py

Run the demo once before, so that its models are downloaded. Each run here starts without cached model outputs.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ctxcap.benchmark.files import cache_folder
from ctxcap.benchmark.metrics.meteor.index import INDEX_FOLDER, load_index
from measure import CTXCAP, processor_seconds


def time_demo(title: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, INDEX_FOLDER).symlink_to(cache_folder() / INDEX_FOLDER)
        command = [*CTXCAP, "demo", "--out", Path(scratch, "demo")]
        environment = os.environ | {"CTXCAP_CACHE": scratch}
        used_before = processor_seconds()
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as demo:
            tables = [time.perf_counter() - start for line in demo.stdout if line.startswith("Site:")]
        seconds = time.perf_counter() - start
    if demo.returncode:
        sys.exit(demo.returncode)
    used = processor_seconds() - used_before
    print(
        f"{title}: first table at {tables[0]:.0f} s, end at {seconds:.0f} s, {used:.0f} s of processor time.",
        flush=True,
    )


def main() -> None:
    load_index()
    time_demo("Idle")
    spinner = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        time_demo("One core busy")
    finally:
        spinner.kill()


if __name__ == "__main__":
    main()
